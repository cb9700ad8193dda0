use serde::Serialize;

/// The agent that instructions are compiled for. Empty fields are left out of the text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Profile {
    /// The role's name.
    pub role: String,
    /// Its capabilities: `command`, `plan`, `spawn`, `work`, `analyse`, `review`. Others are
    /// only passed on to templates.
    pub can: Vec<String>,
    /// The CLI that it runs on, such as `claude`.
    pub cli: String,
    /// The heading: the role's name for people.
    pub title: String,
    /// The agent's id, when the text is for one agent and not a whole role.
    pub agent: String,
    /// Whom it reports to.
    pub superior: String,
    /// How it should think of itself and speak.
    pub persona: String,
    /// The language that it should write in.
    pub language: String,
    /// For a planner, the agents that can take its tasks, as a phrase.
    pub workers: String,
    /// Optional parts to include, such as `flocking`.
    pub optional: Vec<String>,
    /// What this agent in particular is for. Plain text, placed last under its own heading.
    pub mission: String,
}

impl Profile {
    /// A profile with only what is needed to choose the parts.
    pub fn new(role: &str, can: impl IntoIterator<Item = impl ToString>, cli: &str) -> Self {
        Self {
            role: role.to_owned(),
            can: can
                .into_iter()
                .map(|capability| capability.to_string())
                .collect(),
            cli: cli.to_owned(),
            title: role.to_owned(),
            ..Self::default()
        }
    }

    pub(crate) fn can(&self, capability: &str) -> bool {
        self.can.iter().any(|has| has == capability)
    }
}
