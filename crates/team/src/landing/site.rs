//! Where a project's work happens: its repository, and each agent's place in it.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use shogun_guard::Guard;
use shogun_ledger::{Id, Records};
use shogun_roster::{Agent, Capability};
use shogun_store::Lock;
use shogun_worktrees::{Checks, Options, Repository, name_some};

use crate::{Error, Result, Team};

/// One project, opened for slow work.
pub(super) struct Site {
    pub dir: PathBuf,
    /// `None` where agents share the folder.
    pub repository: Option<Repository>,
    pub checks: Checks,
}

impl Site {
    pub fn git(&self) -> Result<&Repository> {
        self.repository.as_ref().ok_or_else(|| {
            Error::refused(format!(
                "agents share the folder {}, so their work has no branches",
                self.dir.display()
            ))
            .with_hint("this needs a git repository, and `worktrees: true` in the settings")
        })
    }
}

impl Team {
    /// Where an agent is started: its worktree if it does tasks in a git project, or else the project.
    pub fn workdir(&self, agent: &Agent) -> PathBuf {
        let project = self.project();
        match project
            .ancestors()
            .find(|folder| self.is_checkout(folder))
            .filter(|_| does_tasks(agent))
        {
            Some(top) => {
                let within = project.strip_prefix(top).unwrap_or(Path::new(""));
                self.worktrees_of(None)
                    .join(agent.id.as_str())
                    .join(within)
                    .components()
                    .collect()
            }
            None => project,
        }
    }

    /// Each agent's [`workdir`](Self::workdir), made if it is not there.
    ///
    /// # Errors
    /// Git failed.
    pub fn open_workdirs(&self, agents: &[&Agent]) -> Result<Vec<PathBuf>> {
        let site = self.site(None)?;
        let open = |agent: &&Agent| match site.repository.as_ref().filter(|_| does_tasks(agent)) {
            Some(repository) => Ok(repository.worktree(agent.id.as_str())?),
            None => Ok(site.dir.clone()),
        };
        agents.iter().map(open).collect()
    }

    /// Keeps files that an agent's CLI needs, given relative to its workdir, out of commits and of `git status`.
    ///
    /// # Errors
    /// Git failed.
    pub fn keep_out_of_git(&self, agent: &Agent, paths: &[&Path]) -> Result<()> {
        let project = self.project();
        if paths.is_empty()
            || !project
                .ancestors()
                .any(|folder| folder.join(".git").exists())
        {
            return Ok(());
        }
        if let Some(repository) = self.repository(&project, None, &self.branch_id()?)? {
            repository.exclude(paths)?;
            if self.settings().worktrees && does_tasks(agent) {
                repository.keep_out(agent.id.as_str(), paths)?;
            }
        }
        Ok(())
    }

    /// What to tell the person if workers will not see their uncommitted changes.
    ///
    /// # Errors
    /// Git failed.
    pub fn uncommitted_note(&self) -> Result<Option<String>> {
        self.site(None)?
            .repository
            .as_ref()
            .map_or(Ok(None), uncommitted_note)
    }

    /// What to tell the person if no checks are set, though the project has tests to run.
    pub fn checks_advice(&self) -> Option<String> {
        let suggested = super::suggest_checks(&self.project());
        (self.settings().checks.is_empty() && !suggested.is_empty()).then(|| {
            format!("No checks are set, so nothing verifies the agents' work. Add this to the settings: checks: [{}]", suggested.join(", "))
        })
    }

    /// The guard for commands that `agent`, or else the person, runs in `cwd`. It runs no git.
    pub fn guard(&self, agent: Option<&str>, cwd: &Path) -> Guard {
        let project = self
            .projects()
            .filter_map(|project| self.folder_of(project).ok())
            .find(|folder| cwd.starts_with(folder));
        let project = project.unwrap_or_else(|| self.project());
        let guard = Guard::new(&project).in_dir(cwd).protect(self.home().root());
        let Some(agent) = agent else { return guard };
        let worktrees = self
            .projects()
            .map(|project| self.worktrees_of(project).join(agent));
        let own = worktrees
            .into_iter()
            .find(|worktree| cwd.starts_with(worktree));
        match own {
            // The person's checkout holds work that is saved nowhere else.
            Some(own) => guard.protect(project).own_worktree(own),
            None => guard.own_worktree(self.worktrees_of(None).join(agent)),
        }
    }

