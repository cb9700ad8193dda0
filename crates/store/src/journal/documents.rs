//! Where a journal's entries start and end.

use crate::Mark;

const OPEN: &[u8] = b"---";
const CLOSE: &[u8] = b"...";

/// An entry as it is appended at `offset`.
pub(super) fn frame(yaml: &str, offset: u64) -> String {
    let length = yaml.len();
    format!("--- {}\n{yaml}...\n", Mark { offset, length })
}

/// One YAML document, with its `---` and `...` lines if it has them.
pub(super) struct Document<'a> {
    /// Its place in the bytes that were split.
    pub start: usize,
    pub bytes: &'a [u8],
    pub is_closed: bool,
}

impl Document<'_> {
    /// Whether it holds only markers, comments and white space.
    pub(super) fn is_blank(&self) -> bool {
        self.bytes.split(|byte| *byte == b'\n').all(|line| {
            let is_marker = is_marker(line, OPEN) || is_marker(line, CLOSE);
            let rest = if is_marker { &line[3..] } else { line };
            matches!(rest.trim_ascii_start().first(), None | Some(b'#'))
        })
    }

    /// Whether it is what a crash leaves of an append. `base` is the file offset of the split bytes.
    pub(super) fn is_cut(&self, base: u64) -> bool {
        // Power loss can leave zeros where blocks were allotted but not yet written.
        if let Some(zero) = memchr::memchr(0, self.bytes) {
            return matches!(self.bytes.get(zero + 1), None | Some(0));
        }
        if self.is_closed {
            return false;
        }
        let Some(line_end) = memchr::memchr(b'\n', self.bytes) else {
            return matches!(self.bytes, b"-" | b"--")
                || (self.bytes.starts_with(OPEN) && self.is_blank());
        };
        let body = &self.bytes[line_end + 1..];
        let mark = self.bytes[..line_end]
            .strip_prefix(b"--- ")
            .and_then(Mark::parse);
        mark.is_some_and(|mark| {
            mark.offset == base + self.start as u64
                && matches!(body.get(mark.length..), None | Some(b"." | b".."))
        })
    }
}

/// Splits at marker lines, which YAML allows inside no scalar, so no parser is needed.
pub(super) fn split(bytes: &[u8], mut start: usize) -> Vec<Document<'_>> {
    let mut documents = Vec::new();
    let mut line_start = start;
    let mut end_at = |end, is_closed| {
        if end > start {
            let bytes = &bytes[start..end];
            documents.push(Document {
                start,
                bytes,
                is_closed,
            });
            start = end;
        }
    };
    while line_start < bytes.len() {
        let rest = &bytes[line_start..];
        let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1);
        if is_marker(rest, OPEN) {
            end_at(line_start, false);
        } else if is_marker(rest, CLOSE) {
            end_at(line_start + length, true);
        }
        line_start += length;
    }
    end_at(bytes.len(), false);
    documents
}

fn is_marker(line: &[u8], marker: &[u8]) -> bool {
    line.strip_prefix(marker)
        .is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
}
