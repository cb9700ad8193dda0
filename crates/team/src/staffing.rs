//! Writing switches, new agents and retirements into the settings.

use std::time::Duration;

use serde_json::json;
use shogun_ledger::{Action, DecisionKind, Intent, NewDecision, Records, Snapshot};
use shogun_store::Lock;

use crate::{ErrorKind, Result, SUPERVISOR, Team, YamlText};

impl Team {
    /// Saves the changes to the team that verbs have recorded, and returns the agents whose
    /// retirement waits for their work to end. Doing it twice, as after a crash, is harmless.
    ///
    /// # Errors
    /// The settings or the ledger can't be read or written; the change stays recorded.
    pub fn save_staffing(&self) -> Result<Vec<String>> {
        let is_staffing = |intent: &&Intent| {
            matches!(
                intent.action,
                Action::Switch { keep: true, .. } | Action::Spawn { .. } | Action::Retire { .. }
            )
        };
        let mut waiting = Vec::new();
        if !self
            .snapshot()?
            .intents()
            .any(|intent| is_staffing(&intent))
        {
            return Ok(waiting);
        }
        let _lock = Lock::acquire(
            &self.home().run().join("staffing.lock"),
            Duration::from_secs(30),
        )?;
        let ledger = self.snapshot()?;
        for intent in ledger.intents().filter(is_staffing) {
            if intent.action == (Action::Retire { now: false }) && has_work(&ledger, &intent.agent)
            {
                waiting.push(intent.agent.clone());
            } else {
                self.save(intent)?;
            }
        }
        Ok(waiting)
    }

    fn save(&self, intent: &Intent) -> Result<()> {
        let (agent, before) = (intent.agent.as_str(), Team::open(self.home().clone())?);
        let edited = self.home().edit_settings(|text| {
            self.home().list_agents(text)?;
            check(&before, intent)?;
            edit(text, intent, &before.settings().cli)
        });
        let refusal = match edited {
            Err(error) if error.kind == ErrorKind::Failed => return Err(error),
            outcome => outcome.err(),
        };
        // As the team now is, so that this very commit gives a newcomer work, or takes a leaver's.
        let team = self.reopen().unwrap_or(before);
        let mut change = team.begin(SUPERVISOR)?;
        change.fulfil(intent.id);
        if let Some(error) = refusal {
            let text = format!("A change to {agent} could not be saved, and was dropped: {error}");
            change.raise(NewDecision {
                kind: DecisionKind::Alert,
                from: SUPERVISOR.into(),
                text,
                ..NewDecision::default()
            })?;
        } else {
            change.set_routed_model(agent, None);
            if let Action::Switch {
                cli,
                model,
                thinking,
                ..
            } = intent.action.clone()
            {
                change.intend(
                    agent,
                    Action::Switch {
                        cli,
                        model,
                        thinking,
                        keep: false,
                    },
                );
            } else {
                change.set_away(agent, None);
            }
        }
        change.commit()
    }
}

fn has_work(ledger: &Snapshot, agent: &str) -> bool {
    ledger.task_held_by(agent).is_some()
        || ledger.open_tasks().any(|task| task.awaits(agent))
        || ledger.open_orders().any(|order| order.manager == agent)
}

/// Agents can write the ledger, so an intent must pass what its verb checks.
fn check(team: &Team, intent: &Intent) -> Result<()> {
    let is_full = team.roster().agents().len() >= team.settings().max_agents as usize;
    match &intent.action {
        Action::Spawn { .. } if is_full && team.roster().find(&intent.agent).is_none() => {
            Err(crate::Error::refused("the team has `max_agents` already"))
        }
        Action::Spawn { model, .. } | Action::Switch { model, .. } => {
            crate::verbs::staffing::checked_model(model.clone()).map(drop)
        }
        _ => Ok(()),
    }
}

fn edit(text: &mut YamlText, intent: &Intent, team_cli: &str) -> Result<()> {
    let agent = intent.agent.as_str();
    let field = |name| ["agents", agent, name];
    let is_listed = text.get(&["agents", agent]).is_some();
    match &intent.action {
        Action::Switch {
            cli,
            model,
            thinking,
            ..
        } if is_listed => {
            let old_cli = text
                .get(&field("cli"))
                .and_then(|cli| cli.as_str())
                .unwrap_or(team_cli);
            if let Some(cli) = cli
                .as_ref()
                .filter(|cli| !cli.eq_ignore_ascii_case(old_cli))
            {
                text.set(&field("cli"), cli)?;
                // These are in the old CLI's words.
                text.remove(&field("effort"))?;
                if model.is_none() {
                    text.remove(&field("model"))?;
                }
            }
            model
                .iter()
                .try_for_each(|model| text.set(&field("model"), model))?;
            thinking
                .iter()
                .try_for_each(|thinking| text.set(&field("thinking"), thinking))
        }
        Action::Spawn {
            role,
            reports_to,
            cli,
            model,
        } if !is_listed => {
            let mut entry = json!({ "id": agent, "role": role });
            for (name, value) in [("reports_to", reports_to), ("cli", cli), ("model", model)] {
                if let Some(value) = value {
                    entry[name] = value.as_str().into();
                }
            }
            text.add(&["agents"], entry)
        }
        Action::Retire { .. } => text.remove(&["agents", agent]).map(drop),
        _ => Ok(()),
    }
}
