//! The shape of the repository: the crates' layers, and the commands that the docs show.

use std::fs;
use std::path::{Path, PathBuf};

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

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(root().join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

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
    for page in files_in("docs")
        .chain(files_in("."))
        .filter(|file| file.extension().is_some_and(|extension| extension == "md"))
    {
        let text = fs::read_to_string(&page).unwrap().replace("\\\n", " ");
        let blocks = text
            .split("```sh\n")
            .skip(1)
            .filter_map(|rest| rest.split("```").next());
        for command in blocks
            .flat_map(str::lines)
            .filter(|line| line.starts_with("shogun "))
        {
            let words =
                shlex::split(command).unwrap_or_else(|| panic!("{}: {command}", page.display()));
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
    for page in files_in("docs")
        .chain(files_in("."))
        .filter(|file| file.extension().is_some_and(|extension| extension == "md"))
    {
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
