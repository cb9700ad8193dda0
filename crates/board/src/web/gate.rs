//! What a request must pass before any route sees it: Host, Origin, token and rate.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use shogun_team::{Error, ErrorKind, Result};

use super::routes::Refusal;
use super::{App, Options};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
    connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The token that a request was admitted with.
#[derive(Clone)]
pub struct Token(pub String);

pub struct Gate {
    off_loopback: bool,
    /// The public URL's origin and authority.
    public: Option<(String, Authority)>,
    paired: Allowance,
    /// Apart from the paired devices', so that guessing can't lock the owner out.
    strangers: Allowance,
}

impl Gate {
    pub fn new(options: &Options) -> Result<Self> {
        let public = options.public_url.as_deref().map(origin_of).transpose()?;
        let plain_in_public = public
            .as_ref()
            .is_some_and(|(origin, host)| origin.starts_with("http:") && !is_loopback(host));
        let off_loopback = !options.bind.is_loopback();
        if (off_loopback || plain_in_public) && !options.private_network {
            return Err(Error::refused("off loopback, plain HTTP would show the token, and with it your shell, to the network")
                .with_hint("put Tailscale Serve or an SSH tunnel in front, or add --private-network if only you can listen there"));
        }
        Ok(Self {
            off_loopback,
            public,
            paired: Allowance::new(1_000.0),
            strangers: Allowance::new(20.0),
        })
    }

    pub fn public_origin(&self) -> Option<&str> {
        self.public.as_ref().map(|(origin, _)| origin.as_str())
    }

    /// Another site can point a name of its own at this machine, but never an address or our names.
    fn is_ours(&self, headers: &HeaderMap) -> bool {
        let Some(host) = headers
            .get(header::HOST)
            .and_then(|host| Authority::try_from(host.as_bytes()).ok())
        else {
            return false;
        };
        let known = is_loopback(&host)
            || self.off_loopback && address(&host).is_some()
            || self
                .public
                .as_ref()
                .is_some_and(|(_, public)| *public == host);
        let same_origin = |origin: &HeaderValue| {
            *origin == format!("http://{host}")
                || self.public_origin().is_some_and(|public| origin == public)
        };
        known && headers.get_all(header::ORIGIN).iter().all(same_origin)
    }
}

fn origin_of(url: &str) -> Result<(String, Authority)> {
    let uri = url.parse::<Uri>().ok().filter(|uri| uri.path() == "/");
    match uri
        .as_ref()
        .and_then(|uri| uri.scheme_str().zip(uri.authority()))
    {
        Some((scheme @ ("http" | "https"), host)) => Ok((
            format!("{scheme}://{host}").to_ascii_lowercase(),
            host.clone(),
        )),
        _ => Err(
            Error::new(ErrorKind::Usage, format!("`{url}` is not a site's address"))
                .with_hint("give --public-url as https://HOST, with no path"),
        ),
    }
}

fn address(host: &Authority) -> Option<IpAddr> {
    host.host().trim_matches(['[', ']']).parse().ok()
}

fn is_loopback(host: &Authority) -> bool {
    host.host().eq_ignore_ascii_case("localhost")
        || address(host).is_some_and(|address| address.is_loopback())
}

/// For every request: refuses foreign ones, and tells the browser to trust nothing else.
pub async fn check_site(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = if app.gate.is_ours(request.headers()) {
        next.run(request).await
    } else {
        let error = Error::refused("this Host or Origin is not the server's")
            .with_hint("name it with `shogun serve --public-url`");
        Refusal(StatusCode::FORBIDDEN, error).into_response()
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

/// For every call, stream and upload.
pub async fn check_token(
    State(app): State<Arc<App>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let given = request
        .headers()
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = given.filter(|(scheme, token)| {
        scheme.eq_ignore_ascii_case("bearer") && app.tokens.admits(token)
    });
    let allowance = if token.is_some() {
        &app.gate.paired
    } else {
        &app.gate.strangers
    };
    if !allowance.spend() {
        return Err(Refusal(
            StatusCode::TOO_MANY_REQUESTS,
            Error::refused("too many requests").with_hint("wait a second"),
        ));
    }
    let Some(token) = token.map(|(_, token)| Token(token.to_owned())) else {
        let error = Error::refused("this device is not paired")
            .with_hint("open the link that `shogun serve` prints");
        return Err(Refusal(StatusCode::UNAUTHORIZED, error));
    };
    request.extensions_mut().insert(token);
    Ok(next.run(request).await)
}

/// So many requests a second, of which five seconds' worth may come at once.
struct Allowance {
    rate: f64,
    spent: Mutex<(f64, Instant)>,
}

impl Allowance {
    fn new(rate: f64) -> Self {
        Self {
            rate,
            spent: Mutex::new((0.0, Instant::now())),
        }
    }

    fn spend(&self) -> bool {
        let mut spent = self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        let owed = (spent.0 - spent.1.elapsed().as_secs_f64() * self.rate).max(0.0);
        let allowed = owed < 5.0 * self.rate;
        *spent = (owed + f64::from(allowed), Instant::now());
        allowed
    }
}
