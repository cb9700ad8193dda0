//! All that the supervisor needs of Unix: signals, process groups and file modes.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};

/// How long a program may take to end by itself.
const GRACE: Duration = Duration::from_secs(5);

pub(crate) fn may_execute(file: &Path) -> bool {
    rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok()
}

pub(crate) fn is_private(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.permissions().mode().trailing_zeros() >= 6)
}

pub(crate) fn make_private(folder: &Path) -> std::io::Result<()> {
    std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700))
}

/// Has `command` lead a group of its own, so that it can be ended with all that it starts.
pub(crate) fn in_own_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Lets this process outlive the terminal that started it.
pub(crate) fn leave_terminal() {
    let _ = rustix::process::setsid();
}

/// Asks a process to end.
pub(crate) fn terminate(pid: u32) {
    if let Some(pid) = to_pid(pid) {
        let _ = rustix::process::kill_process(pid, Signal::TERM);
    }
}

/// Tells the groups that these processes lead that their terminal is closing.
pub(crate) fn hang_up(leaders: &[u32]) {
    signal_groups(leaders, Signal::HUP);
}

/// Ends the groups that these processes lead: by asking, and by force if `gone` stays false.
pub(crate) fn end_groups(leaders: &[u32], mut gone: impl FnMut() -> bool) {
    for signal in [Signal::TERM, Signal::KILL] {
        signal_groups(leaders, signal);
        if wait_until(GRACE, &mut gone) {
            return;
        }
    }
}

fn signal_groups(leaders: &[u32], signal: Signal) {
    for leader in leaders.iter().copied().filter_map(to_pid) {
        let _ = rustix::process::kill_process_group(leader, signal);
    }
}

fn to_pid(pid: u32) -> Option<Pid> {
    // As a group, 1 would mean every process.
    Pid::from_raw(i32::try_from(pid).ok().filter(|&pid| pid > 1)?)
}

/// Whether some process lives that holds this lock.
pub(crate) fn is_held(lock: &Path) -> bool {
    shogun_store::Lock::is_held(lock).unwrap_or(false)
}

/// Whether `condition` came true within `limit`.
pub(crate) fn wait_until(limit: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() >= limit {
            return false;
        }
        let pause = start.elapsed() / 20;
        std::thread::sleep(pause.clamp(Duration::from_millis(5), Duration::from_millis(200)));
    }
    true
}
