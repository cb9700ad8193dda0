//! The connection to NATS, behind blocking calls.

use std::cell::Cell;
use std::fmt::Display;
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::{self, object_store, stream};
use async_nats::{Client, ConnectOptions, ServerAddr, connection};
use serde::Serialize;
use serde::de::DeserializeOwned;
use shogun_team::remote::Carrier;
use shogun_team::settings::RelaySettings;
use shogun_team::{Error, ErrorKind, Result};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::runtime::Runtime;

use crate::names::{CONSUMER, Names};

/// The largest bundle, attachment or message.
const MAX_OBJECT_BYTES: u64 = 2 << 30;
const MAX_MESSAGE_BYTES: u64 = 256 << 20;
/// Objects are removed once fetched; this clears those that never were.
const OBJECT_LIFE: Duration = Duration::from_secs(3600);
/// How long a transfer may make no progress.
const STALL: Duration = Duration::from_secs(15);
/// Starts a message that is only the name of the object that holds it. JSON never starts so.
const POINTER: u8 = b'@';

pub struct Broker {
    runtime: Runtime,
    pub client: Client,
    pub jetstream: jetstream::Context,
    /// Whether the broker checks who connects, so that a member's name can be trusted.
    pub knows_users: bool,
    replicas: usize,
}

/// For `map_err`: something went wrong between here and the broker.
pub fn lost(cause: impl Display) -> Error {
    Error::new(ErrorKind::Failed, format!("the broker: {cause}"))
}

impl Broker {
    /// Connects as `names.member`, and from then on reconnects by itself.
    pub fn connect(settings: &RelaySettings, names: &Names, patient: bool) -> Result<Self> {
        let urls = settings.nats.as_deref().ok_or_else(|| {
            Error::new(ErrorKind::Usage, "no broker is named").with_hint("give --nats URL")
        })?;
        let servers = urls
            .split(',')
            .map(|url| url.trim().parse())
            .collect::<Result<Vec<ServerAddr>, _>>();
        let servers = servers.map_err(|error| {
            Error::new(
                ErrorKind::Usage,
                format!("--nats is not a broker's URL: {error}"),
            )
        })?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(lost)?;

        let mut options = ConnectOptions::new()
            .custom_inbox_prefix(names.inbox())
            .ping_interval(Duration::from_secs(2))
            .reconnect_delay_callback(|attempt| Duration::from_millis(50 * attempt.min(10) as u64));
        let in_url = servers.iter().find_map(|server| {
            Some((server.username()?.to_owned(), server.password()?.to_owned()))
        });
        let login = match &settings.password_file {
            Some(file) => Some((
                names.member.clone(),
                std::fs::read_to_string(file)
                    .map_err(Error::at("read", file))?
                    .trim()
                    .to_owned(),
            )),
            None => in_url,
        };
        let knows_users = login.is_some() || settings.creds.is_some();
        if let Some((user, password)) = login {
            options = options.user_and_password(user, password);
        }
        if let Some(file) = &settings.creds {
            options = runtime
                .block_on(options.credentials_file(file))
                .map_err(Error::at("read", file))?;
        }
        if let Some(file) = &settings.tls_ca {
            options = options
                .add_root_certificates(file.clone())
                .require_tls(true);
        }
        match servers.iter().find(|server| !is_loopback(server)) {
            Some(far)
                if !knows_users
                    || !(settings.tls_ca.is_some()
                        || servers.iter().all(ServerAddr::tls_required)) =>
            {
                return Err(Error::refused(format!("the broker at {} is off loopback, so it needs credentials and TLS", far.host()))
                    .with_hint("use a tls:// URL and --password-file or --creds; `shogun hub --print-config` sets a server up for that"));
            }
            Some(_) => options = options.require_tls(true),
            // A server on loopback may name others that are not.
            None => options = options.ignore_discovered_servers(),
        }
        if patient {
            options = options.retry_on_initial_connect();
        }
        let client = runtime.block_on(options.connect(servers)).map_err(|error| {
            lost(error).with_hint("check that `nats-server -js` runs at that URL, and this machine's name and password")
        })?;
        let jetstream = runtime.block_on(async { jetstream::new(client.clone()) });
        Ok(Self {
            runtime,
            client,
            jetstream,
            knows_users,
            replicas: settings.replicas.max(1),
        })
    }

    pub fn wait<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }

    /// What `future` gives, unless that takes longer than `limit`.
    pub fn within<T, E: Display>(
        &self,
        limit: Duration,
        future: impl Future<Output = Result<T, E>>,
    ) -> Result<T> {
        self.wait(async {
            tokio::time::timeout(limit, future)
                .await
                .map_err(lost)?
                .map_err(lost)
        })
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == connection::State::Connected
    }

    pub fn line<'a>(&'a self, names: &'a Names) -> Line<'a> {
        Line {
            broker: self,
            names,
            failed: Cell::new(false),
        }
    }
}

fn is_loopback(server: &ServerAddr) -> bool {
    server.host() == "localhost"
        || server
            .host()
            .parse::<IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

/// The way between the hub and one member.
pub struct Line<'a> {
    broker: &'a Broker,
    names: &'a Names,
    failed: Cell<bool>,
}

