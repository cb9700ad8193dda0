//! The truth about one made-up agent, and what the machine gets to see of it.

use super::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    Starting,
    Idle,
    Busy,
    Dialog(String),
    Dead,
}

#[derive(Debug)]
pub struct Cli {
    pub profile: Profile,
    pub hooks: bool,
    pub channel: bool,
    /// It never reads its mail.
    pub deaf: bool,
    /// It never reports its task.
    pub mute: bool,
    pub phase: Phase,
    pub phase_serial: u32,
    pub input: Input,
    pub copy_mode: bool,
    pub notice: bool,
    pub fresh: bool,
    pub inbox: Vec<(u32, bool)>,
    pub handed: Vec<(u32, bool)>,
    pub task: Option<u32>,
    pub reported: bool,
    pub errands: Vec<Errand>,
    pub away: bool,
    pub raised: Option<Concern>,
}

impl Cli {
    pub fn new(index: usize, rng: &mut fastrand::Rng) -> Self {
        let hooks = rng.u32(..4) > 0;
        let styles = [
            ResetStyle::Unsupported,
            ResetStyle::Silent,
            ResetStyle::Announced,
        ];
        Self {
            profile: Profile {
                cost_group: (index % 2).to_string(),
                keeps_context: rng.u32(..5) == 0,
                reset: styles[rng.usize(..2 + usize::from(hooks))],
                ..profile()
            },
            hooks,
            channel: hooks && rng.bool(),
            deaf: rng.u32(..25) == 0,
            mute: rng.u32(..15) == 0,
            phase: Phase::Idle,
            phase_serial: 0,
            input: Input::Empty,
            copy_mode: false,
            notice: false,
            fresh: true,
            inbox: Vec::new(),
            handed: Vec::new(),
            task: None,
            reported: false,
            errands: Vec::new(),
            away: false,
            raised: None,
        }
    }

    pub fn sight(&self, resets_in: Duration) -> Sight {
        let screen = match &self.phase {
            Phase::Starting => Screen::Starting,
            Phase::Idle if self.notice => Screen::Limited {
                input: self.input,
                resets_in: Some(resets_in),
            },
            Phase::Idle => Screen::Prompt(self.input),
            // A draft hides the signs of a running turn.
            Phase::Busy if self.input == Input::Draft => DRAFT,
            Phase::Busy => Screen::Busy,
            Phase::Dialog(key) => Screen::Dialog(dialog(key)),
            Phase::Dead => Screen::Exited,
        };
        Sight {
            screen,
            copy_mode: self.copy_mode,
        }
    }

    pub fn hook_report(&self, signal: Option<Signal>) -> Event {
        Event::Hook(HookReport {
            signal,
            fresh: self.fresh,
            channel: self.channel,
        })
    }

    pub fn work(&self) -> Work {
        let duty = self.task.map(|task| Duty {
            key: task.to_string(),
            waits: false,
        });
        Work {
            duty,
            errands: self.errands.clone(),
            stopped: false,
        }
    }

    pub fn unread(&self) -> Option<Unread> {
        let new_task = self.inbox.iter().rev().find(|(_, new_task)| *new_task);
        Some(Unread {
            oldest: self.inbox.first()?.0.to_string(),
            newest: self.inbox.last()?.0.to_string(),
            new_task: new_task.map(|(id, _)| id.to_string()),
        })
    }
}
