//! Shares a queue of jobs among agents on two CLIs, each on the cheapest model that suffices.
//!
//! `cargo run -p shogun-examples --example bloom_router`

use shogun_bloom_router::{Bloom, Candidate, Catalogue, Job, Policy};

fn main() -> Result<(), shogun_bloom_router::Error> {
    let policy = Policy {
        capability_tiers: Catalogue::builtin().tiers_for(&["claude_max", "chatgpt_plus"])?,
        ..Policy::default()
    };
    let worker = |id, cli, model| Candidate {
        id,
        cli: Some(cli),
        model: Some(model),
        works: true,
        analyses: false,
        free: true,
    };
    let mut team = [
        Candidate {
            works: false,
            analyses: true,
            ..worker("sage", "claude", "opus")
        },
        worker("ada", "claude", "sonnet"),
        worker("bo", "codex", "gpt-6.2-sol"),
    ];

    let queue = [
        ("Design the cache", 6),
        ("Add a flag", 3),
        ("Fix a typo", 1),
        ("Find the leak", 4),
    ];
    for (title, level) in queue {
        let job = Job {
            bloom: Bloom::new(level)?,
            rejections: 0,
        };
        let Some(choice) = policy.assign(&job, &team) else {
            println!("{title}: waits for a free agent");
            continue;
        };
        println!("{title}: {}", choice.why);
        for agent in team.iter_mut().filter(|agent| agent.id == choice.agent) {
            agent.free = false;
        }
    }
    Ok(())
}
