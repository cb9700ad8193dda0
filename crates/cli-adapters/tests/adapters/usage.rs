use std::fs;
use std::path::Path;

use serde_json::json;
use shogun_cli_adapters::{Tokens, UsageCursor, UsageFormat, UsageLog};

/// A line of Claude's transcript, written `second` seconds into a minute.
pub fn claude_line(id: &str, second: u8, output: u64) -> String {
    let usage = json!({
        "input_tokens": 10, "cache_read_input_tokens": 200, "output_tokens": output,
        "cache_creation_input_tokens": 30, "cache_creation": {"ephemeral_1h_input_tokens": 20},
    });
    let timestamp = format!("2027-03-01T10:00:{second:02}Z");
    format!(
        "{}\n",
        json!({"type": "assistant", "timestamp": timestamp, "message": {"id": id, "model": "m", "usage": usage}})
    )
}

/// Replaces the log's text, and gives the tokens that a read then finds.
pub fn read(path: &Path, text: &[u8], cursor: &mut UsageCursor) -> Tokens {
    fs::write(path, text).unwrap();
    let mut sum = Tokens::default();
    let log = UsageLog {
        format: UsageFormat::Claude,
        path: path.into(),
    };
    log.read(cursor)
        .unwrap()
        .calls
        .iter()
        .for_each(|call| sum += call.tokens);
    *cursor = serde_json::from_value(serde_json::to_value(&*cursor).unwrap()).unwrap();
    sum
}

#[test]
fn a_call_written_for_each_block_counts_once_with_its_final_output() {
    let folder = tempfile::tempdir().unwrap();
    let text = claude_line("a", 1, 5) + "not json, but usage\n" + &claude_line("a", 2, 40);
    assert_eq!(
        read(
            &folder.path().join("s.jsonl"),
            text.as_bytes(),
            &mut UsageCursor::default()
        ),
        Tokens {
            input: 10,
            cache_read: 200,
            cache_write: 10,
            cache_write_1h: 20,
            output: 40
        }
    );
}

#[test]
fn a_shortened_log_is_not_counted_again() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut cursor) = (folder.path().join("s.jsonl"), UsageCursor::default());
    let long: String = (0..20).map(|n| claude_line(&n.to_string(), n, 1)).collect();
    assert_eq!(read(&path, long.as_bytes(), &mut cursor).output, 20);
    let short = claude_line("0", 0, 1) + &claude_line("new", 30, 7);
    assert_eq!(read(&path, short.as_bytes(), &mut cursor).output, 7);
}

#[test]
fn the_models_own_helpers_count() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("s/subagents")).unwrap();
    fs::write(
        folder.path().join("s/subagents/agent-1.jsonl"),
        claude_line("h", 1, 3),
    )
    .unwrap();
    let (path, mut cursor) = (folder.path().join("s.jsonl"), UsageCursor::default());
    assert_eq!(
        read(&path, claude_line("a", 2, 4).as_bytes(), &mut cursor).output,
        7
    );
    assert_eq!(
        read(&path, claude_line("a", 2, 4).as_bytes(), &mut cursor).total(),
        0
    );
}

#[test]
fn a_log_that_is_not_there_yet_is_empty() {
    let log = UsageLog {
        format: UsageFormat::Kimi,
        path: "/no/such/session".into(),
    };
    assert_eq!(log.read(&mut UsageCursor::default()).unwrap().calls, []);
}
