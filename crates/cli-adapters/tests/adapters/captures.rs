//! The rules against screens of the real CLIs, which `tests/screens/capture.rs` takes.

use std::fs;
use std::path::Path;

use shogun_cli_adapters::{Catalog, DialogKind, State};

/// The name and text of each capture of a CLI.
pub fn captures(cli: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/screens")
        .join(cli);
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let mut captures: Vec<_> = paths
        .map(|path| {
            (
                path.file_name().unwrap().display().to_string(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect();
    captures.sort();
    captures
}

#[test]
fn every_capture_reads_as_the_state_that_was_staged() {
    let mut wrong = Vec::new();
    for cli in Catalog::BUILT_IN {
        let adapter = Catalog::default().get(cli).unwrap();
        assert_eq!(
            adapter.tested().is_some(),
            !captures(cli).is_empty(),
            "{cli}"
        );
        for (name, capture) in captures(cli) {
            let reading = adapter.read_screen(&capture);
            let is_right = name.starts_with(reading.state.as_str())
                && match reading.state {
                    State::Idle => reading.can_type,
                    State::Limited => reading.limit.is_some(),
                    State::Drafting if name.contains("japanese") => {
                        reading.draft.as_deref() == Some("構文解析器を直して")
                    }
                    State::Waiting if name.contains("permission") => reading
                        .dialog
                        .as_ref()
                        .is_some_and(|dialog| dialog.kind == DialogKind::Permission),
                    _ => !reading.can_type,
                };
            if !is_right {
                wrong.push(format!("{cli}/{name}: {reading:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_shell_below_a_killed_cli_is_never_typed_into() {
    for cli in Catalog::BUILT_IN {
        let adapter = Catalog::default().get(cli).unwrap();
        for (name, capture) in captures(cli) {
            for shell in ["Killed\nme@host:~/app$ ", "me@host app % ", "➜  app "] {
                let reading =
                    adapter.read_screen(&format!("{}\n\x1b[0m{shell}", capture.trim_end()));
                assert!(!reading.can_type, "{cli}/{name} above {shell:?}");
            }
        }
    }
}

#[test]
fn a_pane_is_recognised_by_its_screen() {
    for cli in Catalog::BUILT_IN {
        for (name, capture) in captures(cli)
            .iter()
            .filter(|(name, _)| name == "idle-japanese-100x30.ansi")
        {
            let found = Catalog::default().recognise("node", capture);
            assert_eq!(
                found.as_ref().map(|adapter| adapter.name()),
                Some(*cli),
                "{name}"
            );
        }
    }
    assert!(
        Catalog::default()
            .recognise("bash", "me@host:~$ ")
            .is_none()
    );
}
