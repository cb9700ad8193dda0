//! Where a team keeps its files.

use std::path::{Path, PathBuf};

use shogun_roster::{Agent, Capability};

use crate::{Error, Result};

/// The folders inside the data folders. Attachments have a check of their own.
const WRITTEN_IN: [&str; 10] = [
    "queue/inbox",
    "queue/archive",
    "queue/archive/mail",
    "queue/relay",
    "queue/relay/in",
    "queue/relay/out",
    "queue/relay/refused",
    "run/cache/ledger",
    "run/cache/mail",
    "run/cache/talk",
];

/// The folders that hold one for each inbox.
const BY_INBOX: [&str; 2] = ["queue/archive/mail", "run/cache/mail"];

/// A team's folder: `.shogun/` in the project, unless the owner names another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    root: PathBuf,
    user_folder: Option<PathBuf>,
}

impl Home {
    /// The usual name of the folder.
    pub const NAME: &str = ".shogun";

    /// The home at `root`, which should be absolute and need not exist yet.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            user_folder: None,
        }
    }

    /// The home of the project in `folder`.
    pub fn within(folder: &Path) -> Self {
        Self::at(folder.join(Self::NAME))
    }

    /// The nearest home at or above `folder`.
    ///
    /// # Errors
    /// There is none.
    pub fn find(folder: &Path) -> Result<Self> {
        folder
            .ancestors()
            .map(Self::within)
            .find(Self::exists)
            .ok_or_else(|| {
                Error::refused(format!("no team in {} or above it", folder.display())).with_hint(
                    "run `shogun up` or `shogun init` in your project, or name a home with --home",
                )
            })
    }

    /// Names the person's own home folder, for `~` in settings and the memory that teams share.
    #[must_use]
    pub fn of_user(self, user_folder: Option<PathBuf>) -> Self {
        Self {
            user_folder,
            ..self
        }
    }

    /// The person's own home folder, if it was named.
    pub fn user_folder(&self) -> Option<&Path> {
        self.user_folder.as_deref()
    }

    /// A path from the settings: from the person's folder after `~`, else from the one that holds the home.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), self.user_folder()) {
            (Ok(rest), Some(folder)) => folder.join(rest),
            _ => self.root.parent().unwrap_or(&self.root).join(path),
        }
    }

    /// Whether a team has been set up here.
    pub fn exists(&self) -> bool {
        self.settings().exists()
    }

    /// The folder itself.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path inside it.
    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    /// The owner's settings.
    pub fn settings(&self) -> PathBuf {
        self.join("config/settings.yaml")
    }

    /// The owner's own theme, which need not exist.
    pub fn theme(&self) -> PathBuf {
        self.join("config/theme.yaml")
    }

    /// The ledger's folder.
    pub fn queue(&self) -> PathBuf {
        self.join("queue")
    }

    /// The inboxes' folder.
    pub fn inboxes(&self) -> PathBuf {
        self.join("queue/inbox")
    }

    /// The generated overview.
    pub fn dashboard(&self) -> PathBuf {
        self.join("dashboard.md")
    }

    /// Facts about running processes. All of it may be deleted.
    pub fn run(&self) -> PathBuf {
        self.join("run")
    }

    /// Caches that verbs write, even inside an agent's sandbox.
    pub fn cache(&self) -> PathBuf {
        self.join("run/cache")
    }

    /// The folders that verbs write.
    pub fn data_folders(&self) -> Vec<PathBuf> {
        vec![
            self.queue(),
            self.join("memory"),
            self.todos(),
            self.cache(),
        ]
    }

    /// The data folders that an agent's own verbs write. Its sandbox is opened to no others.
    pub fn folders_written_by(&self, agent: &Agent) -> Vec<PathBuf> {
        let mut folders = self.data_folders();
        folders.retain(|folder| *folder != self.todos() || agent.can(Capability::Command));
        folders
    }

    /// The folder of the person's to-dos.
    pub(crate) fn todos(&self) -> PathBuf {
        self.join("saytask")
    }

    /// Refuses a link in the place of a folder that verbs write in. An agent could put one there,
    /// and then have a verb that runs outside its sandbox write wherever it leads.
    pub(crate) fn refuse_links(&self) -> Result<()> {
        let fixed = WRITTEN_IN.iter().map(|folder| self.join(folder));
        let by_inbox = BY_INBOX
            .iter()
            .flat_map(|folder| self.join(folder).read_dir().into_iter().flatten().flatten())
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()))
            .map(|entry| entry.path());
        fixed
            .chain(by_inbox)
            .find(|folder| folder.is_symlink())
            .map_or(Ok(()), |link| {
                Err(Error::refused(format!(
                    "{} is a link, and agents' commands follow none",
                    link.display()
                ))
                .with_hint("put the folder itself there"))
            })
    }
}
