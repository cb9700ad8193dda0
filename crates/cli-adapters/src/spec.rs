//! The form of a CLI's description. Doc comments here become the settings schema's help text.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::{MapAccess, SeqAccess, Visitor, value};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::hook::Dialect;
use crate::{DialogKind, DialogOption, State};

/// How to run one agent CLI. For a built-in CLI, give only what differs; `null` removes a part.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Cli")]
pub(crate) struct Spec {
    /// Another CLI to start from.
    pub extends: Option<String>,
    /// The name shown to people.
    pub title: Option<String>,
    /// The program, with any fixed arguments. Defaults to the CLI's name.
    pub command: Option<String>,
    /// The command that installs it.
    pub install: Option<String>,
    /// The version that the description was tested against.
    pub tested: Option<Scalar>,
    /// The model to use when the strongest is asked for.
    pub strongest_model: Option<String>,
    /// More arguments, passed as they stand.
    pub args: Vec<Scalar>,
    /// More environment variables, passed as they stand.
    pub env: BTreeMap<String, Scalar>,
    /// Environment variables that it must not inherit.
    pub unset_env: Vec<String>,
    /// The hooks that it calls.
    pub hooks: Option<Hooks>,
    /// Named parts of the launch, applied in order. Their strings are Jinja templates.
    #[serde(deserialize_with = "in_order")]
    #[schemars(with = "BTreeMap<String, Option<PartForm>>")]
    pub launch: Vec<(String, PartForm)>,
    /// How to read its screen.
    pub screen: Screen,
    /// What starts a fresh context.
    pub reset: Vec<Step>,
    /// Whether a session-start hook follows a reset at once.
    #[serde(deserialize_with = "shogun_store::lenient_bool")]
    pub reset_is_reported: bool,
    /// What makes it exit.
    pub exit: Vec<Step>,
    /// What ends a running turn.
    pub interrupt: Vec<Step>,
    /// What changes the model for this session only. Templates see `model` and `effort`.
    pub switch_model: Vec<Step>,
}

/// One thing to do at a CLI's prompt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Paste this text, bracketed, and press Enter.
    Submit(String),
    /// Press this key, named as tmux names it.
    Key(String),
    /// Wait this many milliseconds.
    Pause(u64),
}

/// The hooks that a CLI calls.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hooks {
    /// Whose payloads and replies they use.
    pub dialect: Dialect,
    /// The events to register, as that CLI spells them.
    #[serde(default)]
    pub events: Vec<String>,
}

/// A part of the launch: a list of arguments, or the full form.
#[derive(Debug, JsonSchema)]
#[serde(untagged)]
pub(crate) enum PartForm {
    Args(Vec<Scalar>),
    Full(Box<Part>),
}

/// A part of the launch. One named after a variable applies only when that is set, and once for
/// each `item` if it is a list.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Part {
    /// An expression that must be true for the part to apply.
    pub when: Option<String>,
    /// An expression giving a list; the part applies once for each `item`.
    pub each: Option<String>,
    /// Arguments.
    pub args: Vec<Scalar>,
    /// Arguments that go after all others.
    pub last_args: Vec<Scalar>,
    /// Environment variables.
    pub env: BTreeMap<String, Scalar>,
    /// Settings, merged across parts and passed as `-c key=TOML`.
    pub overrides: Map<String, Value>,
    /// Files in the agent's state folder: text, or data for a `.json`, `.toml` or `.yaml` name.
    /// What several parts give for one file is merged.
    pub files: Map<String, Value>,
    /// Files that the CLI reads only from its working directory.
    pub workdir_files: Map<String, Value>,
    /// For a file in the state folder, the person's own file that it starts as a copy of.
    pub based_on: BTreeMap<String, String>,
    /// Symbolic links in the state folder, and their targets.
    pub links: BTreeMap<String, String>,
    /// Symbolic links in the working directory, and their targets.
    pub workdir_links: BTreeMap<String, String>,
    /// A folder from which an extension of the CLI takes prompts.
    pub spool: Option<String>,
}

/// How to read a CLI's screen. Patterns are regular expressions over plain text, with trailing
/// blanks removed; `^` and `$` match at each line and `\z` at the end of the region.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Screen {
    /// The input box, with a group `input` and perhaps a group `footer`. The last match counts.
    pub prompt: Option<String>,
    /// Input that is only a hint. Dim text is always taken for one.
    pub placeholder: Option<String>,
    /// A line that starts a new entry in the conversation; the `latest` region begins at the last.
    pub entry: Option<String>,
    /// Something that only this CLI shows, to recognise it in a pane.
    pub signature: Option<String>,
    /// The top edge of a dialog.
    pub dialog_top: Option<String>,
    /// Named rules. Of those that match, the first in this order wins: exited, waiting, starting,
    /// busy, limited, drafting, idle. With none, the input box tells drafting from idle.
    #[serde(deserialize_with = "in_order")]
    #[schemars(with = "BTreeMap<String, Option<Rule>>")]
    pub rules: Vec<(String, Rule)>,
}

/// One sign of a state.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    /// The state that it shows.
    pub state: State,
    /// Where to look.
    #[serde(default, rename = "in")]
    pub region: Region,
    /// What to find. A group named `dim` must be drawn dim. A dialog ends with this match.
    #[serde(rename = "match")]
    pub pattern: String,
    /// For `limited`: the notice is shown while a turn still runs, so it wins over `busy`.
    #[serde(default, deserialize_with = "shogun_store::lenient_bool")]
    pub during_turn: bool,
    /// For `waiting`: what the dialog is about.
    #[serde(default)]
    pub dialog: DialogKind,
    /// For `waiting`: the label of the option that says yes.
    pub approve: Option<String>,
    /// For `waiting`: the options, where they are not a vertical menu.
    #[serde(default)]
    pub options: Vec<DialogOption>,
    /// For `waiting`: the keys that say no. Defaults to Escape.
    pub dismiss: Option<Vec<String>>,
}

/// A part of the screen.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Region {
    /// All of it.
    #[default]
    Screen,
    /// All of it, when it has no input box.
    NoPrompt,
    /// Everything above the input box.
    Above,
    /// The last entry above the input box.
    Latest,
    /// Everything below the input box.
    Footer,
}

/// Text, which YAML may have read as a number or a boolean.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected text; quote it if it holds `{{` or `: `"
)]
pub(crate) enum Scalar {
    Text(String),
    Number(serde_json::Number),
    Bool(bool),
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Bool(value) => value.fmt(f),
        }
    }
}

// By hand, because an untagged enum would hide which field of the full form is wrong.
impl<'de> Deserialize<'de> for PartForm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Form;
        impl<'de> Visitor<'de> for Form {
            type Value = PartForm;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of arguments, or a mapping")
            }
            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<PartForm, A::Error> {
                Deserialize::deserialize(value::SeqAccessDeserializer::new(list))
                    .map(PartForm::Args)
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<PartForm, A::Error> {
                Deserialize::deserialize(value::MapAccessDeserializer::new(map)).map(PartForm::Full)
            }
        }
        deserializer.deserialize_any(Form)
    }
}

fn in_order<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<(String, T)>, D::Error> {
    struct Entries<T>(PhantomData<T>);
    impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
        type Value = Vec<(String, T)>;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a mapping from names")
        }
        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(Entries(PhantomData))
}
