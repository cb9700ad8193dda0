use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use ureq::http::{Response, Uri};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body, RequestBuilder};

use crate::{Auth, Error, Push, Result, Topic};

/// Marks our own pushes, which come back on the same topic.
pub(crate) const OUTBOUND: &str = "outbound";
const PATIENCE: Option<Duration> = Some(Duration::from_secs(15));
/// A server sends a keepalive every 45 s unless told otherwise. Silence this long is a dead link.
const SILENCE: Option<Duration> = Some(Duration::from_secs(150));
const LONGEST_LINE: u64 = 8 << 20;

/// One topic on one server.
///
/// A server that is not on loopback is reached through the proxy that `HTTPS_PROXY` and its
/// like name, if any.
#[derive(Clone)]
pub struct Client {
    server: String,
    topic: Topic,
    auth: Auth,
    agent: Agent,
}

/// One line of a subscription.
#[derive(Deserialize)]
pub(crate) struct Event {
    pub id: String,
    /// By the server's clock, in seconds.
    pub time: i64,
    pub event: String,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub message: String,
    #[serde(default)]
    pub tags: Vec<String>,
    pub attachment: Option<Attachment>,
}

#[derive(Deserialize)]
pub(crate) struct Attachment {
    pub url: String,
}

impl Client {
    /// A client for `server`, such as `https://ntfy.example.org`. Nothing is sent yet.
    ///
    /// # Errors
    /// If `server` is not a plain `http` or `https` address.
    pub fn new(server: &str, topic: Topic, auth: Auth) -> Result<Self> {
        let server = server.trim().trim_end_matches('/');
        let uri: Uri = server.parse().map_err(|_| Error::Address("is not a URL"))?;
        if !matches!(uri.scheme_str(), Some("http" | "https")) {
            return Err(Error::Address("must start with `https://` or `http://`"));
        }
        if server.contains(['@', '?', '#']) {
            return Err(Error::Address("must hold no password, query or fragment"));
        }
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds anywhere"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = Agent::config_builder()
            .tls_config(
                TlsConfig::builder()
                    .unversioned_rustls_crypto_provider(provider)
                    .build(),
            )
            .http_status_as_error(false)
            .max_redirects(0)
            // A pooled connection may be dead by the next push, hours later.
            .max_idle_connections(0)
            .input_buffer_size(16 << 10)
            .output_buffer_size(16 << 10)
            .max_response_header_size(16 << 10)
            .timeout_resolve(PATIENCE)
            .timeout_connect(PATIENCE)
            .timeout_recv_response(PATIENCE)
            .timeout_per_write(PATIENCE)
            .timeout_per_read(SILENCE);
        if matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        Ok(Self {
            server: server.to_owned(),
            topic,
            auth,
            agent: config.build().new_agent(),
        })
    }

    /// The server's address.
    pub fn server(&self) -> &str {
        &self.server
    }

    /// The address that a phone subscribes to. It holds the topic, so keep it out of logs.
    pub fn topic_url(&self) -> String {
        format!("{}/{}", self.server, self.topic.as_str())
    }

    /// Whether strangers could post here: the topic is guessable and there are no credentials.
    pub fn is_exposed(&self) -> bool {
        self.auth.is_none() && self.topic.is_guessable()
    }

    /// Sends `push`, tagged `outbound`.
    ///
    /// # Errors
    /// If it is empty, or the server does not confirm each of its parts.
    pub fn publish(&self, push: &Push) -> Result<()> {
        push.parts()?
            .iter()
            .try_for_each(|part| self.publish_part(part))
    }

    /// Sends JSON, not headers, so that any text is safe in a title or a button.
    pub(crate) fn publish_part(&self, push: &Push) -> Result<()> {
        let tags: Vec<&str> = push
            .tags
            .iter()
            .map(String::as_str)
            .chain([OUTBOUND])
            .collect();
        let shown = if self.auth.is_none() { 3 } else { 0 };
        let actions: Vec<_> = push.buttons.iter().take(shown).map(|button| {
            json!({"action": "http", "label": button.label, "url": self.topic_url(), "body": button.reply, "clear": true})
        }).collect();
        let body = json!({
            "topic": self.topic.as_str(),
            "message": push.text,
            "title": push.title.as_deref().unwrap_or_default(),
            "priority": if push.urgent { 4 } else { 3 },
            "tags": tags,
            "actions": actions,
        });
        let request = self.authorised(self.agent.post(format!("{}/", self.server)));
        let response = request
            .config()
            .timeout_recv_body(PATIENCE)
            .build()
            .send(body.to_string());
        // A captive portal also answers 200.
        self.events_in(response)?
            .next()
            .unwrap_or_else(|| Err(self.not_ntfy()))
            .map(drop)
    }

    /// The cached messages from second `since` on, and then each new one.
    pub(crate) fn stream(&self, since: i64) -> Result<impl Iterator<Item = Result<Event>>> {
        self.get(format!("{}/json?since={since}", self.topic_url()))
    }

    /// The cached messages from second `since` on.
    pub(crate) fn poll(&self, since: i64) -> Result<impl Iterator<Item = Result<Event>>> {
        self.get(format!("{}/json?poll=1&since={since}", self.topic_url()))
    }

    pub(crate) fn unreachable(&self, cause: impl ToString) -> Error {
        Error::Unreachable {
            server: self.server.clone(),
            cause: self.redacted(&cause.to_string()),
        }
    }

    fn get(&self, url: String) -> Result<impl Iterator<Item = Result<Event>>> {
        self.events_in(self.authorised(self.agent.get(url)).call())
    }

    fn authorised<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match self.auth.header() {
            Some(header) => request.header("Authorization", header),
            None => request,
        }
    }

    fn events_in(
        &self,
        response: Result<Response<Body>, ureq::Error>,
    ) -> Result<impl Iterator<Item = Result<Event>>> {
        let response = response.map_err(|error| self.unreachable(error))?;
        if !response.status().is_success() {
            return Err(self.refusal(response));
        }
        let mut reader = BufReader::new(response.into_body().into_reader());
        Ok(std::iter::from_fn(move || {
            let mut line = Vec::new();
            match reader
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)
            {
                Ok(0) => None,
                Ok(_) => Some(serde_json::from_slice(&line).map_err(|_| self.not_ntfy())),
                Err(error) => Some(Err(self.unreachable(error))),
            }
        }))
    }

    fn refusal(&self, mut response: Response<Body>) -> Error {
        let status = response.status();
        let body = response
            .body_mut()
            .with_config()
            .limit(4096)
            .read_to_vec()
            .unwrap_or_default();
        let body: serde_json::Value = serde_json::from_slice(&body).unwrap_or_default();
        let reason = body["error"]
            .as_str()
            .or(status.canonical_reason())
            .unwrap_or("no reason given");
        Error::Refused {
            server: self.server.clone(),
            status: status.as_u16(),
            reason: self.redacted(reason),
        }
    }

    fn not_ntfy(&self) -> Error {
        Error::Refused {
            server: self.server.clone(),
            status: 200,
            reason: "the reply is not ntfy's".to_owned(),
        }
    }

    /// Others' words may quote the request.
    fn redacted(&self, text: &str) -> String {
        let text = text.replace(&format!("/{}", self.topic.as_str()), "/…");
        match self.auth.header().and_then(|header| header.split_once(' ')) {
            Some((_, secret)) => text.replace(secret, "…"),
            None => text,
        }
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client")
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}
