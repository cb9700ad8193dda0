use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use shogun_tmux_driver::{Grid, Owner, PaneSpec, Process, Program, Tmux};

use crate::{Size, Table, time};

pub fn run(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    let tmux = Tmux::new().socket_path(folder.join("tmux"));
    let owner = tmux.config("/dev/null").owner("bench");
    let outcome = panes(table, size, folder, &owner);
    // The private server ends with its last pane.
    owner.close_all()?;
    outcome
}

fn panes(table: &mut Table, size: &Size, folder: &Path, owner: &Owner) -> Result<()> {
    let spec = |n| PaneSpec::new(&format!("agent{n}"), Program::new(["cat"], folder));
    let specs: Vec<_> = (0..size.agents).map(spec).collect();
    let grid = Grid::new("bench", "agents");
    let open = || Ok(owner.open(&grid, &specs)?);
    table.time_after("owner.close_all()", open, |_| Ok(owner.close_all()?))?;
    let close = || Ok(owner.close_all()?);
    table.time_after("owner.open(&grid, &specs)", close, |()| open())?;
    let one_more = || Ok(owner.open(&grid, &[spec(size.agents)])?);
    table.time_after("owner.close(&one)", one_more, |one| Ok(owner.close(&one)?))?;

    let (tmux, panes) = (owner.tmux(), open()?);
    let (pane, variables) = (&panes[0], BTreeMap::from([("A".into(), "b".into())]));
    let Process::Running(pid) = tmux.capture(pane)?.pane.process else {
        bail!("the pane has ended");
    };
    time! {
        table;
        Tmux::new().socket_name("a").socket_path("b").config("c").owner("d");
        PaneSpec::new("agent", Program::new(["cat"], folder));
        Grid::new("bench", "agents");
        (owner.tmux(), pane.as_str());
        owner.panes(&[])?;
        owner.set_environment("bench", &variables)?;
        tmux.version()?;
        tmux.socket()?;
        tmux.prepare(1);
        tmux.prepare(1).renew(2);
        tmux.panes(&[])?;
        tmux.capture(pane)?;
        tmux.capture_all(&panes, &[])?;
        tmux.history(pane, 20)?;
        tmux.set_options(pane, &[("@task", "t1")])?;
        tmux.paste(pane, "text\n")?;
        tmux.press(pane, &["Enter"])?;
        tmux.paste_and_press(pane, "text", &["Enter"])?;
        tmux.leave_mode(pane)?;
        tmux.select(pane)?;
        tmux.visit(pane, None)?;
        tmux.when_ended(pane, pid, || ())?;
    }
    Ok(())
}
