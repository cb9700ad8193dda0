//! Finds the notes in Markdown text, and edits it line by line.

use std::ops::Range;

use crate::{Kind, Note};

/// A file's lines, and which of them make up each note and heading.
pub(crate) struct Document<'a> {
    lines: Vec<&'a str>,
    notes: Vec<(Note, Range<usize>)>,
    /// Headings that name a kind themselves, by line.
    sections: Vec<(Kind, usize)>,
    headings: Vec<usize>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Self {
        let ending = if text.contains('\n') { '\n' } else { '\r' };
        let lines: Vec<&str> = text.split_inclusive(ending).collect();
        let (mut notes, mut sections, mut headings) = (Vec::new(), Vec::new(), Vec::new());
        let mut outline: Vec<(usize, Option<Kind>)> = Vec::new();
        let mut at = 0;
        while at < lines.len() {
            let rest = &lines[at..];
            if let Some(length) = ignored(rest) {
                at += length;
            } else if let Some((level, length)) = heading(rest) {
                let kind = Kind::named_in(rest[0]);
                outline.retain(|(outer, _)| *outer < level);
                outline.push((level, kind));
                sections.extend(kind.map(|kind| (kind, at)));
                headings.push(at);
                at += length;
            } else {
                let kind = outline
                    .iter()
                    .rev()
                    .find_map(|(_, kind)| *kind)
                    .unwrap_or(Kind::Note);
                let (text, length) = block(rest);
                if !text.is_empty() {
                    notes.push((Note { kind, text }, at..at + length));
                }
                at += length;
            }
        }
        Self {
            lines,
            notes,
            sections,
            headings,
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().map(|(note, _)| note)
    }

    pub fn into_notes(self) -> Vec<Note> {
        self.notes.into_iter().map(|(note, _)| note).collect()
    }

    /// The text without the notes that `unwanted` picks.
    pub fn without(&self, unwanted: impl Fn(&Note) -> bool) -> String {
        let mut lines = self.lines.clone();
        for (_, range) in self.notes.iter().filter(|(note, _)| unwanted(note)) {
            lines[range.clone()].fill("");
        }
        lines.concat()
    }

    /// The text with `texts` at the end of the last section of their kind, or in a new one.
    pub fn with(&self, kind: Kind, texts: &[&str]) -> String {
        let section = self
            .sections
            .iter()
            .rev()
            .find(|(own, _)| *own == kind)
            .map(|(_, line)| *line);
        let next_heading =
            section.and_then(|start| self.headings.iter().find(|line| **line > start));
        let mut end = next_heading.copied().unwrap_or(self.lines.len());
        while end > 0 && self.lines[end - 1].trim().is_empty() {
            end -= 1;
        }
        let mut added = String::new();
        match self.lines[..end].last() {
            None => added.push_str("# Memory\n"),
            Some(line) if !line.ends_with(['\n', '\r']) => added.push('\n'),
            Some(_) => {}
        }
        if section.is_none() {
            added.push_str(&format!("\n## {}\n", kind.heading()));
        }
        let after_item = self
            .notes
            .iter()
            .any(|(_, lines)| lines.end == end && item(self.lines[lines.start]).is_some());
        if section.is_none() || !after_item {
            added.push('\n');
        }
        for text in texts {
            for (index, line) in text.lines().enumerate() {
                let margin = if index == 0 {
                    "- "
                } else if line.is_empty() {
                    ""
                } else {
                    "  "
                };
                added.extend([margin, line, "\n"]);
            }
        }
        let mut after = self.lines[end..].to_vec();
        if let Some(line) = next_heading {
            // An indented heading would be read as more of the new item.
            after[line - end] = after[line - end].trim_start();
            if *line == end {
                added.push('\n');
            }
        }
        let first = self.lines.first().copied().unwrap_or_default();
        if let Some(ending) = ["\r\n", "\r"]
            .into_iter()
            .find(|ending| first.ends_with(ending))
        {
            added = added.replace('\n', ending);
        }
        [self.lines[..end].concat(), added, after.concat()].concat()
    }
}

/// How many lines at the start are blank, a rule or a comment.
fn ignored(lines: &[&str]) -> Option<usize> {
    let line = lines[0].trim();
    if line.starts_with("<!--") {
        return lines
            .iter()
            .position(|line| line.contains("-->"))
            .map(|last| last + 1);
    }
    (line.is_empty()
        || ['-', '*', '_']
            .into_iter()
            .any(|mark| is_row_of(mark, line)))
    .then_some(1)
}

fn is_row_of(mark: char, line: &str) -> bool {
    line.len() >= 3 && line.chars().all(|c| c == mark)
}

