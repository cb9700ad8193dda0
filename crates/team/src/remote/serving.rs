//! On the hub: what a member may ask for, and what happens when it falls silent.

use shogun_ledger::{Id, Records, TaskId, TaskStatus};

use super::errand::{Asks, file_name};
use super::{Carrier, Errand};
use crate::{Call, Caller, Error, PERSON, Reply, Request, Result, SUPERVISOR, Team, Verb};

/// Verbs that only look, which a member's person may use on the whole team.
const LOOKING: [&str; 9] = [
    "status",
    "orders",
    "tasks",
    "show",
    "result",
    "dashboard",
    "decisions",
    "cost",
    "route",
];

impl Team {
    /// Carries out an errand of `member`, as the same verb would run here. A repeat changes nothing.
    ///
    /// # Errors
    /// The member may not ask that, or the verb refuses or fails.
    pub fn serve(
        &self,
        member: &str,
        errand: Errand,
        carrier: &dyn Carrier,
    ) -> Result<Option<Reply>> {
        let agent = match &errand.asks {
            Asks::Deed(agent, _) => Some(agent),
            Asks::Verb(request) if let Caller::Agent(agent) = &request.caller => Some(agent),
            Asks::Verb(_) => None,
        };
        let agent = agent.map(|name| self.roster().get(name)).transpose()?;
        if let Some(other) = agent.filter(|agent| self.machine_of(agent) != Some(member)) {
            return Err(
                Error::refused(format!("`{}` is not an agent of `{member}`", other.id))
                    .with_hint("a member acts only as its own agents"),
            );
        }
        let transit = (errand.bundle.is_some() || !errand.files.is_empty())
            .then(|| self.transit())
            .transpose()?;
        let folder = transit
            .as_ref()
            .map(|transit| transit.path().to_owned())
            .unwrap_or_default();
        if let (Some(agent), Some((task, attempt)), Some(bundle)) =
            (agent, errand.work, &errand.bundle)
        {
            carrier.get(bundle, &folder.join("bundle"))?;
            self.receive_work(agent.id.as_str(), task, attempt, &folder.join("bundle"))?;
        }
        let key = format!("{member}-{}", errand.id);
        let mut request = match errand.asks {
            Asks::Deed(agent, deed) => {
                return match self.record_once(&agent, deed, Some(key)) {
                    Err(error) if error.kind != crate::ErrorKind::Repeated => Err(error),
                    _ => Ok(None),
                };
            }
            Asks::Verb(request) => *request,
        };
        if let Some((_, attach)) = request.verb.report() {
            attach.truncate(errand.files.len());
            for (place, (file, name)) in attach.iter_mut().zip(&errand.files).enumerate() {
                *file = folder.join(place.to_string()).join(file_name(file));
                shogun_store::create_folder(&folder.join(place.to_string()))?;
                carrier.get(name, file)?;
            }
        }
        let call = Call {
            team: self,
            agent,
            person: member,
            key: None,
            attempt: request.attempt,
            cwd: None,
            shipped: Some(&folder),
        };
        self.check_reach(&call, &mut request)?;
        call.submit(request.key.or(Some(key)), request.verb)
            .map(Some)
    }

    /// A member's person is a colleague, with a say only in their own orders and agents.
    fn check_reach(&self, call: &Call<'_>, request: &mut Request) -> Result<()> {
        let member = call.person;
        let is_own = |id: Id| -> Result<bool> {
            let ledger = self.snapshot()?;
            let order = match id {
                Id::Order(order) => Some(order),
                Id::Task(task) => ledger.task(task)?.order,
            };
            Ok(order
                .map(|order| ledger.order(order))
                .transpose()?
                .is_some_and(|order| order.from == member))
        };
        let allowed = match &mut request.verb {
            verb if verb.runs_anywhere() => false,
            Verb::Order(order) => {
                order.wait = false;
                true
            }
            _ if call.agent.is_some() => true,
            Verb::Send(mail) => mail.from.is_none() && mail.kind.is_none(),
            Verb::Amend(args) => is_own(args.id)?,
            Verb::Pause(args) => is_own(args.id)?,
            Verb::Resume(args) => is_own(args.id)?,
            Verb::Cancel(args) => is_own(args.id)?,
            Verb::Retry(args) => is_own(args.id)?,
            Verb::Answer(args) => {
                let asked = self.snapshot()?.decision(args.id)?.into_owned().asked;
                let about_own_agent = self
                    .hosted_by(member)
                    .any(|agent| agent.id == asked.from.as_str());
                about_own_agent
                    && matches!(
                        asked.kind,
                        shogun_ledger::DecisionKind::Question
                            | shogun_ledger::DecisionKind::Permission
                    )
            }
            verb => LOOKING.contains(&verb.name()),
        };
        if allowed {
            return Ok(());
        }
        Err(Error::refused(format!("the member `{member}` may not use `{}` that way", request.verb.name()))
            .with_hint(format!("a member may look, give orders, steer its own and answer its agents; ask the hub's {PERSON}")))
    }

    /// Keeps work from the agents of a member whose lease has run out, and moves their tasks.
    ///
    /// # Errors
    /// The ledger can't be written.
    pub fn revoke_lease(&self, member: &str) -> Result<()> {
        let mut change = self.begin(SUPERVISOR)?;
        let why = silence_of(member);
        for agent in self.hosted_by(member).map(|agent| agent.id.as_str()) {
            if change.away(agent).is_none() {
                change.set_away(agent, Some(&why));
            }
            let stuck = |status: TaskStatus| status.is_active() || status == TaskStatus::Pending;
            let tasks = change
                .open_tasks()
                .filter(|task| task.assignee.as_deref() == Some(agent) && stuck(task.status));
            for id in tasks.map(|task| task.id).collect::<Vec<TaskId>>() {
                change.reassign(id, None, None)?;
            }
        }
        change.commit()
    }

    /// Lets the agents of a member that is back have work again.
    ///
    /// # Errors
    /// The ledger can't be written.
    pub fn renew_lease(&self, member: &str) -> Result<()> {
        let mut change = self.begin(SUPERVISOR)?;
        for agent in self.roster().agents().iter().map(|agent| agent.id.as_str()) {
            if change.away(agent) == Some(&silence_of(member)) {
                change.set_away(agent, None);
            }
        }
        change.commit()
    }
}

fn silence_of(member: &str) -> String {
    format!("its machine, {member}, is out of reach")
}
