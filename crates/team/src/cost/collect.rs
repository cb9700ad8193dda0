//! Reading the CLIs' own records into the book.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use shogun_cli_adapters::{Call, LimitWindow, UsageCursor, UsageLog};
use shogun_ledger::{OrderId, Records, Snapshot, Task, TaskId, TaskStatus};

use super::book::{Book, Key, Row, Source};
use super::day_of;
use crate::{Result, Team};

/// A session that an agent has left is forgotten after this long without growing.
const QUIET: SignedDuration = SignedDuration::from_mins(10);
/// Calls this soon after a task or an order moved on, such as the agent's last words, are still its.
const AFTERMATH: SignedDuration = SignedDuration::from_mins(2);
/// How many tasks that have ended are looked at. They matter when no supervisor has read for a while.
const ENDED_TASKS: usize = 50;

impl Team {
    /// Notes where a session's tokens are recorded, so that they count even after the next reset.
    pub(crate) fn follow_usage(&self, agent: &str, cli: &str, log: &UsageLog) -> Result<()> {
        let mut writer = self.lock_book()?;
        if writer
            .state()
            .sources
            .iter()
            .all(|source| source.log != *log)
        {
            let source = Source {
                agent: agent.to_owned(),
                cli: cli.to_owned(),
                log: log.clone(),
                cursor: UsageCursor::default(),
                counted_until: writer.state().latest.get(agent).copied(),
                grew: Timestamp::now(),
                closed: false,
            };
            writer.append_unsynced(Book {
                sources: vec![source],
                ..Book::default()
            })?;
        }
        Ok(())
    }

    /// Adds to the book what the CLIs have recorded since the last time.
    ///
    /// # Errors
    /// The book or the ledger is damaged, or a record can't be read; the others are still counted.
    pub fn collect_usage(&self) -> Result<()> {
        if !self.book().path().exists() {
            return Ok(());
        }
        let now = Timestamp::now();
        let mut writer = self.lock_book()?;
        let (mut entry, mut calls, mut outcome) = (Book::default(), Vec::new(), Ok(()));
        for known in &writer.state().sources {
            let mut source = known.clone();
            match source.log.read(&mut source.cursor) {
                Ok(usage) => {
                    self.note_limits(&source.cli, &usage.windows)?;
                    let new = usage
                        .calls
                        .into_iter()
                        .filter(|call| Some(call.at) > known.counted_until);
                    calls.extend(new.map(|call| (known, call)));
                }
                Err(error) => outcome = Err(crate::Error::failed(&error)),
            }
            let grew = source.cursor != known.cursor;
            source.closed = !grew
                && now.duration_since(source.grew) > QUIET
                && self.presence(&source.agent).usage.as_ref() != Some(&source.log);
            if grew || source.closed {
                entry.sources.push(Source {
                    grew: now,
                    ..source
                });
            }
        }
        if self.member().is_some() {
            // Sent before the cursors move; the hub skips what a crash between the two repeats.
            for batch in std::mem::take(&mut calls).chunk_by(|(a, _), (b, _)| a.log == b.log) {
                let (source, calls) = (
                    batch[0].0,
                    batch
                        .iter()
                        .map(|(_, call)| call.clone())
                        .collect::<Vec<_>>(),
                );
                entry.latest.extend(
                    calls
                        .iter()
                        .map(|call| call.at)
                        .max()
                        .map(|at| (source.agent.clone(), at)),
                );
                self.record(
                    &source.agent,
                    crate::Deed::Spent {
                        cli: source.cli.clone(),
                        calls,
                    },
                )?;
            }
        }
        if !calls.is_empty() {
            let work = Work::read(self)?;
            for (source, call) in calls {
                let latest = entry
                    .latest
                    .get(&source.agent)
                    .or(writer.state().latest.get(&source.agent));
                entry.latest.insert(
                    source.agent.clone(),
                    latest.map_or(call.at, |latest| call.at.max(*latest)),
                );
                entry.add(work.row(&source.agent, &source.cli, call));
            }
        }
        if !entry.sources.is_empty() {
            // If power loss undoes this, it undoes the cursors too, and the calls are read again.
            writer.append_unsynced(entry)?;
        }
        self.tidy_book(&mut writer, day_of(now))?;
        outcome
    }

