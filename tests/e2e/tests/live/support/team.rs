//! A team in a sandbox, driven through the `shogun` command as a person would drive it.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use shogun_demo::StandIn;
use shogun_harness::{Pane, Sandbox, wait_for, wait_until};

/// What a team is to be like. It is the samurai team, with two workers unless told otherwise.
pub struct Setup {
    cli: String,
    workers: usize,
    own_clis: Vec<(String, String)>,
    settings: String,
    git: bool,
}

impl Setup {
    /// A team of scripted stand-ins.
    pub fn stand_ins() -> Setup {
        Setup::on("stand-in")
    }

    /// A team whose agents run this CLI.
    pub fn on(cli: &str) -> Setup {
        Setup {
            cli: cli.into(),
            workers: 2,
            own_clis: Vec::new(),
            settings: String::new(),
            git: false,
        }
    }

    pub fn workers(self, workers: usize) -> Setup {
        Setup { workers, ..self }
    }

    /// Puts one agent on another CLI.
    pub fn cli(mut self, agent: &str, cli: &str) -> Setup {
        self.own_clis.push((agent.into(), cli.into()));
        self
    }

    /// Adds top-level YAML to the settings. It follows `clis:`, so indented lines add to that.
    pub fn settings(mut self, yaml: &str) -> Setup {
        self.settings += &format!("{yaml}\n");
        self
    }

    /// Makes the project a git repository, with its present files as the first commit.
    pub fn in_git(self) -> Setup {
        Setup { git: true, ..self }
    }

    /// Writes the home, and starts nothing.
    pub fn init(self, sandbox: &Sandbox) -> Team<'_> {
        if self.git {
            sandbox.sh(
                "git init -q && git add . && git commit -q --allow-empty -m 'Start the project'",
            );
        }
        let team = Team { sandbox };
        team.run(&[
            "init",
            "--locale",
            "en",
            "--workers",
            &self.workers.to_string(),
        ]);
        let path = team.home().join("config/settings.yaml");
        let mut settings = sandbox
            .read(&path)
            .replace("cli: claude\n", &format!("cli: {}\n", self.cli));
        for (agent, cli) in &self.own_clis {
            let entry = format!("- id: {agent}\n");
            assert!(settings.contains(&entry), "the team has no `{agent}`");
            settings = settings.replace(&entry, &format!("{entry}    cli: {cli}\n"));
        }
        fs::create_dir_all(team.stage()).unwrap();
        sandbox.write(
            path,
            settings
                + &StandIn::settings(&sandbox.bin().join("shogun"), &team.stage())
                + &self.settings,
        );
        team
    }

    /// Starts the team in tmux, and waits until every agent is idle.
    pub fn up(self, sandbox: &Sandbox) -> Team<'_> {
        let team = self.init(sandbox);
        team.run(&["up"]);
        team.wait_until_idle();
        team
    }
}

/// A team whose home is in the sandbox's project. Dropping it stops it.
pub struct Team<'a> {
    sandbox: &'a Sandbox,
}

