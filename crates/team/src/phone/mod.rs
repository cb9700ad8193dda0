//! The link to the person's phone, over ntfy.

mod incoming;
mod pushes;

use std::path::PathBuf;

use shogun_ntfy::{Auth, Client, Outbox, Push, Subscription};

pub(crate) use pushes::ENDED_ORDERS;

use crate::{Error, Result, Team};

/// The server of a team that names none.
pub(crate) const PUBLIC_SERVER: &str = "https://ntfy.sh";

impl Team {
    /// The team's topic on its server; none if `ntfy_topic` is unset. Nothing is sent.
    ///
    /// # Errors
    /// The topic, the server or the credentials are malformed, or there are credentials and no server.
    pub fn phone(&self) -> Result<Option<Client>> {
        let Some(topic) = self.topic() else {
            return Ok(None);
        };
        let auth = Auth::read(&self.credentials_file())?;
        let server = match self.named_server() {
            Some(server) => server,
            None if auth.is_none() => PUBLIC_SERVER,
            None => {
                return Err(Error::refused(
                    "there are ntfy credentials, but no `ntfy_server` says whose they are",
                )
                .with_hint(format!(
                    "set it in {}, even for {PUBLIC_SERVER}",
                    self.home().settings().display()
                )));
            }
        };
        let client = topic
            .parse()
            .and_then(|topic| Client::new(server, topic, auth))
            .map_err(Error::from);
        client.map(Some).map_err(|error| Error {
            message: format!("{}: {error}", self.home().settings().display()),
            ..error
        })
    }

    /// Pushes that wait for the supervisor to send them.
    pub fn outbox(&self) -> Outbox {
        Outbox::new(self.outbox_file())
    }

    /// The file that changes when a push is queued.
    pub fn outbox_file(&self) -> PathBuf {
        self.home().queue().join("pushes.yaml")
    }

    /// The team's place on its topic; none if it has no topic.
    ///
    /// # Errors
    /// As for [`phone`](Self::phone), or strangers could post on the topic.
    pub fn subscribe(&self) -> Result<Option<Subscription>> {
        match self.phone()? {
            Some(client) if client.is_exposed() => {
                Err(Error::refused("the phone is not listened to: `ntfy_topic` could be guessed, and there are no credentials")
                    .with_hint("`shogun phone setup` makes a topic that is safe"))
            }
            Some(client) => Ok(Some(Subscription::open(client, &self.home().queue().join("phone.yaml"))?)),
            None => Ok(None),
        }
    }

    /// Notes why the server can't be listened to, or with none that it is, for `phone status`.
    ///
    /// # Errors
    /// The note can't be written.
    pub fn note_listening(&self, trouble: Option<&Error>) -> Result<()> {
        Ok(shogun_store::replace_unsynced(
            &self.listening_file(),
            &serde_json::to_vec(&trouble)?,
        )?)
    }

    pub(crate) fn listening_file(&self) -> PathBuf {
        self.home().run().join("phone.json")
    }

    pub(crate) fn credentials_file(&self) -> PathBuf {
        self.home().join("config/ntfy_auth.env")
    }

    pub(crate) fn topic(&self) -> Option<&str> {
        filled(&self.settings().ntfy_topic)
    }

    pub(crate) fn named_server(&self) -> Option<&str> {
        filled(&self.settings().ntfy_server)
    }

    /// Queues a push, if the team has a phone.
    pub(crate) fn push(&self, key: &str, push: &Push) -> Result<()> {
        if self.topic().is_some() {
            self.outbox().queue(Some(key), push)?;
        }
        Ok(())
    }
}

fn filled(setting: &Option<String>) -> Option<&str> {
    setting
        .as_deref()
        .map(str::trim)
        .filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use crate::{Home, Team};

    #[test]
    fn credentials_go_only_to_a_server_that_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let team = Team::create(Home::within(folder.path()), "ntfy_topic: mine").unwrap();
        std::fs::write(team.credentials_file(), "NTFY_TOKEN=tk_1").unwrap();
        assert!(
            team.phone()
                .unwrap_err()
                .message
                .contains("no `ntfy_server`")
        );
    }
}
