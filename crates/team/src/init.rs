//! Making a home.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use shogun_roster::Theme;

use crate::settings::{AgentSettings, FORMAT};
use crate::{Error, Home, Result, Schema, Settings, Team};

/// What a new team is to be like.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Init {
    /// A built-in theme, samurai or thai, or a theme file
    #[arg(long)]
    pub theme: Option<String>,
    /// The team's language: en, ja or th
    #[arg(long)]
    pub locale: Option<String>,
    /// The CLI that the agents run, such as claude or codex
    #[arg(long)]
    pub cli: Option<String>,
    /// The number of workers
    #[arg(long, value_name = "N")]
    pub workers: Option<usize>,
    /// The folder that the team works in, where that is not the one that holds the home.
    #[arg(skip)]
    pub project: Option<std::path::PathBuf>,
}

impl Init {
    fn theme_file(&self) -> Option<&Path> {
        let theme = Path::new(self.theme.as_ref()?);
        (theme.extension().is_some() || theme.components().count() > 1).then_some(theme)
    }
}

impl Team {
    /// Writes a new home and opens it. It needs no tmux, git or agent CLI.
    ///
    /// # Errors
    /// There is a team there already, `init` makes no team that can work, or the folder can't be written.
    pub fn init(home: Home, init: &Init) -> Result<Self> {
        let write = |home: &Home| {
            Self::create(
                home.clone(),
                &settings_text(&Self::draft(home.clone(), init)?)?,
            )
        };
        let Some(file) = init.theme_file() else {
            return write(&home);
        };
        let theme = shogun_store::read_text(file)?
            .ok_or_else(|| Error::refused(format!("no theme file at {}", file.display())))?;
        Theme::from_yaml(&theme, file)?;
        let (team, _) = Self::assemble(home, |draft| {
            shogun_store::replace(&draft.theme(), theme.as_bytes())?;
            write(draft)
        })?;
        Ok(team)
    }

    /// Builds a home beside its place and then moves it there, so that a failure leaves nothing.
    pub(crate) fn assemble<T>(
        home: Home,
        build: impl FnOnce(&Home) -> Result<T>,
    ) -> Result<(Self, T)> {
        refuse_if_taken(&home)?;
        if fs::read_dir(home.root()).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(
                Error::refused(format!("{} is not empty", home.root().display()))
                    .with_hint("name another folder with --home"),
            );
        }
        let draft = Home::at(
            home.root()
                .with_file_name(format!(".shogun-draft-{}", std::process::id())),
        );
        let built = build(&draft).and_then(|built| {
            fs::rename(draft.root(), home.root()).map_err(Error::at("create", home.root()))?;
            Ok(built)
        });
        let built = built.map_err(|error| {
            let _ = fs::remove_dir_all(draft.root());
            let message = error
                .message
                .replace(&format!("{}: ", draft.settings().display()), "");
            Error { message, ..error }
        })?;
        Ok((Self::open(home)?, built))
    }

    /// The team that [`init`](Self::init) would make, without writing anything.
    ///
    /// # Errors
    /// `init` makes no team that can work.
    pub fn draft(home: Home, init: &Init) -> Result<Self> {
        if let Some(file) = init.theme_file().filter(|_| !home.theme().exists()) {
            return Err(
                Error::refused("a theme file must be copied into a home first").with_hint(format!(
                    "run `shogun init --theme {}`, then `shogun up`",
                    file.display()
                )),
            );
        }
        let mut usual = Settings::default();
        usual.theme = init.theme.clone().unwrap_or(usual.theme);
        let theme = crate::team::read_theme(&home, &usual)?;
        let members = theme.default_members(init.workers).into_iter();
        let settings = Settings {
            locale: Some(init.locale.clone().unwrap_or(theme.locale)),
            theme: theme.name,
            project: init.project.clone(),
            cli: init.cli.clone().unwrap_or_else(|| usual.cli.clone()),
            agents: members
                .map(|member| AgentSettings::new(member.id, member.role))
                .collect(),
            ..usual
        };
        Self::with_settings(home, settings)
    }

    /// Writes a new home whose settings file is `settings`, and opens it.
    ///
    /// # Errors
    /// As for [`init`](Self::init).
    pub fn create(home: Home, settings: &str) -> Result<Self> {
        refuse_if_taken(&home)?;
        Self::with_settings(
            home.clone(),
            shogun_store::from_yaml(settings, &home.settings())?,
        )?;
        for folder in home
            .data_folders()
            .into_iter()
            .chain([home.inboxes(), home.join("config")])
        {
            fs::create_dir_all(&folder).map_err(Error::at("create", &folder))?;
        }
        #[cfg(unix)]
        fs::set_permissions(
            home.root(),
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )
        .map_err(Error::at("make private", home.root()))?;
        // Settings hold the phone topic, which is a password, so nothing here is for git.
        shogun_store::replace(&home.join(".gitignore"), b"*\n")?;
        Schema::write_for_editors(&home.join("config"))?;
        // Last, because the settings are what makes the folder a home.
        shogun_store::replace(&home.settings(), settings.as_bytes())?;
        let team = Self::open(home)?;
        team.refresh_dashboard()?;
        Ok(team)
    }
}

fn refuse_if_taken(home: &Home) -> Result<()> {
    if !home.exists() {
        return Ok(());
    }
    Err(Error::refused(format!(
        "there is a team in {} already",
        home.root().display()
    ))
    .with_hint(format!("change it in {}", home.settings().display())))
}

fn settings_text(team: &Team) -> Result<String> {
    let settings = team.settings();
    let head = serde_json::json!({
        "format": FORMAT,
        "theme": settings.theme,
        "locale": settings.locale,
        "cli": settings.cli,
    });
    let mut text = Schema::modeline("settings") + &shogun_store::to_yaml(&head)?;
    if let Some(project) = &settings.project {
        text += &shogun_store::to_yaml(&serde_json::json!({ "project": project }))?;
    }
    text +=
        "\n# An agent may also have its own `cli`, `model`, `thinking` and `effort`.\nagents:\n";
    for agent in team.roster().agents() {
        let entry =
            shogun_store::to_yaml(&serde_json::json!([{ "id": agent.id, "role": agent.role }]))?;
        text.extend(entry.lines().map(|line| format!("  {line}\n")));
    }
    text +=
        "\n# Commands that must pass on the merged tree before work counts as done.\n# checks:\n";
    let suggested = crate::landing::suggest_checks(&team.project());
    for check in suggested
        .iter()
        .map(String::as_str)
        .chain(suggested.is_empty().then_some("make test"))
    {
        let _ = writeln!(text, "#   - {check}");
    }
    text += "\n# Untracked files that each worktree needs, and a command that readies it.\n# bring: [.env]\n# setup: npm ci\n";
    Ok(text)
}
