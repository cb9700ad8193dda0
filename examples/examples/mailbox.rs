//! A job queue between two processes, with `shogun-mailbox` alone.
//!
//! The program starts a copy of itself as a worker, mails it jobs and prints the answers. Either
//! process could be killed and started again at any point, and each job would still be answered once.
//!
//! ```sh
//! cargo run -p shogun-examples --example mailbox
//! ```

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, ensure};
use shogun_mailbox::{Draft, Mailbox};

const JOBS: [&str; 3] = ["one two three", "yes", "$(not run) 将軍"];
const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));

fn main() -> Result<()> {
    match env::args_os().nth(1) {
        Some(folder) => work(folder.as_ref()),
        None => hand_out(),
    }
}

fn hand_out() -> Result<()> {
    let folder = env::temp_dir().join(format!("mailbox-example-{}", std::process::id()));
    fs::create_dir(&folder)?;
    let (boss, worker) = (
        Mailbox::open(&folder, "boss")?,
        Mailbox::open(&folder, "worker")?,
    );
    let mut process = Command::new(env::current_exe()?).arg(&folder).spawn()?;

    for job in JOBS {
        worker.send(Draft::new("boss", job).kind("count").key(job))?;
    }
    let mut answers = Vec::new();
    while answers.len() < JOBS.len() {
        ensure!(boss.wait(PATIENCE)?, "the worker has gone quiet");
        answers.extend(boss.read()?);
    }
    for answer in answers {
        println!("{}: {}", answer.from, answer.content);
    }

    worker.send(Draft::new("boss", "That is all").kind("stop"))?;
    ensure!(process.wait()?.success(), "the worker failed");
    Ok(fs::remove_dir_all(folder)?)
}

fn work(folder: &Path) -> Result<()> {
    let (boss, worker) = (
        Mailbox::open(folder, "boss")?,
        Mailbox::open(folder, "worker")?,
    );
    while worker.wait(PATIENCE)? {
        // A job is marked read last, so a crash repeats it. The key then stops a second answer.
        for job in worker.peek()? {
            if job.kind == "stop" {
                return Ok(());
            }
            let words = job.content.split_whitespace().count();
            let answer = format!("{:?} has a word count of {words}", job.content);
            boss.send(Draft::new("worker", answer).key(&job.id))?;
            worker.mark_read(&[job.id])?;
        }
    }
    Ok(())
}
