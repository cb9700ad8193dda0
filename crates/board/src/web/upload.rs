//! A screenshot or a photo, for the commander.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::response::Response;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use shogun_team::verbs::mail::SendArgs;
use shogun_team::{Caller, Error, ErrorKind};

use super::App;
use super::routes::{Refusal, reply};

pub const MAX_BYTES: usize = 25 << 20;

#[derive(Deserialize)]
pub struct Note {
    #[serde(default)]
    note: String,
}

pub async fn image(
    State(app): State<Arc<App>>,
    Query(Note { note }): Query<Note>,
    bytes: Bytes,
) -> Result<Response, Refusal> {
    let extension = match &bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xff, 0xd8, 0xff, ..] => "jpg",
        [b'G', b'I', b'F', b'8', ..] => "gif",
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => "webp",
        _ => {
            return Err(Error::new(
                ErrorKind::Usage,
                "that is not a PNG, JPEG, GIF or WebP image",
            )
            .into());
        }
    };
    reply(&app, move |team| {
        // Named by its content, so that no name of the sender's is trusted. Agents may read `queue/`.
        let path = team.home().queue().join(format!(
            "uploads/{:.16x}.{extension}",
            Sha256::digest(&bytes)
        ));
        shogun_store::replace(&path, &bytes)?;
        let reader = team
            .roster()
            .commander()
            .unwrap_or_else(|| team.roster().top_planner());
        let text = format!(
            "The person sent an image. Look at it: {}\n\n{note}",
            path.display()
        );
        let mail = SendArgs {
            to: reader.id.to_string(),
            text,
            kind: Some("image".into()),
            from: None,
        };
        Ok(serde_json::to_string(&team.call(&Caller::Person, mail)?)?)
    })
    .await
}
