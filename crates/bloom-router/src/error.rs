/// Why an input was refused. [`Error::hint`] gives the next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not YAML of the right shape.
    #[error(transparent)]
    Yaml(#[from] shogun_store::Error),
    /// Not a level from 1 to 6.
    #[error("`{0}` is not a Bloom level: use 1 to 6, or L1 to L6")]
    BadLevel(String),
    /// Not a level or a rising range of levels.
    #[error("`{0}` is not a range of Bloom levels: write it as L3 or L1-L2")]
    BadRange(String),
    /// The catalogue has no such subscription.
    #[error("no plan named `{name}`")]
    UnknownPlan {
        /// The name given.
        name: String,
        /// The plans that exist.
        known: Vec<String>,
    },
}

impl Error {
    /// What to do next, where the message does not say.
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::Yaml(error) => error.hint(),
            Self::UnknownPlan { known, .. } => Some(format!("the plans are {}", known.join(", "))),
            Self::BadLevel(_) | Self::BadRange(_) => None,
        }
    }
}
