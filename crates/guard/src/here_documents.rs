//! Help for the parser with here-documents, which agents use for nearly every long text.

/// Starts the line that stands in for a body that was set aside.
const SET_ASIDE: char = '\u{FDD4}';

/// Steers round two faults of the tokenizer. Within `$(…)` it takes a blank after `<<` for the
/// delimiter, so those blanks go. And it loops for ever if the text ends while a here-document with
/// an empty delimiter is open, so blank lines are added to close each.
pub(crate) fn tidy(text: &str) -> String {
    let mut parts = text.split("<<");
    let mut tidy = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (operator, rest) = part
            .strip_prefix('-')
            .map_or(("<<", part), |rest| ("<<-", rest));
        tidy.extend([operator, rest.trim_start_matches([' ', '\t'])]);
    }
    tidy + &"\n".repeat(2 * text.matches("<<").count())
}

/// The bodies of here-documents within `$(…)`. The word parser would take their quotes and
/// brackets for syntax, so they are kept from it.
#[derive(Default)]
pub(crate) struct Bodies(Vec<String>);

impl Bodies {
    pub(crate) fn set_aside(&mut self, word: &str) -> String {
        let (before, rest) = word.split_at(word.find("$(").unwrap_or(word.len()));
        let mut kept = before.to_owned();
        let mut lines = rest.split_inclusive('\n');
        while let Some(line) = lines.next() {
            kept += line;
            let Some(delimiter) = delimiter(line) else {
                continue;
            };
            let Some(length) = lines
                .clone()
                .position(|line| line.trim_matches(['\t', '\n']) == delimiter)
            else {
                kept.extend(lines);
                break;
            };
            let body: String = lines.by_ref().take(length).collect();
            kept += &format!("{SET_ASIDE}{}\n", self.0.len());
            // A nested substitution is read again, with its stand-in already in place.
            self.0.push(self.restore(&body));
        }
        kept
    }

    /// The real body for what the parser found.
    pub(crate) fn restore(&self, body: &str) -> String {
        let index = body
            .strip_prefix(SET_ASIDE)
            .and_then(|index| index.trim_end().parse::<usize>().ok());
        index
            .and_then(|index| self.0.get(index))
            .map_or(body, String::as_str)
            .to_owned()
    }
}

fn delimiter(line: &str) -> Option<String> {
    let after = line.split_once("<<")?.1.trim_start_matches('-');
    let word = after
        .split([' ', '\n', '|', ';', '&', '<', '>', ')'])
        .next()?;
    Some(word.replace(['\'', '"', '\\'], "")).filter(|delimiter| !delimiter.is_empty())
}
