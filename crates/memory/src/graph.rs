//! Reads the knowledge graph that the Memory MCP server keeps.

use std::path::Path;

use serde::Deserialize;

use crate::{Error, Kind, Note, Result};

#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
enum Line {
    Entity {
        name: String,
        entity_type: String,
        observations: Vec<String>,
    },
    Relation {
        from: String,
        to: String,
        relation_type: String,
    },
}

/// A note for each observation and each relation.
pub(crate) fn read(path: &Path) -> Result<Vec<Note>> {
    let text = shogun_store::read_text(path)?.ok_or_else(|| Error::Missing(path.to_owned()))?;
    let mut notes = Vec::new();
    for (json, line) in text
        .lines()
        .zip(1..)
        .filter(|(json, _)| !json.trim().is_empty())
    {
        let parsed = serde_json::from_str(json).map_err(|error| {
            let cause = error
                .to_string()
                .replace(" at line 1 column ", " at column ");
            Error::Import {
                path: path.to_owned(),
                line,
                cause,
            }
        })?;
        match parsed {
            Line::Entity {
                name,
                entity_type,
                mut observations,
            } => {
                let kind = Kind::named_in(&entity_type)
                    .or(Kind::named_in(&name))
                    .unwrap_or(Kind::Note);
                if observations.is_empty() {
                    observations.push(entity_type);
                }
                notes.extend(observations.iter().map(|seen| Note {
                    kind,
                    text: format!("{name}: {seen}"),
                }));
            }
            Line::Relation {
                from,
                to,
                relation_type,
            } => {
                let text = format!("{from} {} {to}", relation_type.replace('_', " "));
                notes.push(Note {
                    kind: Kind::Note,
                    text,
                });
            }
        }
    }
    Ok(notes)
}
