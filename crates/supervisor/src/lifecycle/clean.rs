//! `shogun up --clean`

use std::fs;
use std::path::PathBuf;

use shogun_team::{Error, Result, Team};

/// Moves the whole queue of a stopped team to a new folder, which it returns.
pub(super) fn archive_queue(team: &Team) -> Result<PathBuf> {
    let home = team.home();
    team.checkpoint(None)?;
    let stamp = jiff::Timestamp::now()
        .strftime("%Y%m%dT%H%M%SZ")
        .to_string();
    let names = (1..).map(|count| home.join(format!("backups/{stamp}-{count}")));
    let backup = names
        .into_iter()
        .find(|path| !path.exists())
        .expect("the names are endless");
    shogun_store::create_folder(&backup)?;

    // A damaged ledger is one of the reasons to start clean.
    let old = team.snapshot().ok();
    for path in [home.dashboard(), home.queue()]
        .into_iter()
        .filter(|path| path.exists())
    {
        let name = path.file_name().expect("both have names");
        fs::rename(&path, backup.join(name)).map_err(Error::at("move", &path))?;
    }
    for facts in [home.cache(), home.presences()] {
        let _ = fs::remove_dir_all(facts);
    }
    shogun_store::create_folder(&home.inboxes())?;
    if let Some(old) = old {
        // Branches, commits and usage records are named after ids, which must not come round again.
        team.ledger().number_after(&old)?;
    }
    team.refresh_dashboard()?;
    Ok(backup)
}
