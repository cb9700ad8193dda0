use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shogun_store::{MAX_YAML_BYTES, from_yaml, lenient_bool, to_yaml};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "yes", "No", "off", "y", "~", "null", "=", "<<", "1:30", "1_000", "0x1f", "1e3", ".inf", "nan", "2027-01-02",
    "2027-01-02T10:00:00", "'''", "\"", "\\", "\\n", "$(x)", "\n", "\n", "\n", "\r", "\t", " ", "  ", ":", "#", "-", "---",
    "...", "?", "|", ">", "&a", "*a", "!", "%", "@", "`", "[", "{", ",", "\0", "\x1b[2J", "\x7f", "\u{85}", "\u{a0}",
    "\u{2028}", "\u{feff}", "\u{ffff}", "\u{3000}", "将軍", "ผู้จัดการ", "🏯", "word", "word", "/",
];

fn text() -> impl Strategy<Value = String> {
    let pieces = prop::collection::vec(prop::sample::select(PIECES), 0..7);
    prop_oneof![4 => pieces.prop_map(|pieces| pieces.concat()), 1 => any::<String>()]
}

fn tree() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        8 => text().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => any::<Option<bool>>().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    from_yaml(text, Path::new("a.yaml")).map_err(|error| error.to_string())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_value_comes_back(value in tree()) {
        prop_assert_eq!(parse(&to_yaml(&value).unwrap()), Ok(value));
    }

    #[test]
    fn no_text_makes_the_reader_panic(parts in prop::collection::vec(text(), 0..6)) {
        let _ = parse::<Settings>(&format!("model: &a x\nmodel: {}", parts.join("\nmodel: ")));
    }
}

#[test]
fn pyyaml_reads_the_same_values() {
    let mut runner = proptest::test_runner::TestRunner::new(crate::seeded());
    let mut values: Vec<Value> = PIECES.iter().map(|piece| json!({*piece: piece})).collect();
    values.push(json!({"k".repeat(2000): [1e21, 1.5e-9, 2.0]}));
    let cases = runner.config().cases * 8;
    values.extend((0..cases).map(|_| tree().new_tree(&mut runner).unwrap().current()));
    let texts: Vec<_> = values.iter().map(|value| to_yaml(value).unwrap()).collect();

    let script = "import json,sys,yaml; json.dump([yaml.safe_load(t) for t in json.load(sys.stdin.buffer)], sys.stdout)";
    let mut python = Command::new(shogun_harness::Tool::PyYaml.path())
        .args(["-c", script])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let _ = python
        .stdin
        .take()
        .unwrap()
        .write_all(json!(texts).to_string().as_bytes());
    let output = python.wait_with_output().unwrap();
    assert!(output.status.success(), "PyYAML refused a text");
    let read: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(read.len(), values.len());
    for ((read, value), text) in read.iter().zip(&values).zip(&texts) {
        assert_eq!(read, value, "{text}");
        assert_eq!(parse::<Value>(text).as_ref(), Ok(value));
    }
}

#[test]
fn output_is_readable_and_enums_need_no_tags() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Change {
        Stop,
        Nested(Box<Change>),
        Note {
            text: String,
            levels: BTreeMap<u8, Vec<String>>,
        },
    }
    let levels = BTreeMap::from([(3, vec!["no".to_owned(), "a b".to_owned()])]);
    let note = Change::Note {
        text: "one\n\n  two".into(),
        levels,
    };
    let changes = vec![Change::Stop, Change::Nested(note.into())];
    let text = to_yaml(&changes).unwrap();
    let expected = r#"- Stop
- Nested:
    Note:
      text: |-
        one

          two
      levels:
        3:
        - "no"
        - a b
"#;
    assert_eq!(text, expected);
    assert_eq!(parse(&text), Ok(changes));
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Settings {
    model: String,
    #[serde(deserialize_with = "lenient_bool")]
    thinking: Option<bool>,
    agents: Vec<Settings>,
}

#[test]
fn an_error_gives_line_column_and_field() {
    let check = |text, expected: &str| assert_eq!(parse::<Settings>(text).unwrap_err(), expected);
    check(
        "model: a\nmodel: b\nagents:\n- thinking: maybe",
        "a.yaml:4:13: agents[0].thinking: invalid value: string \"maybe\", expected true or false",
    );
    check(
        "\nmodel: a: b",
        "a.yaml:2:9: mapping values are not allowed in this context",
    );
    check(
        "\nmodel: 語\x01",
        "a.yaml:2:9: control characters are not allowed",
    );
}

#[test]
fn files_as_people_type_them_read_right() {
    let model = |text| parse::<Settings>(text).unwrap().model;
    assert_eq!(
        model("\u{feff}model: a\r\nthinking: Off\r\n'model': 1.10\r\n"),
        "1.10"
    );
    assert_eq!(model("{model: a, model: b, model: c}"), "c");
    assert_eq!(model("base: &base {model: a}\n<<: *base"), "a");
    assert_eq!(model("# nothing yet\n"), "");
    let nested =
        parse::<Settings>("agents:\n- model: |\n    a\n  thinking: YES\n  model: b").unwrap();
    assert_eq!(
        (nested.agents[0].model.as_str(), nested.agents[0].thinking),
        ("b", Some(true))
    );
}

#[test]
fn text_past_a_limit_is_refused() {
    let check = |text: &str, cause| {
        let error = parse::<Value>(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    };
    check(&"[".repeat(1 << 20), "nested more than 128");
    check(&"- ".repeat(1000), "nested more than 128");
    check(&" ".repeat(MAX_YAML_BYTES + 1), "limit of 16 MiB");
    check(
        &format!("a: &a {}\nb: [{}]", "x".repeat(10_000), "*a,".repeat(1000)),
        "aliases",
    );
    let doubling = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    check(
        &format!("a0: &a0 x\n{}", doubling.collect::<String>()),
        "aliases",
    );

    let brackets = "[".repeat(10_000);
    assert_eq!(parse(&to_yaml(&brackets).unwrap()), Ok(brackets));
}
