use std::fs;
use std::path::Path;

use shogun_cli_adapters::{Catalog, Error, LaunchPlan, LaunchRequest, Permissions};

fn request(root: &Path) -> LaunchRequest {
    LaunchRequest {
        instructions: "Be brief.".into(),
        hook_command: vec!["/opt/my tools/shogun".into(), "hook".into()],
        allow: vec![
            "shogun".into(),
            "make&&make test".into(),
            "npm run:*".into(),
        ],
        user_env: [("HOME".into(), root.join("home").display().to_string())].into(),
        ..LaunchRequest::new("worker", root.join("app"), root.join("state"))
    }
}

fn plan(cli: &str, request: &LaunchRequest) -> LaunchPlan {
    Catalog::default().get(cli).unwrap().plan(request).unwrap()
}

#[test]
fn every_cli_plans_every_mode_and_writes_only_where_it_may() {
    let root = Path::new("/no/such/folder");
    for cli in Catalog::BUILT_IN {
        for (headless, permissions) in [
            (false, Permissions::Default),
            (true, Permissions::Default),
            (false, Permissions::Bypass),
        ] {
            let prompt = headless.then(|| "Go".into());
            let plan = plan(
                cli,
                &LaunchRequest {
                    headless,
                    prompt,
                    permissions,
                    effort: Some("low".into()),
                    ..request(root)
                },
            );
            for file in &plan.files {
                assert!(
                    file.path
                        .starts_with(root.join(if file.in_workdir { "app" } else { "state" })),
                    "{cli}: {file:?}"
                );
            }
            let bypasses = |arg: &String| {
                ["dangerously", "yolo", "--allow-all", "--auto", "--force"]
                    .iter()
                    .any(|flag| arg.contains(flag))
            };
            assert!(
                permissions == Permissions::Bypass || !plan.argv.iter().any(bypasses),
                "{:?}",
                plan.argv
            );
        }
    }
}

#[test]
fn each_command_of_an_allowed_line_gets_a_rule_that_is_kept_out_of_commits() {
    let root = tempfile::tempdir().unwrap();
    let plan = plan("codex", &request(root.path()));
    plan.write().unwrap();
    assert_eq!(
        plan.workdir_files(),
        [Path::new(".codex/rules/shogun.rules")]
    );
    assert_eq!(
        fs::read_to_string(root.path().join("app/.codex/rules/shogun.rules")).unwrap(),
        [
            r#""shogun""#,
            r#""make""#,
            r#""make","test""#,
            r#""npm","run""#
        ]
        .map(|words| format!("prefix_rule(pattern=[{words}], decision=\"allow\")\n"))
        .concat()
    );
}

#[test]
fn claude_is_in_auto_mode_unless_a_gateway_would_drop_its_check() {
    let mut request = request(Path::new("/r"));
    assert!(plan("claude", &request).argv.contains(&"auto".into()));
    request
        .user_env
        .insert("ANTHROPIC_BASE_URL".into(), "http://gateway".into());
    assert!(
        plan("claude", &request)
            .argv
            .contains(&"acceptEdits".into())
    );
}

#[test]
#[cfg(unix)]
fn a_home_of_its_own_keeps_the_persons_settings_and_shares_their_login() {
    let root = tempfile::tempdir().unwrap();
    let (own, agents) = (
        root.path().join("home/.kimi-code"),
        root.path().join("state/home"),
    );
    let settings = "\u{feff}default_model = \"k3\" # mine\r\n[[hooks]]\r\nevent = \"Stop\"\r\ncommand = \"chime\"\r\n";
    fs::create_dir_all(own.join("credentials")).unwrap();
    fs::write(own.join("config.toml"), settings).unwrap();
    fs::write(own.join("AGENTS.md"), "Use tabs.\n").unwrap();
    for _ in 0..2 {
        plan("kimi", &request(root.path())).write().unwrap();
    }

    let config = fs::read_to_string(agents.join("config.toml")).unwrap();
    assert!(
        config.contains("default_model = \"k3\"") && config.contains("chime"),
        "{config}"
    );
    assert_eq!(config.matches("hook kimi Stop\"").count(), 1);
    assert_eq!(
        fs::read_to_string(agents.join("AGENTS.md")).unwrap(),
        "Use tabs.\n\nBe brief."
    );
    assert_eq!(
        fs::read_link(agents.join("credentials")).unwrap(),
        own.join("credentials")
    );
    assert_eq!(
        fs::read_to_string(own.join("config.toml")).unwrap(),
        settings
    );
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&agents.metadata().unwrap()) & 0o077,
        0
    );

    fs::write(own.join("config.toml"), "default_model = ").unwrap();
    let error = Catalog::default()
        .get("kimi")
        .unwrap()
        .plan(&request(root.path()))
        .unwrap_err();
    assert!(matches!(error, Error::Settings { path, .. } if path == own.join("config.toml")));
}

#[test]
fn the_persons_json_may_have_comments() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir_all(root.path().join("home/.gemini")).unwrap();
    fs::write(
        root.path().join("home/.gemini/settings.json"),
        "{\n // mine\n \"ui\": {\"theme\": \"Ayu\"},\n}",
    )
    .unwrap();
    plan("gemini", &request(root.path())).write().unwrap();
    assert!(
        fs::read_to_string(root.path().join("state/home/.gemini/settings.json"))
            .unwrap()
            .contains("Ayu")
    );
}

#[test]
#[cfg(unix)]
fn a_link_left_in_the_workdir_is_not_written_through() {
    let root = tempfile::tempdir().unwrap();
    let victim = root.path().join("victim");
    fs::write(&victim, "mine").unwrap();
    fs::create_dir_all(root.path().join("app/.codex/rules")).unwrap();
    std::os::unix::fs::symlink(&victim, root.path().join("app/.codex/rules/shogun.rules")).unwrap();
    plan("codex", &request(root.path())).write().unwrap();
    assert_eq!(fs::read_to_string(victim).unwrap(), "mine");
}

#[test]
fn a_spool_refuses_prompts_until_the_new_process_listens() {
    let root = tempfile::tempdir().unwrap();
    let plan = plan("copilot", &request(root.path()));
    let channel = plan.channel.as_ref().unwrap();
    fs::create_dir_all(root.path().join("state/spool")).unwrap();
    channel.send("for the old process").unwrap();
    plan.write().unwrap();
    assert!(channel.send("too early").is_err());
}