impl Team<'_> {
    /// The team of a test that makes the home itself.
    pub fn of(sandbox: &Sandbox) -> Team<'_> {
        Team { sandbox }
    }

    pub fn home(&self) -> PathBuf {
        self.sandbox.project().join(".shogun")
    }

    /// Runs `shogun` as the person, and returns what it printed. Panics if it fails.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        self.sandbox.run("shogun", arguments)
    }

    /// [`Team::run`] with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["--json"], arguments].concat()))
            .expect("shogun prints JSON")
    }

    /// Gives an order, and returns its id.
    #[track_caller]
    pub fn order(&self, text: &str) -> String {
        self.json(&["order", text])["id"].as_str().unwrap().into()
    }

    /// Every task, finished or not.
    #[track_caller]
    pub fn tasks(&self) -> Vec<Value> {
        self.json(&["tasks", "--all"]).as_array().unwrap().clone()
    }

    /// The task with this name, once it exists.
    #[track_caller]
    pub fn task(&self, name: &str) -> Value {
        wait_for(&format!("a task named {name}"), || {
            self.tasks().into_iter().find(|task| task["name"] == name)
        })
    }

    /// Waits until an order or task has `status`, and returns it. Panics if it ends otherwise.
    #[track_caller]
    pub fn wait_for_status(&self, id: &str, status: &str) -> Value {
        let record = wait_for(&format!("{id} to be {status}"), || {
            let record = self.json(&["show", id]);
            [status, "done", "failed", "cancelled"]
                .contains(&record["status"].as_str()?)
                .then_some(record)
        });
        assert_eq!(record["status"], status, "{record:#}");
        record
    }

    /// The agents' rows of `shogun status`.
    #[track_caller]
    pub fn agents(&self) -> Vec<Value> {
        self.json(&["status"])["agents"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn agent(&self, id: &str) -> Value {
        self.agents()
            .into_iter()
            .find(|agent| agent["id"] == id)
            .expect("an agent of the team")
    }

    #[track_caller]
    pub fn pane(&self, agent: &str) -> Pane {
        wait_for(&format!("{agent}'s pane"), || {
            self.agent(agent)["pane"].as_str().map(Pane::new)
        })
    }

    /// Waits until `shogun status` gives the agent this state, and returns its row.
    #[track_caller]
    pub fn wait_for_state(&self, agent: &str, state: &str) -> Value {
        wait_for(&format!("{agent} to be {state}"), || {
            Some(self.agent(agent)).filter(|row| row["state"] == state)
        })
    }

    /// Waits until every agent is idle, with no mail unread.
    #[track_caller]
    pub fn wait_until_idle(&self) {
        wait_until("an idle team", || {
            self.agents()
                .iter()
                .all(|agent| agent["state"] == "idle" && agent["unread"] == 0)
        });
    }

    /// Waits until a decision holds `text`, and returns its id.
    #[track_caller]
    pub fn wait_for_decision(&self, text: &str) -> String {
        wait_for(&format!("a decision about {text:?}"), || {
            let decisions = self.json(&["decisions"]);
            let wanted = |decision: &&Value| {
                decision["text"]
                    .as_str()
                    .is_some_and(|all| all.contains(text))
            };
            Some(
                decisions.as_array()?.iter().find(wanted)?["id"]
                    .as_str()?
                    .into(),
            )
        })
    }

    /// Waits until a stand-in has been handed mail that holds `text`.
    #[track_caller]
    pub fn wait_for_mail(&self, agent: &str, text: &str) {
        wait_until(&format!("{agent} to hear {text:?}"), || {
            self.recorded(agent, "mail").concat().contains(text)
        });
    }

    /// Types a step at an idle stand-in's prompt, and waits until that turn is over, hooks and all.
    #[track_caller]
    pub fn take_step(&self, agent: &str, step: &str) {
        let rests = || self.recorded(agent, "rest").len();
        let before = wait_for("its first rest", || {
            Some(rests()).filter(|rests| *rests > 0)
        });
        self.pane(agent).submit(step);
        wait_until(step, || rests() > before);
    }

    /// Kills the supervisor, and waits until another has taken its place.
    #[track_caller]
    pub fn kill_supervisor(&self) {
        let pid = || self.json(&["status"])["supervisor"]["pid"].as_u64();
        let old = wait_for("a supervisor", pid);
        self.sandbox.sh(&format!("kill -9 {old}"));
        wait_until("a new supervisor", || pid().is_some_and(|new| new != old));
    }

    /// The folder of the stand-ins' scripts, cues and records.
    pub fn stage(&self) -> PathBuf {
        self.sandbox.home().join("stage")
    }

    /// Lets the stand-ins that are at `/stall NAME` go on. A bare `/stall` waits for `release`.
    pub fn cue(&self, name: &str) {
        self.sandbox.write(self.stage().join(name), "");
    }

    /// The text of each `event` that a stand-in has recorded: `startup`, `resume`, `clear`,
    /// `prompt`, `rest`, `mail`, `stall`, `dialog`, `crash` or `error`.
    pub fn recorded(&self, agent: &str, event: &str) -> Vec<String> {
        let log = fs::read_to_string(self.stage().join(format!("logs/{agent}.jsonl")))
            .unwrap_or_default();
        let records = log
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok());
        records
            .filter(|record| record["event"] == event)
            .map(|record| record["text"].as_str().unwrap().into())
            .collect()
    }
}

impl Drop for Team<'_> {
    fn drop(&mut self) {
        // After a failure, the panes are left for the sandbox to print.
        let script = if std::thread::panicking() {
            "shogun status; shogun tasks --all; shogun decisions --all"
        } else {
            "shogun down --now >/dev/null"
        };
        let _ = self.sandbox.command("sh").args(["-c", script]).status();
    }
}
