//! A real CLI started from a launch plan, with its hooks answered by the test.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use shogun_cli_adapters::{
    Adapter, Catalog, Channel, Event, Hook, LaunchPlan, LaunchRequest, Reading, Reply, State, Step,
};
use shogun_harness::{self as harness, Pane, Sandbox, Tool, wait_for};

pub const INSTRUCTIONS: &str =
    "You are 足軽1. Keep \"quotes\", $(this), {{ that }} and a \\ as they are.";

/// Hands each call to the test, and prints the test's answer.
const HOOK_SCRIPT: &str = r#"
calls=$1; shift
call=$(mktemp -d "$calls/XXXXXX")
cat > "$call/stdin"; printf '%s\0' "$@" > "$call/args"; env -0 > "$call/env"
mkfifo "$call/status"; echo "$call" > "$calls/queue"
read status < "$call/status"
cat "$call/stdout"; cat "$call/stderr" >&2; exit "$status"
"#;

type Answer = Box<dyn FnMut(&Hook) -> Reply + Send>;

pub struct Session<'a> {
    pub sandbox: &'a Sandbox,
    pub adapter: Adapter,
    pub request: LaunchRequest,
    pane: Option<Pane>,
    channel: Option<Channel>,
    hooks: Arc<Mutex<Vec<Hook>>>,
    answer: Arc<Mutex<Answer>>,
}

impl<'a> Session<'a> {
    pub fn new(sandbox: &'a Sandbox, tool: Tool) -> Self {
        let calls = sandbox.root().join("hook calls");
        fs::create_dir(&calls).unwrap();
        sandbox.run("mkfifo", &[calls.join("queue").to_str().unwrap()]);
        sandbox.script("forward-hook", HOOK_SCRIPT);
        let request = LaunchRequest {
            instructions: INSTRUCTIONS.into(),
            hook_command: vec!["forward-hook".into(), calls.display().to_string()],
            user_env: std::env::vars().collect(),
            ..LaunchRequest::new(
                "worker",
                sandbox.project(),
                sandbox.home().join("agent state"),
            )
        };
        let session = Self {
            sandbox,
            adapter: Catalog::default().get(tool.command()).unwrap(),
            request,
            pane: None,
            channel: None,
            hooks: Arc::default(),
            answer: Arc::new(Mutex::new(Box::new(|_| Reply::Nothing))),
        };
        let (hooks, answer) = (session.hooks.clone(), session.answer.clone());
        let queue = fs::File::options()
            .read(true)
            .write(true)
            .open(calls.join("queue"))
            .unwrap();
        std::thread::spawn(move || {
            for call in BufReader::new(queue).lines() {
                let call = PathBuf::from(call.unwrap());
                let hook = read_call(&call);
                let output = hook.reply(&answer.lock().unwrap()(&hook));
                hooks.lock().unwrap().push(hook);
                fs::write(call.join("stdout"), output.stdout).unwrap();
                fs::write(call.join("stderr"), output.stderr).unwrap();
                // A hook that its CLI has ended never reads this.
                std::thread::spawn(move || {
                    fs::write(call.join("status"), format!("{}\n", output.exit_code))
                });
            }
        });
        session
    }

    /// Starts the CLI in a pane that falls back to a shell, as a person's would.
    pub fn open(&mut self, width: u16, height: u16) {
        let plan = self.plan();
        let quote = |word: &str| shlex::try_quote(word).unwrap().into_owned();
        let env = plan
            .env
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        let words: Vec<_> = env
            .chain(plan.argv.iter().cloned())
            .map(|word| quote(&word))
            .collect();
        self.sandbox.script(
            "start-agent",
            &format!("env {}\nPS1='app$ ' exec bash --norc", words.join(" ")),
        );
        self.channel = plan.channel;
        self.pane = Some(self.sandbox.open_pane("start-agent", width, height));
    }

    /// Opens it, and waits until it takes a prompt. Some CLIs show their input box before that.
    pub fn start(&mut self, width: u16, height: u16) {
        let starts =
            |session: &Self| session.count(|event| matches!(event, Event::SessionStart { .. }));
        let before = starts(self);
        self.open(width, height);
        let is_reported = matches!(self.adapter.name(), "claude" | "copilot" | "gemini");
        wait_for("the start", || {
            (!is_reported || starts(self) > before).then_some(())
        });
        self.wait_for_state(State::Idle);
    }

