//! Setting up the phone, and pushing to it.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ntfy::{Auth, Client, Push, Topic};
use shogun_roster::Capability;

use super::group::group;
use crate::phone::PUBLIC_SERVER;
use crate::presence::Overview;
use crate::{Access, Call, Error, Result, Run, Team};

/// Push a message to the person's phone.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NotifyArgs {
    /// The message, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// A heading for it
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Ask the phone to treat it as important
    #[arg(long)]
    #[serde(default)]
    pub urgent: bool,
}

/// What became of a push.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Notified {
    /// Whether the server has it. If not, the supervisor sends it as soon as it can.
    pub sent: bool,
}

impl Run for NotifyArgs {
    type Output = Notified;
    const ACCESS: Access = Access::Any(&[Capability::Command]);

    fn run(self, call: &Call<'_>) -> Result<Notified> {
        let (team, client) = (call.team, linked(call.team)?);
        let push = Push {
            title: self.title,
            urgent: self.urgent,
            ..Push::new(self.text)
        };
        let (key, is_up) = (call.key.as_deref(), Overview::read(team.home()).is_some());
        // An agent's sandbox may have no network, and only the outbox knows a key again.
        if key.is_some() || is_up && call.agent.is_some() {
            team.outbox().queue(key, &push)?;
            if !is_up {
                team.outbox().flush(&client)?;
            }
            return Ok(Notified { sent: !is_up });
        }
        match client.publish(&push) {
            Err(error) if is_up && error.is_temporary() => team.outbox().queue(None, &push)?,
            outcome => return Ok(outcome.map(|()| Notified { sent: true })?),
        }
        Ok(Notified { sent: false })
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

group! {
    /// Link the team to your phone, through the ntfy app.
    PhoneArgs(PhoneAction) -> Phone, for Access::Person;
    /// Make a topic that nobody can guess, and show its QR code
    "setup" => Setup(SetupArgs),
    /// Show whether the phone is listened to, and what waits to be pushed
    "status" => Status(PhoneStatusArgs),
}

/// How the link to the phone stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phone {
    /// The ntfy server.
    pub server: String,
    /// The address to subscribe to, from `setup` alone. It is a secret.
    pub url: Option<String>,
    /// Whether messages from the phone reach the team now.
    pub listening: bool,
    /// Why they do not.
    pub trouble: Option<Error>,
    /// How many pushes wait.
    pub waiting: usize,
}

/// Write a random topic to the settings, and show its QR code. A safe topic that is there is kept.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetupArgs {
    /// Your own ntfy server; ntfy.sh if none was ever named
    #[arg(long, value_name = "URL")]
    pub server: Option<String>,
    /// Replace the topic, as when it has leaked
    #[arg(long)]
    #[serde(default)]
    pub new: bool,
    /// Read the server's access token from standard input
    #[arg(long = "token-stdin", num_args = 0, default_missing_value = "-")]
    pub token: Option<String>,
}

impl Run for SetupArgs {
    type Output = Phone;
    const ACCESS: Access = Access::Person;

    fn run(self, call: &Call<'_>) -> Result<Phone> {
        let (team, file) = (call.team, call.team.credentials_file());
        let server = self.server.as_deref().or(team.named_server());
        let had_credentials = self.token.is_none() && !Auth::read(&file)?.is_none();
        let moves = team
            .named_server()
            .zip(server)
            .is_some_and(|(old, new)| old.trim_end_matches('/') != new.trim_end_matches('/'));
        if had_credentials && moves {
            return Err(Error::refused(format!(
                "the credentials in {} are for the old server",
                file.display()
            ))
            .with_hint("remove that file, or give the new server's token with --token-stdin"));
        }
        if server.is_none() && (had_credentials || self.token.is_some()) {
            return Err(
                Error::refused("credentials need the server that they are for")
                    .with_hint("name it with --server"),
            );
        }
        let kept = team
            .topic()
            .and_then(|topic| topic.parse::<Topic>().ok())
            .filter(|topic| !self.new && !topic.is_guessable());
        let topic = kept.map_or_else(|| Topic::random("shogun"), Ok)?;
        let client = Client::new(
            server.unwrap_or(PUBLIC_SERVER),
            topic.clone(),
            Auth::default(),
        )?;
        let token = self.token.as_deref().map(Auth::check_token).transpose()?;
        // In this order, no failure leaves one server named beside the other's token.
        if moves && token.is_some() {
            shogun_store::replace(&file, b"")?;
        }
        let team = team.home().edit_settings(|settings| {
            settings.set(&["ntfy_server"], client.server())?;
            settings.set(&["ntfy_topic"], topic.as_str())
        })?;
        if let Some(token) = token {
            Auth::write_token(&file, token)?;
        }
        Ok(Phone {
            url: Some(client.topic_url()),
            ..status(&team)?
        })
    }

    fn text(&mut self) -> Option<&mut String> {
        self.token.as_mut()
    }
}

/// Show whether the phone is listened to, and what waits to be pushed.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PhoneStatusArgs {}

impl Run for PhoneStatusArgs {
    type Output = Phone;
    const ACCESS: Access = Access::Person;

    fn run(self, call: &Call<'_>) -> Result<Phone> {
        status(call.team)
    }
}

fn status(team: &Team) -> Result<Phone> {
    let noted = std::fs::read(team.listening_file())
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let trouble = match noted {
        _ if Overview::read(team.home()).is_none() => {
            Some(Error::refused("the team is not up").with_hint("`shogun up` starts it"))
        }
        Some(trouble) => trouble,
        None => Some(Error::refused("the supervisor has not connected yet")),
    };
    let server = linked(team)?.server().to_owned();
    Ok(Phone {
        server,
        url: None,
        listening: trouble.is_none(),
        trouble,
        waiting: team.outbox().waiting()?.len(),
    })
}

fn linked(team: &Team) -> Result<Client> {
    team.phone()?.ok_or_else(|| {
        Error::refused("no phone is set up").with_hint("the person can run `shogun phone setup`")
    })
}
