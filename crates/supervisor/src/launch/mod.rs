//! From settings, instructions and an adapter to the command that starts one agent.

mod host;
mod record;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use shogun_cli_adapters::{self as adapters, Adapter, LaunchPlan, LaunchRequest, McpServer};
use shogun_roster::{Agent, Capability};
use shogun_team::presence::Launched;
use shogun_team::settings::Permissions;
use shogun_team::{Error, Result, Team};

pub use host::Host;
pub use record::Flags;
pub(crate) use record::{Record, configured_owner, owner_on, running_owner};

use crate::Start;

/// Works out and prepares launches for one team.
pub(crate) struct Launcher {
    pub team: Team,
    pub host: Host,
    pub flags: Flags,
    adapters: HashMap<String, Adapter>,
}

/// All that starts one agent.
pub(crate) struct Launch {
    pub agent: Agent,
    pub adapter: Adapter,
    pub workdir: PathBuf,
    pub plan: LaunchPlan,
    /// The model as its border shows it.
    pub model_label: String,
    pub resumed: bool,
}

impl Launcher {
    pub fn new(team: Team, host: Host, flags: Flags) -> Self {
        Self {
            flags: flags.or_settings(&team),
            team,
            host,
            adapters: HashMap::new(),
        }
    }

    /// Reads the settings again, and finds the agent in them.
    pub fn current(&mut self, agent: &str) -> Result<Agent> {
        // A half-saved settings file must not keep a crashed agent down.
        if let Ok(team) = self.team.reopen() {
            self.team = team;
        }
        Ok(self.team.roster().get(agent)?.clone())
    }

    pub fn adapter(&mut self, agent: &Agent) -> Result<Adapter> {
        let cli = self.team.cli_of(agent);
        if let Some(adapter) = self.adapters.get(cli) {
            return Ok(adapter.clone());
        }
        let adapter = self.team.settings().clis.get(cli)?;
        Ok(self
            .adapters
            .entry(cli.to_owned())
            .or_insert(adapter)
            .clone())
    }

    /// Refuses an agent whose CLI is not installed, or can't run on this backend.
    pub fn check(&mut self, agent: &Agent) -> Result<()> {
        let adapter = self.adapter(agent)?;
        self.check_program(&adapter).map_err(|error| Error {
            message: format!("`{}`: {}", agent.id, error.message),
            ..error
        })
    }

    pub fn check_program(&self, adapter: &Adapter) -> Result<()> {
        let (title, program) = (adapter.title(), adapter.program());
        let in_project = self.team.project().join(program);
        let program = if program.contains('/') {
            in_project.to_string_lossy()
        } else {
            program.into()
        };
        if self.host.find(&program).is_none() {
            let elsewhere = format!(
                "choose another `cli` in {}",
                self.team.home().settings().display()
            );
            return Err(
                Error::refused(format!("{title} (`{program}`) is not installed")).with_hint(
                    match adapter.install() {
                        Some(install) => format!("install it with `{install}`, or {elsewhere}"),
                        None => format!("put it on PATH, or {elsewhere}"),
                    },
                ),
            );
        }
        if self.flags.is_headless() && !adapter.has_headless() {
            return Err(Error::refused(format!("{title} has no headless mode"))
                .with_hint("choose another `cli`, or leave out --backend"));
        }
        Ok(())
    }

    /// Works out a launch, writing nothing. With `turn`, it is one headless turn on that prompt.
    pub fn compose(&mut self, agent: &Agent, start: &Start, turn: Option<&str>) -> Result<Launch> {
        let adapter = self.adapter(agent)?;
        let (team, host) = (&self.team, &self.host);
        let (home, settings, own) = (team.home(), team.settings(), team.settings_of(agent));
        let workdir = team.workdir(agent);
        // Both come from files that agents can write, and must not pass for flags.
        let is_a_name = |word: &&str| word.starts_with(char::is_alphanumeric);
        let model = start
            .model
            .as_deref()
            .filter(is_a_name)
            .or(team.model_of(agent));
        let resume = start
            .resume
            .clone()
            .filter(|id| adapter.can_resume() && is_a_name(&id.as_str()));
        let mut instructions = team.instructions(agent, adapter.name())?;
        if !adapter.has_hooks() {
            // Otherwise hooks bring them, and keep them current.
            instructions.extend(["\n", &team.standing_notes()]);
        }
        let project_checks = team
            .active_projects()
            .flat_map(|id| team.checks_of(Some(id)))
            .cloned();
        let mut allow = [
            &["shogun".to_owned()][..],
            &settings.checks,
            &settings.allow,
        ]
        .concat();
        allow.extend(project_checks.filter(|check| !settings.checks.contains(check)));
        let prompt = turn.map(|prompt| match resume {
            None if !adapter.takes_instructions() => format!("{instructions}\n\n{prompt}"),
            _ => prompt.to_owned(),
        });
        let state_dir = home.run().join("clis").join(agent.id.as_str());
        let workdirs = team.project_workdirs(agent);
        // The home holds commands and hooks, and is usually inside the project. An agent with a
        // worktree in it is kept from just the parts that hold those.
        let read_only_dirs = if workdirs
            .iter()
            .chain([&workdir])
            .any(|folder| folder.starts_with(home.root()))
        {
            vec![home.join("config"), home.run()]
        } else {
            vec![home.root().to_owned()]
        };
        let request = LaunchRequest {
            read_only_dirs,
            model: model.map(str::to_owned),
            thinking: Some(own.thinking),
            effort: own.effort.clone(),
            instructions,
            hook_command: vec![host.program.to_string_lossy().into_owned(), "hook".into()],
            permissions: match settings.permissions {
                Permissions::Default => adapters::Permissions::Default,
                Permissions::Bypass => adapters::Permissions::Bypass,
            },
            allow,
            network: settings.network,
            web_search: true,
            writable_dirs: [home.folders_written_by(agent), workdirs].concat(),
            mcp_servers: self.mcp_servers(agent),
            skills_dir: Some(team.skills_folder()),
            trusted_dirs: vec![team.project()],
            questions: agent.can(Capability::Command) && turn.is_none(),
            resume: resume.clone(),
            headless: turn.is_some(),
            prompt,
            env: self.identity(agent),
            user_env: host.env.clone(),
            ..LaunchRequest::new(agent.id.as_str(), &workdir, state_dir)
        };
        let mut plan = adapter.plan(&request)?;
        if adapter.program().contains('/') {
            plan.argv[0] = team
                .project()
                .join(adapter.program())
                .to_string_lossy()
                .into_owned();
        }
        plan.unset_env
            .extend(host.secrets().filter(|name| !plan.env.contains_key(name)));
        Ok(Launch {
            model_label: model_label(
                model.unwrap_or(adapter.name()),
                own.thinking,
                own.effort.as_deref(),
            ),
            agent: agent.clone(),
            adapter,
            workdir,
            plan,
            resumed: resume.is_some(),
        })
    }

