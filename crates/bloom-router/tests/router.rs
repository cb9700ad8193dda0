//! Routing, through the public API. A model named `G4` is in `chatgpt_pro` and reaches level 4;
//! `C` is `claude_max`, and `X` another group.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shogun_bloom_router::{Bloom, Candidate, Catalogue, Job, ModelSources, Policy, Source};

const T: &str = "G3 G4 C5 C6";
const P: &str = "G3 C3 G5 C5 C6";

fn policy(models: &str, extra: &str) -> Policy {
    let mut yaml = format!("{extra}\ncapability_tiers:\n");
    for model in models.split_whitespace() {
        let group = match &model[..1] {
            "G" => "chatgpt_pro",
            "C" => "claude_max",
            _ => "other",
        };
        yaml += &format!(
            "  {model}: {{max_bloom: {}, cost_group: {group}}}\n",
            &model[1..2]
        );
    }
    Policy::from_yaml(&yaml, "settings.yaml".as_ref()).unwrap()
}

fn job(level: u8, rejections: u32) -> Job {
    Job {
        bloom: Bloom::new(level).unwrap(),
        rejections,
    }
}

/// `w1:C5` is a free worker on C5, `a1` an analyst on its CLI's default, `!w2` a busy worker, and
/// `w3:C5@claude` a worker that can run Claude's models only.
fn candidates(team: &str) -> Vec<Candidate<'_>> {
    fn split(text: &str, at: char) -> (&str, Option<&str>) {
        text.split_once(at)
            .map_or((text, None), |(head, tail)| (head, Some(tail)))
    }
    let agents = team.split_whitespace().map(|agent| {
        let (rest, cli) = split(agent.trim_start_matches('!'), '@');
        let (id, model) = split(rest, ':');
        let free = !agent.starts_with('!');
        Candidate {
            id,
            cli,
            model,
            works: id.starts_with('w'),
            analyses: id.starts_with('a'),
            free,
        }
    });
    agents.collect()
}

#[track_caller]
fn check(policy: &Policy, job: Job, team: &str, expected: &str) {
    let actual = policy
        .assign(&job, &candidates(team))
        .map_or("waits".to_owned(), |choice| {
            choice.agent
                + &choice
                    .switch_to
                    .map(|model| format!(" to {model}"))
                    .unwrap_or_default()
        });
    assert_eq!(actual, expected);
}

#[test]
fn the_model_for_a_level_follows_tiers_plans_and_preferences() {
    let only = |group: &str| format!("available_cost_groups: [{group}]");
    let prefer = |entries: &str| format!("bloom_model_preference: {{{entries}}}");
    let plain = String::new;
    let rows = [
        (T, plain(), 1, "G3 Over"),
        (T, plain(), 2, "G3"),
        (T, plain(), 3, "G3"),
        (T, plain(), 4, "G4"),
        (T, plain(), 5, "C5"),
        (T, plain(), 6, "C6"),
        ("", plain(), 3, "none"),
        ("C4 G4", plain(), 4, "G4"),
        ("X4 C4", plain(), 4, "C4"),
        ("G4 G4b", plain(), 4, "G4"),
        ("G5 C4", plain(), 4, "C4"),
        ("C5 C6", plain(), 3, "C5 Over"),
        ("G3 G4", plain(), 5, "G4 Short"),
        ("C4 G4", plain(), 5, "C4 Short"),
        (T, only("claude_max"), 3, "C5 Over"),
        (T, only("chatgpt_pro"), 5, "G4 Short"),
        (T, only("another"), 3, "none"),
        (P, prefer("L1-L2: [C3, G3]"), 2, "C3"),
        (P, prefer("L1-L2: [C3]"), 6, "C6"),
        (P, prefer("L3: [G5, G3]"), 3, "G5"),
        (P, prefer("L4-L5: [G3, C5]"), 4, "C5"),
        (P, prefer("L4-L5: [G3, C3]"), 4, "G5 Fallback"),
        (
            P,
            prefer("L1-L3: [G3, C3]") + "\n" + &only("claude_max"),
            2,
            "C3",
        ),
        (P, prefer("L2: [unlisted, C3]"), 2, "C3"),
        (P, prefer("L1-L3: [C3], L2: [G3]"), 2, "C3"),
        (T, "bloom_routing: off".to_owned(), 3, "none"),
        (T, "bloom_routing: false".to_owned(), 3, "none"),
    ];
    for (models, extra, level, expected) in rows {
        let policy = policy(models, &extra);
        let actual = policy
            .model_for(job(level, 0).bloom)
            .map_or("none".to_owned(), |pick| {
                pick.model.to_owned()
                    + &pick
                        .warning
                        .map(|warning| format!(" {warning:?}"))
                        .unwrap_or_default()
            });
        assert_eq!(actual, expected, "{models}; {extra}; level {level}");
    }
}

