//! Median times, a row for each call and a column for each size.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 200;
const TIME_A_CELL: Duration = Duration::from_millis(200);

/// Times each expression, in a row that is named as it is written.
macro_rules! time {
    ($table:ident; $($call:expr;)+) => {
        $($table.time(stringify!($call).trim_end_matches('?'), || {
            let _ = std::hint::black_box($call);
            Ok(())
        })?;)+
    };
}
pub(crate) use time;

#[derive(Default)]
pub struct Table(Vec<(&'static str, Vec<Duration>)>);

impl Table {
    /// Adds the next cell of a row.
    pub fn time<T>(
        &mut self,
        row: &'static str,
        mut call: impl FnMut() -> Result<T>,
    ) -> Result<()> {
        self.time_after(row, || Ok(()), |()| call())
    }

    /// As [`time`](Self::time), with an untimed step before each call.
    pub fn time_after<I, T>(
        &mut self,
        row: &'static str,
        mut prepare: impl FnMut() -> Result<I>,
        mut call: impl FnMut(I) -> Result<T>,
    ) -> Result<()> {
        let (began, mut times) = (Instant::now(), Vec::new());
        while times.len() < FEWEST_ROUNDS
            || (times.len() < MOST_ROUNDS && began.elapsed() < TIME_A_CELL)
        {
            let input = prepare()?;
            let started = Instant::now();
            black_box(call(black_box(input))?);
            times.push(started.elapsed());
        }
        times.sort();
        let median = times[times.len() / 2];
        match self.0.iter_mut().find(|(name, _)| *name == row) {
            Some((_, cells)) => cells.push(median),
            None => self.0.push((row, vec![median])),
        }
        Ok(())
    }

    pub fn print(&self, name: &str, sizes: &[&str]) {
        println!("\n| shogun-{name}, median µs | {} |", sizes.join(" | "));
        println!("|---|{}", "---:|".repeat(sizes.len()));
        for (row, cells) in &self.0 {
            let cell = |time: &Duration| format!(" {:.1} |", time.as_secs_f64() * 1e6);
            let row = row.replace('|', "\\|");
            println!("| `{row}` |{}", cells.iter().map(cell).collect::<String>());
        }
    }
}
