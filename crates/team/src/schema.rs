//! JSON Schemas of the files that a team reads and writes.

use std::path::Path;

use schemars::{JsonSchema, schema_for};
use serde_json::Value;
use shogun_ledger::{Ledger, Plan};
use shogun_roster::Theme;

use crate::{Error, Result, Settings, Template};

/// The schema of one kind of file, generated from the type that reads it.
#[derive(Clone, Copy, Debug)]
pub struct Schema {
    /// The kind of file.
    pub name: &'static str,
    generate: fn() -> Value,
}

impl Schema {
    /// Every schema.
    pub const ALL: &[Self] = &[
        Self {
            name: "settings",
            generate: || schema_for!(Settings).into(),
        },
        Self {
            name: "theme",
            generate: || schema_for!(Theme).into(),
        },
        Self {
            name: "template",
            generate: || schema_for!(Template).into(),
        },
        Self {
            name: "plan",
            generate: || schema_for!(Plan).into(),
        },
        Self {
            name: "inbox",
            generate: || schema_for!(Inbox).into(),
        },
        Self {
            name: "ledger",
            generate: Ledger::schema,
        },
        Self {
            name: "usage",
            generate: || schema_for!(crate::cost::Book).into(),
        },
    ];

    /// The schema of this name.
    ///
    /// # Errors
    /// There is none.
    pub fn named(name: &str) -> Result<Self> {
        Self::ALL
            .iter()
            .find(|schema| schema.name == name)
            .copied()
            .ok_or_else(|| {
                let names: Vec<_> = Self::ALL.iter().map(|schema| schema.name).collect();
                Error::refused(format!("no schema named `{name}`"))
                    .with_hint(crate::text::suggest(name, &names))
            })
    }

    /// The schema itself.
    pub fn json(self) -> Value {
        (self.generate)()
    }

    /// The schema as its file holds it.
    pub fn text(self) -> String {
        format!("{:#}\n", self.json())
    }

    /// The first line for a YAML file beside a `schema` folder, which tells editors what to check it against.
    pub fn modeline(name: &str) -> String {
        format!("# yaml-language-server: $schema=schema/{name}.json\n")
    }

    /// Writes the schemas of the files in a home's `config` folder, where their modelines point.
    pub(crate) fn write_for_editors(config: &Path) -> Result<()> {
        for name in ["settings", "theme"] {
            let path = config.join(format!("schema/{name}.json"));
            shogun_store::replace_unsynced(&path, Self::named(name)?.text().as_bytes())?;
        }
        Ok(())
    }
}

/// One agent's inbox. Outside scripts may add messages, and fields of their own.
#[derive(JsonSchema)]
#[expect(
    dead_code,
    reason = "it only describes the file, so that the mailbox crate needs no schemars"
)]
struct Inbox {
    /// The messages, oldest first.
    messages: Option<Vec<Message>>,
}

/// One message.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "as for `Inbox`")]
struct Message {
    /// Unique in its inbox.
    id: Option<String>,
    /// An agent, or a script's name.
    from: Option<String>,
    /// A free word for the kind of mail.
    r#type: Option<String>,
    /// The sender's local time.
    timestamp: Option<String>,
    /// The text.
    content: String,
    /// Whether it has been read; no if left out.
    read: Option<bool>,
}
