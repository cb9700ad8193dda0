use serde_json::{Value, json};
use shogun_cli_adapters::{Hook, Reply};
use shogun_mailbox::Draft;

use crate::presence::{Launched, Signal};
use crate::verbs::tasks::TaskArgs;
use crate::{Caller, Home, Init, Team};

const AGENT: &str = "ashigaru1";

struct Cli {
    team: Team,
    dialect: &'static str,
    session: &'static str,
    _project: tempfile::TempDir,
}

impl Cli {
    fn launch(dialect: &'static str) -> Self {
        let project = tempfile::tempdir().unwrap();
        let team = Team::init(Home::within(project.path()), &Init::default()).unwrap();
        let cli = Self {
            team,
            dialect,
            session: "one",
            _project: project,
        };
        cli.start(false);
        cli
    }

    /// One whose context has been used.
    fn used(dialect: &'static str) -> Self {
        let cli = Self::launch(dialect);
        cli.text("UserPromptSubmit");
        cli.text("Stop");
        cli
    }

    fn start(&self, resumed: bool) {
        self.team
            .note_launch(
                AGENT,
                &Launched {
                    cli: self.dialect.into(),
                    resumed,
                    channel: None,
                },
            )
            .unwrap();
    }

    fn call(&self, event: &str, mut payload: Value) -> Reply {
        payload["session_id"] = self.session.into();
        let args = [self.dialect.to_owned(), event.to_owned()];
        let hook = Hook::parse(&args, payload.to_string().as_bytes(), |_| None).unwrap();
        self.team
            .on_hook(self.team.roster().get(AGENT).unwrap(), &hook, None)
    }

    fn text(&self, event: &str) -> String {
        match self.call(event, json!({})) {
            Reply::Context(text) | Reply::Continue(text) | Reply::Deny(text) => text,
            _ => String::new(),
        }
    }

    fn shell(&self, event: &str, command: &str) -> Reply {
        self.call(
            event,
            json!({"tool_name": "Bash", "tool_input": {"command": command}}),
        )
    }

    fn mail(&self, kind: &str, content: &str) {
        self.team
            .mailbox(AGENT)
            .unwrap()
            .send(Draft::new("karo", content).kind(kind))
            .unwrap();
    }

    fn task(&self, text: &str) {
        self.team
            .call(
                &Caller::Person,
                TaskArgs {
                    text: text.into(),
                    ..TaskArgs::default()
                },
            )
            .unwrap();
    }

    fn unread(&self) -> usize {
        self.team.mailbox(AGENT).unwrap().unread_count().unwrap()
    }

    fn signal(&self) -> Option<Signal> {
        self.team.presence(AGENT).signal.map(|(signal, _)| signal)
    }
}

#[test]
fn mail_rides_with_a_prompt_a_tool_result_and_the_end_of_a_turn() {
    let cli = Cli::used("claude");
    for event in ["UserPromptSubmit", "PostToolUse", "Stop"] {
        cli.mail("message", "Mind the gap");
        assert_eq!(
            cli.text(event),
            "── message from karo ──\nMind the gap",
            "{event}"
        );
        assert_eq!((cli.unread(), cli.signal()), (0, Some(Signal::Working)));
    }
    assert_eq!(
        (cli.text("Stop").as_str(), cli.signal()),
        ("", Some(Signal::TurnEnded))
    );
}

#[test]
fn mail_stays_unread_where_a_reply_would_not_reach_the_model() {
    let cli = Cli::used("kimi");
    cli.mail("message", "Mind the gap");
    assert_eq!(cli.text("PostToolUse"), "");
    assert_eq!(
        cli.call("Stop", json!({"stop_hook_active": true})),
        Reply::Nothing
    );
    assert_eq!(cli.unread(), 1);
}

