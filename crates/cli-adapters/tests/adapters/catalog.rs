use shogun_cli_adapters::{Catalog, LaunchRequest, State, Step};

fn catalog(yaml: &str) -> Catalog {
    Catalog::from_yaml(yaml).unwrap()
}

#[track_caller]
fn check_refused(yaml: &str, name: &str, expected: &str) {
    let plan = catalog(yaml)
        .get(name)
        .and_then(|adapter| adapter.plan(&LaunchRequest::new("a", "/w", "/s")));
    let error = plan.unwrap_err();
    let text = format!("{error}; {}", error.hint().unwrap());
    assert!(text.contains(expected), "{text}");
}

#[test]
fn a_mistake_is_refused_with_its_place() {
    check_refused("{}", "codx", "no CLI named `codx`; did you mean `codex`?");
    check_refused("x: {extends: Claude}", "x", "did you mean `claude`?");
    check_refused(
        "{a: {extends: b}, b: {extends: a}}",
        "a",
        "clis.a.extends: `a` extends itself",
    );
    check_refused(
        "claude: {comand: c}",
        "claude",
        "clis.claude.comand: unknown field `comand`",
    );
    check_refused(
        "x: {launch: {p: {arg: []}}}",
        "x",
        "clis.x.launch.p.arg: unknown field",
    );
    check_refused(
        "x: {launch: {p: ['{{ modle }}']}}",
        "x",
        "clis.x.launch.p: undefined value",
    );
    check_refused(
        "x: {launch: {p: {files: {../up: t}}}}",
        "x",
        "`../up` is outside the folder",
    );
    check_refused(
        "x: {screen: {prompt: '^> '}}",
        "x",
        "clis.x.screen.prompt: needs a group",
    );
    check_refused(
        "x: {screen: {rules: {r: {state: busy, match: '('}}}}",
        "x",
        "clis.x.screen.rules.r.match: regex parse error",
    );
    check_refused(
        "x: {command: \"a 'b\"}",
        "x",
        "clis.x.command: is empty or has an open quote",
    );
}

#[test]
fn a_patch_changes_one_rule_and_keeps_the_rest() {
    let screen = "● Done.\n\n~ Pondering\n────\n❯\n────\n  ⏸ manual mode on";
    assert_eq!(
        catalog("{}")
            .get("claude")
            .unwrap()
            .read_screen(screen)
            .state,
        State::Idle
    );

    let claude = catalog(
        "claude: {screen: {rules: {spinner: {match: '^~ \\w+\\z'}, interrupt-hint: null}}}",
    )
    .get("claude")
    .unwrap();
    let reading = claude.read_screen(screen);
    assert_eq!(
        (reading.state, reading.rule.as_str()),
        (State::Busy, "spinner")
    );
    assert_eq!(
        claude
            .read_screen("────\n❯\n────\n  esc to interrupt")
            .state,
        State::Idle
    );
    assert_eq!(claude.reset(), [Step::Submit("/clear".into())]);
}

#[test]
fn a_cli_can_extend_a_patched_one() {
    let catalog = catalog(
        "claude: {args: [--verbose]}\nglm: {extends: claude, env: {API_TIMEOUT_MS: 9000, QUIET: true}}",
    );
    let glm = catalog.get("glm").unwrap();
    let plan = glm.plan(&LaunchRequest::new("a", "/w", "/s")).unwrap();
    assert_eq!(
        (
            glm.family(),
            glm.program(),
            plan.argv.last().unwrap().as_str()
        ),
        ("claude", "claude", "--verbose")
    );
    assert_eq!(
        (
            plan.env["API_TIMEOUT_MS"].as_str(),
            plan.env["QUIET"].as_str()
        ),
        ("9000", "true")
    );
    assert_eq!(catalog.names().last(), Some(&"glm"));
}

#[test]
fn a_model_is_switched_in_place_only_where_that_saves_no_setting() {
    let switch = |cli, effort| {
        Catalog::default()
            .get(cli)
            .unwrap()
            .switch_model("big", effort)
    };
    assert_eq!(
        switch("codex", Some("high")),
        Some(vec![Step::Submit("/model big --reasoning=high".into())])
    );
    assert_eq!(
        switch("codex", None),
        Some(vec![Step::Submit("/model big".into())])
    );
    assert_eq!((switch("claude", None), switch("kimi", None)), (None, None));
}
