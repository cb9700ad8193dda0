//! Times the calls of the six public crates, and prints Markdown. Run it with `.ci/bench crates`.

/// One file for each crate.
mod calls {
    pub mod bloom_router;
    pub mod cli_adapters;
    pub mod instructions;
    pub mod mailbox;
    pub mod roster;
    pub mod tmux_driver;
}
mod table;

use table::{Table, time};

type Run = fn(&mut Table, &Size, &std::path::Path) -> anyhow::Result<()>;

const CRATES: [(&str, Run); 6] = [
    ("mailbox", calls::mailbox::run),
    ("roster", calls::roster::run),
    ("bloom-router", calls::bloom_router::run),
    ("instructions", calls::instructions::run),
    ("cli-adapters", calls::cli_adapters::run),
    ("tmux-driver", calls::tmux_driver::run),
];

/// How much there is for a call to go through. The mail is as in the benchmark's homes.
struct Size {
    name: &'static str,
    agents: usize,
    unread: usize,
    archived: usize,
}

#[rustfmt::skip]
const SIZES: [Size; 3] = [
    Size { name: "Empty", agents: 10, unread: 0, archived: 0 },
    Size { name: "Usual", agents: 10, unread: 1_000, archived: 10_000 },
    Size { name: "Large", agents: 100, unread: 10_000, archived: 100_000 },
];

fn main() -> anyhow::Result<()> {
    for (name, run) in CRATES {
        let mut table = Table::default();
        for size in &SIZES {
            run(&mut table, size, tempfile::tempdir()?.path())?;
        }
        table.print(name, &SIZES.map(|size| size.name));
    }
    Ok(())
}
