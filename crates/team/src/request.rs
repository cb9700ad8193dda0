//! Who asks for what, and whether they may.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use shogun_roster::{Agent, Capability};

use crate::{Change, Error, ErrorKind, Reply, Result, Team, Verb};

/// The name that the person has in mail and in the ledger. No agent may take it.
pub const PERSON: &str = "person";
/// The name under which Shogun itself writes. No agent may take it.
pub const SUPERVISOR: &str = "supervisor";

/// A verb with all that is needed to run it in another process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// Who asks.
    pub caller: Caller,
    /// With a key, a repeat of this request changes nothing and gets the first reply.
    pub key: Option<String>,
    /// The attempt of the task that a report is about; a stale one is refused.
    pub attempt: Option<u32>,
    /// The folder that relative paths start from; the project if none.
    pub cwd: Option<PathBuf>,
    /// What is asked.
    pub verb: Verb,
}

impl Request {
    /// A request with no key, attempt or folder.
    pub fn new(caller: Caller, verb: impl Into<Verb>) -> Self {
        Self {
            caller,
            key: None,
            attempt: None,
            cwd: None,
            verb: verb.into(),
        }
    }
}

/// Who makes a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caller {
    /// The owner, who may do anything.
    Person,
    /// An agent, which has only its role's capabilities.
    Agent(String),
}

/// Who may use a verb, beside the person.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// Every agent.
    Anyone,
    /// Agents with at least one of these capabilities.
    Any(&'static [Capability]),
    /// No agent.
    Person,
}

impl Access {
    /// What an agent is told when it tries something that is the person's alone.
    pub fn refuse_agent(name: &str) -> Error {
        Error::refused(format!("only the person may do that, and you are `{name}`"))
            .with_hint("if it is needed, say so with `shogun ask`")
    }

    /// Whether `agent` may.
    pub fn allows(self, agent: &Agent) -> bool {
        match self {
            Self::Anyone => true,
            Self::Any(capabilities) => capabilities.iter().any(|&capability| agent.can(capability)),
            Self::Person => false,
        }
    }
}

/// A verb's arguments, and what it does with them.
pub trait Run {
    /// What it returns, and prints with `--json`.
    type Output: Serialize + DeserializeOwned;
    /// Who may use it.
    const ACCESS: Access;
    /// Its actions, if it is a group such as `todo`. Each has its own access as well.
    const ACTIONS: &[crate::verbs::VerbInfo] = &[];

    /// Does it, for a caller whose access has been checked.
    ///
    /// # Errors
    /// The verb's own refusals and failures.
    fn run(self, call: &Call<'_>) -> Result<Self::Output>;

    /// The argument that `-` may stand for on a command line.
    fn text(&mut self) -> Option<&mut String> {
        None
    }
}

/// A request on its way through a verb.
pub struct Call<'a> {
    /// The team that is asked.
    pub team: &'a Team,
    /// The agent that asks; none for the person.
    pub agent: Option<&'a Agent>,
    /// See [`Request::key`]. Callers and verbs do not share keys.
    pub key: Option<String>,
    /// See [`Request::attempt`].
    pub attempt: Option<u32>,
    /// See [`Request::cwd`].
    pub cwd: Option<PathBuf>,
    /// The caller's name if it is no agent: the person's, or on a hub a member's.
    pub(crate) person: &'a str,
    /// The folder of the files that came with a member's request. It may name no others.
    pub(crate) shipped: Option<&'a Path>,
}

impl<'a> Call<'a> {
    /// The caller's name in mail and in the ledger.
    pub fn name(&self) -> &'a str {
        self.agent.map_or(self.person, |agent| agent.id.as_str())
    }

    /// Refuses a caller that `access` does not cover, and tells it the right route.
    ///
    /// # Errors
    /// That refusal.
    pub fn require(&self, access: Access) -> Result<()> {
        match (self.agent.filter(|agent| !access.allows(agent)), access) {
            (None, _) => Ok(()),
            (Some(agent), Access::Any([first, ..])) => {
                Ok(self.team.roster().require(agent, *first)?)
            }
            (Some(agent), _) => Err(Access::refuse_agent(agent.id.as_str())),
        }
    }

    /// Starts the verb's one change to the ledger.
    ///
    /// # Errors
    /// The ledger can't be locked or read, or [`ErrorKind::Repeated`]; pass that on.
    pub fn begin(&self) -> Result<Change<'a>> {
        self.team.begin(self.name())?.keyed(self.key.clone())
    }

    pub(crate) fn submit(self, key: Option<String>, verb: Verb) -> Result<Reply> {
        let key = key.map(|key| format!("{}/{}/{key}", self.name(), verb.name()));
        verb.dispatch(&Self { key, ..self })
    }

    pub(crate) fn run<V: Run>(&self, verb: V) -> Result<V::Output> {
        self.require(V::ACCESS)?;
        // What the first request changed may be the very reason that its repeat is refused.
        let unless_repeated = |error: Error| {
            let may_be_repeat = self.key.is_some() && error.kind == ErrorKind::Refused;
            let repeat = may_be_repeat.then(|| self.begin().err()).flatten();
            repeat
                .filter(|found| found.kind == ErrorKind::Repeated)
                .unwrap_or(error)
        };
        match verb.run(self).map_err(unless_repeated) {
            Err(Error {
                kind: ErrorKind::Repeated,
                message,
                ..
            }) => Ok(serde_json::from_str(&message)?),
            outcome => outcome,
        }
    }
}

impl Team {
    /// Runs any verb.
    ///
    /// # Errors
    /// The caller is unknown or may not use the verb, or the verb refuses or fails.
    pub fn submit(&self, request: Request) -> Result<Reply> {
        let call = Call {
            attempt: request.attempt,
            cwd: request.cwd.clone(),
            ..self.as_caller(&request.caller)?
        };
        if self.is_for_the_hub(&request.verb) {
            return self.forward(&call, request);
        }
        call.submit(request.key, request.verb)
    }

    /// Runs one verb, with a typed reply.
    ///
    /// # Errors
    /// As for [`submit`](Self::submit).
    pub fn call<V: Run + Into<Verb>>(&self, caller: &Caller, verb: V) -> Result<V::Output> {
        if self.member().is_some() {
            return match self.submit(Request::new(caller.clone(), verb))? {
                Reply::Queued(_) => Err(Error::new(
                    ErrorKind::TimedOut,
                    "the hub is out of reach; this goes there once it is back",
                )),
                reply => Ok(serde_json::from_str(&reply.to_json()?)?),
            };
        }
        self.as_caller(caller)?.run(verb)
    }

    /// A call by `caller`, with no key, attempt or folder.
    ///
    /// # Errors
    /// The caller is not in the roster, or is an agent and a data folder has become a link.
    pub fn as_caller(&self, caller: &Caller) -> Result<Call<'_>> {
        let agent = match caller {
            Caller::Person => None,
            Caller::Agent(name) => {
                self.home().refuse_links()?;
                Some(self.roster().get(name)?)
            }
        };
        Ok(Call {
            team: self,
            agent,
            key: None,
            attempt: None,
            cwd: None,
            person: PERSON,
            shipped: None,
        })
    }
}
