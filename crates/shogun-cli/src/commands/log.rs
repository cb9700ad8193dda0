//! `shogun log`: the supervisor's record.

use clap::Args;
use serde::Serialize;
use shogun_store::{Watcher, read_bytes};
use shogun_team::Result;

use crate::context::Context;

#[derive(Debug, Args)]
pub struct LogArgs {
    /// Only the lines about this agent
    agent: Option<String>,
    /// How many of the last lines to print
    #[arg(short = 'n', long, default_value_t = 40, value_name = "N")]
    lines: usize,
    /// Go on printing lines as they come
    #[arg(short, long, conflicts_with = "json")]
    follow: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    time: &'a str,
    about: &'a str,
    text: &'a str,
    #[serde(skip)]
    line: &'a str,
}

pub fn run(args: &LogArgs, context: &Context) -> Result<()> {
    if let Some(agent) = &args.agent {
        context.team()?.roster().get(agent)?;
    }
    let path = context.home()?.supervisor_log();
    let watcher = path
        .parent()
        .filter(|_| args.follow)
        .map(|folder| Watcher::new(&[folder]))
        .transpose()?;
    let (mut printed, mut most) = (0, args.lines);
    loop {
        let bytes = read_bytes(&path)?.unwrap_or_default();
        // A file that is shorter than before has been started afresh.
        let text = String::from_utf8_lossy(bytes.get(printed..).unwrap_or(&bytes));
        let wanted = |entry: &Entry<'_>| {
            args.agent
                .as_deref()
                .is_none_or(|agent| entry.about == agent)
        };
        let mut entries: Vec<_> = text
            .lines()
            .rev()
            .filter_map(parse)
            .filter(wanted)
            .take(most)
            .collect();
        entries.reverse();
        context.out.print(&entries, || {
            Ok(entries
                .iter()
                .map(|entry| entry.line)
                .collect::<Vec<_>>()
                .join("\n"))
        })?;
        let Some(watcher) = &watcher else {
            return Ok(());
        };
        (printed, most) = (bytes.len(), usize::MAX);
        watcher.wait(None);
    }
}

fn parse(line: &str) -> Option<Entry<'_>> {
    let (head, text) = line.split_once(": ")?;
    let (time, about) = head.rsplit_once(' ')?;
    Some(Entry {
        time,
        about,
        text,
        line,
    })
}
