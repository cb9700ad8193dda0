//! Registering the folders that orders can be sent to.

use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use shogun_ledger::Records;

use super::group::group;
use crate::projects::check_name;
use crate::settings::ProjectSettings;
use crate::{Access, Call, Error, Result, Run, Team};

const SECTIONS: [&str; 7] = [
    "What",
    "Why",
    "Who",
    "Constraints",
    "Current State",
    "Decisions",
    "Notes",
];

group! {
    /// Keep the folders that `order --project` can send work to.
    ProjectArgs(ProjectAction) -> Projects, for Access::Anyone;
    /// Register a folder as a project
    "add" => Add(AddArgs),
    /// List the projects
    "list" => List(ListArgs),
    /// Show a project, with its context
    "show" => Show(ShowArgs),
    /// Close a project to new orders
    "archive" => Archive(ArchiveArgs),
}

/// What an action of `project` returns.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Projects {
    /// Several projects, without their context.
    List(Vec<Project>),
    /// One project.
    One(Project),
}

/// A registered project.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Project {
    /// Its id.
    pub id: String,
    /// A longer name.
    pub name: Option<String>,
    /// Its working directory.
    pub path: PathBuf,
    /// What all its work is for.
    pub north_star: Option<String>,
    /// The commands that must pass in it.
    pub checks: Vec<String>,
    /// Whether it takes no more orders.
    pub archived: bool,
    /// The file that holds its context.
    pub context_file: PathBuf,
    /// That file's text, from `show` alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
}

impl Project {
    fn of(team: &Team, id: &str) -> Result<Self> {
        let ProjectSettings {
            name,
            north_star,
            archived,
            ..
        } = team.registered(id)?.clone();
        let (path, checks) = (team.folder_of(Some(id))?, team.checks_of(Some(id)).to_vec());
        Ok(Self {
            id: id.to_owned(),
            name,
            path,
            north_star,
            checks,
            archived,
            context_file: team.context_file(id),
            context: None,
        })
    }
}

/// Register a folder, anywhere on disk, and start its context file. Agents may then work in it.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddArgs {
    /// A short name for it
    pub id: String,
    /// Its working directory
    pub path: PathBuf,
    /// A longer name
    #[arg(long)]
    pub name: Option<String>,
    /// What all its work is for
    #[arg(long, value_name = "TEXT")]
    pub north_star: Option<String>,
    /// A command that must pass there, in place of the team's checks; may be repeated
    #[arg(long = "check", value_name = "COMMAND")]
    pub checks: Option<Vec<String>>,
}

impl Run for AddArgs {
    type Output = Projects;
    const ACCESS: Access = Access::Person;

    fn run(self, call: &Call<'_>) -> Result<Projects> {
        let Self {
            id,
            path,
            name,
            north_star,
            checks,
        } = self;
        let team = call.team;
        check_name("a project", &id)?;
        if team
            .settings()
            .projects
            .keys()
            .any(|known| known.eq_ignore_ascii_case(&id))
        {
            return Err(Error::refused(format!("there is a project `{id}` already"))
                .with_hint(format!("change it in {}", team.home().settings().display())));
        }
        let given = call
            .cwd
            .clone()
            .unwrap_or_else(|| team.project())
            .join(path);
        let path = given.canonicalize().map_err(Error::at("find", &given))?;
        if !path.is_dir() {
            return Err(Error::refused(format!(
                "{} is not a folder",
                path.display()
            )));
        }
        let file = team.context_file(&id);
        if !file.exists() {
            let sections: String = SECTIONS
                .iter()
                .flat_map(|section| ["\n## ", section, "\n"])
                .collect();
            shogun_store::replace(
                &file,
                format!("# {}\n{sections}", name.as_ref().unwrap_or(&id)).as_bytes(),
            )?;
        }
        let project = ProjectSettings {
            path,
            name,
            north_star,
            checks,
            ..ProjectSettings::default()
        };
        let team = team
            .home()
            .edit_settings(|settings| settings.set(&["projects", &id], project))?;
        Project::of(&team, &id).map(Projects::One)
    }
}

/// List the projects.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ListArgs {
    /// Add the archived ones
    #[arg(long)]
    pub all: bool,
}

impl Run for ListArgs {
    type Output = Projects;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Projects> {
        let shown = call
            .team
            .settings()
            .projects
            .iter()
            .filter(|(_, project)| self.all || !project.archived);
        shown
            .map(|(id, _)| Project::of(call.team, id))
            .collect::<Result<_>>()
            .map(Projects::List)
    }
}

/// Show a project, with its context.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowArgs {
    /// The project
    pub id: String,
}

impl Run for ShowArgs {
    type Output = Projects;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Projects> {
        let project = Project::of(call.team, &self.id)?;
        Ok(Projects::One(Project {
            context: shogun_store::read_text(&project.context_file)?,
            ..project
        }))
    }
}

/// Close a project to new orders. No file is touched.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ArchiveArgs {
    /// The project
    pub id: String,
    /// Open it again
    #[arg(long)]
    #[serde(default)]
    pub undo: bool,
}

impl Run for ArchiveArgs {
    type Output = Projects;
    const ACCESS: Access = Access::Person;

    fn run(self, call: &Call<'_>) -> Result<Projects> {
        call.team.registered(&self.id)?;
        let ledger = call.team.snapshot()?;
        // Agents are not let into an archived project, so such an order could never end.
        if let Some(order) = ledger
            .open_orders()
            .find(|order| !self.undo && order.project.as_ref() == Some(&self.id))
        {
            return Err(Error::refused(format!(
                "order `{}` is still open in `{}`",
                order.id, self.id
            ))
            .with_hint("let it end, or cancel it"));
        }
        let team = call.team.home().edit_settings(|settings| {
            settings.set(&["projects", &self.id, "archived"], !self.undo)
        })?;
        Project::of(&team, &self.id).map(Projects::One)
    }
}
