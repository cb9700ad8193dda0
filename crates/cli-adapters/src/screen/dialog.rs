use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Glyphs with which CLIs mark the selected row of a menu.
const CURSORS: [char; 6] = ['❯', '›', '>', '▶', '→', '●'];

/// A dialog that waits for a person. Keys are named as tmux names them, and hold only for the
/// screen that they were read from: read it again just before pressing them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialog {
    /// What it is about.
    pub kind: DialogKind,
    /// What it says, without frame or cursor.
    pub text: String,
    /// The same for as long as the same text is on screen, wherever the cursor is.
    pub fingerprint: String,
    /// The options in view.
    pub options: Vec<DialogOption>,
    /// The keys that say yes, if that option is in view. A permission is given for this once.
    pub approve: Option<Vec<String>>,
    /// The keys that say no.
    pub dismiss: Vec<String>,
}

/// What a dialog is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DialogKind {
    /// Whether a tool may run.
    Permission,
    /// The model's own question.
    Question,
    /// A first run: logging in, or trusting a folder.
    Setup,
    /// Anything else, such as a menu that a person opened.
    #[default]
    Other,
}

/// One answer to a dialog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DialogOption {
    /// Its text.
    pub label: String,
    /// The keys that choose it.
    pub keys: Vec<String>,
}

/// What a rule knows about answering its dialog.
#[derive(Debug)]
pub(super) struct Answers {
    pub kind: DialogKind,
    pub approve: Option<Regex>,
    pub options: Vec<DialogOption>,
    pub dismiss: Vec<String>,
}

/// A line of a dialog, with the cursor blanked out.
struct Row {
    text: String,
    indent: usize,
    selected: bool,
}

impl Dialog {
    pub(super) fn read(screen: &str, answers: &Answers) -> Self {
        let rows: Vec<_> = screen.lines().map(Row::parse).collect();
        let lines: Vec<_> = rows
            .iter()
            .map(|row| row.text.as_str())
            .filter(|text| !text.is_empty())
            .collect();
        let text = lines.join("\n");
        let words: String = text.split_whitespace().collect();
        let options = if answers.options.is_empty() {
            menu(&rows)
        } else {
            answers.options.clone()
        };
        let says_yes = |option: &&DialogOption| {
            answers
                .approve
                .as_ref()
                .is_some_and(|yes| yes.is_match(&option.label))
        };
        Self {
            kind: answers.kind,
            fingerprint: hex(&Sha256::digest(words)[..8]),
            approve: options
                .iter()
                .find(says_yes)
                .map(|option| option.keys.clone()),
            dismiss: answers.dismiss.clone(),
            text,
            options,
        }
    }
}

impl Row {
    fn parse(line: &str) -> Self {
        let blank = |c: char| c.is_whitespace() || is_frame(c);
        let unframed = line.trim_start_matches(blank);
        let after_cursor = unframed
            .strip_prefix(CURSORS)
            .filter(|rest| rest.starts_with(' '));
        let text = after_cursor.map_or(unframed, str::trim_start);
        Self {
            indent: line[..line.len() - text.len()].chars().count(),
            text: text.trim_end_matches(blank).into(),
            selected: after_cursor.is_some(),
        }
    }

    /// The number and label of `2. No` or `[2] No`. An arrow before it says that the menu scrolls.
    fn numbered(&self) -> Option<(usize, &str)> {
        static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^(?:[↑↓] +)?\[?([0-9]{1,2})[.\]] +(.+)").expect("the pattern is valid")
        });
        let (_, [number, label]) = NUMBERED.captures(&self.text)?.extract();
        Some((number.parse().ok()?, label))
    }
}

/// The menu around the last cursor. Arrow keys work in all of them, where digits don't.
fn menu(rows: &[Row]) -> Vec<DialogOption> {
    let Some(cursor) = rows.iter().rposition(|row| row.selected) else {
        return Vec::new();
    };
    let option = |label: String, from: usize, to: usize| {
        let moves = std::iter::repeat_n(if to > from { "Down" } else { "Up" }, from.abs_diff(to));
        DialogOption {
            label,
            keys: moves.chain(["Enter"]).map(String::from).collect(),
        }
    };
    let Some((selected, _)) = rows[cursor].numbered() else {
        let sibling = |row: &&Row| !row.text.is_empty() && row.indent == rows[cursor].indent;
        let first = cursor - rows[..cursor].iter().rev().take_while(sibling).count();
        let siblings = rows[first..].iter().take_while(sibling).enumerate();
        return siblings
            .map(|(index, row)| option(row.text.clone(), cursor, first + index))
            .collect();
    };

    // A command or an answer above the menu may hold a numbered list of its own.
    let first = (0..=cursor)
        .rev()
        .find(|at| rows[*at].numbered().is_some_and(|(number, _)| number == 1))
        .unwrap_or(0);
    let mut options = Vec::new();
    for (at, row) in rows.iter().enumerate().skip(first) {
        let Some((number, label)) = row.numbered() else {
            continue;
        };
        let goes_on = |next: &&Row| {
            next.numbered().is_none() && next.text.chars().count() > 1 && next.indent > row.indent
        };
        let wrapped = rows[at + 1..]
            .iter()
            .take_while(goes_on)
            .map(|next| next.text.as_str());
        options.push(option(
            std::iter::once(label)
                .chain(wrapped)
                .collect::<Vec<_>>()
                .join(" "),
            selected,
            number,
        ));
    }
    options
}

/// Box drawing and block characters.
pub(super) fn is_frame(c: char) -> bool {
    ('\u{2500}'..='\u{259f}').contains(&c)
}

/// The words of wrapped and framed text, on one line.
pub(super) fn one_line(text: &str) -> String {
    let lines = text
        .lines()
        .map(|line| line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '│' | '┃')));
    lines
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
