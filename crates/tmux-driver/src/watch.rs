//! Noticing that a pane's program has ended.
//!
//! tmux's own `pane-died` hook will not do: built with utempter, as on Debian, tmux 3.3 loses the
//! signal for about one death in eight, and the hook waits until some other child ends.

use std::{io::ErrorKind, thread, time::Duration};

use tmux_interface::{IfShell, RespawnPane, RunShell, SetOption};
use waitpid_any::WaitHandle;

use crate::{Error, PaneId, Process, Tmux, script::Script};

const REVIVE_OPTION: &str = "@shogun_revive";

impl Tmux {
    /// Calls `ended` from a new thread once `pid`, the process of `pane`, has ended.
    ///
    /// The thread sleeps until then. By the time of the call, [`Tmux::panes`] shows the change.
    pub fn when_ended(
        &self,
        pane: &PaneId,
        pid: u32,
        ended: impl FnOnce() + Send + 'static,
    ) -> Result<(), Error> {
        let (tmux, pane) = (self.clone(), pane.clone());
        // Opening fails for a process that is already gone.
        let handle = WaitHandle::open(pid.cast_signed());
        thread::Builder::new().spawn(move || {
            if let Ok(mut handle) = handle {
                while handle
                    .wait()
                    .is_err_and(|error| error.kind() == ErrorKind::Interrupted)
                {}
            }
            let mut pause = Duration::from_millis(2);
            while tmux.still_runs(&pane, pid) {
                thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_secs(2));
            }
            ended();
        })?;
        Ok(())
    }

    fn still_runs(&self, pane: &PaneId, pid: u32) -> bool {
        // Any child's end makes tmux collect the exit status of every child.
        let reap = RunShell::new().background().shell_command("true");
        let captured = self
            .run(&Script::of(reap.build()))
            .and_then(|_| self.capture(pane));
        captured.is_ok_and(|capture| capture.pane.process == Process::Running(pid))
    }
}

/// Has the server look at `pane` every second, and restart its program if that has ended.
///
/// The timer starts no process, and stops when the pane is closed.
pub(crate) fn revive(pane: &PaneId, script: &mut Script) {
    let later = || {
        let mut timer = RunShell::new().background().tmux_command().build();
        timer
            .push_option("-d", "1")
            .push_option("-t", pane.to_string());
        timer.push_param(format!("#{{{REVIVE_OPTION}}}"));
        timer
    };
    let respawn = Script::of(RespawnPane::new().target_pane(pane.as_str()).build());
    let mut look = Script::of(later());
    let branch = IfShell::new().not_execute().target_pane(pane.as_str());
    look.push_with(branch.build(), &["#{pane_dead}", respawn.as_str()]);
    script.set(
        SetOption::new().pane(),
        pane.as_str(),
        REVIVE_OPTION,
        look.as_str(),
    );
    script.push(later());
}
