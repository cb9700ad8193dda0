//! Watching new panes until their CLIs are ready, need the person or have ended.

use std::time::{Duration, Instant};

use shogun_cli_adapters::State;
use shogun_team::Result;
use shogun_tmux_driver::{PaneId, Process, Tmux};

use crate::backend::tmux::tmux_error;
use crate::launch::Launch;

/// After this long, a slow CLI is left to the supervisor.
const LONGEST_START: Duration = Duration::from_secs(90);
/// A screen that no rule knows is as ready as it will get, once it has stood still this long.
const STILL: Duration = Duration::from_secs(5);
const QUICK_LOOKS: Duration = Duration::from_millis(25);
const SLOW_LOOKS: Duration = Duration::from_millis(200);

struct Watch {
    state: State,
    screen: String,
    changed: Instant,
}

impl Watch {
    fn is_settled(&self) -> bool {
        match self.state {
            State::Starting => false,
            State::Unknown => self.changed.elapsed() > STILL,
            _ => true,
        }
    }
}

/// The state that each launch came to.
pub(super) fn wait(tmux: &Tmux, launches: &[Launch], panes: &[PaneId]) -> Result<Vec<State>> {
    let began = Instant::now();
    let watch = |_| Watch {
        state: State::Starting,
        screen: String::new(),
        changed: began,
    };
    let mut watches: Vec<Watch> = panes.iter().map(watch).collect();
    loop {
        let open: Vec<usize> = (0..panes.len())
            .filter(|&index| !watches[index].is_settled())
            .collect();
        let failed =
            |(watch, launch): (&Watch, &Launch)| watch.state == State::Exited && !launch.resumed;
        if open.is_empty()
            || began.elapsed() > LONGEST_START
            || watches.iter().zip(launches).any(failed)
        {
            return Ok(watches.iter().map(|watch| watch.state).collect());
        }
        // Each look takes the processor from the CLIs, so few are made until one is ready.
        let pause = if open.len() == panes.len() {
            began.elapsed() / 10
        } else {
            QUICK_LOOKS
        };
        std::thread::sleep(pause.clamp(QUICK_LOOKS, SLOW_LOOKS));
        let captures = tmux
            .capture_all(open.iter().map(|&index| &panes[index]), &[])
            .map_err(tmux_error)?;
        for (index, capture) in open.into_iter().zip(captures) {
            let watch = &mut watches[index];
            if matches!(capture.pane.process, Process::Ended(_)) {
                watch.state = State::Exited;
            } else if capture.ansi != watch.screen {
                let state = match launches[index].adapter.read_screen(&capture.ansi).state {
                    // The process lives, whatever its output looks like.
                    State::Exited => State::Unknown,
                    state => state,
                };
                *watch = Watch {
                    state,
                    screen: capture.ansi,
                    changed: Instant::now(),
                };
            }
        }
    }
}

/// The end of what a pane shows, to follow an error message.
pub(super) fn last_words(tmux: &Tmux, pane: &PaneId) -> String {
    let text = tmux.history(pane, 20).unwrap_or_default();
    let is_own = |line: &&str| !line.trim().is_empty() && !line.starts_with("Pane is dead");
    let lines: Vec<&str> = text.lines().filter(is_own).collect();
    let last = lines[lines.len().saturating_sub(12)..].iter();
    let quoted: String = last
        .map(|line| format!("\n  {}", line.trim_end()))
        .collect();
    if quoted.is_empty() {
        quoted
    } else {
        format!(":{quoted}")
    }
}
