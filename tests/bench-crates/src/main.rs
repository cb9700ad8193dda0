//! Times the calls of the six public crates, and prints Markdown. Run it with `.ci/bench crates`.

mod calls;
mod table;

use table::Table;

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
    let mut table = Table::default();
    for size in &SIZES {
        let folder = tempfile::tempdir()?;
        calls::mailbox(&mut table, size, folder.path())?;
        calls::roster(&mut table, size)?;
        calls::bloom_router(&mut table, size)?;
        calls::instructions(&mut table)?;
        calls::cli_adapters(&mut table, size, folder.path())?;
        calls::tmux_driver(&mut table, size, folder.path())?;
    }
    table.print(&SIZES.map(|size| size.name));
    Ok(())
}
