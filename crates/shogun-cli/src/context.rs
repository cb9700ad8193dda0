//! Who runs the command, and on which team.

use std::ffi::OsString;
use std::path::{self, PathBuf};

use shogun_supervisor::Host;
use shogun_team::{Access, Caller, Error, Home, Request, Result, Team, Verb};

use crate::args::Globals;
use crate::output::Output;

/// The global flags and the environment, read once.
pub struct Context {
    pub out: Output,
    globals: Globals,
    /// Set at launch for agents; the person has none.
    own_name: Option<String>,
    own_home: Option<PathBuf>,
}

impl Context {
    pub fn new(globals: Globals) -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        Self {
            out: Output::new(globals.json),
            globals,
            own_name: variable("SHOGUN_AGENT").map(|name| name.to_string_lossy().into_owned()),
            own_home: variable("SHOGUN_HOME").map(PathBuf::from),
        }
    }

    pub fn caller(&self) -> Result<Caller> {
        match (&self.own_name, &self.globals.as_agent) {
            (Some(own), Some(_)) => Err(Error::refused(format!(
                "you are `{own}`, and only the person may use --as"
            ))
            .with_hint("leave it out")),
            (Some(name), None) | (None, Some(name)) => Ok(Caller::Agent(name.clone())),
            (None, None) => Ok(Caller::Person),
        }
    }

    /// Refuses agents, for the commands that are the person's alone.
    pub fn require_person(&self) -> Result<()> {
        match self.caller()? {
            Caller::Person => Ok(()),
            Caller::Agent(name) => Err(Access::refuse_agent(&name)),
        }
    }

    /// The home that exists.
    pub fn home(&self) -> Result<Home> {
        let home = self.named_home()?.map_or_else(|| Home::find(&cwd()?), Ok)?;
        Ok(home.of_user(std::env::home_dir()))
    }

    /// The home that `--home` or the environment names, which need not exist.
    pub fn named_home(&self) -> Result<Option<Home>> {
        if let (Some(name), Some(asked)) = (&self.own_name, &self.globals.home) {
            let own = self.own_home.clone().map_or_else(
                || Ok::<_, Error>(Home::find(&cwd()?)?.root().to_owned()),
                Ok,
            );
            if own
                .ok()
                .and_then(|own| own.canonicalize().ok())
                .is_none_or(|own| asked.canonicalize().ok() != Some(own))
            {
                return Err(Error::refused(format!(
                    "you are `{name}`, and may use only your own team's home"
                ))
                .with_hint("leave out --home"));
            }
        }
        let named = self.globals.home.as_ref().or(self.own_home.as_ref());
        named
            .map(|root| {
                path::absolute(root)
                    .map(Home::at)
                    .map_err(Error::at("find", root))
            })
            .transpose()
    }

    /// Where a new home goes.
    pub fn new_home(&self) -> Result<Home> {
        let home = self
            .named_home()?
            .map_or_else(|| cwd().map(|cwd| Home::within(&cwd)), Ok)?;
        Ok(home.of_user(std::env::home_dir()))
    }

    pub fn team(&self) -> Result<Team> {
        Team::open(self.home()?)
    }

    /// This program and this environment, for the agents that it starts.
    pub fn host(&self) -> Result<Host> {
        let text = |(name, value): (OsString, OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Ok(Host {
            program: std::env::current_exe().map_err(Error::at("find", "this program".as_ref()))?,
            env: std::env::vars_os().filter_map(text).collect(),
        })
    }

    pub fn request(&self, verb: impl Into<Verb>) -> Result<Request> {
        let Globals { key, attempt, .. } = &self.globals;
        Ok(Request {
            key: key.clone(),
            attempt: *attempt,
            cwd: cwd().ok(),
            ..Request::new(self.caller()?, verb)
        })
    }
}

pub fn cwd() -> Result<PathBuf> {
    std::env::current_dir().map_err(Error::at("find", "the working directory".as_ref()))
}

/// One of the user's XDG folders: what `variable` names, or else `usual` in the home directory.
pub fn user_folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).filter(|value| !value.is_empty());
    named
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(usual)))
}
