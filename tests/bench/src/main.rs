//! Times whole `shogun` processes beside their peers. Run it with `.ci/bench`.
//!
//! To add a row, write a function that does the work once and returns how long its timed part
//! took, and list it in [`rows::ROWS`].

mod bench;
mod landing;
mod launch;
mod measure;
mod personal;
mod rows;

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use shogun_harness::{Tool, sealed};

use bench::{Bench, SIZES};
use rows::ROWS;

/// Time Shogun beside hcom and ClawTeam
#[derive(Parser)]
struct Args {
    /// The program to time
    #[arg(long)]
    shogun: PathBuf,
    /// How many times to run each side of a row, at most
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Run only the rows whose name and home (empty, usual, large) have all these words
    words: Vec<String>,
}

fn main() {
    let args = Args::parse();
    sealed(&[Tool::Hcom, Tool::ClawTeam], |sandbox| {
        sandbox.allow(Duration::from_secs(3600));
        let program = args.shogun.canonicalize().expect("--shogun names a file");
        sandbox.link("shogun", program);
        measure::print_heading();
        for size in SIZES {
            let rows = ROWS.iter().filter(|row| {
                let label = format!("{} {}", row.name, size.name);
                args.words.iter().all(|word| label.contains(word))
            });
            let mut bench = None;
            for row in rows {
                let bench = bench.get_or_insert_with(|| Bench::new(sandbox, size));
                measure::run(row, bench, args.rounds.into());
            }
        }
    });
}
