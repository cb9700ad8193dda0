//! A CLI's dialog as one of the person's decisions, and the answer as keys.

use shogun_cli_adapters::{DialogKind, allow_entries};
use shogun_team::ledger::Action as Wish;
use shogun_team::{Error, Matter, Result};

use super::Runner;
use super::pane::squeezed;
use super::seat::Seat;
use crate::machine::Dialog;

const YES: &str = "yes";
const ALWAYS: &str = "always";
const NO: &str = "no";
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
        let (Some(Wish::AnswerDialog { answer, .. }), Some(shown)) = (wish, &seat.dialog) else {
            return Ok(());
        };
        let keys = match answer.as_str() {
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
