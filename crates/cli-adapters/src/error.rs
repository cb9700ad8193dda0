use std::path::PathBuf;

/// The result of this crate's fallible calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong in describing, launching or talking to a CLI.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is neither built in nor described.
    #[error("no CLI named `{name}`")]
    UnknownCli {
        /// The name asked for.
        name: String,
        /// Every name that the catalog has.
        known: Vec<String>,
    },
    /// A description has a wrong field, pattern or template.
    #[error("clis.{cli}.{place}: {cause}")]
    Description {
        /// The CLI described.
        cli: String,
        /// The field, as a dotted path.
        place: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The request asks for something that this CLI can't do.
    #[error("`{cli}` has no {feature}")]
    Unsupported {
        /// The CLI.
        cli: String,
        /// What it lacks.
        feature: &'static str,
    },
    /// The person's own settings file for a CLI, which a plan builds on, doesn't parse.
    #[error("cannot read {}: {cause}", path.display())]
    Settings {
        /// The file.
        path: PathBuf,
        /// The parser's message.
        cause: String,
    },
    /// A hook was called with wrong arguments or a wrong payload.
    #[error("bad hook call: {0}")]
    Hook(String),
    /// A file or socket could not be used.
    #[error("cannot {action} {}", path.display())]
    Io {
        /// What was being done.
        action: &'static str,
        /// The file or socket.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A file could not be decoded or replaced.
    #[error(transparent)]
    Store(#[from] shogun_store::Error),
}

impl Error {
    /// The next step for the person, where there is one.
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::UnknownCli { name, known } => Some(match shogun_store::closest(name, known) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!(
                    "use one of {}, or describe it under `clis:`",
                    known.join(", ")
                ),
            }),
            Self::Description { cli, .. } => {
                Some(format!("correct `{cli}` under `clis:` in the settings"))
            }
            Self::Unsupported { cli, .. } => Some(format!(
                "choose another CLI, or add the part to `clis.{cli}.launch`"
            )),
            Self::Settings { .. } => Some("correct the file; the CLI reads it too".into()),
            Self::Store(error) => error.hint(),
            Self::Hook(_) | Self::Io { .. } => None,
        }
    }

    pub(crate) fn description(cli: &str, place: impl ToString, cause: impl ToString) -> Self {
        Self::Description {
            cli: cli.into(),
            place: place.to_string(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn io(
        action: &'static str,
        path: impl Into<PathBuf>,
    ) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io {
            action,
            path: path.into(),
            source,
        }
    }
}