    /// Some CLIs clear a server's environment, and a `shogun mcp` with no name would be the person.
    fn mcp_servers(&self, agent: &Agent) -> Vec<McpServer> {
        let servers = self.team.settings().mcp_servers.clone().into_iter();
        servers
            .map(|(name, server)| {
                let mut env = server.env;
                env.extend(
                    self.identity(agent)
                        .into_iter()
                        .filter(|(name, _)| name.starts_with("SHOGUN_")),
                );
                McpServer {
                    name,
                    command: server.command,
                    args: server.args,
                    env,
                }
            })
            .collect()
    }

    /// The variables that make a process this agent.
    fn identity(&self, agent: &Agent) -> BTreeMap<String, String> {
        BTreeMap::from([
            ("SHOGUN_AGENT".into(), agent.id.to_string()),
            (
                "SHOGUN_HOME".into(),
                self.team.home().root().to_string_lossy().into_owned(),
            ),
            ("PATH".into(), self.host.path_for_agents()),
        ])
    }

    /// Writes what the launches need, just before they start.
    pub fn prepare(&self, launches: &[Launch]) -> Result<()> {
        for folder in self.team.home().data_folders() {
            shogun_store::create_folder(&folder)?;
        }
        self.team.write_bundled_skills()?;
        self.team.open_workdirs(
            &launches
                .iter()
                .map(|launch| &launch.agent)
                .collect::<Vec<_>>(),
        )?;
        for launch in launches.iter().filter(|_| !self.flags.setup_only) {
            self.team
                .keep_out_of_git(&launch.agent, &launch.plan.workdir_files())?;
            // A sandbox can be opened only to a folder that exists.
            for folder in self.team.project_workdirs(&launch.agent) {
                shogun_store::create_folder(&folder)?;
            }
            launch.plan.write()?;
        }
        Ok(())
    }

    /// Tells the team that the agent's last process is over, and what the next one is.
    pub fn note(&self, launch: &Launch) -> Result<()> {
        let launched = Launched {
            cli: launch.adapter.name().to_owned(),
            resumed: launch.resumed,
            channel: launch.plan.channel.clone(),
        };
        self.team.note_launch(launch.agent.id.as_str(), &launched)
    }

    /// Takes the files that launches put among the project's out again.
    pub fn tidy(&mut self) {
        for agent in self.team.hosted().cloned().collect::<Vec<_>>() {
            let Ok(launch) = self.compose(&agent, &Start::default(), None) else {
                continue;
            };
            for file in launch.plan.workdir_files() {
                let _ = std::fs::remove_file(launch.workdir.join(file));
                for folder in file
                    .ancestors()
                    .skip(1)
                    .filter(|it| !it.as_os_str().is_empty())
                {
                    // This removes only a folder that is empty.
                    let _ = std::fs::remove_dir(launch.workdir.join(folder));
                }
            }
        }
    }
}

/// `Sonnet+T` for a model that thinks, and `Opus+max` for one with an effort.
fn model_label(model: &str, thinking: bool, effort: Option<&str>) -> String {
    let mut label = model.rsplit('/').next().unwrap_or(model).to_owned();
    if !label.is_empty() && label.chars().all(|letter| letter.is_ascii_lowercase()) {
        label[..1].make_ascii_uppercase();
    }
    match effort.or(thinking.then_some("T")) {
        Some(suffix) => format!("{label}+{suffix}"),
        None => label,
    }
}

#[cfg(test)]
mod tests {
    use super::model_label;

    #[test]
    fn a_border_names_the_model_and_how_it_thinks() {
        assert_eq!(model_label("sonnet", true, None), "Sonnet+T");
        assert_eq!(model_label("opus", true, Some("max")), "Opus+max");
        assert_eq!(model_label("openai/gpt-5.5", false, None), "gpt-5.5");
        assert_eq!(model_label("侍", false, None), "侍");
    }
}
