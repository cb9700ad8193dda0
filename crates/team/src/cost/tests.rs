use std::io::Write;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use shogun_cli_adapters::{Hook, Reply};
use shogun_ledger::{Decision, DecisionKind, Records};

use super::{CostArgs, Costs, Group};
use crate::{Caller, Home, Init, Request, Result, Team};

const WORKER: &str = "ashigaru1";

/// A team whose worker has the task `t1` of the order `o1`.
struct Shop {
    team: Team,
    folder: tempfile::TempDir,
}

impl Shop {
    fn with(settings: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let team = Team::init(Home::within(folder.path()), &Init::default()).unwrap();
        let mut shop = Self { team, folder };
        shop.set(settings);
        shop.run(None, json!({"order": {"text": "Build the shop"}}))
            .unwrap();
        shop.run(
            Some("karo"),
            json!({"task": {"text": "Add a cart", "order": "o1", "to": WORKER}}),
        )
        .unwrap();
        shop.run(Some(WORKER), json!({"inbox": {}})).unwrap();
        shop
    }

    fn set(&mut self, settings: &str) {
        let settings = shogun_store::from_yaml(settings, "settings".as_ref()).unwrap();
        self.team = Team::with_settings(self.team.home().clone(), settings).unwrap();
    }

    fn run(&self, agent: Option<&str>, verb: Value) -> Result<crate::Reply> {
        let caller = agent.map_or(Caller::Person, |agent| Caller::Agent(agent.into()));
        self.team.submit(Request::new(
            caller,
            serde_json::from_value::<crate::Verb>(verb).unwrap(),
        ))
    }

    fn transcript(&self, session: &str) -> PathBuf {
        self.folder.path().join(format!("{session}.jsonl"))
    }

    fn hook(&self, agent: &str, session: &str, event: &str) -> Reply {
        let payload = json!({"session_id": session, "transcript_path": self.transcript(session), "tool_name": "Read"});
        let hook = Hook::parse(
            &["claude".into(), event.into()],
            payload.to_string().as_bytes(),
            |_| None,
        )
        .unwrap();
        self.team
            .on_hook(self.team.roster().get(agent).unwrap(), &hook, None)
    }

    /// Writes a model call into a session's transcript, as Claude Code would.
    fn call_at(&self, session: &str, model: &str, input: u64, at: Timestamp) {
        let message =
            json!({"id": at.to_string(), "model": model, "usage": {"input_tokens": input}});
        let mut file = std::fs::File::options()
            .create(true)
            .append(true)
            .open(self.transcript(session))
            .unwrap();
        writeln!(
            file,
            "{}",
            json!({"type": "assistant", "timestamp": at, "message": message})
        )
        .unwrap();
    }

    /// The worker spends, and the supervisor looks.
    fn spend(&self, model: &str, input: u64) {
        self.hook(WORKER, "work", "PostToolUse");
        self.call_at("work", model, input, Timestamp::now());
        self.team.collect_usage().unwrap();
        self.team.enforce_budgets().unwrap();
    }

    fn costs(&self) -> Costs {
        self.team
            .call(&Caller::Person, CostArgs::default())
            .unwrap()
    }

    fn decisions(&self) -> Vec<Decision> {
        self.team
            .snapshot()
            .unwrap()
            .open_decisions()
            .cloned()
            .collect()
    }

    #[track_caller]
    fn only_decision(&self, kind: DecisionKind) -> Decision {
        let [decision] = self.decisions().try_into().expect("one decision");
        assert_eq!(decision.asked.kind, kind);
        decision
    }

    fn answer(&self, answer: &str) {
        let id = self.only_decision(DecisionKind::Budget).id;
        self.run(None, json!({"answer": {"id": id, "text": answer}}))
            .unwrap();
        self.team.enforce_budgets().unwrap();
    }

    fn send(&self, from: &str, to: &str) -> Result<crate::Reply> {
        self.run(Some(from), json!({"send": {"to": to, "text": "Thanks!"}}))
    }
}

fn tokens(groups: &[Group]) -> Vec<(&str, u64)> {
    groups
        .iter()
        .map(|group| (group.name.as_deref().unwrap_or("-"), group.sum.tokens))
        .collect()
}

