use std::{collections::BTreeMap, path::Path};

use tmux_interface::{
    KillPane, ListSessions, NewSession, NewWindow, SelectLayout, SetEnvironment, SetOption,
    ShowEnvironment, SplitWindow,
};

use crate::{
    Error, Pane, PaneId, Program, Tmux,
    pane::{NAME_OPTION, OWNER_OPTION, SEPARATOR, set_option},
    script::{Script, literal},
    watch::revive,
};

/// Holds the owner's token and the name that the session was asked to have.
const SESSION_OPTION: &str = "@shogun_session";
/// More than this, and a pane of a full-screen terminal is too small to read.
const PANES_PER_WINDOW: usize = 12;
/// Variables that tmux or the shell sets for each pane.
const PER_PANE: [&str; 6] = ["TMUX", "TMUX_PANE", "TERM", "PWD", "SHLVL", "_"];

/// The sessions and panes of one program or project, told from all others by a token.
#[derive(Debug, Clone)]
pub struct Owner {
    tmux: Tmux,
    token: String,
}

/// Where new panes go: a tiled window, continued in further windows beyond twelve panes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    /// The session's name. If another's session has it, `-2`, `-3` and so on is added.
    pub session: String,
    /// The window's name.
    pub window: String,
    /// Columns and rows, until a terminal attaches.
    pub size: (u16, u16),
    /// The pane options whose values are shown on each pane's top border.
    pub border: Vec<String>,
    /// The whole environment for the session's programs, instead of the one that the server had
    /// when it started.
    pub environment: Option<BTreeMap<String, String>>,
}

impl Grid {
    /// A grid with room for nine panes of 80 by 24, and no border labels.
    pub fn new(session: &str, window: &str) -> Self {
        Self {
            session: session.to_owned(),
            window: window.to_owned(),
            size: (242, 75),
            border: Vec::new(),
            environment: None,
        }
    }
}

/// A pane to open.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PaneSpec {
    /// Tells it from its owner's other panes.
    pub name: String,
    /// What it runs. When that ends the pane stays, showing its last screen.
    pub program: Program,
    /// Options to set, such as `@role`.
    pub options: Vec<(String, String)>,
    /// Whether tmux restarts the program, within a second, each time it ends.
    pub revive: bool,
}

impl PaneSpec {
    /// A pane with no options.
    pub fn new(name: &str, program: Program) -> Self {
        Self {
            name: name.to_owned(),
            program,
            options: Vec::new(),
            revive: false,
        }
    }
}

/// A window that is being filled.
struct Window {
    id: String,
    panes: usize,
}

impl Owner {
    pub(crate) fn new(tmux: Tmux, token: &str) -> Self {
        Self {
            tmux,
            token: token.to_owned(),
        }
    }

    /// The server.
    pub fn tmux(&self) -> &Tmux {
        &self.tmux
    }

    /// This owner's panes, wherever they have been moved, with the values of `options`.
    pub fn panes(&self, options: &[&str]) -> Result<Vec<Pane>, Error> {
        let mut panes = self.tmux.panes(options)?;
        panes.retain(|pane| pane.owner == self.token);
        Ok(panes)
    }

    /// Starts each program in the pane of that name, and returns the panes in the order given.
    ///
    /// A pane that exists has its program replaced. The others are added to `grid`, starting the
    /// server and the session if need be. On failure, the panes that were added are closed.
    pub fn open(&self, grid: &Grid, specs: &[PaneSpec]) -> Result<Vec<PaneId>, Error> {
        specs.iter().try_for_each(|spec| spec.program.check())?;
        let mut added = Vec::new();
        self.open_adding(grid, specs, &mut added)
            .inspect_err(|_| drop(self.close(&added)))
    }

