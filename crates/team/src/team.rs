//! Opening a home.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use shogun_ledger::{Ledger, Snapshot};
use shogun_roster::{Agent, Member, Roster, Theme, Words};
use shogun_store::Stamp;

use crate::settings::{AgentSettings, FORMAT};
use crate::{Error, Home, Result, Settings};

/// A home with its settings and roster, as they stood when it was opened.
#[derive(Clone, Debug)]
pub struct Team {
    home: Home,
    setup: Setup,
    words: OnceLock<Words>,
    /// Shared with its clones and with what it is reopened as, since it keeps what it last read.
    pub(crate) ledger: Arc<OnceLock<Ledger>>,
    pub(crate) frozen: Option<Arc<crate::Frozen>>,
}

/// Checked settings, and the roster that follows from them.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Setup {
    settings: Settings,
    roster: Roster,
    /// The model that each agent starts on, where its CLI is not left to choose.
    models: BTreeMap<String, String>,
    /// The theme file as it was read, since the cache watches only the settings.
    theme_stamp: u64,
}

impl Team {
    /// Opens the team in `home`.
    ///
    /// # Errors
    /// There is no team there, or its settings or theme are wrong.
    pub fn open(home: Home) -> Result<Self> {
        let source = home.settings();
        let read = |text: &str| match text.trim() {
            // Likelier a save that failed than a wish for every default.
            "" => Err(Error::refused(format!("{} is empty", source.display()))
                .with_hint("restore it, or delete it and run `shogun init`")),
            _ => Setup::new(&home, shogun_store::from_yaml(text, &source)?),
        };
        // Not among the caches that a sandbox may write: settings hold commands.
        let cache = home
            .run()
            .join(concat!("settings-", env!("CARGO_PKG_VERSION"), ".json"));
        let mut setup = shogun_store::cached(&source, &cache, read)?;
        let theme_stamp = Stamp::of(&home.theme())?.0;
        if setup
            .as_ref()
            .is_some_and(|setup| setup.theme_stamp != theme_stamp)
        {
            let _ = std::fs::remove_file(&cache);
            setup = shogun_store::read_text(&source)?
                .map(|text| read(&text))
                .transpose()?;
        }
        let setup = setup.ok_or_else(|| {
            let within = Home::within(home.root());
            let hint = if within.exists() {
                format!("the home of that project is {}", within.root().display())
            } else {
                "`shogun init` makes one".to_owned()
            };
            Error::refused(format!("no team in {}", home.root().display())).with_hint(hint)
        })?;
        Ok(Self {
            home,
            setup,
            words: OnceLock::new(),
            ledger: Arc::default(),
            frozen: None,
        })
    }

    /// The team in `home`, with `settings` in place of those that it has stored.
    ///
    /// # Errors
    /// The settings make no team that can work.
    pub fn with_settings(home: Home, settings: Settings) -> Result<Self> {
        Ok(Self {
            setup: Setup::new(&home, settings)?,
            home,
            words: OnceLock::new(),
            ledger: Arc::default(),
            frozen: None,
        })
    }

    /// Its folder.
    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Its settings, with `agents` filled in from the theme if it was empty.
    pub fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    /// Its agents and their chain of command.
    pub fn roster(&self) -> &Roster {
        &self.setup.roster
    }

    /// Reads its theme, which is too slow for `send`, `status` or a hook.
    ///
    /// # Errors
    /// The theme has become unreadable since the team was opened.
    pub fn theme(&self) -> Result<Theme> {
        read_theme(&self.home, self.settings())
    }

    /// What people read, in the team's language. The first call reads the theme.
    ///
    /// # Errors
    /// As for [`theme`](Self::theme).
    pub fn words(&self) -> Result<&Words> {
        if let Some(words) = self.words.get() {
            return Ok(words);
        }
        let theme = self.theme()?;
        let words = Words::new(
            &theme,
            self.settings().locale.as_ref().unwrap_or(&theme.locale),
        )?;
        Ok(self.words.get_or_init(|| words))
    }

    /// The folder that the team works in.
    pub fn project(&self) -> PathBuf {
        let beside = self.home.root().parent().unwrap_or(Path::new("/"));
        self.settings()
            .project
            .as_ref()
            .map_or_else(|| beside.to_owned(), |project| beside.join(project))
    }

