//! Looking at the team's skills, and teaching an outside agent to drive the team.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::group::group;
use crate::skills::DRIVER;
pub use crate::skills::Skill;
use crate::text::suggest;
use crate::{Access, Call, Error, Result, Run};

group! {
    /// Look at the team's skills, or teach your everyday agent to drive a team.
    SkillArgs(SkillAction) -> Skills, for Access::Anyone;
    /// List the skills that the team has
    "list" => List(ListArgs),
    /// Print a skill
    "show" => Show(ShowArgs),
    /// Teach your everyday agent to start and drive a team
    "install" => Install(InstallArgs),
}

/// What an action of `skill` returns.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Skills {
    /// Every skill.
    List(Vec<Skill>),
    /// One skill.
    One(Skill),
    /// The skill that drives a team.
    Installed {
        /// Where it was put.
        path: PathBuf,
    },
}

/// List the skills that the team has.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListArgs {}

impl Run for ListArgs {
    type Output = Skills;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Skills> {
        skills(call).map(Skills::List)
    }
}

/// Print a skill's instructions.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowArgs {
    /// The skill
    pub name: String,
}

impl Run for ShowArgs {
    type Output = Skills;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Skills> {
        let skills = skills(call)?;
        skills
            .iter()
            .find(|skill| skill.name == self.name)
            .cloned()
            .map(Skills::One)
            .ok_or_else(|| {
                let names: Vec<_> = skills.iter().map(|skill| &skill.name).collect();
                Error::refused(format!("no skill named `{}`", self.name))
                    .with_hint(suggest(&self.name, &names))
            })
    }
}

/// The person does not have to wait for a supervisor to install what has been written.
fn skills(call: &Call<'_>) -> Result<Vec<Skill>> {
    if call.agent.is_none() {
        call.team.install_skills()?;
    }
    Ok(call.team.skills())
}

/// Write a skill named `shogun` among the personal skills of an agent that you use every day.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InstallArgs {
    /// The agent
    #[arg(long, ignore_case = true)]
    pub cli: EverydayAgent,
    /// Its skills folder, if that is not the usual one
    #[arg(long, value_name = "FOLDER")]
    pub dir: Option<PathBuf>,
    /// Replace a skill of that name that differs
    #[arg(long)]
    #[serde(default)]
    pub force: bool,
}

/// An agent that can learn to drive a team.
#[derive(Clone, Copy, Debug, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EverydayAgent {
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// OpenClaw
    Openclaw,
    /// Hermes Agent
    Hermes,
}

impl InstallArgs {
    /// Installs the skill for the person whose home folder is `user_folder`. It needs no team.
    ///
    /// # Errors
    /// Another skill of that name is there, or the file can't be written.
    pub fn install(self, user_folder: Option<&Path>) -> Result<Skills> {
        let usual = match self.cli {
            EverydayAgent::Claude => ".claude/skills",
            EverydayAgent::Codex => ".codex/skills",
            EverydayAgent::Openclaw => ".openclaw/skills",
            EverydayAgent::Hermes => ".hermes/skills",
        };
        let folder = self.dir.or(user_folder.map(|folder| folder.join(usual)));
        let path = folder
            .ok_or_else(|| Error::refused("your home folder is not known").with_hint("give --dir"))?
            .join("shogun/SKILL.md");
        if !self.force && shogun_store::read_text(&path)?.is_some_and(|text| text != DRIVER) {
            return Err(
                Error::refused(format!("{} is there, and differs", path.display()))
                    .with_hint("--force replaces it"),
            );
        }
        shogun_store::replace(&path, DRIVER.as_bytes())?;
        Ok(Skills::Installed { path })
    }
}

impl Run for InstallArgs {
    type Output = Skills;
    const ACCESS: Access = Access::Person;

    fn run(self, call: &Call<'_>) -> Result<Skills> {
        self.install(call.team.home().user_folder())
    }
}
