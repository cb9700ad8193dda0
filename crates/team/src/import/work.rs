//! Putting the original's orders, tasks and reports in the ledger.

use std::collections::HashMap;

use serde_json::json;
use shogun_ledger::{
    MAX_TEXT_BYTES, NewOrder, OrderId, OrderStatus, Records, Report, Step, TaskId, TaskStatus,
    Transaction,
};

use super::records::{OldOrder, OldReport, OldTask, Standing};
use super::{Import, stem, yaml_files};
use crate::{PERSON, Result, SUPERVISOR, Team, kind};

type Orders = HashMap<String, (OrderId, Standing)>;

impl Import<'_> {
    pub(super) fn work(&mut self, team: &Team) -> Result<()> {
        let (orders, tasks) = (self.read_orders()?, self.read_tasks()?);
        let mut change = team.begin(PERSON)?;
        let manager = team.roster().top_planner().id.as_str();
        let mut by_old_id = Orders::new();
        let mut added = Vec::new();
        for order in orders {
            let new = NewOrder {
                text: clip(&order.text),
                manager: manager.into(),
                priority: order.priority,
                project: order
                    .project
                    .clone()
                    .filter(|id| team.settings().projects.contains_key(id)),
            };
            let id = change.add_order(new)?;
            if let Some(old) = order.common.id.clone() {
                let entry = (id, order.common.standing);
                let (first, standing) = *by_old_id.entry(old.clone()).or_insert(entry);
                if first != id {
                    self.note(format!(
                        "two orders have the id {old}: both are kept, as {first} and {id}"
                    ));
                }
                // Tasks go with the twin that is being worked on, or else with the later one.
                if !standing.is_running() {
                    by_old_id.insert(old, entry);
                }
            }
            added.push((id, order));
        }
        self.add_tasks(&mut change, team, tasks, &by_old_id)?;
        // Last, because only a running order takes tasks.
        for (id, old) in added {
            let now = change.now();
            let order = change.edit_order(id)?;
            order.status = match old.common.standing {
                Standing::Waiting if order.tasks.is_empty() => OrderStatus::Pending,
                Standing::Waiting | Standing::Started => OrderStatus::InProgress,
                Standing::Held | Standing::Blocked => OrderStatus::Paused,
                Standing::Done => OrderStatus::Done,
                Standing::Failed => OrderStatus::Failed,
                Standing::Cancelled => OrderStatus::Cancelled,
            };
            (order.created, order.extra) = (old.common.at.unwrap_or(now), old.common.extra);
            order.finished = (!order.status.is_open()).then_some(order.created);
        }
        // History is no news: only the tasks that are handed out now bring mail.
        change.take_events();
        change.commit()?;
        self.tell_manager(team, manager)
    }

    fn read_orders(&mut self) -> Result<Vec<OldOrder>> {
        let mut orders = Vec::new();
        for file in ["shogun_to_karo_archive.yaml", "shogun_to_karo.yaml"] {
            let records = self.records(
                &self.source.join("queue").join(file),
                &["commands", "queue"],
            )?;
            orders.extend(records.into_iter().filter_map(OldOrder::read));
        }
        self.count("orders", orders.len());
        Ok(orders)
    }

    fn read_tasks(&mut self) -> Result<Vec<OldTask>> {
        let mut tasks = Vec::new();
        for path in yaml_files(&self.source.join("queue/tasks")) {
            let owner = Some(stem(&path)).filter(|name| name != "pending");
            let records = self.records(&path, &["history", "tasks", "pending_tasks", "task"])?;
            tasks.extend(
                records
                    .into_iter()
                    .filter_map(|fields| OldTask::read(fields, owner.as_deref())),
            );
        }
        let mut places: HashMap<_, _> = (0..)
            .zip(&tasks)
            .filter_map(|(place, task)| Some((task.common.id.clone()?, place)))
            .collect();
        for path in yaml_files(&self.source.join("queue/reports")) {
            let owner = stem(&path).replace("_report", "");
            for report in self
                .records(&path, &["history", "reports", "report", "latest"])?
                .into_iter()
                .filter_map(|fields| OldReport::read(fields, &owner))
            {
                self.count("reports", 1);
                let place = report
                    .common
                    .id
                    .clone()
                    .map_or(tasks.len(), |id| *places.entry(id).or_insert(tasks.len()));
                if place == tasks.len() {
                    tasks.push(OldTask::behind(&report));
                }
                let task: &mut OldTask = &mut tasks[place];
                if let Some(earlier) = task.report.replace(report) {
                    let kept = task
                        .common
                        .extra
                        .entry("earlier_reports".into())
                        .or_insert(json!([]));
                    kept.as_array_mut().into_iter().for_each(|kept| {
                        kept.push(json!({ "text": earlier.text, "fields": earlier.common.extra }))
                    });
                }
            }
        }
        for task in &mut tasks {
            // Workers often report without touching their task file.
            let reported = task
                .report
                .as_ref()
                .map(|report| report.common.standing)
                .filter(|standing| !standing.is_open());
            task.common.standing = reported
                .filter(|_| task.common.standing.is_open())
                .unwrap_or(task.common.standing);
        }
        self.count("tasks", tasks.len());
        Ok(tasks)
    }

    fn add_tasks(
        &mut self,
        change: &mut Transaction,
        team: &Team,
        tasks: Vec<OldTask>,
        orders: &Orders,
    ) -> Result<()> {
        let manager = team.roster().top_planner().id.as_str();
        let mut known = HashMap::new();
        let mut added = Vec::new();
        for mut old in tasks {
            let found = old.parent.as_ref().and_then(|parent| orders.get(parent));
            let (mut order, parent) = found.map_or((None, Standing::Started), |&(id, standing)| {
                (Some(id), standing)
            });
            if old.common.standing.is_open() && !parent.is_running() {
                old.common.standing = Standing::Held;
                // A closed order can't let its tasks go on, so this one stands alone.
                order = order.filter(|_| parent.is_open());
            }
            old.task.description = clip(&old.task.description);
            let id = change.add_tasks(order, manager, vec![std::mem::take(&mut old.task)])?[0];
            known.extend(
                old.common
                    .id
                    .clone()
                    .map(|name| (name, (id, old.common.standing))),
            );
            added.push((id, old));
        }
        for (id, old) in added {
            self.restore_task(change, team, id, old, &known)?;
        }
        Ok(())
    }

    fn restore_task(
        &mut self,
        change: &mut Transaction,
        team: &Team,
        id: TaskId,
        old: OldTask,
        known: &HashMap<String, (TaskId, Standing)>,
    ) -> Result<()> {
        let now = change.now();
        let task = change.edit_task(id)?;
        task.extra = old.common.extra;
        task.extra.extend(
            old.parent
                .map(|parent| ("original_order".to_owned(), parent.into())),
        );
        let mut missing = Vec::new();
        for name in old.blocked_by {
            match known.get(&name).filter(|(blocker, _)| *blocker != id) {
                Some(&(blocker, standing)) => {
                    task.blocked_by.push(blocker);
                    task.waiting_for
                        .extend((standing != Standing::Done).then_some(blocker));
                }
                None => missing.push(name),
            }
        }
        let stuck = old.common.standing == Standing::Blocked
            && (!missing.is_empty() || task.blocked_by.is_empty());
        task.status = match old.common.standing {
            Standing::Done => TaskStatus::Done,
            Standing::Failed => TaskStatus::Failed,
            Standing::Cancelled => TaskStatus::Cancelled,
            Standing::Held => TaskStatus::Paused,
            _ if stuck || !task.waiting_for.is_empty() => TaskStatus::Blocked,
            _ => TaskStatus::Pending,
        };
        if stuck {
            self.note(format!(
                "{id} ({}) is blocked by nothing that came over; `shogun resume {id}` starts it",
                task.name
            ));
        }
        if !missing.is_empty() {
            task.extra.insert("blocked_by".into(), missing.into());
        }
        task.paused_from = (task.status == TaskStatus::Paused).then_some(TaskStatus::Pending);
        if task.status.is_open() {
            let taker = task
                .assignee
                .as_ref()
                .and_then(|name| team.roster().find(name))
                .filter(|agent| agent.takes_tasks());
            (task.named, task.assignee) =
                (taker.is_some(), taker.map(|agent| agent.id.to_string()));
        }
        let mut at = old.common.at;
        if let Some(report) = old.report {
            at = report.common.at.or(at);
            task.report = Some(Report::new(report.by, report.text));
            task.extra
                .insert("report".into(), json!(report.common.extra));
        }
        task.history = vec![Step {
            at: at.unwrap_or(now),
            status: task.status,
            agent: task.assignee.clone(),
        }];
        Ok(())
    }

    /// Tells the manager of what would otherwise wait in silence. The letter stays in the ledger
    /// until the team next acts, so that the inboxes are as they were until then.
    fn tell_manager(&mut self, team: &Team, manager: &str) -> Result<()> {
        let mut ledger = team.ledger().begin(PERSON, jiff::Timestamp::now())?;
        let running = ledger
            .open_orders()
            .filter(|order| order.status != OrderStatus::Paused);
        let idle = running
            .filter(|order| ledger.open_tasks_of(order.id).is_empty())
            .map(|order| order.id.to_string());
        let blocked = ledger
            .open_tasks()
            .filter(|task| task.status == TaskStatus::Blocked)
            .map(|task| task.id.to_string());
        let waiting = idle.chain(blocked).collect::<Vec<_>>().join(", ");
        let held = ledger
            .open_orders()
            .filter(|order| order.status == OrderStatus::Paused)
            .count();
        if held > 0 {
            self.note(format!("orders that were put off, or whose status is unclear, are paused ({held}): see `shogun orders`"));
        }
        if !waiting.is_empty() {
            self.note(format!("{manager} takes up {waiting} when the team starts; `shogun cancel ID` drops what is stale"));
            let text = format!(
                "These came over from the earlier system unfinished: {waiting}.\n\nRead each with `shogun show ID`. Close an order \
                 that is already met, and plan what is missing. `shogun resume ID` starts a task that waits for nothing real."
            );
            ledger.post(manager, SUPERVISOR, kind::ORDER, text);
        }
        ledger.commit()?;
        Ok(())
    }
}

/// The ledger's limit on a text; the whole file is still in the folder that was imported.
fn clip(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
}
