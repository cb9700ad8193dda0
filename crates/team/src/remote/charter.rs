//! What a member is told of the team. It holds no command, path or secret of the hub's.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shogun_roster::{AgentId, Member, Theme};

use crate::settings::RelaySettings;
use crate::{Error, Home, Result, Team};

/// The team's shape, as the hub has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charter {
    theme: String,
    /// The hub's own theme file, if it has one.
    own_theme: Option<String>,
    locale: Option<String>,
    agents: Vec<Member>,
    /// Where the project is within its repository, if agents have worktrees.
    within_repository: Option<PathBuf>,
}

/// A member's own choices, which the hub has no say in.
#[derive(Clone, Debug)]
pub struct Joining {
    /// The broker, this member's name and its agents.
    pub relay: RelaySettings,
    /// The CLI that its agents run; as it was, if none.
    pub cli: Option<String>,
}

impl Team {
    /// On the hub, what members are told.
    ///
    /// # Errors
    /// The theme file can't be read.
    pub fn charter(&self) -> Result<Charter> {
        let project = self.project();
        let top = project.ancestors().find(|folder| self.is_checkout(folder));
        let member = |agent: &shogun_roster::Agent| Member {
            id: agent.id.clone(),
            role: agent.role.clone(),
            reports_to: agent.reports_to.clone(),
        };
        Ok(Charter {
            theme: self.settings().theme.clone(),
            own_theme: shogun_store::read_text(&self.home().theme())?,
            locale: self.settings().locale.clone(),
            agents: self.roster().agents().iter().map(member).collect(),
            within_repository: top
                .and_then(|top| project.strip_prefix(top).ok())
                .map(Path::to_owned),
        })
    }

    /// On the hub, puts `agents` on `member`. One that no setting gives to it may be taken only if `open`.
    ///
    /// # Errors
    /// An agent is unknown or is not the member's to host, or the name is an agent's.
    pub fn admit(&self, member: &AgentId, agents: &[AgentId], open: bool) -> Result<Team> {
        if self.roster().find(member).is_some()
            || [crate::PERSON, crate::SUPERVISOR, "hub"].contains(&member.as_str())
        {
            return Err(
                Error::refused(format!("`{member}` can't name a member of this team"))
                    .with_hint("choose another with --name"),
            );
        }
        let mut taken = Vec::new();
        for name in agents {
            let agent = self.roster().get(name)?;
            let hint = format!(
                "on the hub, `shogun config set agents.{}.machine {member}` gives it to you",
                agent.id
            );
            match self.machine_of(agent) {
                Some(owner) if owner == member.as_str() => {}
                None if open => taken.push(agent.id.as_str()),
                owner => {
                    return Err(Error::refused(format!(
                        "`{}` runs on {}",
                        agent.id,
                        owner.unwrap_or("the hub")
                    ))
                    .with_hint(hint));
                }
            }
        }
        if let Some(missing) = self
            .hosted_by(member.as_str())
            .find(|agent| !agents.contains(&agent.id))
        {
            return Err(Error::refused(format!(
                "the hub also has `{}` on `{member}`, and nobody would run it",
                missing.id
            ))
            .with_hint(format!(
                "add it to --agents, or on the hub run `shogun config unset agents.{}.machine`",
                missing.id
            )));
        }
        if taken.is_empty() {
            return Ok(self.clone());
        }
        self.home().edit_settings(|text| {
            self.home().list_agents(text)?;
            taken
                .iter()
                .try_for_each(|agent| text.set(&["agents", agent, "machine"], member))
        })?;
        self.reopen()
    }
}

impl Charter {
    /// Makes `home` a member's home for this team, or brings it up to date. The member's own settings stay.
    ///
    /// # Errors
    /// The home has a team with work of its own, or can't be written.
    pub fn install(&self, home: &Home, joining: &Joining) -> Result<Team> {
        if !home.exists() {
            Team::create(
                home.clone(),
                &format!("format: {}\n", crate::settings::FORMAT),
            )?;
        }
        Self::check_room(home)?;
        if let Some(text) = &self.own_theme {
            Theme::from_yaml(text, "the hub's theme".as_ref())?;
            shogun_store::replace(&home.theme(), text.as_bytes())?;
        }
        let beside = home.root().parent().unwrap_or(home.root());
        let own_repository = self.within_repository.as_ref().filter(|_| {
            !beside
                .ancestors()
                .any(|folder| folder.join(".git").exists())
        });
        let project = own_repository
            .map(|within| make_repository(home, within))
            .transpose()?;
        home.edit_settings(|text| {
            let agents = self.agents.iter().map(|agent| {
                let mut entry = text
                    .get(&["agents", agent.id.as_str()])
                    .filter(|entry| entry.is_object())
                    .cloned()
                    .unwrap_or_else(|| json!({ "id": agent.id }));
                (entry["role"], entry["reports_to"]) = (json!(agent.role), json!(agent.reports_to));
                without_nulls(entry)
            });
            let wanted = [
                ("theme", json!(self.theme)),
                ("locale", json!(self.locale)),
                ("cli", json!(joining.cli)),
                ("project", json!(project)),
                ("worktrees", json!(self.within_repository.is_some())),
                ("relay", without_nulls(json!(joining.relay))),
                ("agents", agents.collect()),
            ];
            for (key, value) in wanted {
                if !value.is_null() && text.get(&[key]) != Some(&value) {
                    text.set(&[key], value)?;
                }
            }
            Ok(())
        })
    }

    /// Refuses a home whose ledger a mirror would overwrite.
    ///
    /// # Errors
    /// That refusal.
    pub fn check_room(home: &Home) -> Result<()> {
        let team = home
            .exists()
            .then(|| Team::open(home.clone()))
            .transpose()?;
        match team.filter(|team| team.member().is_none() && team.ledger().path().exists()) {
            Some(_) => Err(Error::refused(format!(
                "{} has a team with work of its own",
                home.root().display()
            ))
            .with_hint("join from another folder, or name a new home with --home")),
            None => Ok(()),
        }
    }
}

fn without_nulls(mut value: Value) -> Value {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| !field.is_null());
    }
    value
}

/// Where the member has no clone of the project, the hub's code goes into an empty repository in its home.
fn make_repository(home: &Home, within: &Path) -> Result<PathBuf> {
    let top = home.join("project");
    let project: PathBuf = top
        .components()
        .chain(
            within
                .components()
                .filter(|part| matches!(part, Component::Normal(_))),
        )
        .collect();
    shogun_store::create_folder(&project)?;
    shogun_worktrees::Repository::create(&top)?;
    Ok(project)
}
