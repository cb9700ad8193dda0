//! A stand-in's conversation: turns, hooks and steps.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::StandIn;
use super::step::Step;
use crate::error::{Error, Result};
use crate::process::{append, output, write};

/// What a session wants on the screen.
pub(super) enum Sign {
    Line(Voice, String),
    Idle,
    Clear,
    /// A permission dialog, whose answer goes to the sender.
    Dialog(mpsc::Sender<bool>),
    /// The next Enter is to be lost.
    Swallow,
    Exit,
}

/// Whose words a line holds.
#[derive(Clone, Copy)]
pub(super) enum Voice {
    Prompt,
    Mail,
    Command,
    Agent,
    Trouble,
}

/// How a list of steps ended.
pub(super) enum Ending {
    Finished,
    Failed(String),
    /// The turn ends with nothing reported.
    Silent,
}

/// Whether there is mail that the stand-in has not yet acted on.
#[derive(PartialEq)]
enum Mail {
    None,
    Handed,
    ToFetch,
}

pub(super) struct Session {
    pub(super) who: StandIn,
    show: Box<dyn Fn(Sign) + Send>,
    id: String,
    deaf: bool,
    mail: Mail,
    /// The last thing said in this turn.
    pub(super) answer: Option<String>,
}

impl Session {
    pub(super) fn new(who: StandIn, show: impl Fn(Sign) + Send + 'static) -> Session {
        let id = who.resume.clone().unwrap_or_else(new_id);
        Session {
            who,
            show: Box::new(show),
            id,
            deaf: false,
            mail: Mail::None,
            answer: None,
        }
    }

    pub(super) fn start(&mut self) {
        let source = if self.who.resume.is_some() {
            "resume"
        } else {
            "startup"
        };
        self.record(source, &self.id);
        self.hook("SessionStart", json!({"source": source}));
    }

    pub(super) fn rest(&self) {
        (self.show)(Sign::Idle);
        self.record("rest", "");
    }

    /// Takes what was submitted at the prompt.
    pub(super) fn take(&mut self, prompt: &str) {
        match prompt {
            "/clear" => {
                (self.id, self.deaf) = (new_id(), false);
                self.record("clear", &self.id);
                (self.show)(Sign::Clear);
                self.hook("SessionStart", json!({"source": "clear"}));
            }
            "/exit" => {
                self.hook("SessionEnd", json!({"reason": "prompt_input_exit"}));
                (self.show)(Sign::Exit);
            }
            _ => drop(self.turn(prompt)),
        }
        self.rest();
    }

    pub(super) fn turn(&mut self, prompt: &str) -> Result<()> {
        self.record("prompt", prompt);
        self.line(Voice::Prompt, prompt);
        self.answer = None;
        let outcome = self.respond(prompt);
        if let Err(error) = &outcome {
            let kind = if matches!(error, Error::Limit(_)) {
                "rate_limit"
            } else {
                "unknown"
            };
            self.record("error", &error.to_string());
            self.line(Voice::Trouble, &error.to_string());
            self.hook(
                "StopFailure",
                json!({"error": kind, "last_assistant_message": error.to_string()}),
            );
        }
        outcome
    }

    fn respond(&mut self, prompt: &str) -> Result<()> {
        let handed = self.hook("UserPromptSubmit", json!({"prompt": prompt}));
        if prompt.starts_with('/') {
            self.perform(&Step::all_in(prompt)?, "", Path::new("."))?;
        } else if !prompt.to_lowercase().contains("shogun") {
            self.pass_on_order(prompt)?;
        } else if !handed && !self.deaf {
            self.mail = Mail::ToFetch;
        }
        let mut continued = false;
        loop {
            while self.mail != Mail::None {
                if std::mem::replace(&mut self.mail, Mail::None) == Mail::ToFetch {
                    self.fetch_mail()?;
                }
                self.attend_to_duties()?;
            }
            if !self.hook(
                "Stop",
                json!({"stop_hook_active": continued, "last_assistant_message": self.answer}),
            ) {
                return Ok(());
            }
            continued = true;
        }
    }

    /// Carries out `steps` in `workdir`. A `/once` step is taken once for each `scope`.
    pub(super) fn perform(
        &mut self,
        steps: &[Step],
        scope: &str,
        workdir: &Path,
    ) -> Result<Ending> {
        for (index, step) in steps.iter().enumerate() {
            match self.step(step, &format!("{scope}-{index}"), workdir)? {
                Ending::Finished => {}
                early => return Ok(early),
            }
        }
        Ok(Ending::Finished)
    }

