use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use shogun_mailbox::{Draft, Mailbox, broadcast};

use crate::{Size, Table, time};

const TEXT: &str = "The login route is in. A bad password gives 401, and the tests pass.";

pub fn run(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    let mailbox = Mailbox::open(folder, "worker")?;
    let fill = |batch: usize, count: usize| {
        let message =
            |n| json!({"id": format!("msg_{batch}_{n}"), "from": "manager", "content": TEXT});
        let inbox = json!({"messages": (0..count).map(message).collect::<Value>()});
        fs::write(mailbox.path(), inbox.to_string())
    };
    for batch in 1..=size.archived / 5000 {
        fill(batch, 5000)?;
        mailbox.read()?;
    }
    let draft = || Draft::new("manager", TEXT);
    let send = || Ok(mailbox.send(draft())?.id);
    table.time_after("mailbox.read()", send, |_| Ok(mailbox.read()?))?;

    fill(0, size.unread)?;
    table.time_after("mailbox.mark_read(&[id])", send, |id| {
        Ok(mailbox.mark_read(&[id])?)
    })?;
    let read = || send().and_then(|id| Ok((mailbox.mark_read(&[&id])?, id).1));
    table.time_after("mailbox.mark_unread(&[id])", read, |id| {
        Ok(mailbox.mark_unread(&[id])?)
    })?;
    let error = Mailbox::open(folder, "..").unwrap_err();
    time! {
        table;
        Mailbox::open(folder, "worker")?;
        mailbox.clone().archive_in(folder).cache_in(folder);
        mailbox.name();
        mailbox.path();
        mailbox.unread_count()?;
        mailbox.wait(None)?;
        mailbox.peek()?;
        mailbox.history()?;
        mailbox.send(draft())?;
        Draft::new("manager", TEXT).kind("note").key("k").eager();
        error.hint();
    }

    let open = |number| Mailbox::open(folder, &format!("agent{number}"));
    let all = (0..size.agents).map(open).collect::<Result<Vec<_>, _>>()?;
    table.time("broadcast(&all, &draft())", || {
        let outcomes = broadcast(&all, &draft());
        ensure!(outcomes.iter().all(|(_, outcome)| outcome.is_ok()));
        Ok(())
    })
}