#[test]
fn levels_are_one_to_six_in_either_spelling() {
    for good in ["3", "L3", "l3", " L3 "] {
        assert_eq!(good.parse::<Bloom>().unwrap().get(), 3);
    }
    for bad in ["0", "7", "L", "", "-1", "3.5", "300"] {
        assert!(bad.parse::<Bloom>().is_err(), "{bad}");
    }
}

#[test]
fn a_mistake_in_a_policy_is_named_and_never_taken_for_a_default() {
    for (yaml, named) in [
        ("bloom_routing: atuo", "atuo"),
        (
            "capability_tiers: {m: {max_bloom: 7}}",
            "`7` is not a Bloom level",
        ),
        ("capability_tiers: {m: {max_blom: 3}}", "max_blom"),
        ("bloom_model_preference: {L3-L1: [m]}", "L3-L1"),
    ] {
        let error = Policy::from_yaml(yaml, "settings.yaml".as_ref())
            .unwrap_err()
            .to_string();
        assert!(error.contains(named), "{error}");
    }
}

#[test]
fn coverage_names_the_levels_that_no_model_reaches() {
    assert_eq!(policy(T, "").uncovered(), Some(vec![]));
    assert_eq!(
        policy("G3 G4", "").uncovered().as_deref(),
        Some(&Bloom::ALL[4..])
    );
    assert_eq!(Policy::default().uncovered(), None);
    assert_eq!(policy(T, "").max_bloom("unlisted"), Bloom::MAX);
}

#[test]
fn without_tiers_the_level_picks_the_role() {
    let none = Policy::default();
    check(&none, job(3, 0), "a1 !w1 w2 w3", "w2");
    check(&none, job(3, 0), "a1 !w1", "waits");
    check(&none, job(1, 0), "a1", "a1");
    check(&none, job(4, 0), "w1 a1", "a1");
    check(&none, job(6, 5), "w1 !a1", "w1");
}

#[test]
fn an_agent_already_on_the_model_goes_before_one_that_must_switch() {
    let tiers = policy(T, "");
    check(&tiers, job(3, 0), "w1:C5 w2:G3", "w2");
    check(&tiers, job(3, 0), "w1:C5 !w2:G3", "w1 to G3");
    check(&tiers, job(6, 0), "w1:C6 a1:C5", "a1 to C6");
    check(&tiers, job(6, 0), "w1:G3 !a1:C6", "w1 to C6");
}

#[test]
fn nobody_is_switched_to_a_model_of_another_cli() {
    let tiers = policy(T, "");
    check(&tiers, job(3, 0), "w1:C6@claude", "w1 to C5");
    check(&tiers, job(3, 0), "w1:C5@claude w2:G4@codex", "w2 to G3");
    check(&tiers, job(3, 0), "w1:own@kimi", "w1");
    check(&tiers, job(5, 0), "w1:G3@codex !a1:C6@claude", "waits");
    check(&tiers, job(5, 0), "w1:G3@codex", "w1 to G4");
}

#[test]
fn manual_routing_respects_the_tiers_but_switches_nobody() {
    let manual = policy(T, "bloom_routing: manual");
    check(&manual, job(3, 0), "w1:C6 w2:C5", "w2");
    check(&manual, job(5, 0), "w1:G3 w2:C5 !a1:C6", "w2");
    check(&manual, job(5, 0), "w1:G3 !a1:C6", "waits");
    check(&manual, job(4, 0), "w1:G3 !a1:C6", "w1");
}

