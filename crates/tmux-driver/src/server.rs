use std::{
    collections::VecDeque,
    ffi::OsString,
    io::{ErrorKind, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use tmux_interface::{DisplayMessage, SelectPane, SelectWindow};

use crate::{Error, Owner, PaneId, script::Script};

/// One tmux server, running or not.
///
/// By default it is the one that a plain `tmux` would reach. Every method can fail with
/// [`Error::NotInstalled`], and those that name a pane with [`Error::NoPane`] or
/// [`Error::NoServer`].
#[derive(Debug, Clone, Default)]
pub struct Tmux {
    flags: Vec<OsString>,
    /// Clients that are connected, and wait for a script.
    pub(crate) ready: Arc<Mutex<VecDeque<Child>>>,
}

impl Tmux {
    /// The default server.
    pub fn new() -> Self {
        Self::default()
    }

    /// Selects a server by name, as `tmux -L` does.
    pub fn socket_name(self, name: &str) -> Self {
        self.flag("-L", name)
    }

    /// Selects a server by its socket, as `tmux -S` does.
    pub fn socket_path(self, path: impl Into<PathBuf>) -> Self {
        self.flag("-S", path.into())
    }

    /// Reads this file instead of the user's `tmux.conf`, should the server need starting.
    pub fn config(self, path: impl Into<PathBuf>) -> Self {
        self.flag("-f", path.into())
    }

    fn flag(mut self, flag: &str, value: impl Into<OsString>) -> Self {
        self.flags.extend([flag.into(), value.into()]);
        self.ready = Arc::default();
        self
    }

    pub(crate) fn client(&self, first: &[&str]) -> Result<Child, Error> {
        spawn(self.command().args(first).args(["source-file", "-"]))
    }

    /// The sessions and panes that are marked with `token`.
    pub fn owner(&self, token: &str) -> Owner {
        Owner::new(self.clone(), token)
    }

    /// What `tmux -V` prints, or [`Error::TooOld`].
    pub fn version(&self) -> Result<String, Error> {
        let output = spawn(self.command().arg("-V"))?.wait_with_output()?;
        let version = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        let numbers: Vec<u32> = version
            .split(|character: char| !character.is_ascii_digit())
            .filter_map(|digits| digits.parse().ok())
            .collect();
        match numbers[..] {
            [major, minor, ..] if (major, minor) < (3, 2) => Err(Error::TooOld(version)),
            _ => Ok(version),
        }
    }

    /// The path of the running server's socket.
    pub fn socket(&self) -> Result<PathBuf, Error> {
        let display = DisplayMessage::new().print().message("#{socket_path}");
        Ok(self.run(&Script::of(display.build()))?.trim_end().into())
    }

    /// Makes `pane` the current one of its session.
    pub fn select(&self, pane: &PaneId) -> Result<(), Error> {
        let mut script = Script::of(SelectWindow::new().target_window(pane.as_str()).build());
        script.push(SelectPane::new().target_pane(pane.as_str()).build());
        self.run(&script).map(drop)
    }

    /// A command that shows `pane` in the terminal that runs it.
    ///
    /// `enclosing` is the value of `TMUX` there. Inside this server the client is switched over
    /// and the command ends at once; elsewhere it attaches, and ends when the person detaches.
    pub fn visit(&self, pane: &PaneId, enclosing: Option<&str>) -> Result<Command, Error> {
        self.select(pane)?;
        let socket = self.socket()?;
        let inside = enclosing.and_then(|value| value.rsplitn(3, ',').last());
        let mut command = self.command();
        if inside.is_some_and(|inside| socket.as_os_str() == inside) {
            command.arg("switch-client");
        } else {
            command.env_remove("TMUX").arg("attach-session");
        }
        command.args(["-t", pane.as_str()]);
        Ok(command)
    }

    pub(crate) fn run(&self, script: &Script) -> Result<String, Error> {
        self.source(&[], script)
    }

    pub(crate) fn start_and_run(&self, script: &Script) -> Result<String, Error> {
        let began = Instant::now();
        loop {
            match self.source(&["start-server", ";"], script) {
                // A server on its way out still has the socket, and drops whoever connects.
                Err(Error::NoServer) if began.elapsed() < Duration::from_secs(5) => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                outcome => return outcome,
            }
        }
    }

    fn source(&self, first: &[&str], script: &Script) -> Result<String, Error> {
        if script.as_str().is_empty() {
            return Ok(String::new());
        }
        let ready = first.is_empty().then(|| self.take_client()).flatten();
        let mut child = ready.map_or_else(|| self.client(first), Ok)?;
        let mut stdin = child.stdin.take().expect("stdin is piped");
        // tmux prints nothing until it has read everything. If it stops reading, stderr says why.
        let _ = writeln!(stdin, "{}", script.as_str());
        drop(stdin);
        let output = child.wait_with_output()?;
        if output.status.success() {
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        } else {
            Err(Error::from_stderr(&String::from_utf8_lossy(&output.stderr)))
        }
    }

    fn command(&self) -> Command {
        let mut command = Command::new("tmux");
        // Without -u, a caller in the C locale gets `_` for each character beyond ASCII.
        command.arg("-u").args(&self.flags);
        command
    }
}

fn spawn(command: &mut Command) -> Result<Child, Error> {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::NotInstalled,
            _ => error.into(),
        })
}