    fn step(&mut self, step: &Step, place: &str, workdir: &Path) -> Result<Ending> {
        match step {
            Step::Say(text) => self.say(text),
            Step::Write { path, text } => {
                self.line(Voice::Command, &format!("write {}", path.display()));
                let path = workdir.join(path);
                self.tool("Write", json!({"file_path": path}), || write(&path, text))?;
            }
            Step::Pause(time) => thread::sleep(*time),
            Step::Stall { until } => {
                self.record("stall", until);
                while !self.who.stage.join(until).exists() {
                    thread::sleep(Duration::from_millis(20));
                }
            }
            Step::Dialog => self.ask_permission(),
            Step::Limit(wait) => return Err(Error::Limit(jiff::Timestamp::now() + *wait)),
            Step::Crash => {
                self.record("crash", "");
                std::process::exit(1);
            }
            Step::Swallow => (self.show)(Sign::Swallow),
            Step::Deaf => self.deaf = true,
            Step::Ask(question) => return self.command(&["ask"], question).map(|_| Ending::Silent),
            Step::Fail(why) => return Ok(Ending::Failed(why.clone())),
            Step::Forget => return Ok(Ending::Silent),
            Step::Once(step)
                if File::create_new(self.who.stage.join(format!("once-{place}"))).is_ok() =>
            {
                return self.step(step, place, workdir);
            }
            Step::As { agent, step } if *agent == self.who.agent => {
                return self.step(step, place, workdir);
            }
            Step::Once(_) | Step::As { .. } | Step::Reject(_) => {}
        }
        Ok(Ending::Finished)
    }

    fn ask_permission(&mut self) {
        let call = json!({"tool_name": "Bash", "tool_input": {"command": "make deploy"}});
        let allowed = self.raw_hook("PermissionRequest", call)["hookSpecificOutput"]["decision"]["behavior"]
            == "allow"
            || {
                let (answer, answered) = mpsc::channel();
                (self.show)(Sign::Dialog(answer));
                answered.recv().unwrap_or(false)
            };
        self.record("dialog", if allowed { "allowed" } else { "denied" });
    }

    fn tool<T>(&mut self, name: &str, input: Value, call: impl FnOnce() -> Result<T>) -> Result<T> {
        let fields = json!({"tool_name": name, "tool_input": input});
        let verdict = &self.raw_hook("PreToolUse", fields.clone())["hookSpecificOutput"];
        if verdict["permissionDecision"] == "deny" {
            let complaint = verdict["permissionDecisionReason"]
                .as_str()
                .unwrap_or_default()
                .into();
            return Err(Error::Refused {
                command: name.into(),
                complaint,
            });
        }
        let result = call()?;
        self.hook("PostToolUse", fields);
        Ok(result)
    }

    /// Runs a `shogun` verb that takes `text`, in sight of the person.
    pub(super) fn command(&self, words: &[&str], text: &str) -> Result<String> {
        self.line(Voice::Command, &format!("shogun {}", words.join(" ")));
        output(Command::new(&self.who.shogun).args(words).arg("-"), text)
    }

    /// Looks something up with a `shogun` verb.
    pub(super) fn query<T: DeserializeOwned>(&self, words: &[&str]) -> Result<T> {
        Ok(serde_json::from_str(&output(
            Command::new(&self.who.shogun).args(words).arg("--json"),
            "",
        )?)?)
    }

    /// Fires a hook, and tells whether it handed over any text.
    fn hook(&mut self, event: &str, fields: Value) -> bool {
        let reply = self.raw_hook(event, fields);
        let text = reply["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .or(reply["reason"].as_str());
        let Some(text) = text else { return false };
        self.hear(text);
        self.mail = if text.contains("shogun inbox") {
            Mail::ToFetch
        } else {
            Mail::Handed
        };
        true
    }

    fn raw_hook(&self, event: &str, mut fields: Value) -> Value {
        if !self.who.hooks {
            return Value::Null;
        }
        fields["hook_event_name"] = event.into();
        fields["session_id"] = self.id.as_str().into();
        // Like a real CLI, it carries on when a hook fails.
        let reply = output(
            Command::new(&self.who.shogun).args(["hook", "claude", event]),
            &fields.to_string(),
        );
        let reply = reply.inspect_err(|error| self.record("error", &error.to_string()));
        reply
            .ok()
            .and_then(|json| serde_json::from_str(&json).ok())
            .unwrap_or_default()
    }

    pub(super) fn hear(&self, mail: &str) {
        self.record("mail", mail);
        // Panes are small, so a letter is shown by its heading.
        let headings: Vec<_> = mail
            .lines()
            .filter_map(|line| line.strip_prefix("# "))
            .collect();
        if headings.is_empty() {
            self.line(Voice::Mail, mail);
        }
        headings
            .iter()
            .for_each(|heading| self.line(Voice::Mail, heading));
    }

    pub(super) fn say(&mut self, text: &str) {
        self.line(Voice::Agent, text);
        self.answer = Some(text.into());
    }

    fn line(&self, voice: Voice, text: &str) {
        (self.show)(Sign::Line(voice, text.into()));
    }

    /// Keeps a record for tests, which the agent can do without.
    fn record(&self, event: &str, text: &str) {
        let log = self
            .who
            .stage
            .join("logs")
            .join(format!("{}.jsonl", self.who.agent));
        let _ = append(
            &log,
            &format!("{}\n", json!({"event": event, "text": text})),
        );
    }
}

fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}
