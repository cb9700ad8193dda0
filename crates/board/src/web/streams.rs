//! What is pushed to an open page: the board, and panes' screens.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures_util::{Stream, StreamExt, future, stream};
use serde::Deserialize;
use shogun_supervisor::Panes;
use shogun_team::{Error, Team};

use super::App;
use super::gate::Token;
use super::routes::Refusal;
use super::screen::Screen;

/// tmux tells of no change to a screen, so screens are looked at, but only while somebody watches.
const ONE_PANE: Duration = Duration::from_millis(100);
const ALL_PANES: Duration = Duration::from_millis(500);

/// Sends each batch of JSON texts as events, for as long as the token holds. A batch may be empty.
fn push(
    app: Arc<App>,
    token: Token,
    batches: impl Stream<Item = Vec<Arc<str>>> + Send + 'static,
) -> Result<Response, Refusal> {
    let seat = app.streams.clone().try_acquire_owned().map_err(|_| {
        Refusal(
            StatusCode::TOO_MANY_REQUESTS,
            Error::refused("too many pages are open").with_hint("close some"),
        )
    })?;
    let admitted = batches.take_while(move |_| {
        let _held_until_the_stream_ends = &seat;
        future::ready(app.tokens.admits(&token.0))
    });
    let events = admitted
        .flat_map(stream::iter)
        .map(|json| Ok::<_, Infallible>(Event::default().data(json)));
    Ok(Sse::new(events)
        .keep_alive(KeepAlive::default())
        .into_response())
}

pub async fn events(
    State(app): State<Arc<App>>,
    Extension(token): Extension<Token>,
) -> Result<Response, Refusal> {
    let mut latest = app.latest.clone();
    latest.mark_changed();
    let boards = stream::unfold((latest, Arc::from("")), async |(mut latest, sent)| {
        latest.changed().await.ok()?;
        let json = latest.borrow_and_update().json.clone();
        Some((
            (json != sent).then(|| json.clone()).into_iter().collect(),
            (latest, json),
        ))
    });
    push(app, token, boards)
}

#[derive(Deserialize)]
pub struct Whose {
    agent: Option<String>,
}

pub async fn screens(
    State(app): State<Arc<App>>,
    Extension(token): Extension<Token>,
    Query(Whose { agent }): Query<Whose>,
) -> Result<Response, Refusal> {
    let pace = if agent.is_some() { ONE_PANE } else { ALL_PANES };
    let viewer = Viewer {
        app: app.clone(),
        agent,
        sent: HashMap::new(),
    };
    let screens = stream::unfold(
        (viewer, Duration::ZERO),
        move |(mut viewer, pause)| async move {
            tokio::time::sleep(pause).await;
            tokio::task::spawn_blocking(move || (viewer.changes(), (viewer, pace)))
                .await
                .ok()
        },
    );
    push(app, token, screens)
}

/// One page's view of the panes.
struct Viewer {
    app: Arc<App>,
    agent: Option<String>,
    sent: HashMap<String, (String, u16)>,
}

impl Viewer {
    fn changes(&mut self) -> Vec<Arc<str>> {
        let team = self.app.team();
        let mut captures = self.capture(&team);
        let watched = team.roster().agents().iter().map(|agent| agent.id.as_str());
        let mut changes = Vec::new();
        for agent in
            watched.filter(|agent| self.agent.as_ref().is_none_or(|wanted| wanted == agent))
        {
            let capture = captures.remove(agent).unwrap_or_default();
            if self.sent.get(agent) != Some(&capture) {
                changes.extend(
                    serde_json::to_string(&Screen::new(agent.to_owned(), &capture.0, capture.1))
                        .map(Arc::from),
                );
                self.sent.insert(agent.to_owned(), capture);
            }
        }
        changes
    }

    /// Each screen and its width. A pane that can't be read shows as blank.
    fn capture(&self, team: &Team) -> HashMap<String, (String, u16)> {
        let panes = Panes::of(team);
        let captures = match &self.agent {
            Some(agent) => panes
                .capture(agent)
                .map(|snapshot| vec![(agent.clone(), snapshot)]),
            None => panes.capture_all(),
        };
        let local = captures
            .into_iter()
            .flatten()
            .map(|(agent, snapshot)| (agent, (snapshot.ansi, snapshot.size.0)));
        local
            .chain(
                team.remote_screens()
                    .into_iter()
                    .map(|(agent, screen)| (agent, (screen.ansi, screen.columns))),
            )
            .collect()
    }
}