impl Line<'_> {
    /// Whether a transfer has failed, so that what depended on it is worth trying again.
    pub fn has_failed(&self) -> bool {
        self.failed.get()
    }

    /// Makes the member's stream, consumer and bucket, where they are missing.
    pub fn provide(&self) -> Result<()> {
        let (
            Broker {
                jetstream,
                replicas,
                ..
            },
            name,
        ) = (self.broker, self.names.store());
        let parcels = stream::Config {
            name: name.clone(),
            subjects: vec![self.names.down()],
            // A parcel holds all that the one before it did and is still needed.
            max_messages_per_subject: 1,
            num_replicas: *replicas,
            ..stream::Config::default()
        };
        let consumer = pull::Config {
            durable_name: Some(CONSUMER.into()),
            ..pull::Config::default()
        };
        let needs_jetstream = |error: Error| {
            error.with_hint("the server must run with JetStream (`nats-server -js`)")
        };
        let parcels = self
            .broker
            .within(STALL, jetstream.get_or_create_stream(parcels))
            .map_err(needs_jetstream)?;
        self.broker
            .within(STALL, parcels.get_or_create_consumer(CONSUMER, consumer))?;
        if self
            .broker
            .within(STALL, jetstream.get_object_store(&name))
            .is_err()
        {
            let bucket = object_store::Config {
                bucket: name,
                max_age: OBJECT_LIFE,
                num_replicas: *replicas,
                ..Default::default()
            };
            self.broker
                .within(STALL, jetstream.create_object_store(bucket))?;
        }
        Ok(())
    }

    /// A value as one message's payload.
    pub fn encode(&self, value: &impl Serialize) -> Result<Vec<u8>> {
        let json = serde_json::to_vec(value)?;
        if json.len() + 1024 < self.broker.client.max_payload() {
            return Ok(json);
        }
        Ok([
            &[POINTER],
            self.transfer(self.store(&mut &json[..]))?.as_bytes(),
        ]
        .concat())
    }

    pub fn decode<T: DeserializeOwned>(&self, payload: &[u8]) -> Result<T> {
        let mut fetched = Vec::new();
        let json = match payload {
            [POINTER, name @ ..] => {
                self.transfer(self.fetch(
                    &String::from_utf8_lossy(name),
                    &mut fetched,
                    MAX_MESSAGE_BYTES,
                ))?;
                &fetched
            }
            json => json,
        };
        serde_json::from_slice(json).map_err(|error| {
            Error::failed(&error)
                .with_hint("run the same version of Shogun on the hub and its members")
        })
    }

    fn transfer<T>(&self, transfer: impl Future<Output = Result<T>>) -> Result<T> {
        self.broker
            .wait(transfer)
            .inspect_err(|_| self.failed.set(true))
    }

    async fn bucket(&self) -> Result<object_store::ObjectStore> {
        self.broker
            .jetstream
            .get_object_store(self.names.store())
            .await
            .map_err(lost)
    }

    async fn store(&self, source: &mut (impl AsyncRead + Unpin + Send)) -> Result<String> {
        let name = format!("{:032x}", fastrand::u128(..));
        self.bucket()
            .await?
            .put(name.as_str(), source)
            .await
            .map_err(lost)?;
        Ok(name)
    }

    async fn fetch(
        &self,
        name: &str,
        sink: &mut (impl AsyncWrite + Unpin),
        most: u64,
    ) -> Result<()> {
        let bucket = self.bucket().await?;
        // The hub may read every bucket, so it follows no link that a member has left in its own.
        let info = bucket.info(name).await.map_err(lost)?;
        if info.size as u64 > most || info.options.is_some_and(|options| options.link.is_some()) {
            return Err(Error::refused(format!(
                "an object is a link, or is over {} MB",
                most >> 20
            )));
        }
        let mut object = bucket.get(name).await.map_err(lost)?.take(most);
        let mut chunk = vec![0; 128 << 10];
        while let count @ 1.. = tokio::time::timeout(STALL, object.read(&mut chunk))
            .await
            .map_err(lost)?
            .map_err(lost)?
        {
            sink.write_all(&chunk[..count]).await.map_err(lost)?;
        }
        sink.flush().await.map_err(lost)?;
        // One that stays is cleared by its age.
        let _ = bucket.delete(name).await;
        Ok(())
    }
}

impl Carrier for Line<'_> {
    fn put(&self, file: &Path) -> Result<String> {
        let source = std::fs::File::open(file).map_err(Error::at("read", file))?;
        if source
            .metadata()
            .is_ok_and(|found| found.len() > MAX_OBJECT_BYTES)
        {
            return Err(Error::refused(format!(
                "a bundle is over {} GB",
                MAX_OBJECT_BYTES >> 30
            )));
        }
        self.transfer(self.store(&mut tokio::fs::File::from_std(source)))
    }

    fn get(&self, name: &str, file: &Path) -> Result<()> {
        let sink = std::fs::File::create(file).map_err(Error::at("write", file))?;
        self.transfer(self.fetch(name, &mut tokio::fs::File::from_std(sink), MAX_OBJECT_BYTES))
    }
}
