use std::path::PathBuf;

/// Why instructions could not be compiled. [`Error::hint`] gives the next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A part's file could not be read as text.
    #[error(transparent)]
    Read(#[from] shogun_store::Error),
    /// A folder of parts could not be listed.
    #[error("cannot list {}", path.display())]
    List {
        /// The folder.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A part has a name that nothing would ever include.
    #[error("{origin}: no instruction part is named `{name}`")]
    UnknownPart {
        /// The name given.
        name: String,
        /// The file that it came from, or else the name again.
        origin: String,
    },
    /// A profile asks for an optional part that is not there.
    #[error("no optional instruction part named `{0}`")]
    UnknownOptional(String),
    /// A template does not parse, or uses a value that does not exist.
    #[error("{origin}:{line}: {cause}")]
    Template {
        /// The part's file, or its name.
        origin: String,
        /// The line, from 1.
        line: usize,
        /// What is wrong.
        cause: String,
    },
}

impl Error {
    /// What to do next, in a sentence.
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::Read(error) => error.hint(),
            Self::List { .. } => None,
            Self::UnknownPart { .. } => Some(format!(
                "to add text, name it all, roles/ROLE, agents/ID or optional/NAME; to replace a part, use one of {}",
                crate::Compiler::builtin_parts().map(|(name, _)| name).collect::<Vec<_>>().join(", ")
            )),
            Self::UnknownOptional(name) => {
                Some(format!("`flocking` is built in; write any other as optional/{name}.md"))
            }
            Self::Template { .. } => Some(
                "this part is a Jinja template: put literal braces between {% raw %} and {% endraw %}"
                    .to_owned(),
            ),
        }
    }
}
