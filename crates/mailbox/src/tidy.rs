//! Short cuts through a file that is known to have the tidy layout, which spare the YAML parser
//! its slowest work: long texts, and messages that nobody asked for.

use std::path::Path;

use memchr::memmem;
use shogun_store::decode_text;

use crate::Result;
use crate::format::{HEADER, MESSAGE_START, READ_FIELD, Record, parse_yaml};

const ID_FIELD: &str = "\n  id: ";
const UNREAD_LINE: &str = "\n  read: false\n";
const BLOCK_INDENT: &str = "    ";

/// One message's text.
struct Entry<'a> {
    /// From after the dash to before the `read` line.
    fields: &'a str,
    is_read: bool,
}

/// The messages in `text`, which starts with the line end before one.
fn entries(text: &str) -> impl Iterator<Item = Entry<'_>> {
    let starts = memmem::find_iter(text.as_bytes(), MESSAGE_START);
    let mut bounds = starts.chain([text.len()]).peekable();
    std::iter::from_fn(move || {
        let (start, end) = (bounds.next()?, *bounds.peek()?);
        let entry = &text[start + MESSAGE_START.len()..end];
        let (fields, flag) = entry.rsplit_once(READ_FIELD)?;
        let fields = fields.strip_suffix('\n')?.trim_end_matches("\n#");
        Some(Entry {
            fields,
            is_read: !flag.starts_with("false"),
        })
    })
}

/// Splits a whole file into what is left without its read messages, and those.
pub(crate) fn split_off_read(text: &str) -> (String, Vec<String>) {
    let header = text
        .match_indices(HEADER)
        .find(|(at, _)| *at == 0 || text[..*at].ends_with('\n'));
    let list = header.map_or(text.len(), |(at, _)| at + HEADER.len() - 1);
    let (mut rest, mut read) = (text[..list].to_owned(), Vec::new());
    for Entry { fields, is_read } in entries(&text[list..]) {
        if is_read {
            read.push(["- ", fields, "\n", READ_FIELD, "true\n"].concat());
        } else {
            rest.extend([MESSAGE_START, fields]);
        }
    }
    (rest + "\n", read)
}

/// The unread messages in a file's tail.
pub(crate) fn parse_unread(tail: &[u8], path: &Path) -> Result<Vec<Record>> {
    let text = decode_text(tail, path)?;
    let (mut yaml, mut contents) = (String::new(), Vec::new());
    for Entry { fields, .. } in entries(&text).filter(|entry| !entry.is_read) {
        let lifted = lift_content(fields);
        match &lifted {
            Some((_, others)) => yaml.extend([MESSAGE_START, "content: ''\n", others]),
            None => yaml.extend([MESSAGE_START, fields]),
        }
        contents.push(lifted.map(|(content, _)| content));
    }
    let mut records: Vec<Record> = parse_yaml((yaml + "\n").as_bytes(), path)?;
    for (record, content) in records.iter_mut().zip(contents) {
        if let Some(content) = content {
            record.content = content;
        }
    }
    Ok(records)
}

/// A message's text, unless it has escapes to undo, and the lines of its other fields.
fn lift_content(fields: &str) -> Option<(String, &str)> {
    let (value, mut rest) = fields.strip_prefix("content: ")?.split_once('\n')?;
    if !value.starts_with('|') {
        return (!value.starts_with('"')).then(|| (value.to_owned(), rest));
    }
    let mut content = String::with_capacity(rest.len());
    while rest.starts_with(BLOCK_INDENT) || rest.starts_with('\n') {
        let line;
        (line, rest) = rest.split_at(memchr::memchr(b'\n', rest.as_bytes())? + 1);
        content.push_str(line.strip_prefix(BLOCK_INDENT).unwrap_or(line));
    }
    if value == "|-" {
        content.pop();
    }
    Some((content, rest))
}

/// Where an unread message lies in the tail of a tidy file.
pub(crate) struct Unread<'a> {
    /// The line end before its dash.
    pub start: usize,
    /// Its `false`.
    pub flag: usize,
    /// Its id as YAML, with the line end.
    pub id: &'a [u8],
}

/// Finds the unread messages in the tail of a tidy file.
pub(crate) fn find_unread(tail: &[u8]) -> impl Iterator<Item = Unread<'_>> {
    let (dash, id) = (
        memmem::FinderRev::new(MESSAGE_START),
        memmem::FinderRev::new(ID_FIELD),
    );
    memmem::find_iter(tail, UNREAD_LINE).filter_map(move |line| {
        let id_start = id.rfind(&tail[..line])? + ID_FIELD.len();
        let id_end = id_start + memchr::memchr(b'\n', &tail[id_start..])?;
        Some(Unread {
            start: dash.rfind(&tail[..id_start])?,
            flag: line + 1 + READ_FIELD.len(),
            id: &tail[id_start..=id_end],
        })
    })
}
