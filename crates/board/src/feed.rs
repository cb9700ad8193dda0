//! A fresh board whenever the home changes.

use std::time::Duration;

use shogun_store::Watcher;
use shogun_team::{Home, Result, Team};

use crate::Board;

/// A supervisor that is killed changes no file, so the board also looks now and then.
const LOOK_ANYWAY: Duration = Duration::from_secs(5);
/// The least time between two boards, which bounds the cost of a burst of changes.
const BREATH: Duration = Duration::from_millis(10);

/// Calls `take` from another thread with the team and its board, now and after every change,
/// until it returns false.
pub fn follow(
    home: Home,
    mut take: impl FnMut(Result<(Team, Board)>) -> bool + Send + 'static,
) -> Result<()> {
    let settings = home.settings();
    let config = settings.parent().unwrap_or(home.root()).to_owned();
    let watcher = Watcher::new(&[home.queue(), home.inboxes(), home.run(), config.clone()])?;
    std::thread::spawn(move || {
        let mut team = Team::open(home.clone());
        loop {
            let read = team.as_ref().map_err(Clone::clone).and_then(|team| {
                let board = Board::read(team)?;
                Ok((team.clone(), board))
            });
            if !take(read) {
                return;
            }
            std::thread::sleep(BREATH);
            if watcher
                .wait(Some(LOOK_ANYWAY))
                .iter()
                .any(|path| path.starts_with(&config))
            {
                team = Team::open(home.clone());
            }
        }
    });
    Ok(())
}
