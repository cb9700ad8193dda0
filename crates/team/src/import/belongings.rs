//! Projects, context, to-dos, memory and skills.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::fields::Fields;
use super::{Import, copy_tree, entries, stem, yaml_files};
use crate::settings::ProjectSettings;
use crate::{Problem, Result, Team};

/// Kept for reference: nothing here reads them, or reads all of them.
const KEPT_ASIDE: [&str; 6] = [
    "dashboard.md",
    "queue/archive",
    "queue/ntfy_inbox.yaml",
    "saytask",
    "config/projects.yaml",
    "config/saytask_categories.yaml",
];

impl Import<'_> {
    /// Registers the projects, and returns the team that knows them.
    pub(super) fn projects(&mut self, mut team: Team) -> Result<Team> {
        let mut found = BTreeMap::<String, Fields>::new();
        for mut listed in self.records(&self.source.join("config/projects.yaml"), &["projects"])? {
            found.extend(listed.text(&["id"]).map(|id| (id, listed)));
        }
        for path in yaml_files(&self.source.join("projects")) {
            for mut details in self.records(&path, &["project"])? {
                let id = details.text(&["id"]).unwrap_or_else(|| stem(&path));
                found.entry(id).or_default().0.extend(details.rest());
            }
        }
        copy_tree(&self.source.join("projects"), &self.home.join("projects"))?;

        for (id, mut fields) in found {
            let Some(path) = fields
                .text(&["working_directory", "path"])
                .map(PathBuf::from)
            else {
                self.note(format!(
                    "the project `{id}` names no folder; `shogun project add` registers it"
                ));
                continue;
            };
            let archived = fields.take(&["archived"], |value| {
                shogun_store::lenient_bool(value).ok()
            });
            let project = ProjectSettings {
                path: if path.starts_with("~") {
                    path
                } else {
                    self.source.join(path)
                },
                name: fields.text(&["name"]),
                north_star: fields.text(&["north_star"]),
                archived: archived
                    .unwrap_or_else(|| fields.text(&["status"]).as_deref() == Some("archived")),
                ..ProjectSettings::default()
            };
            match self
                .home
                .edit_settings(|text| text.set(&["projects", &id], project))
            {
                Ok(knowing) => {
                    team = knowing;
                    self.count("projects", 1);
                }
                Err(error) => self.note(format!("the project `{id}` is not registered: {error}")),
            }
        }
        Ok(team)
    }

    pub(super) fn belongings(&mut self, team: &Team) -> Result<()> {
        for name in KEPT_ASIDE {
            self.keep_aside(&self.source.join(name))?;
        }
        let context = self.copy("context")?;
        self.count("context files", context);
        if self.copy("config/ntfy_auth.env")? > 0 && team.settings().ntfy_server.is_none() {
            self.note("your ntfy credentials came over; name their server with `shogun config set ntfy_server URL`");
        }
        self.todos(team)?;
        self.memory(team)?;
        self.skills(team)
    }

    fn todos(&mut self, team: &Team) -> Result<()> {
        let folder = self.source.join("saytask");
        if !folder.is_dir() {
            return Ok(());
        }
        match team.todos().import(&folder, &team.local_time()?) {
            Ok(count) => self.count("to-dos", count),
            Err(error) => {
                let streaks = folder.join("streaks.yaml");
                let file = if error.to_string().contains("streaks.yaml") {
                    streaks
                } else {
                    folder.join("tasks.yaml")
                };
                self.give_up(Problem::of(&file, error))?;
            }
        }
        Ok(())
    }

    fn memory(&mut self, team: &Team) -> Result<()> {
        self.copy("memory")?;
        let memory = team.memory()?;
        for graph in entries(&self.source.join("memory"))
            .filter(|path| path.extension().is_some_and(|end| end == "jsonl"))
        {
            if let Err(error) = memory.import(&graph) {
                self.give_up(Problem::of(&graph, error))?;
            }
        }
        match memory.notes() {
            Ok(notes) => self.count("memory notes", notes.len()),
            Err(error) => {
                let file = self.source.join("memory/MEMORY.md");
                self.give_up(Problem {
                    file,
                    ..Problem::of(memory.path(), error)
                })?;
                let _ = fs::remove_file(memory.path());
            }
        }
        Ok(())
    }

    fn skills(&mut self, team: &Team) -> Result<()> {
        let ours = team.skills();
        for folder in
            entries(&self.source.join("skills")).filter(|folder| folder.join("SKILL.md").is_file())
        {
            let name = folder.file_name().unwrap_or_default();
            // The original's own skills drive its scripts, which are not here.
            if name == "shogun-screenshot" || ours.iter().any(|skill| name == skill.name.as_str()) {
                self.keep_aside(&folder)?;
            } else {
                copy_tree(&folder, &self.home.join("skills").join(name))?;
                self.count("skills", 1);
            }
        }
        Ok(())
    }

    /// Copies what has the same place in both layouts.
    fn copy(&self, name: &str) -> Result<usize> {
        copy_tree(&self.source.join(name), &self.home.join(name))
    }
}