    /// Runs one turn with no terminal, and returns what it printed.
    pub fn run_headless(&mut self, prompt: &str) -> String {
        self.request.headless = true;
        self.request.prompt = Some(prompt.into());
        let plan = self.plan();
        let mut command: Command = self.sandbox.command(&plan.argv[0]);
        let output = command
            .args(&plan.argv[1..])
            .envs(&plan.env)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn plan(&self) -> LaunchPlan {
        let plan = self.adapter.plan(&self.request).unwrap();
        plan.write().unwrap();
        plan
    }

    pub fn pane(&self) -> &Pane {
        self.pane.as_ref().expect("the session is open")
    }

    pub fn read(&self) -> Reading {
        self.adapter.read_screen(&self.pane().ansi())
    }

    /// Waits for a state. A dialog that nobody expects fails the test.
    #[track_caller]
    pub fn wait_for_state(&self, state: State) -> Reading {
        wait_for(&format!("the state {state}"), || {
            let reading = self.read();
            assert!(
                state == State::Waiting || reading.state != State::Waiting,
                "{reading:?}"
            );
            (reading.state == state).then_some(reading)
        })
    }

    /// Types a prompt, and waits until the model has been asked `turns` more times and is done.
    #[track_caller]
    pub fn turn(&self, prompt: &str, turns: usize) {
        let expected = self.sandbox.model().turns().len() + turns;
        let stops = self.count(|event| matches!(event, Event::Stop { .. }));
        self.submit(prompt);
        wait_for("the turn's model calls", || {
            assert_eq!(self.read().dialog, None);
            let stopped = !self.adapter.has_hooks()
                || self.count(|event| matches!(event, Event::Stop { .. })) > stops;
            (stopped && self.sandbox.model().turns().len() >= expected).then_some(())
        });
        self.wait_for_state(State::Idle);
    }

    /// Pastes, then presses Enter until the draft is gone: a CLI that is still starting drops either.
    #[track_caller]
    pub fn submit(&self, text: &str) {
        wait_for("the draft", || {
            self.pane().paste(text);
            (0..200).find_map(|_| {
                std::thread::sleep(Duration::from_millis(50));
                self.read().draft
            })
        });
        for _ in 0..30 {
            // Enter chooses from a menu of commands, which can lag behind the draft.
            std::thread::sleep(Duration::from_millis(if text.starts_with('/') {
                500
            } else {
                0
            }));
            self.pane().press(&["Enter"]);
            for _ in 0..40 {
                std::thread::sleep(Duration::from_millis(50));
                // While a CLI draws its screen anew, no draft is in view either.
                let reading = self.read();
                if reading.draft.is_none()
                    && !matches!(reading.state, State::Starting | State::Unknown)
                {
                    return;
                }
            }
        }
        panic!("{text:?} was never submitted");
    }

    #[track_caller]
    pub fn perform(&self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Submit(text) => self.submit(text),
                Step::Key(key) => self.pane().press(&[key]),
                Step::Pause(millis) => std::thread::sleep(Duration::from_millis(*millis)),
            }
        }
    }

    /// Makes the model give these replies, and then say that it is done.
    pub fn script(&self, replies: impl IntoIterator<Item = harness::Reply>) {
        let mut replies = Vec::from_iter(replies).into_iter();
        self.sandbox.model().script(move |_| {
            replies
                .next()
                .unwrap_or_else(|| harness::Reply::say("作業は完了しました。"))
        });
    }

    pub fn answer_hooks(&self, answer: impl FnMut(&Hook) -> Reply + Send + 'static) {
        *self.answer.lock().unwrap() = Box::new(answer);
    }

    pub fn hooks(&self) -> Vec<Hook> {
        self.hooks.lock().unwrap().clone()
    }

    pub fn count(&self, matches: impl Fn(&Event) -> bool) -> usize {
        self.hooks()
            .iter()
            .filter(|hook| matches(&hook.event))
            .count()
    }

    pub fn channel(&self) -> Option<Channel> {
        self.channel.clone().or_else(|| self.hooks().pop()?.channel)
    }
}

fn read_call(call: &Path) -> Hook {
    let list = |name| {
        fs::read_to_string(call.join(name))
            .unwrap()
            .split_terminator('\0')
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let env = list("env");
    let env: HashMap<_, _> = env
        .iter()
        .filter_map(|entry| entry.split_once('='))
        .collect();
    let stdin = fs::read(call.join("stdin")).unwrap();
    Hook::parse(&list("args"), &stdin, |name| {
        env.get(name).map(ToString::to_string)
    })
    .unwrap()
}
