//! Times whole `shogun` processes beside their peers. Run it with `.ci/bench`.
//!
//! To add a row, write a function that does the work once and returns how long its timed part
//! took, and list it in [`rows::ROWS`]. Work that needs servers or agent CLIs is one of the
//! [`SCENES`], and a command with no target of its own is a line in `sweep.txt`.

mod agents;
mod bench;
mod landing;
mod launch;
mod mcp;
mod measure;
mod personal;
mod place;
mod relay;
mod report;
mod rows;
mod site;
mod step;
mod sweep;
mod ten;
mod web;

use std::cell::OnceCell;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use shogun_harness::{Sandbox, Tool, sealed};

use bench::{Bench, SIZES};
use measure::Effort;
use report::attempt;
use rows::ROWS;

/// Sets something up, prints its rows and takes it down. It is lent the empty home.
type Scene = fn(&Bench<'_>, Effort);

#[rustfmt::skip]
const SCENES: &[(&str, Scene)] = &[
    ("mail and task to claude", |bench, effort| agents::run(bench, effort, &agents::CLAUDE)),
    ("mail and task to codex", |bench, effort| agents::run(bench, effort, &agents::CODEX)),
    ("ten live agents: status, idle, up", ten::run),
    ("open page", web::open_page),
    ("relay mail", relay::mail),
    ("relay throughput", relay::throughput),
];

const TOOLS: &[Tool] = &[
    Tool::Hcom,
    Tool::ClawTeam,
    Tool::Claude,
    Tool::Codex,
    Tool::Chromium,
    Tool::Nats,
    Tool::Ntfy,
];

/// Time Shogun beside hcom, ClawTeam and bare agent CLIs, and print Markdown
#[derive(Parser)]
struct Args {
    /// The program to time
    #[arg(long)]
    shogun: PathBuf,
    /// How many times to run each side of a row, at most
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// After how many seconds a row that has had five rounds stops
    #[arg(long, default_value_t = 1)]
    seconds: u64,
    /// Run only the rows whose name and home (empty, usual, large) have all these words
    words: Vec<String>,
}

impl Args {
    fn wants(&self, name: &str, home: &str) -> bool {
        let label = format!("{name} {home}");
        self.words.iter().all(|word| label.contains(word))
    }
}

fn main() {
    let args = Args::parse();
    if args.wants("open page", "") {
        web::install_browser_driver();
    }
    sealed(TOOLS, |sandbox| {
        let started = Instant::now();
        sandbox.allow(Duration::from_secs(3600));
        // Not a link: the program tells hooks its own path, which must end in `shogun`.
        fs::copy(&args.shogun, sandbox.bin().join("shogun")).expect("--shogun names a file");
        run(sandbox, &args);
        println!(
            "\nThe run took {} s. Failures: {}.",
            started.elapsed().as_secs(),
            report::failures()
        );
        assert!(report::failures() == 0, "some rows failed");
    });
}

fn run(sandbox: &Sandbox, args: &Args) {
    let effort = Effort {
        rounds: args.rounds.into(),
        time: Duration::from_secs(args.seconds),
    };
    let homes: Vec<_> = SIZES.iter().map(|_| OnceCell::new()).collect();
    let home = |index: usize| {
        homes[index]
            .get_or_init(|| {
                let size = &SIZES[index];
                attempt("making the home", size.name, || Bench::new(sandbox, size))
            })
            .as_ref()
    };

    report::print_heading();
    for row in ROWS {
        let sizes = if row.on_every_home { SIZES.len() } else { 1 };
        let wanted = (0..sizes).filter(|index| args.wants(row.name, SIZES[*index].name));
        for bench in wanted.filter_map(home) {
            row.run(bench, effort);
        }
    }
    for (name, scene) in SCENES.iter().filter(|(name, _)| args.wants(name, "")) {
        home(0).and_then(|bench| attempt(name, "", || scene(bench, effort)));
    }
    let wanted = (0..SIZES.len()).filter(|index| args.wants("sweep", SIZES[*index].name));
    let untouched: Vec<_> = wanted.filter_map(home).map(Bench::untouched).collect();
    if !untouched.is_empty() {
        attempt("sweep", "", || sweep::run(&untouched, effort));
    }
}
