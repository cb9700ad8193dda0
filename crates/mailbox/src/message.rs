use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::format::Record;
use crate::{Error, Result};

/// The most text that a message may have: 4 MiB, so that mail can quote texts of 1 MB.
pub const MAX_CONTENT_BYTES: usize = 4 << 20;
const MAX_LABEL_BYTES: usize = 1024;
const DEFAULT_KIND: &str = "message";

/// A message in a mailbox.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// Unique in its inbox, such as `msg_20260301_091500_0a1b2c3d`.
    pub id: String,
    /// The sender: `unknown` if a script left it out.
    pub from: String,
    /// A free word for the kind of mail, stored as `type`. The default is `message`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The sender's local time, such as `2026-03-01T09:15:00`. Order never depends on it.
    pub timestamp: String,
    /// The text.
    pub content: String,
    /// Whether it was read before, and then [marked unread](crate::Mailbox::mark_unread).
    #[serde(default)]
    pub repeat: bool,
}

impl From<Record> for Message {
    fn from(record: Record) -> Self {
        Self {
            id: record.id.unwrap_or_default(),
            from: record.from.unwrap_or_else(|| "unknown".to_owned()),
            kind: record.kind.unwrap_or_else(|| DEFAULT_KIND.to_owned()),
            timestamp: record.timestamp.unwrap_or_default(),
            content: record.content,
            repeat: record.repeat,
        }
    }
}

/// Proof that a message is on disk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// The stored message's id.
    pub id: String,
    /// Whether an earlier send with the same key stored it.
    pub repeat: bool,
}

/// A message to send.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub(crate) from: String,
    content: String,
    kind: String,
    pub(crate) key: Option<String>,
    pub(crate) is_eager: bool,
}

impl Draft {
    /// A message of type `message`.
    pub fn new(from: impl Into<String>, content: impl Into<String>) -> Self {
        Self {
            from: from.into(),
            content: content.into(),
            kind: DEFAULT_KIND.to_owned(),
            key: None,
            is_eager: false,
        }
    }

    /// Sets the type.
    #[must_use]
    pub fn kind(mut self, kind: impl Into<String>) -> Self {
        self.kind = kind.into();
        self
    }

    /// Makes the send safe to repeat: a mailbox stores one message for each sender and key, and
    /// remembers it for as long as that message is in the inbox or the archive.
    ///
    /// It also makes the message [eager](Self::eager), since a send that fails can be made again.
    #[must_use]
    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(key.into());
        self.eager()
    }

    /// Lets a reader have the message while it is being synced. The send still returns only once
    /// it is on disk, but one that fails may have been read.
    #[must_use]
    pub fn eager(mut self) -> Self {
        self.is_eager = true;
        self
    }

    pub(crate) fn check(&self, recipient: &str) -> Result<()> {
        if self.from == recipient {
            return Err(Error::ToSelf(self.from.clone()));
        }
        check_size("text", &self.content, MAX_CONTENT_BYTES)?;
        let key = self.key.iter().map(|key| ("key", key));
        for (part, label) in [("sender", &self.from), ("type", &self.kind)]
            .into_iter()
            .chain(key)
        {
            check_size(part, label, MAX_LABEL_BYTES)?;
            if label.contains(char::is_control) {
                return Err(Error::NotOneLine(part));
            }
        }
        Ok(())
    }

    /// Call it under the inbox's lock: ids differ because no two sends share a microsecond.
    pub(crate) fn into_record(self) -> Record {
        let now = local_zone().to_datetime(jiff::Timestamp::now());
        let unique =
            (now.subsec_nanosecond().cast_unsigned() / 1000) << 12 | fastrand::u32(..1 << 12);
        let timestamp = format!("{now:.0}");
        let digits = timestamp.replace(['-', ':'], "").replace('T', "_");
        Record {
            content: self.content,
            from: Some(self.from),
            id: Some(format!("msg_{digits}_{unique:08x}")),
            key: self.key,
            timestamp: Some(timestamp),
            kind: Some(self.kind),
            ..Record::default()
        }
    }
}

fn check_size(part: &'static str, text: &str, limit: usize) -> Result<()> {
    match text.len() {
        0 => Err(Error::Empty(part)),
        size if size > limit => Err(Error::TooLong { part, size, limit }),
        _ => Ok(()),
    }
}

/// `TimeZone::system` lists the whole zone database first, which takes longer than a send.
fn local_zone() -> &'static TimeZone {
    static ZONE: std::sync::LazyLock<TimeZone> = std::sync::LazyLock::new(|| {
        let file = match std::env::var_os("TZ") {
            Some(name) => std::path::Path::new("/usr/share/zoneinfo").join(name),
            None => "/etc/localtime".into(),
        };
        let rules = std::fs::read(file).ok();
        let zone = rules.and_then(|rules| TimeZone::tzif("Local", &rules).ok());
        zone.unwrap_or_else(TimeZone::system)
    });
    &ZONE
}
