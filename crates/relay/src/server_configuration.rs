//! A `nats-server` configuration under which each member can be only itself.

use std::fmt::Write as _;
use std::path::PathBuf;

use serde_json::json;
use shogun_team::settings::RelaySettings;
use shogun_team::{Error, Home, Result, Team};

use crate::names::{HUB, Names};

/// A configuration for `nats-server -c`, with TLS, an account for the team, and a user for the hub and each member.
///
/// The passwords are made on first use and kept in the home's `config/relay/`, one file a user.
///
/// # Errors
/// A password can't be stored.
pub fn server_configuration(team: &Team, settings: &RelaySettings) -> Result<String> {
    let folder = team.home().join("config/relay");
    let mut text = format!(
        "# For `nats-server -c FILE`. It holds passwords, so keep it private.\n\
         # Give each member its own file from {}, and make the certificate for the server's name.\n\
         listen: \"0.0.0.0:4222\"\n\
         jetstream {{ store_dir: \"jetstream\" }}\n\
         tls {{ cert_file: \"server.crt\", key_file: \"server.key\" }}\n\
         accounts {{\n  {} {{\n    jetstream: enabled\n    users: [\n",
        json!(folder),
        json!(settings.team),
    );
    for user in [HUB].into_iter().chain(team.members()) {
        let names = Names::new(&settings.team, user);
        let mut entry = json!({ "user": user, "password": password(team.home(), user)? });
        if user != HUB {
            entry["permissions"] = json!({ "publish": names.published_by_member(), "subscribe": [format!("{}.>", names.inbox())] });
        }
        let _ = writeln!(
            text,
            "      {}",
            format!("{entry:#}").replace('\n', "\n      ")
        );
    }
    Ok(text + "    ]\n  }\n}\n")
}

pub(crate) fn password_file(home: &Home, user: &str) -> PathBuf {
    home.join(format!("config/relay/{user}.password"))
}

fn password(home: &Home, user: &str) -> Result<String> {
    let file = password_file(home, user);
    if let Some(known) = shogun_store::read_text(&file)? {
        return Ok(known.trim().to_owned());
    }
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Error::at("make", &file))?;
    let password = format!("p{:032x}", u128::from_le_bytes(bytes));
    shogun_store::replace(&file, password.as_bytes())?;
    Ok(password)
}
