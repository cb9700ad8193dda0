//! Opens three labelled panes on a private server, answers one of them, and waits for it to end.

use std::sync::mpsc;

use shogun_tmux_driver::{Grid, PaneSpec, Process, Program, Tmux};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let tmux = Tmux::new().socket_path(folder.path().join("socket"));
    let owner = tmux.owner("grid-example");

    let grid = Grid {
        border: vec!["@role".into()],
        ..Grid::new("kitchen", "cooks")
    };
    let cooks = ["soup", "bread", "salad"].map(|role| {
        let script = r#"read order; echo "$0 is ready for $order""#;
        let mut spec = PaneSpec::new(
            role,
            Program::new(["sh", "-c", script, role], folder.path()),
        );
        spec.options.push(("@role".into(), role.into()));
        spec
    });
    let soup = owner.open(&grid, &cooks)?.remove(0);

    let (sender, ended) = mpsc::channel();
    if let Process::Running(pid) = tmux.capture(&soup)?.pane.process {
        tmux.when_ended(&soup, pid, move || sender.send(()).unwrap_or_default())?;
    }
    tmux.paste(&soup, "table 4")?;
    tmux.press(&soup, &["Enter"])?;
    ended.recv()?;

    let screen = tmux.history(&soup, 10)?;
    screen
        .lines()
        .filter(|line| !line.is_empty())
        .for_each(|line| println!("{line}"));
    for pane in owner.panes(&["@role"])? {
        println!("{} {} {:?}", pane.id, pane.options[0], pane.process);
    }
    Ok(owner.close_all()?)
}