    fn open_adding(
        &self,
        grid: &Grid,
        specs: &[PaneSpec],
        added: &mut Vec<PaneId>,
    ) -> Result<Vec<PaneId>, Error> {
        let existing = self.panes(&[SESSION_OPTION])?;
        let find = |spec: &PaneSpec| existing.iter().find(|pane| pane.name == spec.name);
        let missing: Vec<&PaneSpec> = specs.iter().filter(|spec| find(spec).is_none()).collect();
        if let Some(first) = missing.first() {
            self.add_panes(grid, &existing, missing.len(), &first.program.folder, added)?;
        }

        let mut added = added.iter();
        let mut script = Script::default();
        let mut ids = Vec::new();
        for spec in specs {
            let known = find(spec).map(|pane| &pane.id);
            let id = known.or_else(|| added.next()).ok_or(Error::NoPane)?;
            let fixed = [
                (OWNER_OPTION, self.token.as_str()),
                (NAME_OPTION, &spec.name),
                ("remain-on-exit", "on"),
                ("synchronize-panes", "off"),
            ];
            let own = spec
                .options
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_str()));
            for (name, value) in fixed.into_iter().chain(own) {
                set_option(&mut script, id, name, value);
            }
            spec.program.respawn(id, &mut script);
            if spec.revive && known.is_none() {
                revive(id, &mut script);
            }
            ids.push(id.clone());
        }
        self.tmux.run(&script)?;
        Ok(ids)
    }

    /// Adds panes that run nothing yet. Each is then addressed by its id and never as "the
    /// current pane", which a hook in the user's tmux.conf can change at any step.
    fn add_panes(
        &self,
        grid: &Grid,
        existing: &[Pane],
        count: usize,
        folder: &Path,
        added: &mut Vec<PaneId>,
    ) -> Result<(), Error> {
        let mark = self.mark(&grid.session);
        let in_grid = |pane: &&Pane| pane.options[0] == mark && pane.window_name == grid.window;
        let mut window = existing.iter().rfind(in_grid).map(|last| Window {
            id: last.window.clone(),
            panes: existing
                .iter()
                .filter(|pane| pane.window == last.window)
                .count(),
        });
        while added.len() < count {
            let Some(mut current) = window.take().filter(|it| it.panes < PANES_PER_WINDOW) else {
                window = Some(self.add_window(grid, folder, added)?);
                continue;
            };
            let splits = (count - added.len()).min(PANES_PER_WINDOW - current.panes);
            let mut script = Script::default();
            for _ in 0..splits {
                let split = SplitWindow::new()
                    .detached()
                    .full_size()
                    .print()
                    .format("#{pane_id}");
                script.push_with(split.target_pane(&current.id).build(), &[""]);
                let layout = SelectLayout::new().target_pane(&current.id);
                script.push(layout.layout_name("tiled").build());
            }
            let printed = self.tmux.run(&script)?;
            added.extend(
                printed
                    .lines()
                    .filter(|id| id.starts_with('%'))
                    .map(|id| PaneId(id.into())),
            );
            current.panes += splits;
            window = Some(current);
        }
        Ok(())
    }

    fn add_window(
        &self,
        grid: &Grid,
        folder: &Path,
        added: &mut Vec<PaneId>,
    ) -> Result<Window, Error> {
        let (format, name) = ("made #{window_id} #{pane_id}", literal(&grid.window));
        // A window's first pane must run something.
        let placeholder = ["sleep", "60"];
        let mut script = Script::default();
        match self.find_session(&grid.session)? {
            Session::Ours(id) => {
                let new = NewWindow::new()
                    .detached()
                    .print()
                    .format(format)
                    .window_name(name);
                script.push_with(new.target_window(format!("{id}:")).build(), &placeholder);
            }
            Session::Free(session) => {
                let new = NewSession::new()
                    .detached()
                    .print()
                    .format(format)
                    .window_name(name);
                let new = new.session_name(literal(&session));
                let new = new.width(grid.size.0.into()).height(grid.size.1.into());
                let new = new.start_directory(literal(&folder.to_string_lossy()));
                script.push_with(new.build(), &placeholder);
                let target = format!("={session}:");
                script.set(SetOption::new(), &target, "destroy-unattached", "off");
                script.set(
                    SetOption::new(),
                    &target,
                    SESSION_OPTION,
                    &self.mark(&grid.session),
                );
            }
        }
        script.push(ShowEnvironment::new().global().build());
        let printed = self.tmux.start_and_run(&script)?;
        let made = printed
            .lines()
            .find_map(|line| line.strip_prefix("made ")?.split_once(' '));
        let (window, pane) = made.ok_or(Error::NoServer)?;
        added.push(PaneId(pane.to_owned()));

        let mut script = Script::default();
        let mut set =
            |name, value: &str| script.set(SetOption::new().window(), window, name, value);
        set("allow-rename", "off");
        if !grid.border.is_empty() {
            set("pane-border-status", "top");
            set("pane-border-format", &border_format(&grid.border));
        }
        if let Some(environment) = &grid.environment {
            replace_environment(&mut script, pane, &printed, environment);
        }
        self.tmux.run(&script)?;
        Ok(Window {
            id: window.to_owned(),
            panes: 1,
        })
    }

    fn find_session(&self, session: &str) -> Result<Session, Error> {
        let format = format!("#{{session_id}}{SEPARATOR}#S{SEPARATOR}#{{{SESSION_OPTION}}}");
        let listing = match self
            .tmux
            .run(&Script::of(ListSessions::new().format(format).build()))
        {
            Err(Error::NoServer) => String::new(),
            outcome => outcome?,
        };
        let mut taken = Vec::new();
        for line in listing.lines() {
            if let [id, name, mark] = line.split(SEPARATOR).collect::<Vec<_>>()[..] {
                if mark == self.mark(session) {
                    return Ok(Session::Ours(id.to_owned()));
                }
                taken.push(name);
            }
        }
        // These have a meaning in a target, or are changed by tmux in a name.
        let wanted = session.replace([':', '.', '$', '\\', '#'], "_");
        let suffixed = (2..).map(|number| format!("{wanted}-{number}"));
        let mut names = std::iter::once(wanted.clone()).chain(suffixed);
        Ok(Session::Free(
            names
                .find(|name| !taken.contains(&name.as_str()))
                .expect("endless"),
        ))
    }

    fn mark(&self, session: &str) -> String {
        format!("{} {session}", self.token)
    }

    /// Replaces the environment for programs started from now on in this owner's `session`, named
    /// as in its [`Grid`]. It does nothing if there is no such session.
    pub fn set_environment(
        &self,
        session: &str,
        environment: &BTreeMap<String, String>,
    ) -> Result<(), Error> {
        let Session::Ours(id) = self.find_session(session)? else {
            return Ok(());
        };
        let mut show = Script::of(ShowEnvironment::new().global().build());
        show.push(ShowEnvironment::new().target_session(&id).build());
        let mut script = Script::default();
        replace_environment(&mut script, &id, &self.tmux.run(&show)?, environment);
        self.tmux.run(&script).map(drop)
    }

    /// Closes panes, hanging up on their programs, and tiles the windows that they leave.
    pub fn close(&self, ids: &[PaneId]) -> Result<(), Error> {
        let panes = self.tmux.panes(&[])?;
        let (closing, staying): (Vec<&Pane>, _) = panes.iter().partition(|it| ids.contains(&it.id));
        let mut script = Script::default();
        for pane in &closing {
            script.push(KillPane::new().target_pane(pane.id.as_str()).build());
        }
        let mut windows: Vec<&str> = closing.iter().map(|pane| pane.window.as_str()).collect();
        windows.dedup();
        for window in windows {
            let mut left = staying
                .iter()
                .filter(|pane| pane.window == window)
                .peekable();
            if left.peek().is_some() && left.all(|pane| pane.owner == self.token) {
                script.push(
                    SelectLayout::new()
                        .target_pane(window)
                        .layout_name("tiled")
                        .build(),
                );
            }
        }
        match self.tmux.run(&script) {
            // A server ends with its last pane.
            Ok(_) | Err(Error::NoServer) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Closes all of this owner's panes. A session ends with them, unless the person has opened
    /// a pane of their own in it.
    pub fn close_all(&self) -> Result<(), Error> {
        let ids: Vec<PaneId> = self.panes(&[])?.into_iter().map(|pane| pane.id).collect();
        self.close(&ids)
    }
}

enum Session {
    /// The id of the session that the owner has for this grid.
    Ours(String),
    /// A name that no session has.
    Free(String),
}

fn border_format(options: &[String]) -> String {
    // `q/h` doubles each `#`, so that a value cannot hold a style.
    let shown = options
        .iter()
        .map(|name| format!("#{{?#{{!=:#{{{name}}},}}, #{{q/h:{name}}},}}"));
    format!(
        "#{{?pane_active,#[reverse],}}{} #[default]",
        shown.collect::<String>()
    )
}

/// Gives the session of `target` exactly `wanted`; `current` is what it has, as `NAME=value` lines.
fn replace_environment(
    script: &mut Script,
    target: &str,
    current: &str,
    wanted: &BTreeMap<String, String>,
) {
    let settable = |name: &str| !name.is_empty() && !PER_PANE.contains(&name);
    let change = || SetEnvironment::new().target_session(target);
    for (name, _) in current.lines().filter_map(|line| line.split_once('=')) {
        if settable(name) && !wanted.contains_key(name) {
            script.push_with(change().remove().build(), &[name]);
        }
    }
    for (name, value) in wanted.iter().filter(|(name, _)| settable(name)) {
        script.push_with(change().build(), &[name, value]);
    }
}
