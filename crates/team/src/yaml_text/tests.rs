use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn text(yaml: &str) -> YamlText {
    YamlText::new(yaml.to_owned(), "settings.yaml".as_ref()).unwrap()
}

#[track_caller]
fn check(before: &str, key: &str, value: Value, after: &str) {
    let mut text = text(before);
    text.set(&key.split('.').collect::<Vec<_>>(), value)
        .unwrap();
    assert_eq!(text.as_str(), after);
}

#[test]
fn only_the_line_that_is_set_changes() {
    check(
        "# top\na: 1  # why\n\n# b\nb: 2\n",
        "a",
        json!(5),
        "# top\na: 5  # why\n\n# b\nb: 2\n",
    );
    check(
        "a:\n    x: {m: old, n: 1} # c\n",
        "a.x.m",
        json!("new"),
        "a:\n    x: {m: new, n: 1} # c\n",
    );
    check(
        "a: 1\r\n# c\r\nb: 2\r\n",
        "b",
        json!(3),
        "a: 1\r\n# c\r\nb: 3\r\n",
    );
    check("a: 1\na: 2\n", "a", json!(3), "a: 3\n");
}

#[test]
fn missing_mappings_are_made() {
    check("a: 1", "b.c", json!([1]), "a: 1\nb:\n  c:\n  - 1\n");
    check(
        "a:\n  x:\n  y: # c\n",
        "a.x.m",
        json!("v"),
        "a:\n  x:\n    m: v\n  y: # c\n",
    );
    check(
        "# only a comment",
        "a",
        json!(1),
        "# only a comment\na: 1\n",
    );
    check("", "a.b", json!(1), "a:\n  b: 1\n");
}

#[test]
fn any_text_stays_text_in_block_and_flow_mappings() {
    for value in [
        "yes",
        "1:30",
        "a: b",
        "a:?",
        "# x",
        "x, y]",
        "two\nlines\n",
        "",
        "'\"\\",
        "ไทย",
        "*a",
    ] {
        for before in [
            "a:\n  b: old # c\nz: 1\n",
            "a: {b: old}\nz: 1\n",
            "a: {}\n",
            "z: 1\n# end\n",
        ] {
            let mut text = text(before);
            text.set(&["a", "b"], value).unwrap();
            text.add(&["a", "list"], "first").unwrap();
            text.add(&["a", "list"], value).unwrap();
            text.set(&["a", "map"], json!({ value: [{ "k": value }] }))
                .unwrap();
            let expected =
                json!({"b": value, "list": ["first", value], "map": { value: [{ "k": value }] }});
            assert_eq!(text.get(&["a"]), Some(&expected));
        }
    }
}

#[test]
fn adding_to_a_list_keeps_its_comments_and_repeats_nothing() {
    let mut text = text("allow:\n  - ls # safe\nb: 1\n");
    text.add(&["allow"], "make").unwrap();
    text.add(&["allow"], "ls").unwrap();
    assert_eq!(text.as_str(), "allow:\n  - ls # safe\n  - make\nb: 1\n");
}

#[test]
fn removing_leaves_the_neighbours() {
    let mut text = text("# top\na:\n  x: 1\nb: 2 # c\n");
    assert!(text.remove(&["a", "x"]).unwrap());
    assert!(!text.remove(&["a", "x"]).unwrap());
    assert!(text.remove(&["a"]).unwrap());
    assert_eq!(text.as_str(), "# top\nb: 2 # c\n");
}

#[test]
fn list_items_are_found_by_id() {
    let mut text = text("agents:\n  - id: a # first\n  - id: b\n    model: old\n\n# end\n");
    text.set(&["agents", "a", "model"], "m").unwrap();
    text.add(&["agents"], json!({"id": "c", "role": "r"}))
        .unwrap();
    text.remove(&["agents", "b"]).unwrap();
    assert_eq!(
        text.as_str(),
        "agents:\n  - id: a # first\n    model: m\n  - id: c\n    role: r\n\n# end\n"
    );
    assert!(text.set(&["agents", "nobody", "model"], "m").is_err());
}

#[test]
fn an_edit_that_would_reach_further_is_refused() {
    let shared = "a: &m {k: 1}\nb: *m\n";
    let mut text = text(shared);
    assert!(text.set(&["a", "k"], 2).is_err());
    assert!(text.set(&["a", "k", "deeper"], 2).is_err());
    assert_eq!(text.as_str(), shared);
}

#[test]
fn a_key_is_found_on_its_line() {
    let text = text("# c\na:\n  list:\n    - x\n    - {k: 1}\nb: 1\n");
    let lines = [&["a"][..], &["a", "list", "1", "k"], &["a", "nope"], &["b"]]
        .map(|path| text.line_of(path));
    assert_eq!(lines, [2, 5, 2, 6]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_edits_keep_every_comment(edits in prop::collection::vec((0..4usize, "[ -~\n将]{0,12}"), 1..4)) {
        let mut text = text("# one\ncli: a # two\nagents:\n  # three\n  - id: x\n    model: m # four\n  - {id: y}\n# five\n");
        let paths = [&["cli"][..], &["agents", "x", "model"], &["agents", "y", "model"], &["new", "key"]];
        for (which, value) in edits {
            text.set(paths[which], &value).unwrap();
            prop_assert_eq!(text.get(paths[which]), Some(&json!(value)));
        }
        for comment in ["# one", "# two", "# three", "# four", "# five"] {
            prop_assert!(text.as_str().contains(comment), "{}", text.as_str());
        }
    }
}
