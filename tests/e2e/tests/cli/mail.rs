//! `send` and `inbox`.

use std::process::Stdio;

use insta::assert_snapshot;

use crate::support::Project;

#[test]
fn any_text_comes_back_byte_for_byte() {
    let project = Project::with("");
    let texts = [
        "'''\"\\n $(touch x) `y`",
        "yes",
        "1:30",
        "- a: b\n\n  c\r\n",
        "--help me",
        "見積り ผู้จัดการ 🏯\u{1b}[2J",
    ];
    for text in texts {
        project.run(&["send", "karo", text]).ok();
    }
    let megabyte = "x\n".repeat(500_000);
    project
        .finish(&mut project.command(&["send", "karo", "-"]), &megabyte)
        .ok();

    let read: Vec<_> = project
        .mail("karo")
        .into_iter()
        .map(|(_, content)| content)
        .collect();
    assert_eq!(read[..6], texts);
    assert!(read[6] == megabyte);
    assert_eq!(project.mail("karo"), []);
}

#[test]
fn escapes_in_mail_do_not_reach_the_terminal() {
    let project = Project::with("");
    project.run(&["send", "karo", "a\u{1b}]0;title\u{7}b"]).ok();
    assert!(
        project
            .run_as("karo", &["inbox"])
            .ok()
            .contains("a␛]0;title␇b")
    );
}

#[test]
fn a_misspelt_name_gets_a_suggestion_and_no_inbox() {
    let project = Project::with("");
    assert!(
        project
            .run(&["send", "kar0", "Hello"])
            .refused()
            .contains("did you mean `karo`?")
    );
    assert_eq!(
        std::fs::read_dir(project.path().join(".shogun/queue/inbox"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn a_repeated_key_sends_once_even_after_the_mail_was_read() {
    let project = Project::with("");
    let send = || project.json(&["send", "karo", "Hello", "--key", "k"]);
    let first = send();
    assert_eq!(project.mail("karo").len(), 1);
    assert_eq!(send(), first);
    assert_eq!(project.mail("karo"), []);
}

#[test]
fn a_waiting_reader_gets_the_next_message_or_times_out() {
    let project = Project::with("");
    assert_snapshot!(project.run_as("karo", &["inbox", "--wait", "--timeout", "0.05"]), @r"
    exit: 124
    error: no mail came in time
    ");
    let reader = project
        .command(&["--as", "karo", "inbox", "--wait", "--timeout", "60"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    project.run(&["send", "karo", "At last"]).ok();
    assert!(
        String::from_utf8(reader.wait_with_output().unwrap().stdout)
            .unwrap()
            .contains("At last")
    );
}

#[test]
fn mail_that_could_not_be_printed_stays_unread() {
    let project = Project::with("");
    project.run(&["send", "karo", "Keep me"]).ok();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        project
            .command(&["--as", "karo", "inbox"])
            .stdout(writer)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(project.mail("karo").len(), 1);
}

#[test]
fn a_damaged_inbox_is_named_and_kept_and_its_mail_waits() {
    let project = Project::with("");
    let (inbox, damage) = (
        ".shogun/queue/inbox/ashigaru1.yaml",
        "messages:\n- content: \"bad \\d\"\n  from: karo\n",
    );
    project.write(inbox, damage);
    project.plan("[{description: First}, {description: Second}]");

    assert!(
        project
            .letter("ashigaru2", "task_assigned")
            .contains("Second")
    );
    assert!(project.run(&["status"]).ok().contains("ashigaru1.yaml:2:"));
    assert_eq!(project.read(inbox), damage);

    project.write(inbox, "");
    project
        .run(&["task", "Any later verb delivers what was left"])
        .ok();
    assert!(
        project
            .letter("ashigaru1", "task_assigned")
            .contains("First")
    );
}

#[test]
fn a_flags_value_that_names_a_command_is_not_taken_for_it() {
    let project = Project::with("");
    project
        .run(&["--key", "order", "send", "karo", "status"])
        .ok();
    assert_eq!(project.letter("karo", "message"), "status");
}
