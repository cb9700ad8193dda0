//! What a stand-in does once woken: whatever the ledger says is its to do.

use std::fs;

use serde::Deserialize;
use serde_json::json;

use super::session::{Ending, Session};
use super::step::Step;
use crate::error::Result;
use crate::process::{Order, Task};

#[derive(Deserialize)]
struct Message {
    content: String,
}

#[derive(Deserialize)]
struct Question {
    id: String,
    kind: String,
    to: Option<String>,
}

impl Session {
    pub(super) fn pass_on_order(&mut self, text: &str) -> Result<()> {
        self.command(&["order"], text)?;
        self.say("The order is with the team.");
        Ok(())
    }

    pub(super) fn fetch_mail(&self) -> Result<()> {
        for message in self.query::<Vec<Message>>(&["inbox"])? {
            self.hear(&message.content);
        }
        Ok(())
    }

    pub(super) fn attend_to_duties(&mut self) -> Result<()> {
        let me = Some(self.who.agent.clone());
        // One look only: a task that is given out meanwhile comes with a wake-up of its own.
        for task in self.query::<Vec<Task>>(&["tasks"])? {
            match task.status.as_str() {
                "review" if task.reviewer == me => self.review(&task)?,
                "in_progress" if task.assignee == me => self.work(&task)?,
                _ => {}
            }
        }
        let mut orders: Vec<Order> = self.query(&["orders"])?;
        orders.retain(|order| {
            order.manager == self.who.agent && order.result.is_none() && order.status != "paused"
        });
        for order in &orders {
            self.manage(order)?;
        }
        for question in self.query::<Vec<Question>>(&["decisions"])? {
            if question.kind == "question" && question.to == me {
                self.command(&["answer", &question.id], "Use your own judgement.")?;
            }
        }
        Ok(())
    }

    fn manage(&mut self, order: &Order) -> Result<()> {
        let mut tasks: Vec<Task> = self.query(&["tasks", "--all"])?;
        tasks.retain(|task| task.order.as_ref() == Some(&order.id));
        let all_are = |statuses: &[&str]| {
            tasks
                .iter()
                .all(|task| statuses.contains(&task.status.as_str()))
        };
        if tasks.is_empty() {
            let written = order
                .text
                .find("tasks:")
                .map(|start| order.text[start..].to_owned());
            let one_task =
                || json!({"tasks": [{"name": "job", "description": order.text}]}).to_string();
            let plan = written
                .or_else(|| self.script("plan.yaml"))
                .unwrap_or_else(one_task);
            self.command(&["plan", &order.id], &plan)?;
            self.say("The plan is made.");
        } else if all_are(&["done", "cancelled"]) {
            let reports = tasks.iter().filter_map(|task| {
                Some(format!("- {}: {}", task.name, task.report.as_ref()?.text))
            });
            let result = self
                .script("result.txt")
                .unwrap_or_else(|| reports.collect::<Vec<_>>().join("\n"));
            self.command(&["done", &order.id], &result)?;
            self.say("The order is closed.");
        } else if all_are(&["done", "cancelled", "failed", "blocked"]) {
            self.command(&["fail", &order.id], "A task failed.")?;
        }
        Ok(())
    }

    fn work(&mut self, task: &Task) -> Result<()> {
        let steps = self.steps(task)?;
        let rejection = steps
            .iter()
            .position(|step| matches!(step, Step::Reject(_)));
        let steps = match rejection {
            Some(index) if task.rounds == 0 => &steps[..index],
            Some(index) => &steps[index..],
            None => &steps[..],
        };
        self.answer = None;
        let scope = format!("{}-{}", task.id, steps.len());
        match self.perform(steps, &scope, &task.workdir.clone().unwrap_or_default())? {
            Ending::Finished => {
                let report = self
                    .answer
                    .clone()
                    .unwrap_or_else(|| format!("Finished {}.", task.name));
                self.command(&["done", &task.id], &report).map(drop)
            }
            Ending::Failed(why) => self.command(&["fail", &task.id], &why).map(drop),
            Ending::Silent => Ok(()),
        }
    }

    fn review(&mut self, task: &Task) -> Result<()> {
        let objection = self.steps(task)?.into_iter().find_map(|step| match step {
            Step::Reject(why) if task.rounds == 0 => Some(why),
            _ => None,
        });
        let habits = Step::all_in(&self.script("review.steps").unwrap_or_default())?;
        self.perform(&habits, &format!("{}-review", task.id), ".".as_ref())?;
        let verdict = if objection.is_some() {
            "reject"
        } else {
            "pass"
        };
        let reason = objection.unwrap_or_else(|| format!("{} meets its criteria.", task.name));
        self.say(&reason);
        self.command(&["review", &task.id, verdict], &reason)
            .map(drop)
    }

    fn steps(&self, task: &Task) -> Result<Vec<Step>> {
        Step::all_in(
            self.script(&format!("{}.steps", task.name))
                .as_ref()
                .unwrap_or(&task.description),
        )
    }

    fn script(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.who.stage.join(name)).ok()
    }
}
