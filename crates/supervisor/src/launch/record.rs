//! How the running team was started.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use shogun_team::settings::BackendKind;
use shogun_team::{Error, Frozen, Home, Result, Team};
use shogun_tmux_driver::{Owner, Tmux};

/// The choices that hold for one run of a team, and never reach its settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Flags {
    /// Where the agents run [default: the `backend` setting]
    #[arg(long, value_enum)]
    pub backend: Option<BackendKind>,
    /// Open the panes and start the supervisor, but no CLIs
    #[arg(long, short = 's')]
    pub setup_only: bool,
    /// Put the workers on their CLI's strongest model
    #[arg(long, short = 'k')]
    pub kessen: bool,
    /// Turn the commander's thinking off
    #[arg(long)]
    pub shogun_no_thinking: bool,
    /// Show no battle cry when a task ends
    #[arg(long, short = 'S')]
    pub silent: bool,
}

impl Flags {
    pub(crate) fn or_settings(&self, team: &Team) -> Self {
        Self {
            backend: self.backend.or(Some(team.settings().backend)),
            ..self.clone()
        }
    }

    pub(crate) fn is_headless(&self) -> bool {
        self.backend == Some(BackendKind::Subprocess)
    }
}

/// `run/launch.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub flags: Flags,
    /// The tmux server's socket, so that commands from any terminal find the team.
    pub socket: Option<PathBuf>,
    pub frozen: Frozen,
}

impl Record {
    fn path(home: &Home) -> PathBuf {
        home.run().join("launch.json")
    }

    pub fn read(home: &Home) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(Self::path(home)).ok()?).ok()
    }

    /// Reads the record that `seal` stands for. A sandbox on the project can write this file too,
    /// but not the supervisor's arguments, which hold the seal.
    pub fn read_sealed(home: &Home, seal: &str) -> Result<Self> {
        match shogun_store::read_bytes(&Self::path(home))? {
            Some(bytes) if digest(&bytes) == seal => Ok(serde_json::from_slice(&bytes)?),
            _ => Err(Error::refused(format!(
                "{} is not as `up` wrote it",
                Self::path(home).display()
            ))
            .with_hint("look over the settings, then run `shogun up`")),
        }
    }

    /// Writes it, and returns its seal.
    pub fn write(&self, home: &Home) -> Result<String> {
        let bytes = serde_json::to_vec(self)?;
        shogun_store::replace_unsynced(&Self::path(home), &bytes)?;
        Ok(digest(&bytes))
    }

    pub fn remove(home: &Home) {
        let _ = std::fs::remove_file(Self::path(home));
    }

    /// `team` as it runs.
    pub fn apply_to(&self, team: &Team) -> Result<Team> {
        team.freeze(Arc::new(self.frozen.clone()))
    }
}

/// The home's share of the server that it was last started on, or else of the one it would use.
pub(crate) fn running_owner(home: &Home, socket_name: Option<&str>) -> Owner {
    match Record::read(home).and_then(|record| record.socket) {
        Some(socket) => owner_on(&Tmux::new().socket_path(socket), home),
        None => configured_owner(home, socket_name),
    }
}

pub(crate) fn configured_owner(home: &Home, socket_name: Option<&str>) -> Owner {
    owner_on(
        &socket_name.map_or_else(Tmux::new, |name| Tmux::new().socket_name(name)),
        home,
    )
}

/// The token comes from the home's place, so a copy of a home owns nothing of the original's.
pub(crate) fn owner_on(tmux: &Tmux, home: &Home) -> Owner {
    let root = home
        .root()
        .canonicalize()
        .unwrap_or_else(|_| home.root().to_owned());
    tmux.owner(&digest(root.as_os_str().as_encoded_bytes()))
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
