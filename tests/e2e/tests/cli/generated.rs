//! Files in the repository that are made from the code. `SHOGUN_BLESS=1` rewrites them.

use std::fmt::Write as _;
use std::path::Path;

use serde_json::Value;
use shogun_team::Schema;

use crate::support::Project;

const SETTINGS_HEAD: &str =
    "<!-- The tables below are generated from the settings' own type. -->\n";

#[track_caller]
fn check(file: &str, make: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(file);
    let present = std::fs::read_to_string(&path).unwrap_or_default();
    let right = make(&present);
    if present != right && std::env::var_os("SHOGUN_BLESS").is_some() {
        return std::fs::write(path, right).unwrap();
    }
    assert!(
        present == right,
        "{file} is out of date: run SHOGUN_BLESS=1 cargo test -p shogun-e2e --test cli generated"
    );
}

#[test]
fn the_schemas_are_those_of_the_types() {
    for schema in Schema::ALL {
        check(&format!("schema/{}.json", schema.name), |_| schema.text());
    }
}

#[test]
fn the_settings_reference_lists_every_key() {
    let schema = Schema::named("settings").unwrap().json();
    let mut tables = String::new();
    write_table(&mut tables, "", &schema, &schema);
    check("docs/settings.md", |present| {
        format!(
            "{}{SETTINGS_HEAD}{tables}",
            present.split_once(SETTINGS_HEAD).unwrap().0
        )
    });
}

/// A table of one mapping's keys, then one for each mapping inside it. `clis` has its own page.
fn write_table(page: &mut String, prefix: &str, mapping: &Value, root: &Value) {
    let title = if prefix.is_empty() {
        "Top-level keys".to_owned()
    } else {
        format!("`{}`", prefix.trim_end_matches('.'))
    };
    writeln!(
        page,
        "\n## {title}\n\n| Key | Default | Meaning |\n|---|---|---|"
    )
    .unwrap();
    let keys = mapping["properties"].as_object().unwrap();
    for (key, field) in keys {
        let meaning = field["description"]
            .as_str()
            .unwrap_or_else(|| panic!("`{prefix}{key}` has no doc comment"));
        let words: Vec<_> = variants(field, root)
            .iter()
            .filter_map(|variant| Some(format!("`{}`", variant["const"].as_str()?)))
            .collect();
        let choices = if words.is_empty() {
            String::new()
        } else {
            format!(" One of {}.", words.join(", "))
        };
        let default = match &field["default"] {
            Value::String(text) => format!("`{text}`"),
            plain @ (Value::Bool(_) | Value::Number(_)) => format!("`{plain}`"),
            _ => String::new(),
        };
        writeln!(
            page,
            "| `{key}` | {default} | {}{choices} |",
            meaning.replace('\n', " ").replace('|', "\\|")
        )
        .unwrap();
    }
    for (key, field) in keys.iter().filter(|(key, _)| *key != "clis") {
        for (step, inner) in [
            ("", field),
            ("ITEM.", &field["items"]),
            ("NAME.", &field["additionalProperties"]),
        ] {
            if let Some(mapping) = variants(inner, root)
                .into_iter()
                .find(|variant| variant["properties"].is_object())
            {
                write_table(page, &format!("{prefix}{key}.{step}"), mapping, root);
            }
        }
    }
}

/// The plain schemas behind references and alternatives.
fn variants<'a>(schema: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    if let Some(reference) = schema["$ref"].as_str() {
        return variants(root.pointer(&reference[1..]).unwrap(), root);
    }
    match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        Some(alternatives) => alternatives
            .iter()
            .flat_map(|alternative| variants(alternative, root))
            .collect(),
        None => vec![schema],
    }
}

#[test]
fn what_shogun_writes_fits_its_schemas() {
    let project = Project::empty();
    project
        .run(&["launch", "strategy-room", "--goal", "Grow", "--no-start"])
        .ok();
    project
        .run(&["models", "setup", "--plans", "claude_max"])
        .ok();
    let mut documents = vec![("theme", project.run(&["theme", "export", "thai"]).ok())];
    for (schema, file) in [
        ("settings", "config/settings"),
        ("theme", "config/theme"),
        ("inbox", "queue/inbox/risk"),
        ("ledger", "queue/ledger"),
    ] {
        let text = project.read(&format!(".shogun/{file}.yaml"));
        documents.extend(
            text.split("\n---")
                .map(|document| (schema, document.to_owned())),
        );
    }
    for (schema, text) in documents {
        let value: Value = shogun_store::from_yaml(&text, schema.as_ref()).unwrap();
        if !value.is_null() {
            jsonschema::validate(&Schema::named(schema).unwrap().json(), &value)
                .unwrap_or_else(|error| panic!("{schema}: {error}"));
        }
    }
}

#[test]
fn the_guide_to_moving_in_names_real_commands() {
    let parser = shogun_cli::command();
    let guide = include_str!("../../../../docs/moving-in.md");
    let quoted = guide.split('`').filter(|code| code.starts_with("shogun "));
    let wrong = quoted.filter(|command| {
        let words = command
            .split(' ')
            .map(|word| if word == "ID" { "t1" } else { word });
        parser.clone().try_get_matches_from(words).is_err()
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn completions_and_manual_pages_cover_nested_commands() {
    let project = Project::empty();
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            project
                .run(&["completions", shell])
                .ok()
                .contains("rejections"),
            "{shell}"
        );
    }
    assert!(project.run(&["man"]).ok().contains(".TH shogun 1"));
    project.run(&["man", "--out", "pages"]).ok();
    assert!(
        project
            .read("pages/shogun-models-setup.1")
            .contains("plans")
    );
}

#[test]
fn the_command_reference_is_the_help() {
    fn write_commands(page: &mut String, parent: &mut clap::Command) {
        for command in parent
            .get_subcommands_mut()
            .filter(|command| !command.is_hide_set() && command.get_name() != "help")
        {
            let help = command.render_long_help().to_string();
            let own = help
                .split("\nGlobal options:")
                .next()
                .unwrap()
                .lines()
                .map(str::trim_end)
                .filter(|line| !line.is_empty());
            let name = command.get_bin_name().unwrap();
            writeln!(
                page,
                "\n## {name}\n\n```text\n{}\n```",
                own.collect::<Vec<_>>().join("\n")
            )
            .unwrap();
            write_commands(page, command);
        }
    }
    let mut shogun = shogun_cli::command();
    let mut page = format!(
        "# Commands\n\n<!-- Generated from the commands' own definitions. -->\n\n```text\n{}```\n",
        shogun.render_help()
    );
    write_commands(&mut page, &mut shogun);
    check("docs/commands.md", |_| page);
}