    /// On the hub, counts calls that a member has read from an agent's CLI.
    pub(crate) fn count_remote_calls(
        &self,
        agent: &str,
        cli: &str,
        calls: Vec<Call>,
    ) -> Result<()> {
        let (work, mut writer) = (Work::read(self)?, self.lock_book()?);
        let counted_until = writer.state().latest.get(agent).copied();
        let mut entry = Book::default();
        for call in calls
            .into_iter()
            .filter(|call| Some(call.at) > counted_until)
        {
            let latest = entry.latest.entry(agent.to_owned()).or_insert(call.at);
            *latest = call.at.max(*latest);
            // The member's clock orders its calls, but only ours can place them among our tasks.
            entry.add(work.row(
                agent,
                cli,
                Call {
                    at: Timestamp::now(),
                    ..call
                },
            ));
        }
        writer.append(entry)?;
        self.tidy_book(&mut writer, day_of(Timestamp::now()))?;
        drop(writer);
        self.enforce_budgets().map(drop)
    }

    /// Keeps what a CLI has said about its subscription's limits.
    pub(crate) fn note_limits(&self, cli: &str, windows: &[LimitWindow]) -> Result<()> {
        if !windows.is_empty() && windows != self.limits_of(cli) {
            shogun_store::replace_unsynced(&self.limits_file(cli), &serde_json::to_vec(windows)?)?;
        }
        Ok(())
    }

    pub(super) fn limits_of(&self, cli: &str) -> Vec<LimitWindow> {
        serde_json::from_slice(&std::fs::read(self.limits_file(cli)).unwrap_or_default())
            .unwrap_or_default()
    }

    fn limits_file(&self, cli: &str) -> PathBuf {
        self.home().run().join(format!("limits/{cli}.json"))
    }
}

/// Who worked on what, and when.
pub(super) struct Work {
    ledger: Snapshot,
    ended: Vec<Task>,
}

impl Work {
    pub fn read(team: &Team) -> Result<Self> {
        let ledger = team.snapshot()?;
        Ok(Self {
            ended: ledger.ended_tasks(ENDED_TASKS)?,
            ledger,
        })
    }

    pub fn row(&self, agent: &str, cli: &str, call: Call) -> Row {
        let (order, task) = match self.task_at(agent, call.at) {
            Some((task, order)) => (order, Some(task)),
            None => (self.managed_at(agent, call.at), None),
        };
        let key = Key {
            day: day_of(call.at),
            agent: agent.into(),
            cli: cli.into(),
            model: call.model,
            order,
            task,
        };
        Row {
            key,
            tokens: call.tokens,
            usd: None,
        }
    }

    fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.ledger.open_tasks().chain(&self.ended)
    }

    /// The task that the agent was doing or reviewing, or else had just left.
    fn task_at(&self, agent: &str, at: Timestamp) -> Option<(TaskId, Option<OrderId>)> {
        let mut best = None;
        for task in self.tasks() {
            for (place, step) in task
                .history
                .iter()
                .enumerate()
                .filter(|(_, step)| step.at <= at)
            {
                // An assigned task has not been read yet, so the last one's aftermath comes first.
                let (owner, rank) = match step.status {
                    TaskStatus::InProgress => (&step.agent, 2),
                    TaskStatus::Review => (&task.reviewer, 2),
                    TaskStatus::Assigned => (&step.agent, 0),
                    _ => continue,
                };
                let reviewed = || {
                    step.status == TaskStatus::Review
                        && task.reviews.iter().any(|review| review.by == agent)
                };
                let rank = match task.history.get(place + 1).filter(|next| next.at <= at) {
                    _ if owner.as_deref() != Some(agent) && !reviewed() => continue,
                    None => rank,
                    Some(next) if at.duration_since(next.at) <= AFTERMATH => 1,
                    Some(_) => continue,
                };
                best = best.max(Some((rank, step.at, task.id, task.order)));
            }
        }
        best.map(|(_, _, task, order)| (task, order))
    }

    /// Of the orders that the agent was managing, the one in which something happened last.
    fn managed_at(&self, agent: &str, at: Timestamp) -> Option<OrderId> {
        let was_open = |finished: Option<Timestamp>| {
            finished.is_none_or(|end| at.duration_since(end) <= AFTERMATH)
        };
        let orders = self.ledger.live_orders().filter(|order| {
            order.manager == agent && order.created <= at && was_open(order.finished)
        });
        let stirred = |id| {
            let steps = self
                .tasks()
                .filter(|task| task.order == Some(id))
                .flat_map(|task| &task.history);
            steps.map(|step| step.at).filter(|time| *time <= at).max()
        };
        orders
            .max_by_key(|order| stirred(order.id).unwrap_or(order.created))
            .map(|order| order.id)
    }
}
