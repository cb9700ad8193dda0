//! The process that launches, wakes and restores a Shogun team.
//!
//! The [`machine`] decides: events and the time go in, actions come out. [`run`] drives it from a
//! team's files and a [`Backend`]'s panes, with slow work on the side as [`Chore`]s.
//!
//! ```
//! use shogun_supervisor::machine::*;
//!
//! let (mut machine, now) = (Machine::default(), std::time::Instant::now());
//! let (cli, cost_group) = ("codex".to_owned(), "plan".to_owned());
//! let profile = Profile { cli, cost_group, keeps_context: false, reset: ResetStyle::Silent, relaunch: true };
//! machine.handle_event(now, "cook", Event::Joined(profile));
//! let mail = Unread { oldest: "m1".into(), newest: "m1".into(), new_task: None };
//! machine.handle_event(now, "cook", Event::Mail(Some(mail)));
//! assert_eq!(machine.poll_action(), Some(("cook".into(), Action::Look)));
//!
//! // Someone is typing in the pane, so the mail is held.
//! let sight = Sight { screen: Screen::Prompt(Input::Draft), copy_mode: false };
//! machine.handle_event(now, "cook", Event::Seen(sight));
//! assert_eq!(machine.status("cook").unwrap().held, Some(Hold::Draft));
//! ```
//!
//! # Guarantees
//!
//! - Keys go only into an empty, idle prompt that was looked at just before, or into the dialog
//!   that the person answered. A message's text is never typed.
//! - It holds no state of its own: one that is killed can be started again at no loss.
//! - An idle team sets no timer.

mod backend;
mod landing;
mod launch;
mod lifecycle;
pub mod machine;
mod process;
mod runner;

pub use backend::{
    Backend, BackendError, BackendEvent, Life, Listener, Presence, Snapshot, Start, TurnOutcome,
};
pub use launch::{Flags, Host};
pub use lifecycle::{
    Explanation, Finding, PaneStatus, Panes, PlannedPane, Preview, Started, StartedAgent, Stopped,
    Verdict, check_cli, doctor, down, draft_team, explain_agent, init_team, keep, preview,
    session_status, supervise, up, up_clean,
};
pub use runner::{Chore, ChoreResult, chores, run};
