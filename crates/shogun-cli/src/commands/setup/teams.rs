//! `shogun teams`, and the list of homes behind it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use shogun_store::Lock;
use shogun_team::ledger::Records;
use shogun_team::{Home, Result, Team};

use crate::context::{Context, user_folder};
use crate::show::table;

#[derive(Default, Serialize)]
struct Row {
    home: PathBuf,
    theme: String,
    agents: usize,
    running: bool,
    open_orders: usize,
    error: Option<String>,
}

fn registry() -> Option<PathBuf> {
    Some(user_folder("XDG_STATE_HOME", ".local/state")?.join("shogun/teams.yaml"))
}

/// The registered homes that still exist.
fn homes() -> Result<BTreeSet<PathBuf>> {
    let mut homes: BTreeSet<PathBuf> = registry()
        .map(|file| shogun_store::read_yaml(&file))
        .transpose()?
        .flatten()
        .unwrap_or_default();
    homes.retain(|root| Home::at(root).exists());
    Ok(homes)
}

/// Adds a home to the list. A team works without it, so a failure stops nothing.
pub fn register(home: &Home) {
    let Some((file, root)) = registry().zip(home.root().canonicalize().ok()) else {
        return;
    };
    let _ = (|| -> Result<()> {
        let _lock = Lock::acquire(&file.with_extension("lock"), Duration::from_secs(2))?;
        let mut homes = homes()?;
        if homes.insert(root) {
            shogun_store::replace(&file, shogun_store::to_yaml(&homes)?.as_bytes())?;
        }
        Ok(())
    })();
}

pub fn list(context: &Context) -> Result<()> {
    context.require_person()?;
    let mut homes = homes()?;
    homes.extend(
        context
            .home()
            .ok()
            .filter(Home::exists)
            .and_then(|home| home.root().canonicalize().ok()),
    );
    let rows = homes.into_iter().map(|home| {
        row(&home).unwrap_or_else(|error| Row {
            home,
            error: Some(error.message),
            ..Row::default()
        })
    });
    let rows: Vec<_> = rows.collect();
    context.out.print(&rows, || {
        let cells = rows.iter().map(|row| {
            let state = if row.error.is_some() {
                "damaged"
            } else if row.running {
                "running"
            } else {
                "stopped"
            };
            [
                row.home.display().to_string(),
                row.theme.clone(),
                row.agents.to_string(),
                row.open_orders.to_string(),
                state.into(),
            ]
        });
        Ok(table(
            ["Home", "Theme", "Agents", "Open orders", "State"],
            cells,
            "No teams yet; `shogun up` makes one.",
        ))
    })
}

fn row(root: &std::path::Path) -> Result<Row> {
    let team = Team::open(Home::at(root))?;
    Ok(Row {
        home: root.to_owned(),
        theme: team.roster().theme_name().to_owned(),
        agents: team.roster().agents().len(),
        running: Lock::is_held(&team.home().supervisor_lock())?,
        open_orders: team.snapshot()?.open_orders().count(),
        error: None,
    })
}
