//! `shogun mcp`, spoken to as a client would.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::Project;

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    last_id: u32,
}

impl Client {
    fn connect(project: &Project, agent: &str) -> Self {
        let mut command = project.command(&["mcp"]);
        let mut server = command
            .env("SHOGUN_AGENT", agent)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self {
            server,
            replies,
            last_id: 0,
        };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(
            client.ask("initialize", hello)["serverInfo"]["name"],
            "shogun"
        );
        client.tell(json!({"method": "notifications/initialized"}));
        client
    }

    fn tell(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.tell(json!({"id": self.last_id, "method": method, "params": params}));
        let mut replies = (&mut self.replies)
            .lines()
            .map(|line| line.unwrap().parse::<Value>().unwrap());
        replies.find(|reply| reply["id"] == self.last_id).unwrap()["result"].take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true {
            Err(text)
        } else {
            Ok(text)
        }
    }

    fn tools(&mut self) -> Vec<String> {
        let listed = self.ask("tools/list", json!({}));
        let tools = listed["tools"].as_array().unwrap();
        assert!(
            tools
                .iter()
                .all(|tool| tool["inputSchema"]["type"] == "object"
                    && !tool.to_string().contains("standard input")),
            "{listed}"
        );
        tools
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // This closes the server's input, which ends it.
        self.server.wait().unwrap();
    }
}

#[test]
fn each_role_is_offered_its_own_verbs() {
    let project = Project::with("");
    let offered = |agent| {
        let tools = Client::connect(&project, agent).tools();
        [
            "done",
            "plan",
            "order",
            "todo_add",
            "project_list",
            "project_add",
        ]
        .map(|name| tools.iter().any(|tool| tool == name))
    };
    assert_eq!(
        offered("ashigaru1"),
        [true, false, false, false, true, false]
    );
    assert_eq!(offered("karo"), [true, true, false, false, true, false]);
    assert_eq!(offered("shogun"), [true, false, true, true, true, false]);
}

#[test]
fn tools_do_what_the_commands_do_and_refuse_alike() {
    let project = Project::with("review: none");
    project
        .run(&["task", "Count the stars", "--to", "ashigaru1"])
        .ok();
    let mut worker = Client::connect(&project, "ashigaru1");
    assert!(
        worker
            .call("inbox", json!({}))
            .unwrap()
            .contains("Count the stars")
    );
    assert!(
        worker
            .call("done", json!({"id": "t1"}))
            .unwrap_err()
            .contains("missing field `text`")
    );
    assert!(
        worker
            .call("order", json!({"text": "Mutiny"}))
            .unwrap_err()
            .contains("hint:")
    );
    assert!(
        worker
            .call("project_add", json!({"id": "x", "path": "."}))
            .unwrap_err()
            .contains("only the person")
    );
    worker
        .call("done", json!({"id": "t1", "text": "Many"}))
        .unwrap();
    assert_eq!(project.status("t1"), "done");

    Client::connect(&project, "shogun")
        .call("todo_add", json!({"title": "Milk", "due": "明日"}))
        .unwrap();
    assert_eq!(project.json(&["todo", "list"])[0]["title"], "Milk");
}
