//! Resets, restarts, retirements and answers that someone asked for.

use std::time::Duration;

use super::agent::Agent;
use super::step::Step;
use super::{Action, Errand, ErrandKind, Hold, Input, ResetStyle, Screen};

/// How long an answered dialog may stay on screen before it is raised again.
const ANSWER_TAKES: Duration = Duration::from_secs(2);

impl Agent {
    fn open_errands(&self) -> impl Iterator<Item = &Errand> {
        self.work
            .errands
            .iter()
            .filter(|errand| !self.finished.contains(&errand.id))
    }

    pub(super) fn next_errand(&self) -> Option<Errand> {
        let mut errands = self.open_errands();
        errands
            .find(|errand| !matches!(errand.kind, ErrandKind::Answer { .. }))
            .cloned()
    }

    /// Presses the person's answer into the dialog that it was meant for, and
    /// no other. Returns whether that is all that may be done in this step.
    pub(super) fn answer_dialog(&mut self, step: &mut Step) -> bool {
        if let Some(at) = self.answered_at {
            let gone = !matches!(self.view.screen, Screen::Dialog(_));
            if !(step.just_looked && (gone || step.now >= at + ANSWER_TAKES)) {
                return true;
            }
            self.answered_at = None;
            self.raised = None;
        }
        let answer = self.open_errands().find_map(|errand| match &errand.kind {
            ErrandKind::Answer { dialog } => Some((errand.id.clone(), dialog.clone())),
            _ => None,
        });
        let Some((errand, key)) = answer else {
            return false;
        };
        if !self.view.is_current(step) {
            return true;
        }
        let same = matches!(&self.view.screen, Screen::Dialog(dialog) if dialog.key == key);
        if same && self.view.copy_mode {
            return false;
        }
        if same {
            step.push(Action::Answer(errand.clone()));
            self.answered_at = Some(step.now);
        }
        self.finish(step, errand, same);
        self.view.expect_change(step.now);
        true
    }

    pub(super) fn run_errand(&mut self, step: &mut Step, errand: &Errand) -> Result<(), Hold> {
        let exited = self.view.screen == Screen::Exited;
        if errand.kind == ErrandKind::Reset && self.profile.keeps_context {
            self.finish(step, errand.id.clone(), false);
            self.view.stir();
            return Ok(());
        }
        let by_command = self.profile.reset != ResetStyle::Unsupported;
        if errand.kind == ErrandKind::Reset && by_command && !exited {
            self.between_turns()?;
            return self.reset(step, Some(errand.id.clone()));
        }
        // Ending a CLI would lose its turn and its draft, as typing would harm them.
        if !exited && errand.kind != ErrandKind::Start {
            self.between_turns()?;
            if self.view.input() == Some(Input::Draft) {
                return Err(Hold::Draft);
            }
        }
        if !self.view.is_current(step) {
            return Ok(());
        }
        match errand.kind {
            ErrandKind::Retire => {
                step.push(Action::Remove);
                self.profile.relaunch = false;
                self.view.screen = Screen::Exited;
            }
            _ if exited && !self.profile.relaunch => {}
            ErrandKind::Restart => {
                // A conversation that a waiting task would have cleared is not worth loading.
                let new_task = self
                    .mail
                    .as_ref()
                    .is_some_and(|mail| mail.new_task.is_some());
                self.launch(step, self.profile.keeps_context || !new_task);
            }
            ErrandKind::Start if !exited => {}
            _ => self.launch(step, false),
        }
        self.finish(step, errand.id.clone(), true);
        self.view.expect_change(step.now);
        Ok(())
    }

    pub(super) fn finish(&mut self, step: &mut Step, errand: String, carried_out: bool) {
        self.finished.push(errand.clone());
        step.push(Action::Finish {
            errand,
            carried_out,
        });
    }
}