#[test]
fn calls_go_to_the_task_or_order_of_their_time_across_resets_with_no_supervisor() {
    let shop = Shop::with("{}");
    let call = |agent, session, input| {
        shop.hook(agent, session, "SessionStart");
        shop.call_at(session, "m", input, Timestamp::now());
    };
    call("shogun", "chat", 1);
    call("karo", "plan", 20);
    call(WORKER, "first", 300);
    shop.run(Some(WORKER), json!({"done": {"id": "t1", "text": "Added"}}))
        .unwrap();
    call("gunshi", "review", 4000);
    shop.run(
        Some("karo"),
        json!({"task": {"text": "Add a till", "order": "o1", "to": WORKER}}),
    )
    .unwrap();
    shop.run(
        Some("gunshi"),
        json!({"review": {"id": "t1", "verdict": "pass"}}),
    )
    .unwrap();
    call(WORKER, "first", 50_000);
    shop.run(Some(WORKER), json!({"inbox": {}})).unwrap();
    call(WORKER, "second", 600_000);

    for _ in 0..2 {
        let costs = shop.costs();
        assert_eq!(
            tokens(&costs.by_task),
            [("-", 21), ("t1", 54_300), ("t2", 600_000)]
        );
        assert_eq!(tokens(&costs.by_order), [("-", 1), ("o1", 654_320)]);
        std::fs::remove_dir_all(shop.team.home().run()).unwrap();
    }
}

#[test]
fn a_forgotten_session_that_is_resumed_counts_only_its_new_calls() {
    let shop = Shop::with("{}");
    shop.spend("m", 5);
    shop.hook(WORKER, "other", "SessionStart");
    let mut writer = shop.team.lock_book().unwrap();
    let mut sources = writer.state().sources.clone();
    sources
        .iter_mut()
        .for_each(|source| source.grew -= SignedDuration::from_hours(1));
    writer
        .append(super::Book {
            sources,
            ..Default::default()
        })
        .unwrap();
    drop(writer);
    shop.team.collect_usage().unwrap();
    assert_eq!(shop.team.book().read().unwrap().sources.len(), 1);

    shop.hook(WORKER, "work", "SessionStart");
    shop.spend("m", 70);
    assert_eq!(shop.costs().total.tokens, 75);
}

#[test]
fn past_days_move_to_the_archive_and_still_count() {
    let shop = Shop::with("{}");
    shop.hook("shogun", "chat", "SessionStart");
    let start = Timestamp::now() - SignedDuration::from_hours(24 * 150);
    for step in 0..300 {
        shop.call_at(
            "chat",
            "m",
            1,
            start + SignedDuration::from_hours(12 * step),
        );
        shop.team.collect_usage().unwrap();
    }
    let book = shop.team.book().read().unwrap();
    assert!(
        !book.archives.is_empty() && book.rows.len() < 100,
        "{}",
        book.rows.len()
    );
    assert_eq!(shop.costs().total.tokens, 300);
}

#[test]
fn prices_are_dated_and_an_unknown_one_is_not_zero() {
    let mut shop = Shop::with("{}");
    shop.spend("anthropic/claude-haiku-4.5-20251001", 1_000_000);
    assert_eq!(shop.costs().total.usd, Some(1.0));
    shop.spend("Local", 2_000_000);
    let total = shop.costs().total;
    assert_eq!((total.usd, total.priced_usd), (None, 1.0));

    shop.set(
        "prices:
          - {model: local, from: 2999-01-01, input: 100, output: 0}
          - {model: local, from: 2020-01-01, input: 3, output: 0}
          - {model: local, input: 50, output: 0}
          - {model: claude-haiku-4-5, input: 0.5, output: 0}",
    );
    assert_eq!(shop.costs().total.usd, Some(6.5));
}

#[test]
fn a_subscription_is_known_by_its_limits() {
    let shop = Shop::with("{}");
    shop.spend("m", 1);
    assert!(!shop.costs().api_equivalent);
    let later = Timestamp::now().as_second() + 600;
    let payload = json!({"rate_limits": {"five_hour": {"used_percentage": 42, "resets_at": later}, "seven_day": {"used_percentage": 99, "resets_at": 1}}});
    let hook = Hook::parse(
        &["claude".into(), "StatusLine".into()],
        payload.to_string().as_bytes(),
        |_| None,
    )
    .unwrap();
    shop.team
        .on_hook(shop.team.roster().get(WORKER).unwrap(), &hook, None);
    let costs = shop.costs();
    assert!(costs.api_equivalent);
    assert_eq!(
        costs
            .limits
            .iter()
            .map(|limit| limit.window.used_percent)
            .collect::<Vec<_>>(),
        [42.0, 0.0]
    );
}

