use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use ureq::Agent;

use crate::{Tool, wait_for, wait_until};

/// A real ntfy server on loopback, and a phone that talks to it. Dropping it stops the server.
pub struct NtfyServer {
    folder: TempDir,
    port: u16,
    settings: Vec<(String, String)>,
    token: Option<String>,
    process: Option<Child>,
}

impl NtfyServer {
    /// The account that [`NtfyServer::private`] admits.
    pub const USER: &str = "owner";
    /// Its password.
    pub const PASSWORD: &str = "pass word$1";

    /// A server open to all, with a lasting cache and no rate limit. Each of `settings` overrides
    /// one of its `NTFY_…` variables.
    pub fn open(settings: &[(&str, &str)]) -> Self {
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|free| free.local_addr());
        let mut server = Self {
            folder: tempfile::tempdir().expect("a scratch folder"),
            port: free.expect("a free port").port(),
            settings: settings
                .iter()
                .map(|(name, value)| ((*name).into(), (*value).into()))
                .collect(),
            token: None,
            process: None,
        };
        server.start();
        server
    }

    /// A server that admits only [`Self::USER`], by password or by [`Self::token`].
    pub fn private() -> Self {
        let mut server = Self::open(&[
            ("NTFY_AUTH_FILE", "users.db"),
            ("NTFY_AUTH_DEFAULT_ACCESS", "deny-all"),
        ]);
        server.manage(&["user", "add", Self::USER]);
        server.manage(&["access", Self::USER, "*", "read-write"]);
        let said = server.manage(&["token", "add", Self::USER]);
        let token = said.split_whitespace().find(|word| word.starts_with("tk_"));
        server.token = Some(token.expect("ntfy prints the new token").to_owned());
        server
    }

    /// The server's address.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// A private server's access token.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Starts the server, on the same port and cache as before, and waits for it.
    pub fn start(&mut self) {
        let mut serve = self.command(&["serve"]);
        self.process = Some(serve.stderr(Stdio::null()).spawn().expect("ntfy starts"));
        let health = format!("{}/v1/health", self.url());
        wait_until("the ntfy server", || phone().get(&health).call().is_ok());
    }

    /// Kills the server.
    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            process
                .kill()
                .and_then(|()| process.wait())
                .expect("ntfy is our child");
        }
    }

    /// Posts `text` as the person's phone would.
    pub fn post(&self, topic: &str, text: &str) {
        let request = self.signed(phone().post(format!("{}/{topic}", self.url())));
        request.send(text).expect("ntfy takes the message");
    }

    /// Presses the button `label` of `push`, as the phone's app would.
    pub fn press(&self, push: &Value, label: &str) {
        let mut buttons = push["actions"].as_array().into_iter().flatten();
        let button = buttons
            .find(|button| button["label"] == label)
            .unwrap_or_else(|| panic!("no `{label}` in {push}"));
        let [url, body] = ["url", "body"].map(|field| button[field].as_str().unwrap_or_default());
        assert!(
            url.starts_with(&format!("{}/", self.url())),
            "a button leads to {url}"
        );
        phone().post(url).send(body).expect("ntfy takes the reply");
    }

    /// The messages on `topic` that are tagged `outbound`, oldest first.
    pub fn pushes(&self, topic: &str) -> Vec<Value> {
        let request =
            self.signed(phone().get(format!("{}/{topic}/json?poll=1&tags=outbound", self.url())));
        let lines = request
            .call()
            .and_then(|mut reply| reply.body_mut().read_to_string());
        lines
            .expect("ntfy lists the topic")
            .lines()
            .map(|line| line.parse().expect("a JSON line"))
            .collect()
    }

    /// Waits for a push whose text holds `needle`.
    #[track_caller]
    pub fn wait_for_push(&self, topic: &str, needle: &str) -> Value {
        let holds = |push: &Value| {
            push["message"]
                .as_str()
                .is_some_and(|text| text.contains(needle))
        };
        wait_for(&format!("a push with `{needle}`"), || {
            self.pushes(topic).into_iter().find(holds)
        })
    }

    fn signed<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        match &self.token {
            Some(token) => request.header("Authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    fn manage(&self, arguments: &[&str]) -> String {
        let output = self
            .command(arguments)
            .env("NTFY_PASSWORD", Self::PASSWORD)
            .output()
            .expect("ntfy runs");
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "ntfy {arguments:?}: {said}");
        said
    }

    fn command(&self, arguments: &[&str]) -> Command {
        // An empty file of our own keeps this machine's /etc/ntfy out of it.
        std::fs::write(self.folder.path().join("server.yml"), "{}")
            .expect("the scratch folder is writable");
        let mut command = Command::new(Tool::Ntfy.path());
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env_clear()
            .stdin(Stdio::null());
        command
            .env("NTFY_LISTEN_HTTP", format!("127.0.0.1:{}", self.port))
            .envs([
                ("NTFY_CONFIG_FILE", "server.yml"),
                ("NTFY_CACHE_FILE", "cache.db"),
                ("NTFY_KEEPALIVE_INTERVAL", "5s"),
                ("NTFY_VISITOR_REQUEST_LIMIT_BURST", "1000000"),
            ]);
        command.envs(self.settings.iter().cloned());
        command
    }
}

impl Drop for NtfyServer {
    fn drop(&mut self) {
        self.stop();
    }
}

fn phone() -> Agent {
    Agent::config_builder().proxy(None).build().new_agent()
}
