//! Reading what changed, and telling the machine.

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::time::Duration;

use shogun_cli_adapters::Adapter;
use shogun_roster::Capability;
use shogun_team::ledger::{Action as Wish, Records, Snapshot, TaskStatus};
use shogun_team::mailbox::Message;
use shogun_team::presence::{Presence, Signal};
use shogun_team::text::one_line;
use shogun_team::{Deed, Result, kind};

use super::dialogs::standing_approval;
use super::duties::Owed;
use super::seat::{Border, Seat};
use super::{Runner, failed};
use crate::Life;
use crate::machine::{
    Errand, ErrandKind, Event, HookReport, Policy, Profile, ResetStyle, Typing, Unread, Work,
};

/// The ids of the errands that the roster implies. No intent or message has them.
pub(super) const START: &str = " start";
pub(super) const RETIRE: &str = " retire";

impl Runner {
    /// Reads the stale files in the order that they are written in: an agent's hook reports a
    /// turn before it takes mail, and the ledger asks for a switch before the task's mail comes.
    pub(super) fn refresh(&mut self) {
        let mut stale = std::mem::take(&mut self.stale);
        if stale.settings {
            self.attempt("supervisor", Self::read_settings);
            stale.presences = self.seats.keys().cloned().collect();
            (stale.panes, stale.ledger) = (true, true);
        }
        if stale.panes {
            self.attempt("supervisor", Self::read_panes);
        }
        if stale.ledger {
            self.attempt("supervisor", Self::read_ledger);
        }
        let mut touched: BTreeSet<_> = stale.presences.union(&stale.inboxes).cloned().collect();
        if stale.ledger || stale.panes {
            touched.extend(self.seats.keys().cloned());
        }
        for agent in touched {
            self.attempt(&agent, |runner| {
                let mail_too = stale.presences.contains(&agent) || stale.inboxes.contains(&agent);
                runner.read_agent(&agent, mail_too)
            });
            if stale.panes {
                self.tell(&agent, Event::Stirred);
            }
        }
        if stale.ledger {
            self.crew.nudge(&self.team);
        } else if !stale.presences.is_empty() {
            self.crew.nudge_followers();
        }
    }

    fn attempt(&mut self, about: &str, read: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = read(self) {
            self.log.error(about, &error);
            self.post.retry_later();
        }
    }

    fn read_settings(&mut self) -> Result<()> {
        // Settings that are broken, perhaps in the middle of an edit, leave the last good ones in force.
        match self.team.reopen() {
            Ok(team) => self.team = team,
            Err(error) => self.log.error("supervisor", &error),
        }
        self.machine.set_policy(self.policy());
        let team = self.team.clone();
        for (id, seat) in &mut self.seats {
            seat.retiring = team.roster().find(id).is_none();
        }
        for agent in team.hosted() {
            let id = agent.id.as_str();
            if !self.seats.contains_key(id) {
                let cli = team.presence(id).cli;
                let adapter = self.adapter(cli.as_deref().unwrap_or(team.cli_of(agent)));
                let adapter = adapter.or_else(|_| self.adapter(team.cli_of(agent)))?;
                self.seats.insert(id.to_owned(), Seat::new(adapter));
            }
            self.seats
                .entry(id.to_owned())
                .and_modify(|seat| seat.keeps_context = agent.can(Capability::KeepContext));
        }
        Ok(())
    }

    /// Agents of one CLI share its compiled rules.
    fn adapter(&self, cli: &str) -> Result<Adapter> {
        match self.seats.values().find(|seat| seat.adapter.name() == cli) {
            Some(seat) => Ok(seat.adapter.clone()),
            None => self.team.settings().clis.get(cli).map_err(failed),
        }
    }

    fn policy(&self) -> Policy {
        let (settings, seconds) = (self.team.settings(), |count: NonZeroU32| {
            Duration::from_secs(count.get().into())
        });
        Policy {
            typing: match settings.asw_phase {
                _ if self.backend.is_headless() => Typing::Fallback,
                1 => Typing::First,
                2 => Typing::Fallback,
                _ => Typing::LastResort,
            },
            nudge_again: seconds(settings.patience.unread_mail),
            remind_after: seconds(settings.patience.missing_report),
            long_turn: seconds(settings.patience.silent_turn),
            long_hold: seconds(settings.patience.held_mail),
        }
    }

