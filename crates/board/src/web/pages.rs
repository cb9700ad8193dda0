//! The API's calls that only look.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::response::Response;
use serde_json::{Value, json};
use shogun_team::cost::CostArgs;
use shogun_team::landing::Diff;
use shogun_team::ledger::{Id, OrderId, Records, Report, TaskId};
use shogun_team::roster::Words;
use shogun_team::verbs::orders::{Attachment, ResultArgs};
use shogun_team::verbs::status::StatusArgs;
use shogun_team::{Caller, ErrorKind, Result, Team};

use super::App;
use super::markdown::{Node, parse};
use super::routes::{Refusal, reply};
use crate::Board;

/// The most of a patch that a page shows; `shogun diff` has the rest.
const DIFF_BYTES: usize = 200_000;

type Page = Result<Response, Refusal>;

async fn page(app: &App, read: impl FnOnce(&Team) -> Result<Value> + Send + 'static) -> Page {
    reply(app, |team| Ok(read(team)?.to_string())).await
}

pub async fn status(State(app): State<Arc<App>>) -> Page {
    page(&app, |team| {
        Ok(json!(team.call(&Caller::Person, StatusArgs::default())?))
    })
    .await
}

pub async fn board(State(app): State<Arc<App>>) -> Page {
    reply(&app, |team| Ok(serde_json::to_string(&Board::read(team)?)?)).await
}

pub async fn words(State(app): State<Arc<App>>, Path(locale): Path<String>) -> Page {
    page(&app, move |team| {
        let words = Words::new(&team.theme()?, &locale)?;
        Ok(json!(
            words
                .iter()
                .filter(|(key, _)| key.starts_with("status."))
                .collect::<BTreeMap<_, _>>()
        ))
    })
    .await
}

pub async fn order(State(app): State<Arc<App>>, Path(order): Path<OrderId>) -> Page {
    page(&app, move |team| {
        let outcome = team.call(&Caller::Person, ResultArgs { order })?;
        let attachment = |Attachment { path, bytes, text }: &Attachment| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            json!({ "name": name, "bytes": bytes, "text": parse(text.as_deref().unwrap_or_default()) })
        };
        let attachments: Vec<_> = outcome.attachments.iter().map(attachment).collect();
        let result = rendered(outcome.order.result.as_ref());
        Ok(json!({ "order": outcome.order, "tasks": outcome.reports, "result": result, "attachments": attachments }))
    })
    .await
}

pub async fn task(State(app): State<Arc<App>>, Path(id): Path<TaskId>) -> Page {
    page(&app, move |team| {
        let task = team.snapshot()?.task(id)?.into_owned();
        Ok(json!({ "report": rendered(task.report.as_ref()), "task": task }))
    })
    .await
}

pub async fn diff(State(app): State<Arc<App>>, Path(id): Path<Id>) -> Page {
    page(&app, move |team| match team.diff(id) {
        Ok(Diff { patch, .. }) if patch.len() <= DIFF_BYTES => Ok(json!(patch)),
        Ok(Diff { patch, .. }) => Ok(json!(format!(
            "{}\n… shogun diff {id}",
            &patch[..patch.floor_char_boundary(DIFF_BYTES)]
        ))),
        // Work that has no branch has no diff to show.
        Err(error) if error.kind == ErrorKind::Refused => Ok(Value::Null),
        Err(error) => Err(error),
    })
    .await
}

pub async fn dashboard(State(app): State<Arc<App>>) -> Page {
    page(&app, |team| {
        Ok(json!(parse(&team.dashboard(&team.snapshot()?)?)))
    })
    .await
}

pub async fn cost(State(app): State<Arc<App>>) -> Page {
    page(&app, |team| {
        Ok(json!(team.call(&Caller::Person, CostArgs::default())?))
    })
    .await
}

fn rendered(report: Option<&Report>) -> Vec<Node> {
    parse(report.map_or("", |report| &report.text))
}
