//! Times every command, MCP tool and web route in `sweep.txt`, on each size of home.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::time::{Duration, Instant};

use shogun_harness::NtfyServer;

use crate::bench::Bench;
use crate::measure::{Effort, output};
use crate::report::{median, survive};
use crate::step::{PERSON, Stage, Step};

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sweep.txt");
const MOST_ROUNDS: usize = 7;

/// The times of each label. A step that has failed has none.
type Times = HashMap<String, Option<Vec<Duration>>>;

pub fn run(homes: &[Bench<'_>], effort: Effort) {
    let table = fs::read_to_string(TABLE).expect("the benchmark runs from its checkout");
    let stories: Vec<Vec<_>> = table
        .split("\n\n")
        .map(|story| {
            story
                .lines()
                .filter(|line| !line.starts_with('#'))
                .map(Step::parse)
                .collect()
        })
        .collect();
    let ntfy = NtfyServer::open(&[]);
    let mut stages: Vec<_> = homes
        .iter()
        .map(|home| Stage::new(home, ntfy.url()))
        .collect();
    let tools = stages[0].client(PERSON).tools();

    let columns = |prefix: &str| {
        let names: Vec<_> = homes
            .iter()
            .map(|home| format!("{prefix}{}", home.size.name))
            .collect();
        names.join(" | ")
    };
    println!("\n| Median ms | {} | {} |", columns(""), columns("MCP, "));
    println!("|---|{}", "---:|".repeat(2 * homes.len()));
    let mut printed = HashSet::new();
    for story in &stories {
        let mut columns = Vec::new();
        for tools in [None, Some(tools.as_slice())] {
            for stage in &mut stages {
                columns.push(play(story, stage, tools, effort));
            }
        }
        for label in story
            .iter()
            .filter(|step| step.actor != "sh")
            .map(Step::label)
        {
            let cell = |times: &Times| match times.get(&label) {
                Some(Some(times)) => format!("{:.2}", median(times)),
                Some(None) => "**failed**".into(),
                None => String::new(),
            };
            let cells: Vec<_> = columns.iter().map(cell).collect();
            if printed.insert(label.clone()) || cells.iter().any(|cell| cell.contains("failed")) {
                println!("| `{label}` | {} |", cells.join(" | "));
            }
        }
    }
    print_gaps(&homes[0], &stories, &tools);
}

/// Repeats a story. Given `tools`, it calls those steps through MCP, and times only them.
fn play(
    story: &[Step<'_>],
    stage: &mut Stage<'_>,
    tools: Option<&[String]>,
    effort: Effort,
) -> Times {
    let is_tool = |step: &Step<'_>| tools.is_some_and(|tools| tools.contains(&step.tool()));
    let mut times = Times::new();
    if tools.is_some() && !story.iter().any(is_tool) {
        return times;
    }
    let started = Instant::now();
    for _ in 0..effort.rounds.min(MOST_ROUNDS) {
        stage.begin_round();
        for step in story {
            let taken = survive(|| stage.perform(step, is_tool(step)));
            if tools.is_none() || is_tool(step) || taken.is_none() {
                let so_far = times.entry(step.label()).or_insert(Some(Vec::new()));
                *so_far = so_far
                    .take()
                    .zip(taken)
                    .map(|(all, taken)| [all, vec![taken]].concat());
            }
        }
        if started.elapsed() > effort.time || times.values().any(Option::is_none) {
            break;
        }
    }
    stage.stop_servers();
    times
}

/// Names what the program offers and the table leaves out.
fn print_gaps(home: &Bench<'_>, stories: &[Vec<Step<'_>>], tools: &[String]) {
    let steps = || stories.iter().flatten();
    let help = output(&mut home.shogun(&["--help"]));
    let commands: Vec<_> = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next())
        .filter(|name| !steps().any(|step| step.command().first() == Some(name)))
        .collect();
    let tools: Vec<_> = tools
        .iter()
        .map(String::as_str)
        .filter(|name| !steps().any(|step| step.tool() == *name))
        .collect();
    for (kind, names) in [("Commands", commands), ("MCP tools", tools)] {
        if !names.is_empty() {
            println!("\n{kind} that this table leaves out: {}.", names.join(", "));
        }
    }
}
