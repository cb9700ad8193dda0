//! What agents are refused, and the route that they are told.

use insta::assert_snapshot;

use crate::support::Project;

#[test]
fn a_worker_is_refused_and_told_the_right_route() {
    let project = Project::with("");
    project.plan("[{description: First}, {description: Second}]");
    project.run_as("ashigaru2", &["done", "t2", "Did it"]).ok();
    let tried = [
        &["send", "shogun", "Hello"][..],
        &["send", "person", "Hello"],
        &["send", "ashigaru1", "Hello"],
        &["send", "karo", "Go away", "--type", "clear_command"],
        &["order", "More work"],
        &["plan", "o1", "[{description: Mine}]"],
        &["review", "t2", "pass"],
        &["done", "t2", "Not mine"],
        &["done", "o1", "All done"],
        &["cancel", "t2"],
        &["--as", "karo", "inbox"],
        &["--home", "/", "status"],
        &["init"],
    ];
    let shown = tried.map(|args| {
        format!(
            "$ {}\n{}",
            args.join(" "),
            project.run_as("ashigaru1", args).refused()
        )
    });
    assert_snapshot!(shown.join("\n"));
}

#[test]
fn nobody_reviews_their_own_work() {
    let project = Project::with("");
    project.plan("[{description: Design it, bloom: 6}]");
    project.run_as("gunshi", &["done", "t1", "Designed"]).ok();
    assert_eq!(project.status("t1"), "done");
    assert!(project.letter("karo", "order_ready").contains("unreviewed"));
}

#[test]
fn an_agent_attaches_only_files_of_its_workdir() {
    let project = Project::with("");
    project.plan("[{description: First}]");
    project.write("../secret", "mine");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../secret", project.path().join("link")).unwrap();
    for file in ["../secret", "link", ".shogun/config/settings.yaml"] {
        let refusal = project
            .run_as("ashigaru1", &["done", "t1", "Did it", "--attach", file])
            .refused();
        assert!(refusal.contains("outside your workdir"), "{refusal}");
    }
    assert_eq!(project.status("t1"), "assigned");
}

#[test]
fn two_homes_share_nothing() {
    let (one, other) = (Project::with(""), Project::with(""));
    one.run(&["order", "Only here"]).ok();
    assert_eq!(other.mail("karo"), []);
    assert_eq!(other.json(&["orders", "--all"]), serde_json::json!([]));
}

#[cfg(unix)]
#[test]
fn a_link_planted_among_the_data_leads_no_write_outside() {
    for file in [
        "queue/ledger.yaml",
        "queue/inbox/karo.yaml",
        "queue/usage.yaml",
        "saytask/todos.yaml",
        "run/cache/ledger/ledger.json",
    ] {
        let project = Project::with("");
        let (link, outside) = (
            project.path().join(".shogun").join(file),
            project.path().join("../outside"),
        );
        project.write("../outside", "");
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        let _ = std::fs::remove_file(&link);
        std::os::unix::fs::symlink(&outside, link).unwrap();
        for args in [
            &["order", "Mine"][..],
            &["send", "karo", "Mine"],
            &["usage", "--input", "1"],
            &["todo", "add", "Mine"],
        ] {
            project.run_as("shogun", args);
        }
        assert_eq!(project.read("../outside"), "", "{file}");
    }
}

#[cfg(unix)]
#[test]
fn neither_a_forged_workdir_nor_a_link_lets_an_attachment_cross_the_bounds() {
    let project = Project::with("");
    project.plan("[{description: First}]");
    let (ledger, outside) = (
        ".shogun/queue/ledger.yaml",
        project.path().parent().unwrap(),
    );
    project.write(
        ledger,
        project
            .read(ledger)
            .replace(project.path().to_str().unwrap(), outside.to_str().unwrap()),
    );
    project.write("../secret", "mine");
    project
        .run_as(
            "ashigaru1",
            &["done", "t1", "Did it", "--attach", "../secret"],
        )
        .refused();

    project.write("notes", "theirs");
    std::os::unix::fs::symlink(outside, project.path().join(".shogun/queue/attachments")).unwrap();
    project
        .run_as("ashigaru1", &["done", "t1", "Did it", "--attach", "notes"])
        .refused();
    assert!(!outside.join("t1").exists());
}

#[test]
fn an_agent_cannot_store_a_flag_as_its_conversation() {
    let project = Project::with("");
    let team = shogun_team::Team::open(shogun_team::Home::within(project.path())).unwrap();
    for id in ["first", "--yolo"] {
        let mut hook = project.command(&["hook", "codex", "UserPromptSubmit"]);
        project
            .finish(
                hook.env("SHOGUN_AGENT", "ashigaru1"),
                format!(r#"{{"session_id": "{id}", "prompt": "x"}}"#),
            )
            .ok();
        assert_eq!(team.presence("ashigaru1").session.as_deref(), Some("first"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_the_place_of_a_folder_takes_no_verb_of_an_agent_out_of_the_home() {
    for folder in [
        "queue/inbox",
        "queue/archive",
        "queue/archive/mail/ashigaru1",
        "run/cache/mail",
        "run/cache/mail/karo.keys",
    ] {
        let project = Project::with("");
        let (outside, link) = (
            project.path().join("../outside"),
            project.path().join(".shogun").join(folder),
        );
        std::fs::create_dir(&outside).unwrap();
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        let _ = std::fs::remove_dir_all(&link);
        std::os::unix::fs::symlink(&outside, link).unwrap();

        let error = project
            .run_as("ashigaru1", &["send", "karo", "Hello"])
            .refused();
        assert!(error.contains(&format!("{folder} is a link")), "{error}");
        assert_eq!(outside.read_dir().unwrap().count(), 0);
    }
}
