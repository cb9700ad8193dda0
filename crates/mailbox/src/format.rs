//! The inbox file: any YAML on the way in, and one tidy layout on the way out.
//!
//! In the tidy layout only a message's own fields are indented by two spaces, and `read` comes
//! last. So a message can be appended, found and marked read without parsing the others.

use std::collections::HashSet;
use std::ops::Not;
use std::path::Path;

use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_yaml::Mapping;
use shogun_store::{self as store, Mark, lenient_bool, to_yaml};
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;

pub(crate) const MAX_INBOX_BYTES: usize = 256 << 20;
pub(crate) const HEADER: &str = "messages:\n";
pub(crate) const MESSAGE_START: &str = "\n- ";
const MAX_ID_BYTES: usize = 200;
pub(crate) const READ_FIELD: &str = "  read: ";
const UNREAD: &str = "false";
/// As long as `false`, which it overwrites in place.
pub(crate) const READ: &str = "true ";
/// The most that a disk is sure to write whole.
const SECTOR: u64 = 512;

/// A message as it is stored. Scripts may leave out any field but `content`, and add their own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(expecting = "a message with `content`")]
pub(crate) struct Record {
    pub content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(
        default,
        deserialize_with = "lenient_bool",
        skip_serializing_if = "Not::not"
    )]
    pub repeat: bool,
    #[serde(flatten)]
    pub unknown: Mapping,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(default, deserialize_with = "lenient_bool", skip_serializing)]
    pub read: bool,
}

impl Record {
    pub(crate) fn id(&self) -> &str {
        self.id.as_deref().unwrap_or_default()
    }

    /// A digest of what the sender said, the same wherever the message is kept.
    pub(crate) fn fingerprint(&self) -> u64 {
        let Self {
            id,
            from,
            timestamp,
            content,
            ..
        } = self;
        let parts = [
            id.as_ref(),
            from.as_ref(),
            timestamp.as_ref(),
            Some(content),
        ];
        let hashes =
            parts.map(|part| xxh3_64(part.map_or(&[][..], |text| text.as_bytes())).to_le_bytes());
        xxh3_64(hashes.as_flattened())
    }

    /// The unread message with a mark before it, to append at `offset`.
    pub(crate) fn to_appended(&self, offset: u64) -> Result<String> {
        let fields = to_yaml(&[self])?;
        let length = fields.len();
        let mut text = format!("{}\n{fields}", Mark { offset, length });
        push_flag(&mut text, offset, false);
        Ok(text)
    }
}

/// Ends a message with its `read` line. `text` will be at `offset` in the file.
fn push_flag(text: &mut String, offset: u64, read: bool) {
    // A flag across two sectors could be half overwritten by a crash.
    while !read
        && (offset + (text.len() + READ_FIELD.len()) as u64) % SECTOR > SECTOR - READ.len() as u64
    {
        text.push_str("#\n");
    }
    text.extend([READ_FIELD, if read { "true" } else { UNREAD }, "\n"]);
}

/// A whole inbox or archive file.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub messages: Vec<Record>,
    /// Top-level fields beside `messages`.
    pub unknown: Mapping,
    /// What a crash left of a last message.
    pub torn: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(expecting = "a list under `messages:`")]
struct Document {
    // Naming a function makes the field required, so that a misspelt one is no empty inbox.
    #[serde(deserialize_with = "Option::deserialize")]
    messages: Option<Vec<Record>>,
    #[serde(flatten)]
    unknown: Mapping,
}

impl Contents {
    /// Reads the file at `path`. A missing one is empty.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        Self::parse(&store::read_bytes(path)?.unwrap_or_default(), path)
    }

    pub(crate) fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let (whole, torn) = bytes.split_at(whole_length(bytes));
        let document: Option<Document> = parse_yaml(whole, path)?;
        let (messages, unknown) = document
            .map(|file| (file.messages, file.unknown))
            .unwrap_or_default();
        let mut messages = messages.unwrap_or_default();
        give_unique_ids(&mut messages);
        Ok(Self {
            messages,
            unknown,
            torn: torn.to_vec(),
        })
    }

    pub(crate) fn unread_count(&self) -> usize {
        self.messages.iter().filter(|record| !record.read).count()
    }

    /// The file in the tidy layout, and where the tail that holds all unread messages starts.
    pub(crate) fn to_tidy(&self) -> Result<(String, usize)> {
        let mut text = if self.unknown.is_empty() {
            String::new()
        } else {
            to_yaml(&self.unknown)?
        };
        text.push_str(HEADER);
        let mut first_unread = None;
        for record in &self.messages {
            if !record.read {
                first_unread.get_or_insert(text.len() - 1);
            }
            text.push_str(&to_yaml(&[record])?);
            push_flag(&mut text, 0, record.read);
        }
        let first_unread = first_unread.unwrap_or(text.len() - 1);
        Ok((text, first_unread))
    }
}

pub(crate) fn parse_yaml<T: serde::de::DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    // Scripts may overfill an inbox, and its owner must still be able to empty it.
    let limit = 2 * MAX_INBOX_BYTES;
    Ok(store::from_yaml_within(
        &store::decode_text(bytes, path)?,
        path,
        limit,
    )?)
}

/// Marking one message read must never mark another. The ids made here come out the same at every
/// reading, and are saved with the next change.
fn give_unique_ids(records: &mut [Record]) {
    let mut taken = HashSet::with_capacity(records.len());
    for record in records {
        let is_usable = |id: &str| (1..=MAX_ID_BYTES).contains(&id.len()) && !id.contains('\n');
        while !(is_usable(record.id()) && taken.insert(record.id().to_owned())) {
            record.id = Some(format!("msg_{:016x}", record.fingerprint()));
        }
    }
}

/// How much of the file is left without an append that a crash cut short.
fn whole_length(bytes: &[u8]) -> usize {
    // Power loss can leave zeros where blocks were allotted but not yet written.
    let zeros = memchr::memchr(0, bytes).filter(|&at| {
        matches!(bytes.get(at + 1), None | Some(0))
            && memmem::find(&bytes[at..], MESSAGE_START.as_bytes()).is_none()
    });
    let written = &bytes[..zeros.unwrap_or(bytes.len())];
    cut_message(written).unwrap_or(written.len())
}

fn cut_message(bytes: &[u8]) -> Option<usize> {
    let start = memmem::rfind(bytes, b"\n# ")? + 1;
    let (comment, body) = bytes[start..].split_at(memchr::memchr(b'\n', &bytes[start..])? + 1);
    let mark = Mark::parse(comment).filter(|mark| mark.offset == start as u64)?;
    let is_cut = match body.get(mark.length..) {
        // A message that a person shortened still has its last field.
        None => {
            memmem::find(body, b"\n  read:").is_none()
                && memmem::find(body, MESSAGE_START.as_bytes()).is_none()
        }
        Some(mut rest) => {
            while let Some(unpadded) = rest.strip_prefix(b"#\n") {
                rest = unpadded;
            }
            rest.starts_with(b"  r") && b"  read: fals".starts_with(rest)
        }
    };
    is_cut.then_some(start)
}
