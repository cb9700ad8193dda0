//! `shogun doctor`

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use serde::Serialize;
use shogun_cli_adapters::{Adapter, State};
use shogun_team::presence::Overview;
use shogun_team::text::one_line;
use shogun_team::{Error, Home, Init, Result, Team};

use super::{down, draft_team, up};
use crate::launch::{Launcher, Record};
use crate::{Host, process};

/// The outcome of one check.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// What was checked.
    pub check: String,
    /// How it stands.
    pub verdict: Verdict,
    /// What was found.
    pub detail: String,
    /// What the person can do about it.
    pub hint: Option<String>,
}

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// All is well.
    Ok,
    /// It was wrong, and has been mended.
    Fixed,
    /// The team can work, but the person should know.
    Warning,
    /// The team can't work properly.
    Problem,
}

struct Examination<'a> {
    host: &'a Host,
    fix: bool,
    findings: Vec<Finding>,
}

/// Checks the programs that a team needs, its home, and its processes if it is running.
///
/// With `fix`, it mends what can be mended without loss. It never edits settings or installs.
pub fn doctor(home: &Home, host: &Host, fix: bool) -> Vec<Finding> {
    let mut exam = Examination {
        host,
        fix,
        findings: Vec::new(),
    };
    let flags = Record::read(home)
        .map(|record| record.flags)
        .unwrap_or_default();
    if !host.is_on_path() {
        let hint = format!(
            "agents get it anyway; for yourself, put {} on PATH",
            host.program.display()
        );
        exam.add(
            "shogun",
            Verdict::Warning,
            "`shogun` on PATH is missing, or is another copy",
            Some(hint),
        );
    }
    let team = if home.exists() {
        Team::open(home.clone())
    } else {
        draft_team(home.clone(), &Init::default(), host)
    };
    let summary = team
        .as_ref()
        .map_err(Error::clone)
        .map(|team| match home.exists() {
            true => format!(
                "{} agents, in {}",
                team.roster().agents().len(),
                home.settings().display()
            ),
            false => "none yet; `shogun up` makes one".to_owned(),
        });
    if !team
        .as_ref()
        .is_ok_and(|team| flags.or_settings(team).is_headless())
    {
        exam.require("tmux", up::check_tmux(host));
    }
    exam.require("team", summary);
    if let Ok(team) = team {
        exam.programs(Launcher::new(team.clone(), host.clone(), flags));
        if home.exists() {
            exam.files(&team);
            exam.processes(&team);
        }
    }
    exam.findings
}