    fn read_panes(&mut self) -> Result<()> {
        let places = self.backend.survey().map_err(failed)?;
        let headless = self.backend.is_headless();
        for (id, seat) in &mut self.seats {
            let place = places.iter().find(|place| place.agent == *id);
            seat.pane = place.and_then(|place| place.pane.clone());
            if let Some(place) = place {
                (seat.new, seat.vacant) = (false, place.life == Life::Vacant && !headless);
            }
        }
        Ok(())
    }

    pub(super) fn read_ledger(&mut self) -> Result<()> {
        let ledger = self.team.snapshot()?;
        for (id, seat) in &mut self.seats {
            seat.owed = Owed::by(id, &ledger);
            seat.intents = ledger
                .intents()
                .filter(|intent| intent.agent == *id)
                .cloned()
                .collect();
            seat.routed_model = ledger.routed_model(id).map(str::to_owned);
            if let Some((task, done)) = relabel(id, seat, &ledger) {
                let cry =
                    done.and_then(|seed| Some(self.team.words().ok()?.battle_cry(seed).to_owned()));
                self.borders.insert(id.clone(), Border { task, cry });
            }
        }
        let spoke = |(id, seat): &(&String, &Seat)| {
            Deed::silence_of(id, &ledger)
                .is_some_and(|key| seat.owed.as_ref().is_none_or(|owed| owed.key != key))
        };
        for agent in self
            .seats
            .iter()
            .filter(spoke)
            .map(|(id, _)| id.clone())
            .collect::<Vec<_>>()
        {
            self.record(&agent, Deed::Spoke);
        }
        Ok(())
    }

    /// Tells the machine all about one agent.
    pub(super) fn read_agent(&mut self, agent: &str, mail_too: bool) -> Result<()> {
        let Some(seat) = self.seats.get(agent) else {
            return Ok(());
        };
        let reads_mail = mail_too && !seat.retiring;
        // The inbox is read first and told last: what it shows is then no newer than the presence.
        let unread = reads_mail.then(|| self.unread(agent));
        let first = self.machine.status(agent).is_none();
        let hook = self.read_presence(agent, first)?;
        let stopping = self.team.home().stopping().exists();
        self.tell(agent, Event::Joined(self.profile(agent, stopping)));
        if let Some(report) = hook {
            self.tell(agent, Event::Hook(report));
        }
        if first && self.backend.is_headless() {
            // A headless turn dies with the supervisor that ran it.
            self.team.redeliver(agent)?;
        }
        let Some(seat) = self.seats.get_mut(agent) else {
            return Ok(());
        };
        let (unread, damage) = match unread {
            Some(Ok(messages)) => {
                let (commands, letters): (_, Vec<_>) = messages
                    .into_iter()
                    .partition(|message| kind::is_command(&message.kind));
                (seat.commands, seat.has_mail) = (commands, !letters.is_empty());
                (Some(summary(&letters)), Ok(()))
            }
            Some(Err(error)) => (Some(None), Err(error)),
            None => (seat.retiring.then_some(None), Ok(())),
        };
        let mut errands = if stopping { Vec::new() } else { errands(seat) };
        errands.extend(standing_approval(agent, seat, &self.team.settings().allow));
        let work = Work {
            duty: seat
                .owed
                .as_ref()
                .filter(|_| !seat.retiring)
                .map(Owed::duty),
            errands,
            stopped: stopping || self.team.hold(agent).is_some(),
        };
        self.tell(agent, Event::Work(work));
        if let Some(unread) = unread {
            self.tell(agent, Event::Mail(unread));
        }
        damage
    }

    fn unread(&self, agent: &str) -> Result<Vec<Message>> {
        let mailbox = self.team.mailbox(agent)?;
        Ok(if mailbox.unread_count()? == 0 {
            Vec::new()
        } else {
            mailbox.peek()?
        })
    }

