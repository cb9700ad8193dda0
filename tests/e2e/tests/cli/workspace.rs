//! The shape of the repository: the crates' layers, and the commands that the docs show.

use std::fs;

use crate::repository::{commands, files_in, pages};

/// Lowest first. A crate may use only the layers below its own.
const LAYERS: [&[&str]; 6] = [
    &["store"],
    &[
        "bloom-router",
        "cli-adapters",
        "guard",
        "instructions",
        "ledger",
        "mailbox",
        "memory",
        "ntfy",
        "roster",
        "saytask",
        "tmux-driver",
        "worktrees",
    ],
    &["team"],
    &["supervisor"],
    &["board", "demo", "relay"],
    &["shogun-cli"],
];

#[test]
fn a_crate_uses_only_lower_layers_and_no_part_brings_a_runtime_or_a_parser() {
    let layer = |name: &str| {
        LAYERS
            .iter()
            .position(|layer| layer.contains(&name))
            .unwrap_or_else(|| panic!("`{name}` has no layer"))
    };
    for folder in files_in("crates") {
        let name = folder.file_name().unwrap().to_str().unwrap();
        let manifest: toml::Table = fs::read_to_string(folder.join("Cargo.toml"))
            .unwrap()
            .parse()
            .unwrap();
        for dependency in manifest["dependencies"].as_table().unwrap().keys() {
            match dependency.strip_prefix("shogun-") {
                Some(ours) => assert!(layer(ours) < layer(name), "{name} uses {ours}"),
                None => assert!(
                    layer(name) > 1
                        || !["tokio", "clap", "jsonschema"].contains(&dependency.as_str()),
                    "{name} uses {dependency}"
                ),
            }
        }
    }
}

#[test]
fn every_command_in_the_docs_parses() {
    let mut parsed = 0;
    for page in pages() {
        for command in commands(&page) {
            let words =
                shlex::split(&command).unwrap_or_else(|| panic!("{}: {command}", page.display()));
            let words = words
                .into_iter()
                .take_while(|word| !["|", ">", "<", "&", "&&"].contains(&word.as_str()));
            match shogun_cli::command().try_get_matches_from(words) {
                Err(error) if error.use_stderr() => {
                    panic!("{}: {command}\n{error}", page.display())
                }
                _ => parsed += 1,
            }
        }
    }
    assert!(parsed > 50);
}

#[test]
fn every_link_in_the_docs_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(
                page.with_file_name(target).exists(),
                "{} links to {target}",
                page.display()
            );
        }
    }
}

#[test]
fn the_benchmark_times_every_call_of_the_public_crates() {
    fn source(folder: &str) -> String {
        let read = |file: std::path::PathBuf| match file.is_dir() {
            true => source(file.to_str().unwrap()),
            false => fs::read_to_string(file).unwrap(),
        };
        files_in(folder).into_iter().map(read).collect()
    }
    let timers = files_in("tests/bench-crates/src/calls");
    assert_eq!(timers.len(), 6);
    for file in timers {
        let name = file
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .replace('_', "-");
        let timed = fs::read_to_string(&file).unwrap();
        for rest in source(&format!("crates/{name}/src"))
            .split("pub fn ")
            .skip(1)
        {
            let call = rest.split(['(', '<']).next().unwrap();
            let is_called = ['.', ':', ' '].map(|lead| timed.contains(&format!("{lead}{call}(")));
            assert!(is_called.contains(&true), "{name}: {call}");
        }
    }
}