/// The level and the length in lines of the heading at the start.
fn heading(lines: &[&str]) -> Option<(usize, usize)> {
    let line = lines[0].trim_start();
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    // People leave out the space in `##Lessons`, but `#12` is a number.
    if level > 1 || level == 1 && title.starts_with(char::is_whitespace) {
        return Some((level, 1));
    }
    let underline = lines.get(1).filter(|_| item(line).is_none())?.trim_end();
    ['=', '-']
        .into_iter()
        .position(|mark| is_row_of(mark, underline))
        .map(|index| (index + 1, 2))
}

/// The text after a list marker.
fn item(line: &str) -> Option<&str> {
    let line = line.trim_start();
    if let Some(text) = line.strip_prefix(['・', '•']) {
        return Some(text);
    }
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = if unnumbered.len() < line.len() {
        unnumbered.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+'])
    }?;
    (text.is_empty() || text.starts_with(char::is_whitespace)).then_some(text)
}

/// The text and the length in lines of the item, paragraph or code block at the start.
fn block(lines: &[&str]) -> (String, usize) {
    let is_fence = |line: &&str| line.starts_with("```") || line.starts_with("~~~");
    if is_fence(&lines[0])
        && let Some(inside) = lines[1..].iter().position(is_fence)
    {
        let code: Vec<&str> = lines[..inside + 2]
            .iter()
            .map(|line| line.trim_end())
            .collect();
        return (code.join("\n"), inside + 2);
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let first = item(lines[0]);
    let mut text = first.unwrap_or(lines[0]).trim().to_owned();
    let mut length = 1;
    for (index, line) in lines
        .iter()
        .enumerate()
        .skip(1)
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let nested = first.is_some() && indent(line) > indent(lines[0]);
        let runs_on = || {
            let rest = &lines[index..];
            index == length
                && item(line).is_none()
                && !is_fence(line)
                && heading(rest).is_none()
                && ignored(rest).is_none()
        };
        if !nested && !runs_on() {
            break;
        }
        text.extend(std::iter::repeat_n('\n', index + 1 - length));
        text.push_str(line.strip_prefix("  ").unwrap_or(line).trim_end());
        length = index + 1;
    }
    (text.trim_start().to_owned(), length)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::memory::tidy;

    const BY_HAND: &str = "# Memory\n<!-- private\n- not a note -->\nA loose line\nthat runs on.\n\n\
        ## My PREFERENCES\n* Tabs\n  - even in YAML\n\n### Git\n1. Small commits\n\n---\n\
        教訓\n----\n・先に計測する\n\n```sh\n# not a heading\nmake\n```\n## People\n- The client is in Osaka";

    fn read(text: &str) -> Vec<(Kind, String)> {
        Document::parse(text)
            .into_notes()
            .into_iter()
            .map(|note| (note.kind, note.text))
            .collect()
    }

    #[test]
    fn reads_markdown_as_people_write_it() {
        let expected = [
            (Kind::Note, "A loose line\nthat runs on."),
            (Kind::Preference, "Tabs\n- even in YAML"),
            (Kind::Preference, "Small commits"),
            (Kind::Lesson, "先に計測する"),
            (Kind::Lesson, "```sh\n# not a heading\nmake\n```"),
            (Kind::Note, "The client is in Osaka"),
        ]
        .map(|(kind, text)| (kind, text.to_owned()));
        assert_eq!(read(BY_HAND), expected);
        assert_eq!(read(&BY_HAND.replace('\n', "\r\n")), expected);
    }

    #[test]
    fn an_edit_touches_only_its_own_lines() {
        for ending in ["\n", "\r\n", "\r"] {
            let before = BY_HAND.replace('\n', ending);
            let after = Document::parse(&before).with(Kind::Preference, &["Be brief"]);
            assert_eq!(
                after,
                before.replace("YAML", &format!("YAML{ending}- Be brief"))
            );
            assert_eq!(
                Document::parse(&after).without(|note| note.text == "Be brief"),
                before
            );
        }
    }

    const MARKUP: &str =
        "(a|日| |  |\t|\n|\n\n|\r\n|- |1\\. |# |## Lessons|## Notes|---|===|```|<!--|-->){0,14}";

    proptest! {
        #[test]
        fn any_text_reads_back_from_any_file(file in MARKUP, text in MARKUP) {
            // A comment that the file leaves open would be closed by the note.
            let text = if file.contains("<!--") { text.replace("-->", "a") } else { text };
            let Ok(text) = tidy(&text) else { return Ok(()) };
            let mut after = read(&Document::parse(&file).with(Kind::Lesson, &[&text]));
            let added = after.iter().rposition(|note| *note == (Kind::Lesson, text.clone()));
            prop_assert!(added.is_some(), "{after:?}");
            after.remove(added.unwrap());
            prop_assert_eq!(after.len(), read(&file).len());
        }
    }
}