#[test]
fn a_day_warns_once_then_stops_everyone_until_a_yes() {
    let shop = Shop::with("budget: {day: {tokens: 1000}}");
    shop.spend("m", 799);
    assert_eq!(shop.decisions(), []);
    shop.spend("m", 1);
    let warning = shop.only_decision(DecisionKind::Alert);
    shop.run(None, json!({"answer": {"id": warning.id, "text": "ok"}}))
        .unwrap();
    shop.spend("m", 199);
    assert_eq!((shop.decisions(), shop.team.hold(WORKER)), (vec![], None));

    shop.spend("m", 501);
    let question = shop.only_decision(DecisionKind::Budget);
    assert!(
        question
            .asked
            .text
            .contains("1,500 of its budget of 1,000 tokens")
    );
    assert!(shop.team.hold("shogun").is_some());
    assert!(matches!(
        shop.hook(WORKER, "work", "PreToolUse"),
        Reply::Halt(_)
    ));
    shop.send("karo", WORKER).unwrap();
    assert_eq!(shop.hook(WORKER, "work", "Stop"), Reply::Nothing);
    assert!(
        shop.run(
            Some("shogun"),
            json!({"answer": {"id": question.id, "text": "yes"}})
        )
        .is_err()
    );
    assert!(
        shop.run(
            None,
            json!({"answer": {"id": question.id, "text": "maybe"}})
        )
        .is_err()
    );

    shop.answer("yes");
    assert_eq!(shop.team.hold(WORKER), None);
    assert!(
        shop.team
            .mailbox(WORKER)
            .unwrap()
            .peek()
            .unwrap()
            .pop()
            .unwrap()
            .content
            .contains("go on")
    );
    shop.spend("m", 999);
    assert_eq!(shop.team.hold(WORKER), None);
    shop.spend("m", 1);
    shop.answer("no");
    assert!(shop.team.hold(WORKER).is_some() && shop.decisions().is_empty());
}

#[test]
fn an_order_holds_only_its_own_agents_and_a_no_pauses_it() {
    let mut shop = Shop::with("budget: {order: {usd: 1}}");
    shop.spend("claude-haiku-4-5", 1_000_000);
    let held = |shop: &Shop| {
        ["shogun", "karo", WORKER, "ashigaru2"].map(|agent| shop.team.hold(agent).is_some())
    };
    assert_eq!(held(&shop), [false, true, true, false]);
    shop.run(None, json!({"order": {"text": "Another"}}))
        .unwrap();
    assert_eq!(held(&shop), [false, false, true, false]);

    shop.answer("no");
    assert!(shop.decisions().is_empty());
    shop.run(None, json!({"resume": {"id": "o1"}})).unwrap();
    shop.team.enforce_budgets().unwrap();
    shop.only_decision(DecisionKind::Budget);

    shop.set("{}");
    shop.team.enforce_budgets().unwrap();
    assert_eq!((held(&shop), shop.decisions()), ([false; 4], vec![]));
}

#[test]
fn a_model_with_no_price_does_not_slip_past_a_budget_in_money() {
    let shop = Shop::with("budget: {day: {usd: 5}}");
    shop.spend("brand-new", 1_000_000);
    assert!(
        shop.only_decision(DecisionKind::Budget)
            .asked
            .text
            .contains("no price")
    );
}

#[test]
fn a_second_call_of_a_halted_agent_waits_for_the_answer_and_then_runs() {
    let shop = Shop::with("budget: {day: {tokens: 10}}");
    shop.spend("m", 10);
    assert!(matches!(
        shop.hook(WORKER, "work", "PreToolUse"),
        Reply::Halt(_)
    ));
    std::thread::scope(|scope| {
        let parked = scope.spawn(|| shop.hook(WORKER, "work", "PreToolUse"));
        // Time for a hook that does not wait to give its refusal.
        std::thread::sleep(std::time::Duration::from_millis(300));
        shop.answer("yes");
        assert_eq!(parked.join().unwrap(), Reply::Nothing);
    });
}

#[test]
fn two_agents_that_only_answer_each_other_are_stopped_until_a_yes_or_a_move() {
    let shop = Shop::with("{}");
    let chat = || {
        (0..100)
            .take_while(|turn| {
                if turn % 2 == 0 {
                    shop.send("karo", WORKER)
                } else {
                    shop.send(WORKER, "karo")
                }
                .is_ok()
            })
            .count()
    };
    assert_eq!(chat(), 21);
    assert!(
        shop.send(WORKER, "karo")
            .unwrap_err()
            .message
            .starts_with("not sent")
    );
    shop.send("karo", "ashigaru2").unwrap();
    shop.answer("yes");
    assert_eq!(chat(), 22);

    // Another worker's progress is not theirs.
    shop.run(
        Some("karo"),
        json!({"task": {"text": "Add a till", "to": "ashigaru2"}}),
    )
    .unwrap();
    assert!(shop.send("karo", WORKER).is_err());
    shop.run(Some(WORKER), json!({"done": {"id": "t1", "text": "Added"}}))
        .unwrap();
    shop.send("karo", WORKER).unwrap();
    assert_eq!(shop.decisions(), []);
}

#[test]
fn mail_that_goes_one_way_is_never_stopped() {
    let shop = Shop::with("budget: {mail_loop: 1}");
    (0..30).for_each(|_| drop(shop.send("karo", WORKER).unwrap()));
}
