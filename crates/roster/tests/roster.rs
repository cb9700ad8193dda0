//! Themes, rosters and words, through the public API.

use std::collections::BTreeSet;

use shogun_roster::{AgentId, Capability, Error, Member, Roster, Theme, Words};

fn theme(roles: &str) -> Result<Theme, Error> {
    Theme::from_yaml(
        &format!("name: test\nroles: [{roles}]"),
        "theme.yaml".as_ref(),
    )
}

fn team(roles: &str) -> Result<Roster, Error> {
    let theme = theme(roles)?;
    Roster::new(&theme, theme.default_members(None))
}

fn builtin(name: &str) -> Roster {
    let theme = Theme::builtin(name).unwrap();
    Roster::new(&theme, theme.default_members(None)).unwrap()
}

fn member(id: &str, role: &str, reports_to: Option<&str>) -> Member {
    let reports_to = reports_to.map(|boss| boss.parse().unwrap());
    Member {
        id: id.parse().unwrap(),
        role: role.to_owned(),
        reports_to,
    }
}

fn ids(roster: &Roster) -> String {
    roster
        .agents()
        .iter()
        .map(|agent| agent.id.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

fn said(error: Error) -> String {
    format!("{error}; {}", error.hint().unwrap_or_default())
}

/// `None` if the mail may go, else the first step of the right route.
fn detour(roster: &Roster, from: &str, to: &str) -> Option<String> {
    match roster.check_mail(roster.get(from).unwrap(), roster.get(to).unwrap()) {
        Ok(()) => None,
        Err(Error::OutsideChain { via, .. }) => Some(via.unwrap().to_string()),
        Err(other) => panic!("{other}"),
    }
}

const THREE_LEVELS: &str = "{name: owner, can: [command]},
    {name: director, can: [plan], reports_to: owner},
    {name: lead, can: [plan, review], reports_to: director, count: 2},
    {name: hand, can: [work], reports_to: lead, count: 4}";

#[test]
fn builtin_themes_make_their_teams() {
    let samurai = builtin("samurai");
    assert!(ids(&samurai).starts_with("shogun karo gunshi ashigaru1 "));
    assert_eq!(samurai.agents().len(), 10);
    assert_eq!(samurai.sessions().team, "multiagent");
    assert_eq!(samurai.top_planner().id, "karo");

    let thai = Theme::builtin("thai").unwrap();
    let small = Roster::new(&thai, thai.default_members(2)).unwrap();
    assert_eq!(ids(&small), "ceo manager advisor staff1 staff2");
    assert_eq!(small.commander().unwrap().id, "ceo");
    assert_eq!(thai.role_for("staff12").unwrap().name, "staff");
    assert_eq!(thai.role_for("stranger"), None);
}

#[test]
fn mail_follows_the_chain_and_a_refusal_names_the_route() {
    let roster = builtin("samurai");
    for other in ["shogun", "gunshi", "ashigaru3"] {
        assert_eq!(detour(&roster, "karo", other), None);
        assert_eq!(detour(&roster, other, "karo"), None);
    }
    assert_eq!(detour(&roster, "ashigaru1", "gunshi"), None);
    for (from, to) in [
        ("ashigaru1", "shogun"),
        ("shogun", "ashigaru1"),
        ("gunshi", "shogun"),
        ("ashigaru1", "ashigaru2"),
    ] {
        assert_eq!(
            detour(&roster, from, to).as_deref(),
            Some("karo"),
            "{from} to {to}"
        );
    }
    let karo = roster.get("karo").unwrap();
    assert!(matches!(
        roster.check_mail(karo, karo),
        Err(Error::SelfMail(_))
    ));
}

#[test]
fn a_missing_capability_names_who_has_it() {
    let roster = builtin("samurai");
    let worker = roster.get("ashigaru1").unwrap();
    roster.require(worker, Capability::Work).unwrap();
    assert_eq!(
        said(roster.require(worker, Capability::Command).unwrap_err()),
        "`ashigaru1` may not act for the person; that is for `shogun`; write to `karo`"
    );
}

#[test]
fn a_misspelt_name_gets_a_suggestion_and_the_valid_names() {
    let roster = builtin("samurai");
    let text = said(roster.get("kar0").unwrap_err());
    assert!(
        text.starts_with("no agent named `kar0`; did you mean `karo`?"),
        "{text}"
    );
    assert!(text.contains("`ashigaru7`"));
    assert!(!said(roster.get("zzzzzz").unwrap_err()).contains("did you mean"));
    assert_eq!(roster.get("KARO").unwrap().id, "karo");
}

#[test]
fn ids_are_safe_as_file_names() {
    for bad in [
        "",
        "../x",
        "a b",
        "-rf",
        ".hidden",
        "a/b",
        "将軍",
        &"x".repeat(65),
    ] {
        assert!(AgentId::new(bad).is_err(), "{bad}");
    }
}

#[test]
fn three_levels_share_the_workers_between_two_managers() {
    let roster = team(THREE_LEVELS).unwrap();
    let get = |name| roster.get(name).unwrap();
    let bosses: Vec<_> = roster
        .with(Capability::Work)
        .map(|hand| roster.manager(hand).unwrap().id.as_str())
        .collect();
    assert_eq!(bosses, ["lead1", "lead2", "lead1", "lead2"]);
    assert_eq!(roster.top_planner().id, "director");
    assert!(roster.is_under(get("hand1"), get("director")));
    assert!(!roster.is_under(get("hand1"), get("lead2")));
    assert!(get("owner").can(Capability::KeepContext));

    assert_eq!(detour(&roster, "director", "hand2"), None);
    assert_eq!(
        detour(&roster, "hand2", "director").as_deref(),
        Some("lead2")
    );
    assert_eq!(
        detour(&roster, "lead1", "hand2").as_deref(),
        Some("director")
    );
    assert_eq!(
        detour(&roster, "lead1", "owner").as_deref(),
        Some("director")
    );
}

#[test]
fn a_flat_pair_needs_no_commander_and_no_reviewer() {
    let roster =
        team("{name: navigator, can: [plan]}, {name: driver, can: [work], reports_to: navigator}")
            .unwrap();
    assert_eq!(roster.commander(), None);
    assert_eq!(detour(&roster, "driver", "navigator"), None);
}

#[test]
fn an_unfilled_role_is_skipped_in_the_chain() {
    let members = [member("d", "director", None), member("h", "hand", None)];
    let roster = Roster::new(theme(THREE_LEVELS).unwrap(), members).unwrap();
    assert_eq!(roster.superior(roster.get("h").unwrap()).unwrap().id, "d");
}

#[test]
fn teams_that_cannot_work_are_refused_with_the_reason() {
    let check = |roles: &str, reason: &str| {
        let text = said(team(roles).unwrap_err());
        assert!(text.contains(reason), "{text}");
    };
    check("{name: a, can: [work]}", "no agent plans");
    check("{name: a, can: [plan]}", "no agent takes tasks");
    check(
        "{name: a, can: [plan], reports_to: b}, {name: b, can: [work], reports_to: a}",
        "cycle: a → b → a",
    );
    check(
        "{name: a, can: [plan, work], reports_to: a}",
        "cycle: a → a",
    );
    check(
        "{name: a, can: [plan]}, {name: b, can: [work]}",
        "nobody above it plans",
    );
    check(
        "{name: a, can: [plan, work]}, {name: A, can: [work]}",
        "defined twice",
    );
    check(
        "{name: a, can: [plan, work], count: 2}, {name: a1, can: [review]}",
        "two agents have the id `a1`",
    );
    check(
        "{name: a, can: [command, plan, work], count: 2}",
        "both `a1` and `a2` command",
    );
    check(
        "{name: a, can: [plan, work]}, {name: b, can: [command], reports_to: a}",
        "yet reports to `a`",
    );
    check(
        "{name: chef, can: [plan]}, {name: b, can: [work], reports_to: chfe}",
        "did you mean `chef`?",
    );
    check("{name: person, can: [plan, work]}", "reserved");
    check(
        "{name: a, can: [plan, work], count: 4000000000}",
        "more than 500 agents",
    );
    check("{name: a, can: [plan, wrok]}", "wrok");
}

#[test]
fn every_locale_has_every_common_key_with_the_same_blanks() {
    let shape = |source: &str| -> BTreeSet<(String, BTreeSet<String>)> {
        let texts: std::collections::BTreeMap<String, String> =
            shogun_store::from_yaml(source, "locale".as_ref()).unwrap();
        let blanks = |text: &str| {
            text.split('{')
                .skip(1)
                .filter_map(|piece| Some(piece.split_once('}')?.0.to_owned()))
                .collect()
        };
        texts
            .into_iter()
            .map(|(key, text)| (key, blanks(&text)))
            .collect()
    };
    let english = shape(include_str!("../locales/en.yaml"));
    for other in [
        include_str!("../locales/ja.yaml"),
        include_str!("../locales/th.yaml"),
    ] {
        assert_eq!(shape(other).symmetric_difference(&english).next(), None);
    }
}

#[test]
fn one_locale_switch_changes_every_kind_of_word() {
    for (name, locale) in [("samurai", "ja_JP.UTF-8"), ("thai", "TH")] {
        let (english, local) = (
            Words::builtin(name, "en").unwrap(),
            Words::builtin(name, locale).unwrap(),
        );
        for agent in builtin(name).agents() {
            assert!(!english.persona(&agent.role).is_empty());
            assert_ne!(english.persona(&agent.role), local.persona(&agent.role));
            assert!(!local.agent_name(agent).is_ascii());
        }
        assert!(!local.status("in_progress").is_ascii());
        assert!(!local.get("dashboard.title").is_ascii());
        assert!(!local.battle_cry(5).is_ascii());
    }
    assert!(said(Words::builtin("samurai", "jp").unwrap_err()).contains("did you mean `ja`?"));
}

#[test]
fn a_custom_theme_falls_back_to_the_common_words_of_its_locale() {
    let mut theme = theme(THREE_LEVELS).unwrap();
    theme
        .words
        .insert("fr".into(), [("status.done".into(), "fini".into())].into());
    assert_eq!(Words::new(&theme, "th").unwrap().status("idle"), "ว่าง");
    let french = Words::new(&theme, "fr").unwrap();
    assert_eq!(
        (french.status("done"), french.status("idle")),
        ("fini", "idle")
    );
    assert_eq!(
        (french.role_name("hand"), french.persona("hand")),
        ("hand", "")
    );
}

#[test]
fn filled_in_text_stays_text() {
    let words = Words::builtin("samurai", "en").unwrap();
    let text = words.fill(
        "notify.order_done",
        &[("id", "{text}"), ("text", "a {b} {")],
    );
    assert_eq!(text, "✅ {text} is done: a {b} {");
}
