//! What each agent is told at launch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shogun_instructions::{Compiler, Profile};
use shogun_roster::{Agent, Capability};

use crate::settings::AgentSettings;
use crate::{Error, Home, Result, Team};

impl Home {
    /// The owner's own instruction parts, which need not exist.
    pub fn instruction_parts(&self) -> PathBuf {
        self.join("config/instructions")
    }
}

impl Team {
    /// The instructions of one agent on a CLI.
    ///
    /// # Errors
    /// The CLI is unknown, or one of the owner's parts is misnamed or does not compile.
    pub fn instructions(&self, agent: &Agent, cli: &str) -> Result<String> {
        let compiler = self.compiler()?;
        let profile = Profile {
            agent: agent.id.to_string(),
            superior: agent
                .reports_to
                .as_ref()
                .map(ToString::to_string)
                .unwrap_or_default(),
            mission: mission(self.settings_of(agent)),
            workers: self.workers_of(agent),
            ..self.profile(&compiler, &agent.role, cli)?
        };
        Ok(compiler.compile(&profile)?)
    }

    /// The instructions of a role on a CLI, without what is particular to one agent.
    ///
    /// # Errors
    /// The role is unknown, or as for [`instructions`](Self::instructions).
    pub fn role_instructions(&self, role: &str, cli: &str) -> Result<String> {
        let compiler = self.compiler()?;
        Ok(compiler.compile(&self.profile(&compiler, role, cli)?)?)
    }

    /// The files `CLI/ROLE.md` under `folder` that are missing or differ from what would be
    /// compiled now, each with its right text.
    ///
    /// # Errors
    /// As for [`instructions`](Self::instructions), or a file can't be read.
    pub fn stale_instructions(&self, folder: &Path) -> Result<Vec<(PathBuf, String)>> {
        let (compiler, theme) = (self.compiler()?, self.theme()?);
        let mut stale = Vec::new();
        for cli in self.settings().clis.names() {
            for role in &theme.roles {
                let path = folder.join(cli).join(format!("{}.md", role.name));
                let text = compiler.compile(&self.profile(&compiler, &role.name, cli)?)?;
                if shogun_store::read_text(&path)?
                    .is_none_or(|old| old.replace("\r\n", "\n") != text)
                {
                    stale.push((path, text));
                }
            }
        }
        Ok(stale)
    }

    /// The owner's parts that name a role, an agent or a CLI that the team does not have.
    pub(crate) fn unused_instruction_parts(&self) -> Result<Vec<String>> {
        let (compiler, theme) = (self.compiler()?, self.theme()?);
        let unused = compiler
            .part_names()
            .filter(|name| match name.split_once('/') {
                Some(("roles", name)) => !theme.roles.iter().any(|role| role.name == name),
                Some(("agents", name)) => {
                    !self.roster().agents().iter().any(|agent| agent.id == name)
                }
                Some(("cli", name)) => name != "other" && !self.settings().clis.contains(name),
                _ => false,
            });
        Ok(unused.map(str::to_owned).collect())
    }

    fn compiler(&self) -> Result<Compiler> {
        let mut compiler = Compiler::new();
        compiler.read_dir(&self.home().instruction_parts())?;
        Ok(compiler)
    }

    fn profile(&self, compiler: &Compiler, role: &str, cli: &str) -> Result<Profile> {
        let (theme, words, clis) = (self.theme()?, self.words()?, &self.settings().clis);
        let role = theme.role(role)?;
        if !clis.contains(cli) {
            return Err(Error::refused(format!("no CLI named `{cli}`"))
                .with_hint(crate::text::suggest(cli, &clis.names())));
        }
        // A CLI of the owner's takes the notes of the one that it extends, unless it has its own.
        let has_notes = compiler
            .part_names()
            .any(|name| name.strip_prefix("cli/") == Some(cli));
        let notes = if has_notes || shogun_cli_adapters::Catalog::BUILT_IN.contains(&cli) {
            cli.to_owned()
        } else {
            clis.get(cli)
                .map_err(|error| Error::failed(&error))?
                .family()
                .to_owned()
        };
        Ok(Profile {
            title: words.role_name(&role.name).to_owned(),
            superior: role.reports_to.clone().unwrap_or_default(),
            persona: words.persona(&role.name).to_owned(),
            language: words.get("language").to_owned(),
            optional: self.settings().instruction_parts.clone(),
            ..Profile::new(&role.name, &role.can, &notes)
        })
    }

    /// Who can take a planner's tasks, by role, as in "7 × cook, critic".
    fn workers_of(&self, planner: &Agent) -> String {
        let roster = self.roster();
        let mut takers: Vec<_> = roster
            .agents()
            .iter()
            .filter(|agent| agent.takes_tasks() && roster.is_under(agent, planner))
            .collect();
        takers.retain(|_| planner.can(Capability::Plan));
        let roles: BTreeSet<_> = takers.iter().map(|agent| &agent.role).collect();
        let phrases = roles.into_iter().map(|role| {
            match takers
                .iter()
                .filter(|agent| agent.role == *role)
                .collect::<Vec<_>>()[..]
            {
                [only] => only.id.to_string(),
                ref several => format!("{} × {role}", several.len()),
            }
        });
        phrases.collect::<Vec<_>>().join(", ")
    }
}

fn mission(agent: &AgentSettings) -> String {
    let aims = [("Why", &agent.intent), ("Done means", &agent.end_state)];
    let aims = aims
        .into_iter()
        .filter_map(|(label, text)| Some(format!("- {label}: {}", text.as_ref()?.trim())));
    let limits = agent
        .constraints
        .iter()
        .map(|limit| format!("- Limit: {}", limit.trim()));
    let points = aims.chain(limits).collect::<Vec<_>>().join("\n");
    format!(
        "{}\n\n{points}",
        agent.mission.as_deref().unwrap_or_default().trim()
    )
    .trim()
    .to_owned()
}
