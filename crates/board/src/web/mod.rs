//! The web and phone app. It can type into shells, so it is locked by default.

mod assets;
mod gate;
mod markdown;
mod pages;
mod routes;
mod screen;
mod streams;
mod tokens;
mod upload;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use shogun_team::{Error, Result, Team};
use tokio::sync::{Semaphore, watch};

use self::gate::Gate;
use self::tokens::Tokens;
use crate::feed;

/// The port that is tried first when none is asked for.
const USUAL_PORT: u16 = 7464;
const MAX_STREAMS: usize = 64;

/// Where to serve, and to whom.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The port; 0 picks a free one [default: 7464, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// The address to listen on; any but loopback needs --private-network
    #[arg(long, visible_alias = "host", value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub bind: IpAddr,
    /// Serve plain HTTP off loopback, because nobody else can listen on this network
    #[arg(long)]
    pub private_network: bool,
    /// The address that browsers use, where a proxy or a name stands in front
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,
}

/// A server that has its port and a new token, and is ready to run.
pub struct Server {
    listener: TcpListener,
    link: String,
    app: Arc<App>,
}

/// What every request may use.
struct App {
    gate: Gate,
    tokens: Tokens,
    latest: watch::Receiver<Latest>,
    streams: Arc<Semaphore>,
}

/// The team as it was last opened, and the board or what went wrong, as JSON.
struct Latest {
    team: Arc<Team>,
    json: Arc<str>,
}

impl App {
    fn team(&self) -> Arc<Team> {
        self.latest.borrow().team.clone()
    }
}

impl Server {
    /// Takes the port and makes a token.
    ///
    /// # Errors
    /// The options would expose plain HTTP, the port is taken, or the token can't be stored.
    pub fn bind(team: Team, options: &Options) -> Result<Self> {
        let gate = Gate::new(options)?;
        let listen = |port| TcpListener::bind((options.bind, port));
        let listener = options
            .port
            .map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)
            .map_err(|error| {
                let address = SocketAddr::new(options.bind, options.port.unwrap_or(0));
                Error::at("listen on", address.to_string().as_ref())(error)
                    .with_hint("choose another with --port")
            })?;
        let mut address = listener
            .local_addr()
            .map_err(|error| Error::failed(&error))?;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let tokens = Tokens::of(team.home());
        let origin = gate
            .public_origin()
            .map_or_else(|| format!("http://{address}"), str::to_owned);
        let link = format!("{origin}/#token={}", tokens.mint()?);

        let home = team.home().clone();
        let (publish, latest) = watch::channel(Latest {
            team: team.into(),
            json: "".into(),
        });
        feed::follow(home, move |read| {
            let json = read
                .as_ref()
                .map_or_else(serde_json::to_string, |(_, board)| {
                    serde_json::to_string(board)
                });
            publish.send_modify(|latest| {
                latest.json = json.unwrap_or_default().into();
                if let Ok((team, _)) = read {
                    latest.team = team.into();
                }
            });
            !publish.is_closed()
        })?;
        let app = App {
            gate,
            tokens,
            latest,
            streams: Semaphore::new(MAX_STREAMS).into(),
        };
        Ok(Self {
            listener,
            link,
            app: app.into(),
        })
    }

    /// The link that pairs a device. Whoever has it can run commands as the owner.
    pub fn link(&self) -> &str {
        &self.link
    }

    /// Serves until the process ends.
    ///
    /// # Errors
    /// The runtime could not be started.
    pub fn run(self) -> Result<()> {
        let serve = || {
            self.listener.set_nonblocking(true)?;
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?
                .block_on(async {
                    use axum::serve::ListenerExt;
                    let listener = tokio::net::TcpListener::from_std(self.listener)?;
                    // Events are small, and must not wait to be sent with the next.
                    axum::serve(
                        listener.tap_io(|stream| drop(stream.set_nodelay(true))),
                        routes::router(self.app),
                    )
                    .await
                })
        };
        serve().map_err(|error: std::io::Error| Error::failed(&error))
    }
}

/// Unpairs every device, also from a server that is running, and says how many tokens there were.
///
/// # Errors
/// The tokens can't be removed.
pub fn revoke_all(team: &Team) -> Result<usize> {
    Tokens::of(team.home()).revoke_all()
}
