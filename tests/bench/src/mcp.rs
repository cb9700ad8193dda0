//! A client of `shogun mcp`.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::site::Running;

pub struct Client {
    server: Running,
    replies: BufReader<ChildStdout>,
    asked: u32,
}

impl Client {
    pub fn connect(mut server: Command) -> Self {
        let mut server = Running::start(server.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let replies = BufReader::new(server.0.stdout.take().expect("it is piped"));
        let mut client = Self {
            server,
            replies,
            asked: 0,
        };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}});
        client.ask("initialize", hello);
        client.write(&format!(
            "{}\n",
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
        ));
        client
    }

    pub fn tools(&mut self) -> Vec<String> {
        let (_, listed) = self.ask("tools/list", json!({}));
        let tools = listed["tools"].as_array().expect("a list of tools").iter();
        tools
            .filter_map(|tool| tool["name"].as_str())
            .map(String::from)
            .collect()
    }

    /// Calls a tool that must succeed, and gives its time and its text.
    pub fn call(&mut self, tool: &str, arguments: Value) -> (Duration, String) {
        let (taken, result) = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        assert!(result["isError"] != true, "the tool {tool} failed: {text}");
        (taken, text.into())
    }

    fn ask(&mut self, method: &str, params: Value) -> (Duration, Value) {
        self.asked += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.asked, "method": method, "params": params});
        let (request, mut line) = (format!("{request}\n"), String::new());
        let started = Instant::now();
        self.write(&request);
        self.replies
            .read_line(&mut line)
            .expect("the server answers");
        let taken = started.elapsed();
        let mut reply: Value = line.parse().expect("the server answers in JSON");
        assert!(reply["result"].is_object(), "{request}{line}");
        (taken, reply["result"].take())
    }

    fn write(&mut self, line: &str) {
        let input = self.server.0.stdin.as_mut().expect("it is piped");
        input
            .write_all(line.as_bytes())
            .expect("the server listens");
    }
}