    /// An agent's own settings.
    pub fn settings_of(&self, agent: &Agent) -> &AgentSettings {
        let found = self
            .settings()
            .agents
            .iter()
            .find(|settings| settings.id == agent.id);
        found.expect("the roster is made from the settings")
    }

    /// The name of the CLI that an agent runs.
    pub fn cli_of(&self, agent: &Agent) -> &str {
        self.settings_of(agent)
            .cli
            .as_ref()
            .unwrap_or(&self.settings().cli)
    }

    /// The model that settings give an agent; none leaves the choice to its CLI.
    pub fn model_of(&self, agent: &Agent) -> Option<&str> {
        self.setup.models.get(agent.id.as_str()).map(String::as_str)
    }

    /// Its ledger. Change it through [`begin`](Self::begin), which also assigns and mails.
    pub fn ledger(&self) -> &Ledger {
        self.ledger.get_or_init(|| {
            Ledger::new(self.home.queue()).cache_in(self.home.cache().join("ledger"))
        })
    }

    /// Its ledger as it is now.
    ///
    /// # Errors
    /// The ledger is damaged.
    pub fn snapshot(&self) -> Result<Snapshot> {
        Ok(self.ledger().read()?)
    }
}

impl Setup {
    fn new(home: &Home, settings: Settings) -> Result<Self> {
        let theme_stamp = Stamp::of(&home.theme())?.0;
        let theme = read_theme(home, &settings)?;
        Self::check(&theme, theme_stamp, settings).map_err(|error| Error {
            message: format!("{}: {}", home.settings().display(), error.message),
            ..error
        })
    }

    fn check(theme: &Theme, theme_stamp: u64, mut settings: Settings) -> Result<Self> {
        if settings.format > FORMAT {
            return Err(Error::refused(format!(
                "this home has format {}, and this Shogun knows {FORMAT}",
                settings.format
            ))
            .with_hint("install a newer Shogun"));
        }
        if !(1..=3).contains(&settings.asw_phase) {
            return Err(
                Error::refused(format!("`asw_phase` is {}", settings.asw_phase))
                    .with_hint("use 1, 2 or 3"),
            );
        }
        if let Some(locale) = &settings.locale {
            Words::match_locale(theme, locale)?;
        }
        if settings.agents.is_empty() {
            let members = theme.default_members(None).into_iter();
            settings.agents = members
                .map(|member| AgentSettings::new(member.id, member.role))
                .collect();
        }
        let known = settings.clis.names();
        for cli in settings
            .agents
            .iter_mut()
            .filter_map(|agent| agent.cli.as_mut())
            .chain([&mut settings.cli])
        {
            match known.iter().find(|name| name.eq_ignore_ascii_case(cli)) {
                Some(name) => *cli = (*name).to_owned(),
                None => {
                    return Err(Error::refused(format!("no CLI named `{cli}`"))
                        .with_hint(crate::text::suggest(cli, &known)));
                }
            }
        }
        let members = settings.agents.iter().map(|agent| {
            let role = agent
                .role
                .clone()
                .or_else(|| Some(theme.role_for(agent.id.as_str())?.name.clone()));
            let role = role.ok_or_else(|| {
                Error::refused(format!("`{}` has no role", agent.id)).with_hint("give it `role:`")
            })?;
            Ok(Member {
                id: agent.id.clone(),
                role,
                reports_to: agent.reports_to.clone(),
            })
        });
        let roster = Roster::new(theme, members.collect::<Result<Vec<_>>>()?)?;
        let catalogue = settings.models()?;
        let agents = roster.agents().iter().zip(&settings.agents);
        let models = agents.filter_map(|(agent, own)| {
            Some((
                agent.id.to_string(),
                settings.starting_model(agent, own, &catalogue)?,
            ))
        });
        Ok(Self {
            models: models.collect(),
            theme_stamp,
            settings,
            roster,
        })
    }
}

pub(crate) fn read_theme(home: &Home, settings: &Settings) -> Result<Theme> {
    Ok(match shogun_store::read_text(&home.theme())? {
        Some(text) => Theme::from_yaml(&text, &home.theme())?,
        None => Theme::builtin(&settings.theme)?,
    })
}
