//! One line of `sweep.txt`, which explains the notation, and how it is carried out.

use std::collections::HashMap;
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use crate::bench::{Bench, TEXT};
use crate::mcp::Client;
use crate::measure::output;
use crate::web::{Served, app};

pub const PERSON: &str = "person";

pub struct Step<'a> {
    /// An agent, `person`, `web` or `sh`.
    pub actor: &'a str,
    rest: &'a str,
    /// The variable that gets the id of what the step makes.
    keeps: Option<&'a str>,
}

impl<'a> Step<'a> {
    pub fn parse(line: &'a str) -> Self {
        let (line, keeps) = line
            .split_once(" -> ")
            .map_or((line, None), |(line, name)| (line, Some(name)));
        let (actor, rest) = line.split_once(' ').expect("a step says who does what");
        Self {
            actor,
            rest: rest.trim(),
            keeps,
        }
    }

    /// The words before the first argument, such as `todo add`.
    pub fn command(&self) -> Vec<&'a str> {
        let is_plain = |word: &&str| !word.contains('=') && !word.starts_with(['-', '{', '@']);
        self.rest.split(' ').take_while(is_plain).collect()
    }

    /// Its name as an MCP tool, if it is one.
    pub fn tool(&self) -> String {
        self.command().join("_")
    }

    /// The command, with the flags that take no value.
    pub fn label(&self) -> String {
        let is_flag = |word: &&str| word.starts_with("--") && !word.contains('=');
        let mut words = self.command();
        words.extend(self.rest.split(' ').filter(is_flag));
        words.join(" ").replace('$', ":")
    }
}

/// A home, with the servers and variables that the steps have left in it.
pub struct Stage<'a> {
    bench: &'a Bench<'a>,
    variables: HashMap<String, String>,
    clients: HashMap<String, Client>,
    served: Option<Served>,
    rounds: usize,
}

impl<'a> Stage<'a> {
    pub fn new(bench: &'a Bench<'a>, ntfy: String) -> Self {
        let variables = HashMap::from([("TEXT".into(), TEXT.into()), ("SERVER".into(), ntfy)]);
        Self {
            bench,
            variables,
            clients: HashMap::new(),
            served: None,
            rounds: 0,
        }
    }

    pub fn begin_round(&mut self) {
        self.rounds += 1;
        self.variables.insert("N".into(), self.rounds.to_string());
    }

    /// Or they would go on following the home while later steps are timed.
    pub fn stop_servers(&mut self) {
        self.clients.clear();
        self.served = None;
    }

    pub fn client(&mut self, actor: &str) -> &mut Client {
        let server = self.shogun(actor, &["mcp", "--json"]);
        self.clients
            .entry(actor.into())
            .or_insert_with(|| Client::connect(server))
    }

    pub fn perform(&mut self, step: &Step<'_>, as_tool: bool) -> Duration {
        let (taken, printed) = match step.actor {
            "web" => (self.request(step), String::new()),
            "sh" => timed(
                self.bench
                    .command("sh", &["-ec", step.rest])
                    .envs(&self.variables),
            ),
            _ if as_tool => {
                let arguments = self.arguments(step);
                self.client(step.actor).call(&step.tool(), arguments)
            }
            _ => timed(&mut self.command_line(step)),
        };
        if let Some(name) = step.keeps {
            let made = printed.parse::<Value>().unwrap_or_default();
            let value = made["id"].as_str().unwrap_or(printed.trim());
            self.variables.insert(name.into(), value.into());
        }
        taken
    }

    fn shogun(&self, actor: &str, args: &[&str]) -> Command {
        match actor {
            PERSON => self.bench.shogun(args),
            agent => self.bench.as_agent(agent, args),
        }
    }

    fn command_line(&self, step: &Step<'_>) -> Command {
        let mut command = self.shogun(step.actor, &[]);
        for word in step.rest.split(' ') {
            let positional = word.split_once('=').filter(|_| !word.starts_with("--"));
            command.arg(self.expand(positional.map_or(word, |(_, value)| value)));
        }
        command.args(step.keeps.map(|_| "--json"));
        command
    }

    fn arguments(&self, step: &Step<'_>) -> Value {
        let argument = |word: &str| {
            let (name, value) = word.split_once('=').unwrap_or((word, "true"));
            let value = self.expand(value);
            let scalar = value
                .parse::<Value>()
                .ok()
                .filter(|json| json.is_number() || json.is_boolean());
            (
                name.trim_start_matches('-').to_owned(),
                scalar.unwrap_or(value.into()),
            )
        };
        let words = step.rest.split(' ').skip(step.command().len());
        words.map(argument).collect::<Map<_, _>>().into()
    }

    fn request(&mut self, step: &Step<'_>) -> Duration {
        let bench = self.bench;
        if step.rest == "serve" {
            self.served = None;
            let started = Instant::now();
            self.served = Some(Served::start(bench));
            return started.elapsed();
        }
        let request = step.command().join(" ");
        let body = step.rest[request.len()..].trim();
        let body = match body.strip_prefix('@') {
            Some(file) => fs::read(app().join(file)).expect("the body's file exists"),
            None => self.expand(body).into_bytes(),
        };
        let request = self.expand(&request);
        self.served
            .get_or_insert_with(|| Served::start(bench))
            .time(&request, &body)
    }

    fn expand(&self, text: &str) -> String {
        self.variables
            .iter()
            .fold(text.to_owned(), |text, (name, value)| {
                text.replace(&format!("${name}"), value)
            })
    }
}

fn timed(command: &mut Command) -> (Duration, String) {
    let started = Instant::now();
    let printed = output(command);
    (started.elapsed(), printed)
}
