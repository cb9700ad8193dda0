//! First-run dialogs, which cost the person one answer a CLI and not one a pane.

use std::time::Instant;

use super::agent::Agent;
use super::step::Step;
use super::{Concern, Machine, Screen};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FirstRun {
    Past,
    Asking,
    /// It got through, so its CLI has saved the answers.
    JustAnswered,
    /// Another agent got through: a new launch will not ask again.
    AnsweredElsewhere,
}

impl Agent {
    pub(super) fn follow_first_run(&mut self, step: &mut Step) {
        let asking = matches!(&self.view.screen, Screen::Dialog(dialog) if dialog.first_run);
        match self.first_run {
            FirstRun::Past if asking => self.first_run = FirstRun::Asking,
            FirstRun::Asking if self.view.input().is_some() => {
                self.first_run = FirstRun::JustAnswered;
            }
            FirstRun::AnsweredElsewhere if self.view.is_current(step) => {
                self.first_run = FirstRun::Past;
                if asking && self.profile.relaunch {
                    self.launch(step, true);
                }
            }
            _ => {}
        }
    }
}

impl Machine {
    pub(super) fn first_run_asked_elsewhere(&self, id: &str) -> bool {
        let Some(agent) = self.agents.get(id) else {
            return false;
        };
        self.agents.iter().any(|(peer_id, peer)| {
            matches!(&peer.raised, Some(Some(Concern::Dialog(dialog))) if dialog.first_run)
                && peer_id != id
                && peer.profile.cli == agent.profile.cli
        })
    }

    pub(super) fn share_first_run(&mut self, now: Instant, id: &str) {
        let Some(agent) = self.agents.get_mut(id) else {
            return;
        };
        agent.first_run = FirstRun::Past;
        let cli = agent.profile.cli.clone();
        for id in self.ids(|peer| peer.profile.cli == cli && peer.first_run == FirstRun::Asking) {
            let peer = self.agents.entry(id.clone());
            peer.and_modify(|peer| peer.first_run = FirstRun::AnsweredElsewhere);
            self.run(now, &id, None);
        }
    }
}
