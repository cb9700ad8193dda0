//! An order's way from given to closed.

use std::collections::BTreeMap;

use crate::plan::check_text;
use crate::{
    Error, Event, Merge, NewOrder, Order, OrderId, OrderStatus, Records, Report, Result, TaskId,
    TaskStatus, Transaction,
};

impl Transaction {
    /// Records a new order from the actor.
    pub fn add_order(&mut self, new: NewOrder) -> Result<OrderId> {
        check_text("the order", &new.text)?;
        self.touched.last.order.0 += 1;
        let id = self.touched.last.order;
        let order = Order {
            id,
            text: new.text,
            status: OrderStatus::Pending,
            tasks: Vec::new(),
            priority: new.priority,
            from: self.actor.clone(),
            manager: new.manager,
            project: new.project,
            amendments: Vec::new(),
            result: None,
            merge: None,
            created: self.now,
            finished: None,
            extra: BTreeMap::new(),
        };
        self.touched.orders.insert(id, order);
        self.events.push(Event::Ordered(id));
        Ok(id)
    }

    /// Closes an order that has no open task. If its tasks changed anything, it is done only
    /// once [`set_merge`](Self::set_merge) says where the change is.
    pub fn close_order(&mut self, id: OrderId, result: Report) -> Result<()> {
        check_text("the result", &result.text)?;
        let tasks = self.unclosed_order(id, "closed")?.tasks.clone();
        let open = self.open_tasks_of(id);
        if !open.is_empty() {
            return Err(Error::OpenTasks { id, open });
        }
        let mut changed = false;
        for task in tasks {
            let task = self.task(task)?;
            changed |= task.status == TaskStatus::Done
                && task.evidence.as_ref().is_some_and(|found| found.changed);
        }
        let order = self.edit_order(id)?;
        order.result = Some(result);
        if changed {
            (order.status, order.merge) = (OrderStatus::InProgress, Some(Merge::Queued));
            return Ok(());
        }
        self.end_order(id, OrderStatus::Done)
    }

    /// Notes where a closed order's change is, which makes the order done.
    pub fn set_merge(&mut self, id: OrderId, merge: Merge) -> Result<()> {
        let order = self.edit_order(id)?;
        if order.merge.is_none() {
            return Err(Error::Illegal {
                id: id.into(),
                status: order.status.as_str(),
                change: "merged",
            });
        }
        order.merge = Some(merge);
        if order.status.is_open() {
            self.end_order(id, OrderStatus::Done)
        } else {
            Ok(())
        }
    }

    /// Closes an order as failed, and cancels its open tasks.
    pub fn fail_order(&mut self, id: OrderId, result: Report) -> Result<()> {
        check_text("the reason", &result.text)?;
        self.unclosed_order(id, "failed")?.result = Some(result);
        self.end_order(id, OrderStatus::Failed)
    }

    /// Takes an order back, with its open tasks.
    pub fn cancel_order(&mut self, id: OrderId) -> Result<()> {
        self.unclosed_order(id, "cancelled")?;
        self.end_order(id, OrderStatus::Cancelled)
    }

    /// Puts an order and its open tasks on hold.
    pub fn pause_order(&mut self, id: OrderId) -> Result<()> {
        self.expect_order(id, "paused", |status| {
            matches!(status, OrderStatus::Pending | OrderStatus::InProgress)
        })?
        .status = OrderStatus::Paused;
        for task in self.open_tasks_of(id) {
            if self.task(task)?.status != TaskStatus::Paused {
                self.pause_task(task)?;
            }
        }
        Ok(())
    }

    /// Lets a paused order and its tasks go on, but for those in `still_held`.
    pub fn resume_order(&mut self, id: OrderId, still_held: &[TaskId]) -> Result<()> {
        reopen(self.expect_order(id, "resumed", |status| status == OrderStatus::Paused)?);
        let tasks = self.open_tasks_of(id).into_iter();
        tasks
            .filter(|task| !still_held.contains(task))
            .try_for_each(|task| self.resume_task(task))
    }

    /// Opens a failed or cancelled order again, with those of its tasks that are not done.
    pub fn retry_order(&mut self, id: OrderId) -> Result<()> {
        let order = self.expect_order(id, "retried", |status| {
            matches!(status, OrderStatus::Failed | OrderStatus::Cancelled)
        })?;
        reopen(order);
        (order.result, order.finished) = (None, None);
        let tasks = order.tasks.clone();
        for &task in &tasks {
            if self.task(task)?.status != TaskStatus::Done {
                self.retry_task(task, None)?;
            }
        }
        if self.open_tasks_of(id).is_empty() {
            self.events.push(if tasks.is_empty() {
                Event::Ordered(id)
            } else {
                Event::OrderReady(id)
            });
        }
        Ok(())
    }

    /// The order's tasks that have not ended.
    pub fn open_tasks_of(&self, id: OrderId) -> Vec<TaskId> {
        self.open_tasks()
            .filter(|task| task.order == Some(id))
            .map(|task| task.id)
            .collect()
    }

    fn end_order(&mut self, id: OrderId, status: OrderStatus) -> Result<()> {
        let now = self.now;
        let order = self.edit_order(id)?;
        (order.status, order.finished) = (status, Some(now));
        let tasks = order.tasks.clone();
        self.open_tasks_of(id)
            .into_iter()
            .try_for_each(|task| self.cancel_task(task))?;
        for about in tasks.into_iter().map(Into::into).chain([id.into()]) {
            self.withdraw_about(about)?;
        }
        self.events.push(Event::OrderEnded(id));
        Ok(())
    }

    pub(super) fn unclosed_order(
        &mut self,
        id: OrderId,
        change: &'static str,
    ) -> Result<&mut Order> {
        self.expect_order(id, change, OrderStatus::is_open)
    }

    fn expect_order(
        &mut self,
        id: OrderId,
        change: &'static str,
        allowed: impl Fn(OrderStatus) -> bool,
    ) -> Result<&mut Order> {
        let order = self.order(id)?;
        let status = match order.status {
            status if status.is_open() && order.merge.is_some() => "closed and being merged",
            status if allowed(status) => return self.edit_order(id),
            status => status.as_str(),
        };
        Err(Error::Illegal {
            id: id.into(),
            status,
            change,
        })
    }
}

fn reopen(order: &mut Order) {
    order.status = if order.tasks.is_empty() {
        OrderStatus::Pending
    } else {
        OrderStatus::InProgress
    };
}