#[test]
fn repeated_rejection_moves_a_task_up_one_tier_at_a_time() {
    let tiers = policy(T, "");
    for (rejections, expected) in [
        (1, "w1"),
        (2, "w1 to G4"),
        (3, "w1 to C5"),
        (u32::MAX, "w1 to C6"),
    ] {
        check(&tiers, job(2, rejections), "w1:G3 a1:C6", expected);
    }
    assert_eq!(
        tiers
            .switch_for(&job(2, 2), &candidates("!w1:G3")[0])
            .as_deref(),
        Some("G4")
    );
    assert_eq!(
        tiers.assign(&job(2, 2), &candidates("w1:G3")).unwrap().why,
        "L2 is routine work, and w1 is a free worker; after 2 rejections it needs a model for L4; \
         it switches to G4 (up to L4)"
    );
}

#[test]
fn each_of_the_seven_sources_of_a_model_hides_the_ones_below() {
    let mut sources = ModelSources {
        flag: Some("flag"),
        agent: Some("own"),
        tier: Some("cheap"),
        auto_kind: Some("Lead-Reviewer"),
        template: Some("template"),
        default: Some("default"),
    };
    let resolve = |sources: ModelSources<'_>, cli| {
        let resolved = sources.resolve(cli, &BTreeMap::new(), Catalogue::builtin());
        (resolved.model.unwrap_or_default(), resolved.source)
    };
    assert_eq!(resolve(sources, "claude"), ("flag".into(), Source::Flag));
    sources.flag = None;
    assert_eq!(resolve(sources, "claude"), ("own".into(), Source::Agent));
    sources.agent = None;
    assert_eq!(resolve(sources, "claude"), ("haiku".into(), Source::Tier));
    assert_eq!(
        resolve(sources, "unheard-of"),
        ("template".into(), Source::Template)
    );
    let overrides = [("cheap".to_owned(), "mine".to_owned())].into();
    assert_eq!(
        sources
            .resolve("claude", &overrides, Catalogue::builtin())
            .model
            .unwrap(),
        "mine"
    );
    sources.tier = None;
    assert_eq!(
        resolve(sources, "claude"),
        ("opus".into(), Source::Strategy)
    );
    sources.auto_kind = Some("tester");
    assert_eq!(
        resolve(sources, "claude"),
        ("sonnet".into(), Source::Strategy)
    );
    sources.auto_kind = None;
    assert_eq!(
        resolve(sources, "claude"),
        ("template".into(), Source::Template)
    );
    sources.template = None;
    assert_eq!(
        resolve(sources, "claude"),
        ("default".into(), Source::Default)
    );
    sources.default = None;
    assert_eq!(resolve(sources, "claude"), (String::new(), Source::Cli));
}

#[test]
fn the_catalogue_can_be_extended_and_turned_into_tiers() {
    let extend = |yaml| {
        Catalogue::builtin()
            .extended(shogun_store::from_yaml(yaml, "models.yaml".as_ref()).unwrap())
    };
    let catalogue = extend(
        "plans: {home: {title: My GPU, cli: opencode}}
models:
- {model: local/coder, cli: opencode, max_bloom: 3, plans: [home]}
- {model: haiku, cli: claude, max_bloom: L1, plans: [claude_max], tiers: [balanced]}",
    )
    .unwrap();
    assert_eq!(catalogue.model_of_tier("claude", "balanced"), Some("haiku"));
    let tiers = catalogue.tiers_for(&["claude_max", "home"]).unwrap();
    let names: Vec<_> = tiers.iter().map(|(model, _)| model.as_str()).collect();
    assert_eq!(names, ["haiku", "local/coder", "sonnet", "opus"]);
    assert!(extend("models: [{model: m, cli: c, max_bloom: 1, plans: [nope]}]").is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_free_team_never_leaves_a_task_waiting_and_a_busy_agent_never_gets_one(
        models in "([GCX][1-6] ){0,5}",
        mode in "auto|manual|off",
        team in "([wa][a-z]{6}(:[GCX][1-6])?(@claude|@codex)? ){1,6}",
        level in 1..=6u8,
        rejections in 0..5u32,
    ) {
        let policy = policy(&models, &format!("bloom_routing: {mode}"));
        let mut team = candidates(&team);
        let first = policy.assign(&job(level, rejections), &team).unwrap();
        team.iter_mut().for_each(|agent| agent.free = agent.id != first.agent);
        let second = policy.assign(&job(level, rejections), &team);
        prop_assert!(second.is_none_or(|second| second.agent != first.agent));
    }
}