    /// Whether agents get worktrees of a repository whose top is `folder`.
    pub(crate) fn is_checkout(&self, folder: &Path) -> bool {
        self.settings().worktrees && folder.join(".git").exists()
    }

    /// The team's own project, then the registered ones.
    pub(super) fn projects(&self) -> impl Iterator<Item = Option<&str>> {
        std::iter::once(None).chain(self.settings().projects.keys().map(|id| Some(id.as_str())))
    }

    pub(super) fn site_of(&self, ledger: &impl Records, id: Id) -> Result<Site> {
        let order = match id {
            Id::Order(order) => Some(order),
            Id::Task(task) => ledger.task(task)?.order,
        };
        let project = order
            .map(|order| ledger.order(order))
            .transpose()?
            .and_then(|order| order.project.clone());
        self.site(project.as_deref())
    }

    pub(super) fn site(&self, project: Option<&str>) -> Result<Site> {
        let dir = self.folder_of(project)?;
        let repository = match dir.ancestors().any(|folder| self.is_checkout(folder)) {
            true => self.repository(&dir, project, &self.branch_id()?)?,
            false => None,
        };
        let checks = Checks::new(self.checks_of(project)).with_limit(self.check_limit());
        Ok(Site {
            dir,
            repository,
            checks,
        })
    }

    /// The repositories of all projects that are in git.
    pub(super) fn repositories(&self) -> Result<Vec<(Option<&str>, Repository)>> {
        let mut repositories = Vec::new();
        for project in self
            .projects()
            .filter(|project| self.folder_of(*project).is_ok_and(|dir| dir.is_dir()))
        {
            repositories.extend(
                self.site(project)?
                    .repository
                    .map(|repository| (project, repository)),
            );
        }
        Ok(repositories)
    }

    fn repository(
        &self,
        dir: &Path,
        project: Option<&str>,
        id: &str,
    ) -> Result<Option<Repository>> {
        let settings = self.settings();
        let own = project.map(|id| self.registered(id)).transpose()?;
        let (bring, setup) = own.map_or((&settings.bring, &settings.setup), |own| {
            (&own.bring, &own.setup)
        });
        let prefix = project.map_or_else(
            || format!("shogun/{id}"),
            |project| format!("shogun/{id}-{project}"),
        );
        let options = Options {
            bring: bring.clone(),
            setup: setup.clone(),
            setup_limit: self.check_limit(),
            ..Options::new(prefix, self.worktrees_of(project))
        };
        Ok(Repository::open(dir, options)?)
    }

    fn check_limit(&self) -> Duration {
        Duration::from_secs(self.settings().check_timeout.get())
    }

    pub(crate) fn worktrees_of(&self, project: Option<&str>) -> PathBuf {
        let folder = self.home().join("worktrees");
        project.map_or_else(
            || folder.clone(),
            |project| folder.join(format!("@{project}")),
        )
    }

    /// What tells this home's branches from those of other homes in the same repository.
    fn branch_id(&self) -> Result<String> {
        let file = self.home().join("branch-id");
        let read =
            || Ok::<_, Error>(shogun_store::read_text(&file)?.map(|id| id.trim().to_owned()));
        if let Some(id) = read()? {
            return Ok(id);
        }
        let _alone = Lock::acquire(
            &self.home().run().join("branch-id.lock"),
            Duration::from_secs(30),
        )?;
        let id =
            read()?.unwrap_or_else(|| format!("{:06x}", RandomState::new().hash_one(&file) >> 40));
        shogun_store::replace(&file, id.as_bytes())?;
        Ok(id)
    }
}

pub(super) fn uncommitted_note(repository: &Repository) -> Result<Option<String>> {
    let paths = repository.uncommitted()?;
    Ok((!paths.is_empty()).then(|| {
        format!(
            "Workers start from the last commit, and will not see the uncommitted changes in {}.",
            name_some(&paths)
        )
    }))
}

pub(crate) fn does_tasks(agent: &Agent) -> bool {
    agent.can(Capability::Work) || agent.can(Capability::Analyse)
}
