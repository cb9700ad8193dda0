//! Slips of typing: mending those that can mean only one thing, and naming those that can't be seen.

/// The text with the value that `error` is about written as its field wants it: a number without
/// its quotes, or a keyword in lower case. Lines stay where they are.
pub(super) fn mend(text: &str, error: &serde_yaml::Error) -> Option<String> {
    let message = error.to_string();
    let (before, rest) = text.split_at_checked(error.location()?.index())?;
    let (written, meant) = if let Some((_, about)) = message.split_once("invalid type: string \"") {
        let (number, expected) = about.split_once("\", expected ")?;
        let wants_number = ["u8", "u16", "u32", "u64", "usize", "i32", "i64", "f64"]
            .contains(&expected.split(' ').next()?);
        (wants_number && number.parse::<f64>().is_ok()).then(|| (number, number.to_owned()))?
    } else {
        let (word, expected) = message.split_once("unknown variant `")?.1.split_once('`')?;
        let lower = word.to_lowercase();
        expected
            .contains(&format!("`{lower}`"))
            .then_some((word, lower))?
    };
    let spellings = [
        written.to_owned(),
        format!("\"{written}\""),
        format!("'{written}'"),
    ];
    let after = spellings
        .iter()
        .find_map(|spelling| rest.strip_prefix(spelling.as_str()))?;
    Some([before, &meant, after].concat())
}

/// What is easily missed on the line of an error or the one before, where the parser often stumbles.
pub(super) fn unseen_cause(text: &str, line: usize) -> Option<String> {
    let lines = (1..).zip(text.lines()).skip(line.saturating_sub(2));
    lines
        .take_while(|(number, _)| *number <= line)
        .find_map(|(number, text)| {
            let key = text.split([':', '：']).next().unwrap_or_default();
            let cause = match &text[key.len()..] {
                _ if text.starts_with("```") => "is a Markdown fence",
                _ if text.trim_start_matches(' ').starts_with('\t') => {
                    "is indented with a tab, not with spaces"
                }
                rest if rest.starts_with('：') && key.is_ascii() => {
                    "has a full-width colon after its key"
                }
                rest if rest.starts_with(":\u{a0}")
                    || rest.starts_with(":\u{3000}")
                    || text
                        .trim_start_matches(' ')
                        .starts_with(['\u{a0}', '\u{3000}']) =>
                {
                    "has a no-break or full-width space in place of a plain one"
                }
                _ => return None,
            };
            Some(format!("line {number} {cause}"))
        })
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Speed {
        Fast,
        VerySlow,
    }

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct File {
        name: String,
        rounds: u32,
        speeds: Vec<Speed>,
    }

    fn read(text: &str) -> Result<File, String> {
        crate::from_yaml(text, "f".as_ref()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_quoted_number_and_a_capitalised_keyword_read_as_meant() {
        let file = read("name: 'Fast 将軍'\nrounds: \"5\"\nspeeds: [Fast, 'VERY_SLOW']").unwrap();
        assert_eq!(
            file,
            File {
                name: "Fast 将軍".into(),
                rounds: 5,
                speeds: vec![Speed::Fast, Speed::VerySlow]
            }
        );
        assert!(
            read("rounds: '5'\nspeeds: [Quick]")
                .unwrap_err()
                .starts_with("f:2:10: speeds[0]: unknown variant `Quick`")
        );
        assert!(read("rounds: '-5'").is_err() && read("rounds: 'inf'").is_err());
    }

    #[test]
    fn a_cause_that_cannot_be_seen_is_named() {
        for (text, cause) in [
            ("name:\u{a0}a\nrounds: 1\n", "line 1 has a no-break"),
            ("name: a\nrounds：1\n", "line 2 has a full-width colon"),
            ("speeds:\n\t- fast\n", "line 2 is indented with a tab"),
            ("```yaml\nname: a\n```\n", "line 1 is a Markdown fence"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
