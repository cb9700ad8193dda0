//! The record of what was spent: `queue/usage.yaml`, and its older rows in the archive.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_cli_adapters::{Tokens, UsageCursor, UsageLog};
use shogun_ledger::{DecisionId, OrderId, Records, TaskId};
use shogun_store::{Fold, Journal, JournalWriter};

use crate::{Result, Team};

/// The journal is rewritten when it has grown by this much beyond what its rows need.
const SLACK_BYTES: u64 = 128 << 10;
const ROW_BYTES: u64 = 300;
/// How many keys of `usage` requests are remembered.
const KEYS: usize = 200;

/// Everything recent. Rows of past days stay here for as long as their order is open.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Book {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Row>,
    /// The CLIs' own records that may still grow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// The time of each agent's last call that was read from such a record.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<String, String>")]
    pub latest: BTreeMap<String, Timestamp>,
    /// What the person has been told and has granted, by day or order.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub standings: BTreeMap<String, Standing>,
    /// Keys of recent `usage` requests.
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    pub keys: VecDeque<String>,
    /// The last day in each file of the archive, which are numbered from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub archives: Vec<Date>,
}

/// Tokens spent under one key.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Row {
    #[serde(flatten)]
    pub key: Key,
    #[schemars(with = "BTreeMap<String, u64>")]
    pub tokens: Tokens,
    /// The cost, where it was reported instead of following from a price.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usd: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Key {
    #[schemars(with = "String")]
    pub day: Date,
    pub agent: String,
    pub cli: String,
    pub model: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<OrderId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskId>,
}

/// One session's record, and how far it has been read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Source {
    pub agent: String,
    pub cli: String,
    #[schemars(with = "serde_json::Value")]
    pub log: UsageLog,
    #[schemars(with = "serde_json::Value")]
    pub cursor: UsageCursor,
    /// Calls up to this time are skipped: a resumed session brings back ones that were counted.
    #[schemars(with = "Option<String>")]
    pub counted_until: Option<Timestamp>,
    /// When it last grew.
    #[schemars(with = "String")]
    pub grew: Timestamp,
    /// It is read to its end, and forgotten.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub closed: bool,
}

/// Where one budget stands with the person.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Standing {
    /// What was spent when the person last said to go on. The limit counts from there.
    pub forgiven_tokens: u64,
    pub forgiven_usd: f64,
    /// The warning at 80%.
    pub warning: Option<DecisionId>,
    /// The question at 100%.
    pub question: Option<DecisionId>,
}

/// An entry is a book too, of what it adds or replaces. So tokens, and how far their source has
/// been read, are stored in one write.
impl Fold for Book {
    type Entry = Self;

    fn apply(&mut self, entry: Self) {
        entry.rows.into_iter().for_each(|row| self.add(row));
        for source in entry.sources {
            self.sources.retain(|known| known.log != source.log);
            if !source.closed {
                self.sources.push(source);
            }
        }
        self.latest.extend(entry.latest);
        self.standings.extend(entry.standings);
        self.keys.extend(entry.keys);
        self.keys.drain(..self.keys.len().saturating_sub(KEYS));
        self.archives.extend(entry.archives);
    }
}

impl Book {
    pub fn add(&mut self, row: Row) {
        let alike =
            |known: &&mut Row| known.key == row.key && known.usd.is_some() == row.usd.is_some();
        match self.rows.iter_mut().rev().find(alike) {
            Some(known) => {
                known.tokens += row.tokens;
                known.usd = known.usd.zip(row.usd).map(|(old, new)| old + new);
            }
            None => self.rows.push(row),
        }
    }
}

impl Team {
    pub(super) fn book(&self) -> Journal<Book> {
        Journal::new(self.home().queue().join("usage.yaml"))
            .cached_at(self.home().cache().join("usage.json"))
    }

    pub(super) fn lock_book(&self) -> Result<JournalWriter<Book>> {
        Ok(self.book().lock(Duration::from_secs(5))?)
    }

    /// The book's rows, and those of the archive from a day on.
    pub(super) fn rows_since(&self, book: &Book, day: Option<Date>) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for (number, _) in book
            .archives
            .iter()
            .enumerate()
            .filter(|(_, last)| Some(**last) >= day)
        {
            let (path, cache) = (
                self.usage_archive(number),
                self.home().cache().join(format!("usage-{number}.json")),
            );
            let archived: Option<Vec<Row>> =
                shogun_store::cached(&path, &cache, |text| shogun_store::from_yaml(text, &path))?;
            rows.extend(archived.unwrap_or_default());
        }
        rows.extend(book.rows.iter().cloned());
        rows.retain(|row| Some(row.key.day) >= day);
        Ok(rows)
    }

    /// Keeps the journal as small as what budgets still need.
    pub(super) fn tidy_book(&self, writer: &mut JournalWriter<Book>, today: Date) -> Result<()> {
        if writer.len() < SLACK_BYTES + ROW_BYTES * writer.state().rows.len() as u64 {
            return Ok(());
        }
        let mut book = writer.state().clone();
        let open: Vec<_> = self
            .snapshot()?
            .open_orders()
            .map(|order| order.id)
            .collect();
        let is_past = |row: &mut Row| {
            row.key.day < today && row.key.order.is_none_or(|order| !open.contains(&order))
        };
        let past: Vec<_> = book.rows.extract_if(.., is_past).collect();
        if let Some(last) = past.iter().map(|row| row.key.day).max() {
            // The file counts only once the book lists it, so a crash in between doubles nothing.
            shogun_store::replace(
                &self.usage_archive(book.archives.len()),
                shogun_store::to_yaml(&past)?.as_bytes(),
            )?;
            book.archives.push(last);
        }
        book.standings.retain(|scope, _| {
            *scope == today.to_string() || open.iter().any(|order| *scope == order.to_string())
        });
        Ok(writer.rewrite([book])?)
    }

    fn usage_archive(&self, number: usize) -> PathBuf {
        self.home()
            .queue()
            .join(format!("archive/usage/{number}.yaml"))
    }
}
