//! Folders beside the team's own that orders can be sent to.

use std::path::PathBuf;

use shogun_roster::Agent;

use crate::landing::does_tasks;
use crate::presence::Overview;
use crate::settings::ProjectSettings;
use crate::text::suggest;
use crate::{Error, Result, Team};

/// What a project's context may take of a brief.
const CONTEXT_BYTES: usize = 6_000;

impl Team {
    /// The folder that a registered project works in, or with none the team's own.
    ///
    /// # Errors
    /// No project has that id.
    pub fn folder_of(&self, project: Option<&str>) -> Result<PathBuf> {
        project.map_or_else(
            || Ok(self.project()),
            |id| Ok(self.home().resolve(&self.registered(id)?.path)),
        )
    }

    /// The commands that must pass in a registered project, or with none in the team's own.
    pub fn checks_of(&self, project: Option<&str>) -> &[String] {
        let own = project.and_then(|id| self.settings().projects.get(id)?.checks.as_ref());
        own.unwrap_or(&self.settings().checks)
    }

    /// The ids of the projects that take orders.
    pub fn active_projects(&self) -> impl Iterator<Item = &str> {
        self.settings()
            .projects
            .iter()
            .filter(|(_, project)| !project.archived)
            .map(|(id, _)| id.as_str())
    }

    /// The folders that an agent needs in those projects: its own worktree of each, or else the
    /// project's folder. A worktree's need not exist yet.
    pub fn project_workdirs(&self, agent: &Agent) -> Vec<PathBuf> {
        let workdir = |id| {
            let folder = self
                .folder_of(Some(id))
                .ok()
                .filter(|folder| folder.is_dir())?;
            let own =
                does_tasks(agent) && folder.ancestors().any(|folder| self.is_checkout(folder));
            Some(if own {
                self.worktrees_of(Some(id)).join(agent.id.as_str())
            } else {
                folder
            })
        };
        self.active_projects().filter_map(workdir).collect()
    }

    pub(crate) fn registered(&self, id: &str) -> Result<&ProjectSettings> {
        let projects = &self.settings().projects;
        projects.get(id).ok_or_else(|| {
            let known: Vec<_> = projects.keys().collect();
            let hint = if known.is_empty() {
                "the person can add it with `shogun project add`".into()
            } else {
                suggest(id, &known)
            };
            Error::refused(format!("no project named `{id}`")).with_hint(hint)
        })
    }

    /// Refuses a project that can take no order now.
    pub(crate) fn check_active(&self, id: &str) -> Result<()> {
        let folder = self.folder_of(Some(id))?;
        if self.registered(id)?.archived {
            return Err(
                Error::refused(format!("project `{id}` is archived")).with_hint(format!(
                    "`shogun project archive {id} --undo` brings it back"
                )),
            );
        }
        if Overview::read(self.home())
            .is_some_and(|running| !running.projects.iter().any(|known| known == id))
        {
            return Err(Error::refused(format!(
                "the team was started before `{id}` was added, so its agents may not work there"
            ))
            .with_hint(
                "the person can restart it, which loses nothing: `shogun down`, then `shogun up`",
            ));
        }
        if !folder.is_dir() {
            return Err(Error::refused(format!(
                "the folder of project `{id}` is gone: {}",
                folder.display()
            ))
            .with_hint(format!(
                "mend `projects.{id}.path` in {}",
                self.home().settings().display()
            )));
        }
        Ok(())
    }

    pub(crate) fn context_file(&self, id: &str) -> PathBuf {
        self.home().join(format!("context/{id}.md"))
    }

    /// What a brief says of a project: its folder, its north star, and the filled parts of its context.
    pub(crate) fn project_brief(&self, id: &str) -> String {
        let Ok(project) = self.registered(id) else {
            return format!("Project {id} is no longer registered.");
        };
        let mut text = format!(
            "Project {id}, in {}",
            self.home().resolve(&project.path).display()
        );
        if let Some(north_star) = &project.north_star {
            text += &format!("\nNorth star: {north_star}");
        }
        let context = shogun_store::read_text(&self.context_file(id))
            .unwrap_or_else(|error| Some(format!("Its context is unreadable: {error}")));
        let context = filled(&context.unwrap_or_default());
        text += &context[..context.floor_char_boundary(CONTEXT_BYTES)];
        if context.len() > CONTEXT_BYTES {
            text += &format!("\n[cut here; `shogun project show {id}` has the rest]");
        }
        text
    }
}

/// `context` without blank lines, and without the headings that have nothing under them.
fn filled(context: &str) -> String {
    let (mut text, mut heading) = (String::new(), None);
    for line in context
        .split(['\r', '\n'])
        .filter(|line| !line.trim().is_empty())
    {
        if line.starts_with("# ") || line.starts_with("## ") {
            heading = Some(line);
        } else {
            text.extend(
                heading
                    .take()
                    .into_iter()
                    .flat_map(|heading| ["\n#", heading])
                    .chain(["\n", line]),
            );
        }
    }
    text
}

/// Refuses a name that could not be a file's, or that its kind of file would not take.
pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    let allowed = |c: char| {
        c.is_alphanumeric()
            || matches!(c, '-' | '_')
            || !c.is_ascii() && !c.is_whitespace() && !c.is_control()
    };
    if name.chars().all(allowed)
        && !name.starts_with('-')
        && (1..=64).contains(&name.chars().count())
    {
        return Ok(());
    }
    Err(Error::refused(format!(
        "`{}` can't be the name of {what}",
        crate::text::one_line(name, 70)
    ))
    .with_hint("use up to 64 letters, digits, `-` and `_`"))
}
