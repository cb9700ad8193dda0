//! The broker as a command line names it.

use std::path::{self, PathBuf};

use shogun_team::roster::AgentId;
use shogun_team::settings::RelaySettings;

/// Flags that stand in for the `relay` settings.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// The NATS server, or several with commas between
    #[arg(long, value_name = "URL")]
    pub nats: Option<String>,
    /// The team's name on the broker [default: shogun]
    #[arg(long, value_name = "NAME")]
    pub team: Option<AgentId>,
    /// A file that holds this machine's password for the broker
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE")]
    pub creds: Option<PathBuf>,
    /// The certificate that signed the broker's
    #[arg(long, value_name = "FILE")]
    pub tls_ca: Option<PathBuf>,
}

impl Options {
    /// `settings`, with each flag that was given in place of its key.
    pub fn over(self, settings: RelaySettings) -> RelaySettings {
        let file = |flag: Option<PathBuf>| flag.map(|file| path::absolute(&file).unwrap_or(file));
        RelaySettings {
            nats: self.nats.or(settings.nats),
            team: self.team.unwrap_or(settings.team),
            password_file: file(self.password_file).or(settings.password_file),
            creds: file(self.creds).or(settings.creds),
            tls_ca: file(self.tls_ca).or(settings.tls_ca),
            ..settings
        }
    }
}
