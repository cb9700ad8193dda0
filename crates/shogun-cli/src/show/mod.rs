//! Replies as people and models read them.

mod cost;
mod lists;
mod personal;
mod records;
mod table;

use shogun_team::mailbox::Message;
use shogun_team::text::plain;
use shogun_team::{Reply, Result, Team};

pub use personal::{qr, skills};
pub use records::{ending, in_full, task_line};
pub use table::table;

use crate::output::Output;

/// Prints a verb's reply.
pub fn reply(team: &Team, reply: &Reply, out: &Output) -> Result<()> {
    if out.json {
        out.line(&reply.to_json()?)
    } else {
        out.line(&plain(&text(team, reply)?))
    }
}

/// A reply as text.
pub fn text(team: &Team, reply: &Reply) -> Result<String> {
    Ok(match reply {
        Reply::Order(order) => format!("Order {} went to {}.", order.id, order.manager),
        Reply::Status(status) => lists::status(team.words()?, status),
        Reply::Wait(subject) => ending(team, subject)?,
        Reply::Result(outcome) => records::outcome(team.words()?, outcome),
        Reply::Orders(orders) => lists::orders(team.words()?, orders),
        Reply::Tasks(tasks) | Reply::Plan(tasks) => lists::tasks(team.words()?, tasks),
        Reply::Show(subject) => records::in_full(team, subject)?,
        Reply::Dashboard(page) => page.text.clone(),

        Reply::Cost(costs) => cost::costs(costs),
        Reply::Usage(sum) => cost::reported(sum),

        Reply::Decisions(decisions) => lists::decisions(team.words()?, decisions),
        Reply::Answer(decision) => format!("{} is answered.", decision.id),
        Reply::Ask(made) | Reply::Propose(made) => format!(
            "Asked as {}. End your turn; the answer comes by mail.",
            made.id
        ),
        Reply::Pass(decision) => format!("{} now waits for the person.", decision.id),

        Reply::Amend(subject)
        | Reply::Pause(subject)
        | Reply::Resume(subject)
        | Reply::Cancel(subject)
        | Reply::Retry(subject)
        | Reply::Done(subject)
        | Reply::Fail(subject) => records::subject_line(team.words()?, subject),
        Reply::Task(task) | Reply::Review(task) | Reply::Reassign(task) => {
            task_line(team.words()?, task)
        }
        Reply::Route(route) => crate::commands::setup::route(route),
        Reply::Switch(change) => format!(
            "{} is switched; a turn that is running ends first.",
            change.id
        ),
        Reply::Spawn(change) => format!("{} joins the team.", change.id),
        Reply::Retire(change) => match &change.request {
            Some(request) => format!(
                "{} is asked, as {request}. The answer comes by mail.",
                change.id
            ),
            None if change.saved => format!("{} has left the team.", change.id),
            None => format!("{} leaves the team when it has no work in hand.", change.id),
        },
        Reply::Brief(brief) => brief.text.clone(),

        Reply::Todo(todos) => personal::todos(team, todos)?,
        Reply::Remember(kept) => personal::kept(kept),
        Reply::Recall(notes) => personal::notes(notes),
        Reply::Forget(note) => format!("Forgot {}", personal::note(note)),
        Reply::Project(projects) => personal::projects(projects),
        Reply::Skill(found) => skills(found),
        Reply::Screenshot(paths) => paths
            .iter()
            .map(|path| format!("{}\n", path.display()))
            .collect(),
        Reply::Phone(phone) => personal::phone(team, phone)?,
        Reply::Notify(notified) if notified.sent => "Sent.".into(),
        Reply::Notify(_) => "Queued. The supervisor sends it as soon as it can.".into(),

        Reply::Send(made) => made.id.clone(),
        Reply::Broadcast(readers) => format!("Sent to {}.", readers.join(", ")),
        Reply::Inbox(messages) => mail(messages),
        Reply::Queued(_) => {
            "The hub is out of reach. This is kept on disk, and goes there once it is back.".into()
        }
    })
}

pub fn mail(messages: &[Message]) -> String {
    if messages.is_empty() {
        "No unread mail.".into()
    } else {
        shogun_team::text::mail(messages)
    }
}
