use std::{collections::HashSet, fmt};

use tmux_interface::{CapturePane, DisplayMessage, HasSession, ListPanes, SetOption};

use crate::{Error, Tmux, script::Script};

pub(crate) const OWNER_OPTION: &str = "@shogun_owner";
pub(crate) const NAME_OPTION: &str = "@shogun_pane";
pub(crate) const SEPARATOR: char = '␟';

/// A pane's id, such as `%3`. It holds for as long as the server runs, wherever the pane moves.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct PaneId(pub(crate) String);

impl PaneId {
    /// The id as tmux spells it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for PaneId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What tmux reports of one pane.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pane {
    /// Its id.
    pub id: PaneId,
    /// The name of its session.
    pub session: String,
    /// The name that its [`Owner`](crate::Owner) gave it, or nothing.
    pub name: String,
    /// Its own process.
    pub process: Process,
    /// The name of the program in the foreground.
    pub command: String,
    /// The title that the program has set.
    pub title: String,
    /// Whether it is in copy mode, or another mode that takes the keys.
    pub in_mode: bool,
    /// The cursor's column and row, from zero.
    pub cursor: (u16, u16),
    /// Its columns and rows.
    pub size: (u16, u16),
    /// The values of the options that were asked for, in that order; empty where unset.
    pub options: Vec<String>,
    pub(crate) owner: String,
    pub(crate) window: String,
    pub(crate) window_name: String,
}

/// The state of a pane's own process.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Process {
    /// It runs, with this process id.
    Running(u32),
    /// It has ended, with this exit status unless a signal ended it.
    Ended(Option<i32>),
}

/// A pane and its screen, at one moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Capture {
    /// The pane.
    pub pane: Pane,
    /// The visible rows, with colours as escape sequences.
    pub ansi: String,
}

impl Tmux {
    /// Every pane of the server, whoever owns it, with the values of `options` such as `@role`.
    ///
    /// A server that is not running has none.
    pub fn panes(&self, options: &[&str]) -> Result<Vec<Pane>, Error> {
        let list = ListPanes::new().all().format(format(options));
        let listing = match self.run(&Script::of(list.build())) {
            Err(Error::NoServer | Error::NoPane) => return Ok(Vec::new()),
            outcome => outcome?,
        };
        // A window that is linked into two sessions is listed twice.
        let mut seen = HashSet::new();
        let panes = listing.lines().filter_map(parse);
        Ok(panes.filter(|pane| seen.insert(pane.id.clone())).collect())
    }

    /// The screen of one pane.
    pub fn capture(&self, pane: &PaneId) -> Result<Capture, Error> {
        Ok(self.capture_all([pane], &[])?.remove(0))
    }

    /// The screens of several panes, in the order given, with the values of `options`.
    pub fn capture_all<'a>(
        &self,
        panes: impl IntoIterator<Item = &'a PaneId>,
        options: &[&str],
    ) -> Result<Vec<Capture>, Error> {
        let panes: Vec<&str> = panes.into_iter().map(PaneId::as_str).collect();
        let mut script = Script::default();
        for &pane in &panes {
            let display = DisplayMessage::new().print().target_pane(pane);
            script.push(display.message(format(options)).build());
            let capture = CapturePane::new().stdout().escape_sequences();
            script.push(capture.target_pane(pane).build());
        }
        let output = self.run(&script)?;
        let mut lines = output.split_inclusive('\n');
        let next = |_| {
            let header = lines.next().ok_or(Error::NoServer)?.trim_end_matches('\n');
            let pane = parse(header).ok_or_else(|| Error::Refused(header.to_owned()))?;
            let ansi = lines.by_ref().take(pane.size.1.into()).collect();
            Ok(Capture { pane, ansi })
        };
        panes.iter().map(next).collect()
    }

    /// The pane's text without colours, from up to `rows` rows above the screen to its end.
    pub fn history(&self, pane: &PaneId, rows: usize) -> Result<String, Error> {
        let capture = CapturePane::new()
            .stdout()
            .join()
            .target_pane(pane.as_str());
        self.run(&Script::of(capture.start_line(format!("-{rows}")).build()))
    }

    /// Sets options such as `@role` on a pane. Control characters become spaces.
    pub fn set_options(&self, pane: &PaneId, options: &[(&str, &str)]) -> Result<(), Error> {
        let mut script = Script::of(exists(pane));
        for (name, value) in options {
            set_option(&mut script, pane, name, value);
        }
        self.run(&script).map(drop)
    }
}

/// Fails a script early, since some commands pick another pane when theirs is gone.
pub(crate) fn exists(pane: &PaneId) -> tmux_interface::TmuxCommand<'_> {
    HasSession::new().target_session(pane.as_str()).build()
}

pub(crate) fn set_option(script: &mut Script, pane: &PaneId, name: &str, value: &str) {
    let value = value.replace(|c: char| c.is_control() || c == SEPARATOR, " ");
    script.set(SetOption::new().pane(), pane.as_str(), name, &value);
}

fn format(options: &[&str]) -> String {
    let fixed = "pane_id session_name window_id window_name pane_pid pane_dead pane_dead_status \
                 pane_in_mode cursor_x cursor_y pane_width pane_height";
    let mut fields: Vec<String> = fixed
        .split(' ')
        .map(|name| format!("#{{{name}}}"))
        .collect();
    let free_text = [
        OWNER_OPTION,
        NAME_OPTION,
        "pane_current_command",
        "pane_title",
    ];
    for name in free_text.iter().chain(options) {
        fields.push(format!("#{{s/{SEPARATOR}/ /:{name}}}"));
    }
    fields.join(&SEPARATOR.to_string())
}

fn parse(line: &str) -> Option<Pane> {
    let mut fields = line.split(SEPARATOR).map(str::to_owned);
    let mut next = || fields.next();
    let (id, session, window, window_name) = (PaneId(next()?), next()?, next()?, next()?);
    let (pid, dead, status) = (next()?, next()?, next()?);
    Some(Pane {
        id,
        session,
        window,
        window_name,
        process: match pid.parse() {
            Ok(pid) if dead == "0" => Process::Running(pid),
            _ => Process::Ended(status.parse().ok()),
        },
        in_mode: next()? != "0",
        cursor: (next()?.parse().ok()?, next()?.parse().ok()?),
        size: (next()?.parse().ok()?, next()?.parse().ok()?),
        owner: next()?,
        name: next()?,
        command: next()?,
        title: next()?,
        options: fields.collect(),
    })
}
