//! Changing and checking a home's settings and theme.

use serde_json::json;

use crate::support::Project;

const SETTINGS: &str = ".shogun/config/settings.yaml";
const THEME: &str = ".shogun/config/theme.yaml";
const OBSERVATORY: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../examples/themes/observatory.yaml"
);

fn with_settings(text: &str) -> Project {
    let project = Project::with("");
    project.write(SETTINGS, text);
    project
}

fn agents(project: &Project) -> Vec<String> {
    let status = project.json(&["status"]);
    status["agents"]
        .as_array()
        .unwrap()
        .iter()
        .map(|agent| agent["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn setting_a_value_changes_its_line_and_no_other() {
    let before = "# Mine\ncli: claude  # for now\n\nagents:\n  - id: karo\n  # Cheap\n  - id: ashigaru1\n    model: haiku # fast\n";
    let project = with_settings(before);
    project
        .run(&["config", "set", "agents.ashigaru1.model", "opus"])
        .ok();
    assert_eq!(project.read(SETTINGS), before.replace("haiku", "opus"));
    assert_eq!(
        project
            .run(&["config", "get", "agents.ashigaru1.model"])
            .ok(),
        "opus\n"
    );
}

#[test]
fn a_value_is_read_as_its_setting_needs() {
    let project = with_settings("capability_tiers:\n  gpt-5.5: {max_bloom: 4}\n");
    for (key, typed, meant) in [
        ("network", "yes", json!(true)),
        ("max_rounds", "5", json!(5)),
        (
            "checks",
            "make test # all: of it",
            json!(["make test # all: of it"]),
        ),
        ("checks", "[ -f a ] && ls", json!(["[ -f a ] && ls"])),
        ("allow", "[ls, git log]", json!(["ls", "git log"])),
        ("agents.karo.model", "1.10", json!("1.10")),
        ("agents.karo.mission", "no", json!("no")),
        ("capability_tiers.gpt-5.5.max_bloom", "L5", json!(5)),
        ("capability_tiers.\"k2.5\".max_bloom", "3", json!(3)),
    ] {
        project.run(&["config", "set", key, typed]).ok();
        assert_eq!(project.json(&["config", "get", key]), meant, "{key}");
    }
    project.run(&["config", "unset", "max_rounds"]).ok();
    assert_eq!(project.json(&["config", "get", "max_rounds"]), 3);
    assert_eq!(
        agents(&project).len(),
        10,
        "naming one agent keeps the others"
    );
}

#[test]
fn a_wrong_setting_is_refused_with_a_suggestion_and_changes_nothing() {
    let project = Project::with("");
    let before = project.read(SETTINGS);
    for (args, suggestion) in [
        (&["set", "chekcs", "x"][..], "checks"),
        (&["set", "cli", "codx"], "codex"),
        (&["set", "agents.kar0.model", "x"], "karo"),
        (&["set", "permissions", "bypas"], "bypass"),
        (&["unset", "reveiw"], "review"),
        (&["get", "reveiw"], "review"),
    ] {
        let error = project.run(&[&["config"], args].concat()).refused();
        assert!(
            error.contains(&format!("did you mean `{suggestion}`?")),
            "{error}"
        );
    }
    project
        .run_as("karo", &["config", "set", "network", "true"])
        .refused();
    assert_eq!(project.read(SETTINGS), before);
}

#[test]
fn a_broken_setting_stops_every_command_by_name_and_can_be_mended() {
    assert!(
        with_settings("")
            .run(&["status"])
            .refused()
            .contains("settings.yaml is empty")
    );
    let project = with_settings("cli: codx\n");
    assert!(project.run(&["status"]).refused().contains("`codx`"));
    project.run(&["config", "set", "cli", "codex"]).ok();
    assert_eq!(project.json(&["status"])["agents"][0]["cli"], "codex");
}

#[test]
fn validate_gives_every_mistake_with_its_line_and_fix() {
    let project = with_settings(
        "network: no\nrevew: none\nworktrees: off\nagents:\n  - id: karo\n    modle: opus\npermissions: bypas\nmax_rounds: many\nreview: false\nchecks: make\n",
    );
    insta::assert_snapshot!(project.run(&["validate"]), @r#"
    exit: 1
    error: [PROJECT]/.shogun/config/settings.yaml:2: unknown field `revew`
      fix: did you mean `review`?
    error: [PROJECT]/.shogun/config/settings.yaml:6: agents.0.modle: unknown key
      fix: did you mean `model`?
    error: [PROJECT]/.shogun/config/settings.yaml:7: permissions: `bypas` is not one of its values
      fix: did you mean `bypass`?
    error: [PROJECT]/.shogun/config/settings.yaml:8: max_rounds: "many" is not of type "integer"
    "#);
}

#[test]
fn a_project_named_as_the_home_is_pointed_to_its_home() {
    let project = Project::with("");
    let error = project.run(&["--home", ".", "status"]).refused();
    assert!(error.contains("the home of that project is"), "{error}");
}

#[test]
fn validate_checks_meaning_and_the_other_files() {
    let project = with_settings("agents:\n  - id: karo\n  - id: ashigaru1\n  - id: ashigaru1\n");
    assert!(
        project
            .run(&["validate"])
            .refused()
            .contains("settings.yaml:4: this team cannot work: two agents have the id `ashigaru1`")
    );

    project.write(
        SETTINGS,
        "capability_tiers: {opus: {max_bloom: 6}}\nbloom_model_preference:\n  L6: [opsu]\n",
    );
    project.write(".shogun/config/instructions/roles/karro.md", "Be brief.");
    let doubts = project.run(&["validate"]).ok();
    assert!(
        doubts.contains("settings.yaml:2: the preferred model `opsu`")
            && doubts.contains("karro.md: no agent"),
        "{doubts}"
    );

    project.write(
        ".shogun/queue/inbox/karo.yaml",
        "messages:\n- content: \"a\\qb\"\n",
    );
    project.write(".shogun/config/instructions/task.md", "fine\n{{ nope }}");
    let errors = project.run(&["validate"]).refused();
    assert!(
        errors.contains("inbox/karo.yaml:2: ") && errors.contains("task.md:2: "),
        "{errors}"
    );
}

#[test]
fn a_new_home_is_valid_and_points_editors_at_its_schema() {
    let project = Project::with("");
    assert_eq!(
        project.json(&["validate"]),
        json!({"valid": true, "problems": []})
    );
    assert!(
        project
            .read(SETTINGS)
            .starts_with("# yaml-language-server: $schema=schema/settings.json\n")
    );
    assert_eq!(
        project.read(".shogun/config/schema/settings.json"),
        project.run(&["schema", "settings"]).ok()
    );
}

#[test]
fn an_exported_theme_is_a_starting_point_whose_edits_take_effect_at_once() {
    let project = with_settings("theme: thai\n");
    // As a shell's `>` does, before the command starts.
    project.write(THEME, "");
    let exported = project.run(&["theme", "export"]).ok();
    project.write(THEME, &exported);
    assert_eq!(agents(&project).len(), 10);
    project.write(THEME, exported.replace("count: 7", "count: 1"));
    assert_eq!(agents(&project), ["ceo", "manager", "advisor", "staff1"]);

    project.write(
        THEME,
        exported.replace("dashboard.title: Company", "dashboard.titel: Company"),
    );
    assert!(
        project
            .run(&["validate"])
            .ok()
            .contains("did you mean `dashboard.title`?")
    );
}

#[test]
fn init_takes_a_theme_file_and_leaves_nothing_if_it_cannot_work() {
    let project = Project::empty();
    project.write(
        "idle.yaml",
        "name: idle\nroles: [{name: hand, can: [work]}]",
    );
    assert!(
        project
            .run(&["init", "--theme", "idle.yaml"])
            .refused()
            .contains("no agent plans")
    );
    assert_eq!(std::fs::read_dir(project.path()).unwrap().count(), 1);

    project
        .run(&["init", "--theme", OBSERVATORY, "--workers", "2"])
        .ok();
    assert_eq!(
        agents(&project),
        [
            "provost",
            "astronomer",
            "warden1",
            "warden2",
            "stargazer1",
            "stargazer2"
        ]
    );
    assert!(project.run(&["dashboard"]).ok().contains("Night log"));
}

#[test]
fn tables_line_up_in_japanese_and_thai() {
    use unicode_width::UnicodeWidthStr;
    for (theme, locale, state) in [("samurai", "ja", "不明"), ("thai", "th", "ไม่ทราบ")]
    {
        let project = with_settings(&format!("theme: {theme}\nlocale: {locale}\n"));
        let words = shogun_team::roster::Words::builtin(theme, locale).unwrap();
        let status = project.run(&["status"]).ok();
        let column = |line: &str, cell: &str| line[..line.find(cell).expect(line)].width();
        let (header, row) = (
            status.lines().next().unwrap(),
            status.lines().nth(1).unwrap(),
        );
        assert_eq!(
            column(header, words.get("column.state")),
            column(row, state),
            "{status}"
        );
        assert_eq!(
            column(header, words.get("column.unread")),
            column(row, "0"),
            "{status}"
        );
    }
}
