//! Data goes to standard output, and everything else to standard error.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use shogun_team::text::plain;
use shogun_team::{Error, Result};

/// As much as a pipe holds.
const BUFFER_BYTES: usize = 64 << 10;

pub struct Output {
    pub json: bool,
    closed: AtomicBool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            closed: AtomicBool::new(false),
        }
    }

    /// Prints `value` under `--json`, and otherwise `text`, with its control characters made harmless.
    pub fn print<T: Serialize + ?Sized>(
        &self,
        value: &T,
        text: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        if self.json {
            // Streamed, since fresh memory for a large value costs more than writing it.
            self.write(|stdout| {
                serde_json::to_writer(&mut *stdout, value)?;
                stdout.write_all(b"\n")
            })
        } else {
            self.line(&plain(&text()?))
        }
    }

    /// Prints `text` as it is, ending in one line end.
    pub fn line(&self, text: &str) -> Result<()> {
        let end = if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        self.write(|stdout| write!(stdout, "{text}{end}"))
    }

    fn write(
        &self,
        fill: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>,
    ) -> Result<()> {
        let mut stdout = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
        let outcome = fill(&mut stdout).and_then(|()| stdout.flush());
        // Dropping it would print the start of a value that failed.
        drop(stdout.into_parts());
        outcome.map_err(|error| {
            self.closed
                .store(error.kind() == io::ErrorKind::BrokenPipe, Ordering::Relaxed);
            Error::at("write to", "standard output".as_ref())(error)
        })
    }

    /// Whether the reader of standard output has gone.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }
}

/// Progress or a remark, for the person alone.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", plain(text));
}

pub fn report(error: &Error) {
    let (bad, good) = (
        Style::new().bold().fg_color(Some(AnsiColor::Red.into())),
        Style::new().bold(),
    );
    let mut stderr = anstream::stderr().lock();
    let _ = writeln!(stderr, "{bad}error:{bad:#} {}", plain(&error.message));
    if let Some(hint) = &error.hint {
        let _ = writeln!(stderr, "\n{good}hint:{good:#} {}", plain(hint));
    }
}
