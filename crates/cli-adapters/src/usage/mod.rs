//! Tokens and plan limits, from the records that CLIs keep for themselves.

mod formats;

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::AddAssign;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use formats::Record;
pub(crate) use formats::window;

use crate::{Error, Result};

/// How many calls a cursor remembers. The lines of one call are written close together.
const REMEMBERED_CALLS: usize = 8;

/// Where a CLI records one session's tokens. [`Hook::usage`](crate::Hook::usage) gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UsageLog {
    /// Whose format it has.
    pub format: UsageFormat,
    /// The session's file or, for Kimi, its folder.
    pub path: PathBuf,
}

/// The format of a CLI's records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UsageFormat {
    /// Claude Code's transcript.
    Claude,
    /// Codex's rollout.
    Codex,
    /// Copilot's events.
    Copilot,
    /// Kimi Code's wire logs.
    Kimi,
}

/// How far a log has been read. Store it together with what was read, and nothing counts twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UsageCursor {
    /// By path below the session's folder; the main file has the empty one.
    files: BTreeMap<String, Position>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Position {
    offset: u64,
    /// The time of the last call counted, to find the place again in a file that was rewritten.
    latest: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "VecDeque::is_empty")]
    recent: VecDeque<(String, Tokens)>,
}

/// What a log has gained.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// Model calls, those of the model's own helpers included.
    pub calls: Vec<Call>,
    /// The latest word on the subscription's limits; empty if there was none.
    pub windows: Vec<LimitWindow>,
    /// The limit that ended the latest turn, if no call has succeeded since.
    pub limit: Option<LimitHit>,
}

/// One model call, or the part of it that an earlier read had not seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// When it was recorded.
    pub at: Timestamp,
    /// The model, as the CLI names it.
    pub model: String,
    /// What it used.
    pub tokens: Tokens,
}

/// Token counts. No token is in two of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tokens {
    /// Input that was neither read from a cache nor written to one.
    pub input: u64,
    /// Input read from a cache.
    pub cache_read: u64,
    /// Input written to a cache at the ordinary price.
    pub cache_write: u64,
    /// Input written to a cache that lasts an hour, which costs more.
    pub cache_write_1h: u64,
    /// Output, reasoning included.
    pub output: u64,
}

/// How much of a subscription's allowance for some period is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LimitWindow {
    /// The period: 300 for five hours, 10,080 for a week.
    pub minutes: u64,
    /// From 0 to 100.
    pub used_percent: f64,
    /// When it starts again.
    pub resets_at: Option<Timestamp>,
}

/// A turn that ended on a rate or usage limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LimitHit {
    /// The CLI's words.
    pub message: String,
    /// When the limit ends, if the CLI recorded it.
    pub resets_at: Option<Timestamp>,
}

impl Tokens {
    /// All of them.
    pub fn total(&self) -> u64 {
        [
            self.cache_read,
            self.cache_write,
            self.cache_write_1h,
            self.output,
        ]
        .into_iter()
        .fold(self.input, u64::saturating_add)
    }

    fn combine(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self {
            input: with(self.input, other.input),
            cache_read: with(self.cache_read, other.cache_read),
            cache_write: with(self.cache_write, other.cache_write),
            cache_write_1h: with(self.cache_write_1h, other.cache_write_1h),
            output: with(self.output, other.output),
        }
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        *self = self.combine(other, u64::saturating_add);
    }
}

impl UsageLog {
    /// Reads what was added since `cursor`, and moves it. The work is that of the new lines only.
    ///
    /// A line still being written is left for the next read. A log not yet written is empty.
    ///
    /// # Errors
    /// [`Error::Io`] if a file can't be read; the cursor then stays where it was.
    pub fn read(&self, cursor: &mut UsageCursor) -> Result<Usage> {
        let (main, folder) = match self.format {
            UsageFormat::Claude => (
                self.path.clone(),
                Some(self.path.with_extension("").join("subagents")),
            ),
            UsageFormat::Kimi => (
                self.path.join("agents/main/wire.jsonl"),
                Some(self.path.join("agents")),
            ),
            UsageFormat::Codex | UsageFormat::Copilot => (self.path.clone(), None),
        };
        let mut files = Vec::new();
        if let Some(folder) = &folder {
            let name = |path: &Path| {
                path.strip_prefix(folder)
                    .unwrap_or(path)
                    .to_string_lossy()
                    .into_owned()
            };
            files.extend(
                logs_below(folder, 3)
                    .into_iter()
                    .filter(|path| *path != main)
                    .map(|path| (name(&path), path)),
            );
        }
        // The main file goes last, since it has the last word on a limit.
        files.push((String::new(), main));

        let mut moved = cursor.clone();
        let mut usage = Usage::default();
        for (name, path) in files {
            usage.limit = None;
            match self.read_file(&path, moved.files.entry(name).or_default(), &mut usage) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io("read", path)(error));
                }
                _ => {}
            }
        }
        *cursor = moved;
        Ok(usage)
    }

    fn read_file(&self, path: &Path, position: &mut Position, usage: &mut Usage) -> io::Result<()> {
        let length = fs::metadata(path)?.len();
        if length == position.offset {
            return Ok(());
        }
        let mut counted_until = None;
        if length < position.offset {
            (position.offset, counted_until) = (0, position.latest);
        }
        let mut file = BufReader::new(File::open(path)?);
        file.seek(SeekFrom::Start(position.offset))?;
        let mut line = Vec::new();
        while file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            position.offset += line.len() as u64;
            match formats::read(self.format, &line) {
                Some(Record::Call { id, call }) if Some(call.at) > counted_until => {
                    usage.limit = None;
                    usage.calls.extend(position.count(id, call));
                }
                Some(Record::Windows(windows)) if !windows.is_empty() => usage.windows = windows,
                Some(Record::Limit(mut limit)) => {
                    let full = usage
                        .windows
                        .iter()
                        .filter(|window| window.used_percent >= 100.0);
                    limit.resets_at = limit
                        .resets_at
                        .or(full.filter_map(|window| window.resets_at).max());
                    usage.limit = Some(limit);
                }
                _ => {}
            }
            line.clear();
        }
        Ok(())
    }
}

impl Position {
    /// What is new in a call. Claude repeats one for each block of its answer, as the counts grow.
    fn count(&mut self, id: Option<String>, mut call: Call) -> Option<Call> {
        self.latest = self.latest.max(Some(call.at));
        if let Some((_, counted)) = self
            .recent
            .iter_mut()
            .find(|(known, _)| Some(known) == id.as_ref())
        {
            call.tokens = call.tokens.combine(*counted, u64::saturating_sub);
            *counted += call.tokens;
        } else if let Some(id) = id {
            if self.recent.len() >= REMEMBERED_CALLS {
                self.recent.pop_front();
            }
            self.recent.push_back((id, call.tokens));
        }
        (call.tokens.total() > 0).then_some(call)
    }
}

fn logs_below(folder: &Path, depth: u8) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let expand = |path: PathBuf| match path.extension() {
        Some(extension) if extension == "jsonl" => vec![path],
        _ if depth > 0 => logs_below(&path, depth - 1),
        _ => Vec::new(),
    };
    paths.flat_map(expand).collect()
}
