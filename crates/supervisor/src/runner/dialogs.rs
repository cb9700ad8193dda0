//! A CLI's dialog as one of the person's decisions, and the answer as keys.

use shogun_cli_adapters::{DialogKind, allow_entries, is_allowed};
use shogun_team::ledger::Action as Wish;
use shogun_team::presence::Signal;
use shogun_team::{Error, Matter, Result};

use super::Runner;
use super::pane::{dialog_key, squeezed};
use super::seat::Seat;
use crate::machine::{Dialog, Errand, ErrandKind};

const YES: &str = "yes";
const ALWAYS: &str = "always";
const NO: &str = "no";
/// How the ids of the errands from [`standing_approval`] begin.
const APPROVAL: &str = " approve";
/// How much of a command must be on screen to tie the dialog to it.
const RECOGNISED_CHARS: usize = 20;

impl Runner {
    pub(super) fn dialog_matter(&self, agent: &str, dialog: Dialog) -> Matter {
        let seat = &self.seats[agent];
        let (mut text, mut options) = (dialog.text, Vec::new());
        if let Some(command) =
            asked_command(seat).filter(|command| !squeezed(&text).contains(&squeezed(command)))
        {
            text += &format!("\n\nThe whole command:\n{command}");
        }
        if let Some(shown) = &seat.dialog {
            options.extend(shown.approve.is_some().then(|| YES.to_owned()));
            options.extend(
                shown
                    .approve
                    .as_ref()
                    .and(lasting(seat))
                    .map(|_| ALWAYS.to_owned()),
            );
            // A CLI's own "don't ask again" would write to the person's own settings.
            if shown.kind != DialogKind::Permission || shown.approve.is_none() {
                options.extend(shown.options.iter().map(|option| option.label.clone()));
            }
            options.extend((!shown.dismiss.is_empty()).then(|| NO.to_owned()));
        }
        Matter::Dialog {
            key: dialog.key,
            text,
            options,
        }
    }

    pub(super) fn answer_dialog(&mut self, agent: &str, errand: &str) -> Result<()> {
        let seat = &self.seats[agent];
        let wish = seat
            .intents
            .iter()
            .find(|intent| intent.id.to_string() == errand)
            .map(|intent| &intent.action);
        let answer = match wish {
            Some(Wish::AnswerDialog { answer, .. }) => answer,
            _ if errand.starts_with(APPROVAL) => YES,
            _ => return Ok(()),
        };
        let Some(shown) = &seat.dialog else {
            return Ok(());
        };
        let keys = match answer {
            YES | ALWAYS => shown.approve.clone(),
            NO => Some(shown.dismiss.clone()),
            label => shown
                .options
                .iter()
                .find(|option| option.label == label)
                .map(|option| option.keys.clone()),
        };
        let keys =
            keys.ok_or_else(|| Error::refused(format!("its dialog has no answer `{answer}`")))?;
        let entries = lasting(seat).filter(|_| answer == ALWAYS);
        self.press(agent, &keys)?;
        if let Some(entries) = entries {
            self.team.home().edit_settings(|text| {
                entries
                    .iter()
                    .try_for_each(|entry| text.add(&["allow"], entry.as_str()))
            })?;
            self.log.write(
                agent,
                &format!("allowed for the whole team: {}", entries.join(", ")),
            );
        }
        Ok(())
    }
}

/// A yes to the dialog on screen, if it shows the whole of a command that `allow` covers. Some CLIs
/// know only the list that they were launched with, and let no hook approve.
pub(super) fn standing_approval(agent: &str, seat: &Seat, allow: &[String]) -> Option<Errand> {
    let (command, shown) = (asked_command(seat)?, seat.dialog.as_ref()?);
    let (_, asked_at) = seat
        .presence
        .signal
        .filter(|(signal, _)| *signal == Signal::Asking)?;
    let whole = shown
        .text
        .lines()
        .any(|line| line.trim().trim_start_matches("$ ") == command);
    (whole && shown.approve.is_some() && is_allowed(command, allow)).then(|| Errand {
        id: format!("{APPROVAL} {asked_at}"),
        kind: ErrandKind::Answer {
            dialog: dialog_key(agent, shown),
        },
    })
}

/// The command that the dialog on screen asks about, as its hook reported it.
fn asked_command(seat: &Seat) -> Option<&str> {
    let shown = seat
        .dialog
        .as_ref()
        .filter(|dialog| dialog.kind == DialogKind::Permission)?;
    let command = seat.presence.request.as_deref()?;
    let start: String = squeezed(command).chars().take(RECOGNISED_CHARS).collect();
    squeezed(&shown.text).contains(&start).then_some(command)
}

/// What "always" would add to `allow`.
fn lasting(seat: &Seat) -> Option<Vec<String>> {
    allow_entries(asked_command(seat)?)
}
