//! The HTTP side of the mock: routing, limits and streaming.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{AppendHeaders, IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::reply::{Failure, Gate, Quota};
use super::request::{Api, Request};
use super::wire::{Answer, frames};
use super::{Shared, chat, gemini, messages, responses};

pub(super) async fn handle(
    State(shared): State<Arc<Shared>>,
    http: axum::extract::Request,
) -> Response {
    let arrived = Instant::now();
    let path = http.uri().path().to_owned();
    let bytes = axum::body::to_bytes(http.into_body(), usize::MAX)
        .await
        .unwrap_or_default();
    let (Some(api), Ok(body)) = (api_of(&path), serde_json::from_slice::<Value>(&bytes)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let streams = body["stream"] == true || path.ends_with(":streamGenerateContent");
    let mut request = Request::new(api, &body, arrived);
    match api {
        Api::Messages => messages::read(&mut request, &body),
        Api::Responses => responses::read(&mut request, &body),
        Api::Chat => chat::read(&mut request, &body),
        Api::Gemini => {
            request.model = path.rsplit(['/', ':']).nth(1).unwrap_or_default().into();
            gemini::read(&mut request, &body);
        }
    }
    // A script may block, or panic; the sandbox fails the test for that when it ends.
    let Ok((reply, answer)) = tokio::task::spawn_blocking(move || shared.answer(request)).await
    else {
        return refuse(Failure::Status(400));
    };
    Gate::pass(reply.stall).await;
    match reply.failure {
        Some(failure) => refuse(failure),
        None => {
            let headers = reply
                .quota
                .map(|quota| quota_headers(quota, "allowed"))
                .unwrap_or_default();
            (
                AppendHeaders(headers),
                respond(api, &answer, streams, reply.stream),
            )
                .into_response()
        }
    }
}

fn api_of(path: &str) -> Option<Api> {
    let endings = [
        ("/messages", Api::Messages),
        ("/responses", Api::Responses),
        ("/chat/completions", Api::Chat),
        (":streamGenerateContent", Api::Gemini),
        (":generateContent", Api::Gemini),
    ];
    endings
        .into_iter()
        .find(|(ending, _)| path.ends_with(ending))
        .map(|(_, api)| api)
}

fn respond(api: Api, answer: &Answer, streams: bool, gate: Option<Gate>) -> Response {
    let wire = match api {
        Api::Messages => messages::write(answer),
        Api::Responses => responses::write(answer),
        Api::Chat => chat::write(answer),
        Api::Gemini => gemini::write(answer),
    };
    if !streams {
        return Json(wire.whole).into_response();
    }
    let tail = stream::once(async move {
        Gate::pass(gate).await;
        frames(&wire.tail)
    });
    let events = stream::iter([frames(&wire.head)])
        .chain(tail)
        .map(Ok::<_, Infallible>);
    (
        [("content-type", "text/event-stream")],
        Body::from_stream(events),
    )
        .into_response()
}

/// One refusal serves every CLI: each reads its own headers and fields, and ignores the rest.
fn refuse(failure: Failure) -> Response {
    let (status, mut headers, error) = match failure {
        Failure::Limit { resets_at } => (
            429,
            quota_headers(
                Quota {
                    used_percent: 100,
                    resets_at,
                },
                "rejected",
            ),
            json!({"type": "usage_limit_reached", "message": "The usage limit has been reached", "plan_type": "plus", "resets_at": resets_at}),
        ),
        Failure::Status(status) => (
            status,
            Vec::new(),
            json!({"type": "api_error", "message": "The mock model failed this request"}),
        ),
    };
    // Copilot and Kimi retry regardless; a short wait makes them give up within seconds.
    headers.extend([
        ("retry-after", "1".into()),
        ("x-should-retry", "false".into()),
    ]);
    let status = StatusCode::from_u16(status).expect("the script gave an HTTP status");
    (
        status,
        AppendHeaders(headers),
        Json(json!({"type": "error", "error": error})),
    )
        .into_response()
}

fn quota_headers(quota: Quota, status: &str) -> Vec<(&'static str, String)> {
    let resets_at = quota.resets_at.to_string();
    vec![
        ("anthropic-ratelimit-unified-status", status.into()),
        ("anthropic-ratelimit-unified-reset", resets_at.clone()),
        (
            "anthropic-ratelimit-unified-representative-claim",
            "five_hour".into(),
        ),
        (
            "anthropic-ratelimit-unified-5h-utilization",
            (f64::from(quota.used_percent) / 100.0).to_string(),
        ),
        ("anthropic-ratelimit-unified-5h-reset", resets_at.clone()),
        (
            "x-codex-primary-used-percent",
            quota.used_percent.to_string(),
        ),
        ("x-codex-primary-window-minutes", "300".into()),
        ("x-codex-primary-reset-at", resets_at),
    ]
}
