//! The API's paths, and those of its calls that act.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use shogun_team::{Caller, Error, ErrorKind, Request, Result, Team, Verb};

use super::gate::{self, Token};
use super::{App, assets, pages, streams, upload};

/// Room for the longest text, however it is escaped.
const MAX_JSON_BYTES: usize = 8 << 20;

pub fn router(app: Arc<App>) -> Router {
    let api = Router::new()
        .route("/status", get(pages::status))
        .route("/board", get(pages::board))
        .route("/words/{locale}", get(pages::words))
        .route("/orders/{id}", get(pages::order))
        .route("/tasks/{id}", get(pages::task))
        .route("/diff/{id}", get(pages::diff))
        .route("/dashboard", get(pages::dashboard))
        .route("/cost", get(pages::cost))
        .route("/events", get(streams::events))
        .route("/screens", get(streams::screens))
        .route("/verb", post(verb))
        .route("/panes/{agent}", post(type_into))
        .route("/token", delete(unpair))
        .route(
            "/upload",
            post(upload::image).layer(DefaultBodyLimit::max(upload::MAX_BYTES)),
        )
        .fallback(StatusCode::NOT_FOUND)
        .layer(DefaultBodyLimit::max(MAX_JSON_BYTES))
        .layer(from_fn_with_state(app.clone(), gate::check_token));
    assets::router()
        .nest("/api", api)
        .layer(from_fn_with_state(app.clone(), gate::check_site))
        .with_state(app)
}

/// An error with its status, sent as JSON.
pub struct Refusal(pub StatusCode, pub Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.kind {
            ErrorKind::Failed => StatusCode::INTERNAL_SERVER_ERROR,
            ErrorKind::Usage => StatusCode::BAD_REQUEST,
            ErrorKind::TimedOut => StatusCode::GATEWAY_TIMEOUT,
            _ => StatusCode::CONFLICT,
        };
        Self(status, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}

/// Makes a JSON reply off the runtime's thread, since the team's calls block.
pub async fn reply(
    app: &App,
    json: impl FnOnce(&Team) -> Result<String> + Send + 'static,
) -> Result<Response, Refusal> {
    let team = app.team();
    let json = tokio::task::spawn_blocking(move || json(&team))
        .await
        .map_err(|error| Error::failed(&error))??;
    Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
}

async fn verb(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    Json(verb): Json<Verb>,
) -> Result<Response, Refusal> {
    let key = headers
        .get("idempotency-key")
        .and_then(|key| key.to_str().ok())
        .map(str::to_owned);
    reply(&app, |team| {
        team.submit(Request {
            key,
            ..Request::new(Caller::Person, verb)
        })?
        .to_json()
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    #[serde(default)]
    text: String,
    #[serde(default)]
    keys: Vec<String>,
}

async fn type_into(
    State(app): State<Arc<App>>,
    Path(agent): Path<String>,
    Json(input): Json<Input>,
) -> Result<Response, Refusal> {
    reply(&app, move |team| {
        let panes = shogun_supervisor::Panes::of(team);
        if !input.text.is_empty() {
            panes.paste(&agent, &input.text)?;
        }
        if !input.keys.is_empty() {
            panes.press(
                &agent,
                &input.keys.iter().map(String::as_str).collect::<Vec<_>>(),
            )?;
        }
        Ok("{}".into())
    })
    .await
}

async fn unpair(
    State(app): State<Arc<App>>,
    Extension(Token(token)): Extension<Token>,
) -> Result<StatusCode, Refusal> {
    app.tokens.revoke(&token)?;
    Ok(StatusCode::NO_CONTENT)
}