impl Examination<'_> {
    fn add(
        &mut self,
        check: &str,
        verdict: Verdict,
        detail: impl Into<String>,
        hint: Option<String>,
    ) {
        self.findings.push(Finding {
            check: check.to_owned(),
            verdict,
            detail: detail.into(),
            hint,
        });
    }

    fn require(&mut self, check: &str, outcome: Result<String>) {
        match outcome {
            Ok(detail) => self.add(check, Verdict::Ok, detail, None),
            Err(error) => self.add(check, Verdict::Problem, error.message, error.hint),
        }
    }

    fn mend(&mut self, check: &str, fault: &str, remedy: impl FnOnce() -> Result<()>) {
        match self.fix.then(remedy) {
            None => self.add(
                check,
                Verdict::Problem,
                fault,
                Some("`shogun doctor --fix` mends it".into()),
            ),
            Some(Ok(())) => self.add(check, Verdict::Fixed, fault, None),
            Some(Err(error)) => self.require(check, Err(error)),
        }
    }

    fn programs(&mut self, mut launcher: Launcher) {
        let team = launcher.team.clone();
        let users: BTreeMap<_, _> = team
            .roster()
            .agents()
            .iter()
            .rev()
            .map(|agent| (team.cli_of(agent), agent))
            .collect();
        for (cli, agent) in users {
            match launcher.check(agent).and_then(|()| launcher.adapter(agent)) {
                Ok(adapter) => self.version(&adapter),
                Err(error) => self.require(cli, Err(error)),
            }
        }
        let in_repository = team
            .project()
            .ancestors()
            .any(|folder| folder.join(".git").exists());
        if in_repository && team.settings().worktrees {
            let missing = || {
                Error::refused("the project is a git repository, and git is not installed")
                    .with_hint(format!(
                        "install it with `{}`",
                        self.host.install_command("git")
                    ))
            };
            self.require("git", version_of("git").ok_or_else(missing));
        }
        if let Some(advice) = team.checks_advice() {
            self.add("checks", Verdict::Warning, advice, None);
        }
    }

    fn version(&mut self, adapter: &Adapter) {
        let name = adapter.name();
        // The owner's own command may take `--version` for a prompt.
        if adapter.install().is_none() || adapter.program().contains('/') {
            return self.add(name, Verdict::Ok, adapter.program(), None);
        }
        let hint = format!(
            "if a state looks wrong, `shogun explain AGENT` names the rule, and `clis.{name}.screen` in the settings overrides it"
        );
        match (version_of(adapter.program()), adapter.tested()) {
            (None, _) => {
                let hint = adapter
                    .install()
                    .map(|install| format!("install it again with `{install}`"));
                self.add(
                    name,
                    Verdict::Problem,
                    format!("`{} --version` fails", adapter.program()),
                    hint,
                );
            }
            (Some(version), Some(tested)) if version.contains(tested) => {
                self.add(name, Verdict::Ok, version, None)
            }
            (Some(version), Some(tested)) => self.add(
                name,
                Verdict::Warning,
                format!("{version}; tested with {tested}"),
                Some(hint),
            ),
            (Some(version), None) => self.add(
                name,
                Verdict::Warning,
                format!("{version}; its description is untested"),
                Some(hint),
            ),
        }
    }

    fn files(&mut self, team: &Team) {
        let root = team.home().root();
        if !process::is_private(root) {
            let remedy = || process::make_private(root).map_err(Error::at("make private", root));
            self.mend("home", "other users can read the home", remedy);
        }
        let ignore = root.join(".gitignore");
        if !ignore.exists() {
            self.mend("home", "nothing keeps the home out of git", || {
                Ok(shogun_store::replace(&ignore, b"*\n")?)
            });
        }
        let ledger = team.snapshot();
        if ledger
            .as_ref()
            .is_ok_and(|ledger| !ledger.outbox().is_empty())
        {
            self.mend(
                "mail",
                "some committed mail has not reached its inbox",
                || team.settle(),
            );
        }
        self.require("ledger", ledger.map(|_| "readable".to_owned()));
        let unread = team
            .roster()
            .agents()
            .iter()
            .map(|agent| Ok(team.mailbox(agent.id.as_str())?.peek()?.len()));
        self.require(
            "inboxes",
            unread
                .sum::<Result<usize>>()
                .map(|count| format!("readable, {count} unread")),
        );
    }

    fn processes(&mut self, team: &Team) {
        if !down::is_running(team) {
            return self.add("supervisor", Verdict::Ok, "the team is not running", None);
        }
        let (observed, host) = (Overview::read(team.home()), self.host);
        let flags = Record::read(team.home())
            .map(|record| record.flags)
            .unwrap_or_default();
        let in_state = |state| {
            let agents = observed
                .iter()
                .flat_map(|overview| &overview.agents)
                .filter(|(_, seen)| seen.state == state);
            agents
                .map(|(id, _)| id.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (exited, waiting) = (in_state(State::Exited), in_state(State::Waiting));
        let repair = || up::up(team, host, &flags).map(drop);
        match observed.as_ref().map(|overview| overview.pid) {
            None => self.mend("supervisor", "the agents run with no supervisor", repair),
            Some(_) if team.home().stopping().exists() => {
                self.mend(
                    "supervisor",
                    "a `down` did not finish, so nobody is woken",
                    repair,
                );
            }
            Some(_) if !exited.is_empty() && !flags.setup_only => {
                self.mend("agents", &format!("no CLI runs for {exited}"), repair)
            }
            Some(pid) => self.add(
                "supervisor",
                Verdict::Ok,
                format!("running, as process {pid}"),
                None,
            ),
        }
        if !waiting.is_empty() {
            let hint = "`shogun decisions` lists it, and `shogun attach AGENT` shows it".to_owned();
            self.add(
                "agents",
                Verdict::Warning,
                format!("a dialog waits for you: {waiting}"),
                Some(hint),
            );
        }
    }
}

fn version_of(program: &str) -> Option<String> {
    let output = Command::new(program)
        .arg("--version")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    output
        .status
        .success()
        .then(|| one_line(printed.lines().next().unwrap_or(program), 60))
}