    fn read_presence(&mut self, agent: &str, first: bool) -> Result<Option<HookReport>> {
        let presence = self.team.presence(agent);
        let Some(old) = self.seats.get(agent).map(|seat| &seat.presence) else {
            return Ok(None);
        };
        // A file that was deleted says nothing new.
        if presence == *old || presence == Presence::default() {
            return Ok(None);
        }
        let signal = presence
            .signal
            .filter(|_| presence.signal != old.signal)
            .map(|(signal, _)| signal);
        let report = HookReport {
            // Of the past, only an unfinished turn matters; the screen tells the rest.
            signal: signal.filter(|signal| !first || *signal == Signal::Working),
            fresh: presence.fresh,
            channel: presence.channel.is_some() && !self.backend.is_headless(),
        };
        let adapter = presence
            .cli
            .as_deref()
            .map(|cli| self.adapter(cli))
            .and_then(Result::ok);
        if let Some(seat) = self.seats.get_mut(agent) {
            seat.adapter = adapter.unwrap_or_else(|| seat.adapter.clone());
            seat.presence = presence;
        }
        Ok(Some(report))
    }

    fn profile(&self, agent: &str, stopping: bool) -> Profile {
        let seat = &self.seats[agent];
        let model = seat
            .routed_model
            .as_deref()
            .or_else(|| self.team.model_of(self.team.roster().find(agent)?));
        let mut tiers = self.team.settings().capability_tiers.iter();
        let group = tiers
            .find(|(name, _)| Some(name.as_str()) == model)
            .and_then(|(_, tier)| tier.cost_group.clone());
        Profile {
            cli: seat.adapter.name().to_owned(),
            cost_group: group.unwrap_or_else(|| seat.adapter.name().to_owned()),
            keeps_context: seat.keeps_context,
            reset: match seat.adapter.reset() {
                _ if self.backend.is_headless() => ResetStyle::Silent,
                [] => ResetStyle::Unsupported,
                _ if seat.adapter.reset_is_reported() => ResetStyle::Announced,
                _ => ResetStyle::Silent,
            },
            relaunch: !(seat.vacant || seat.retiring || stopping),
        }
    }
}

fn summary(letters: &[Message]) -> Option<Unread> {
    let new_task = letters
        .iter()
        .rfind(|message| kind::wants_fresh_context(message));
    Some(Unread {
        oldest: letters.first()?.id.clone(),
        newest: letters.last()?.id.clone(),
        new_task: new_task.map(|message| message.id.clone()),
    })
}

fn errands(seat: &Seat) -> Vec<Errand> {
    let errand = |id: &str, kind| Errand {
        id: id.to_owned(),
        kind,
    };
    if seat.retiring {
        return vec![errand(RETIRE, ErrandKind::Retire)];
    }
    let intents = seat.intents.iter().filter_map(|intent| {
        let kind = match &intent.action {
            Wish::Switch { keep: false, .. } => ErrandKind::Restart,
            Wish::AnswerDialog { dialog, .. } => ErrandKind::Answer {
                dialog: dialog.clone(),
            },
            _ => return None,
        };
        Some(errand(&intent.id.to_string(), kind))
    });
    let commands = seat.commands.iter().map(|message| {
        errand(
            &message.id,
            if message.kind == kind::CLEAR_COMMAND {
                ErrandKind::Reset
            } else {
                ErrandKind::Restart
            },
        )
    });
    seat.new
        .then(|| errand(START, ErrandKind::Start))
        .into_iter()
        .chain(intents)
        .chain(commands)
        .collect()
}

/// The border's new text, if it changes, and a seed for the cry if a task has just been finished.
fn relabel(agent: &str, seat: &mut Seat, ledger: &Snapshot) -> Option<(String, Option<usize>)> {
    let held = ledger.task_held_by(agent);
    let judged = || ledger.open_tasks().find(|task| task.awaits(agent));
    let text = held
        .or_else(judged)
        .map(|task| one_line(&task.name, 60))
        .unwrap_or_default();
    let label = (held.map(|task| task.id), text);
    let before = seat.label.replace(label.clone());
    if before.as_ref() == Some(&label) {
        return None;
    }
    let left = before
        .and_then(|(task, _)| task)
        .filter(|task| Some(*task) != label.0);
    let done = left
        .and_then(|id| ledger.task(id).ok())
        .filter(|task| task.status == TaskStatus::Done);
    Some((
        label.1,
        done.map(|task| task.updated().subsec_microsecond() as usize),
    ))
}