#[test]
fn a_new_task_never_goes_into_a_used_context_and_comes_once_into_a_fresh_one() {
    let mut cli = Cli::used("claude");
    cli.task("Paint the fence");
    cli.mail("message", "Use green");
    for event in ["UserPromptSubmit", "PostToolUse", "Stop"] {
        assert_eq!(cli.text(event), "", "{event}");
    }
    cli.session = "two";
    cli.call("SessionStart", json!({"source": "clear"}));
    let text = cli.text("UserPromptSubmit");
    assert!(
        text.starts_with("You are ashigaru1") && text.ends_with("Use green"),
        "{text}"
    );
    assert_eq!(text.matches("shogun done").count(), 1, "{text}");
    assert!(!cli.team.presence(AGENT).fresh);
}

#[test]
fn role_and_task_come_back_after_compaction_and_after_a_clear() {
    let mut cli = Cli::launch("copilot");
    cli.task("Paint the fence");
    cli.text("UserPromptSubmit");
    let restored =
        |text: &str| text.contains("You are ashigaru1") && text.contains("Paint the fence");

    assert!(
        matches!(cli.call("SessionStart", json!({"source": "compact"})), Reply::Context(text) if restored(&text))
    );
    assert_eq!(cli.text("PostToolUse"), "");

    // This CLI reports the first prompt before the start of its session.
    cli.session = "two";
    assert!(restored(&cli.text("UserPromptSubmit")));
    cli.call("SessionStart", json!({"source": "new"}));
    assert_eq!(cli.text("PostToolUse"), "");
}

#[test]
fn a_change_of_mind_stops_the_next_tool_call_and_plain_mail_does_not() {
    let cli = Cli::used("kimi");
    cli.mail("message", "No hurry");
    assert_eq!(cli.shell("PreToolUse", "make"), Reply::Nothing);
    cli.mail("stop", "Task t1 is cancelled");
    assert_eq!(
        cli.call("PreToolUse", json!({"agent_id": "helper"})),
        Reply::Nothing
    );
    assert!(
        matches!(cli.shell("PreToolUse", "make"), Reply::Deny(why) if why.ends_with("t1 is cancelled"))
    );
    assert_eq!(
        (cli.shell("PreToolUse", "make"), cli.unread()),
        (Reply::Nothing, 1)
    );
}

#[test]
fn mail_too_long_for_a_reply_is_left_for_the_inbox_command() {
    let cli = Cli::used("claude");
    cli.mail("message", "short");
    cli.mail("amendment", &"long ".repeat(4000));
    assert_eq!(cli.shell("PreToolUse", "shogun inbox"), Reply::Nothing);
    assert!(
        cli.text("UserPromptSubmit")
            .ends_with("short\n\nMore mail waits: run `shogun inbox` now.")
    );
    assert_eq!(cli.unread(), 1);
}

#[test]
fn mail_of_a_turn_that_never_ended_comes_again_as_a_repeat() {
    let cli = Cli::used("codex");
    cli.mail("message", "First");
    cli.text("UserPromptSubmit");
    cli.text("Stop");
    cli.mail("message", "Second");
    cli.text("UserPromptSubmit");
    cli.start(true);
    let again = cli.team.mailbox(AGENT).unwrap().peek().unwrap();
    assert_eq!(
        again
            .iter()
            .map(|mail| (mail.content.as_str(), mail.repeat))
            .collect::<Vec<_>>(),
        [("Second", true)]
    );
}

#[test]
fn the_guard_holds_even_when_the_home_is_broken() {
    let cli = Cli::used("claude");
    std::fs::remove_dir_all(cli.team.home().run()).unwrap();
    std::fs::write(cli.team.home().run(), "in the way").unwrap();
    assert!(matches!(
        cli.shell("PreToolUse", "sudo make install"),
        Reply::Deny(_)
    ));
    assert_eq!(cli.shell("PreToolUse", "make"), Reply::Nothing);
    assert_eq!(cli.text("Stop"), "");
}

#[test]
fn a_shutdown_is_told_once_and_hands_over_no_more_mail() {
    let cli = Cli::used("claude");
    std::fs::write(cli.team.home().stopping(), "").unwrap();
    cli.mail("message", "Later");
    assert!(cli.text("PreToolUse").contains("shutting down"));
    assert_eq!(
        (cli.text("PreToolUse") + &cli.text("Stop"), cli.unread()),
        (String::new(), 1)
    );
}
