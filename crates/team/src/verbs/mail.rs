//! Sending and reading mail.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_mailbox::{Draft, Message};

use super::{Made, timeout};
use crate::{Access, Call, Error, ErrorKind, PERSON, Result, Run, kind};

/// Send mail along the chain of command. It is on disk when this returns.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendArgs {
    /// The recipient
    pub to: String,
    /// The message, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// A word for what it is about
    #[arg(long = "type", value_name = "TYPE")]
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The name of the script that sends it (not for agents)
    #[arg(long, value_name = "NAME")]
    pub from: Option<String>,
}

impl SendArgs {
    /// Refuses all that can be told without touching an inbox.
    pub(crate) fn check(&self, call: &Call<'_>) -> Result<()> {
        let roster = call.team.roster();
        if self.from.is_some() {
            call.require(Access::Person)?;
        }
        if self
            .kind
            .as_deref()
            .is_some_and(|kind| kind == kind::TASK_ASSIGNED || kind::is_command(kind))
        {
            call.require(super::steering::LEADERS)?;
        }
        match call.agent {
            Some(from) if self.to != PERSON => roster.check_mail(from, roster.get(&self.to)?)?,
            Some(from) if roster.superior(from).is_some() => {
                return Err(
                    Error::refused(format!("`{}` may not write to the person", from.id))
                        .with_hint("`shogun ask` puts a question to your manager"),
                );
            }
            _ => {}
        }
        shogun_ledger::check_text("the message", &self.text)?;
        call.team.mailbox(&self.to).map(drop)
    }
}

impl Run for SendArgs {
    type Output = Made;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Made> {
        self.check(call)?;
        let to = call.team.roster().find(&self.to);
        if let Some((from, to)) = call.agent.zip(to) {
            call.team.check_mail_loop(from, to)?;
        }
        let mut draft = Draft::new(self.from.as_deref().unwrap_or(call.name()), self.text);
        if let Some(kind) = self.kind {
            draft = draft.kind(kind);
        }
        if let Some(key) = &call.key {
            draft = draft.key(key);
        }
        // The way to another machine takes about as long as the sync, so the two overlap.
        if to.is_some_and(|to| call.team.machine_of(to).is_some()) {
            draft = draft.eager();
        }
        Ok(Made {
            id: call.team.mailbox(&self.to)?.send(draft)?.id,
        })
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Send one message to everyone that you may write to. Each copy costs its reader a turn.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BroadcastArgs {
    /// The message, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// A word for what it is about
    #[arg(long = "type", value_name = "TYPE")]
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

impl Run for BroadcastArgs {
    /// The recipients.
    type Output = Vec<String>;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Vec<String>> {
        let roster = call.team.roster();
        let readers: Vec<_> = match call.agent {
            Some(from) => roster.contacts(from).map(|to| to.id.to_string()).collect(),
            None => roster.agents().iter().map(|to| to.id.to_string()).collect(),
        };
        // One damaged inbox must not keep the message from the others.
        let send = |to: &String| {
            SendArgs {
                to: to.clone(),
                text: self.text.clone(),
                kind: self.kind.clone(),
                from: None,
            }
            .run(call)
        };
        let outcomes: Vec<_> = readers.iter().map(send).collect();
        outcomes
            .into_iter()
            .find_map(Result::err)
            .map_or(Ok(readers), Err)
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Print your unread mail, oldest first, and mark it read.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InboxArgs {
    /// Leave it unread
    #[arg(long)]
    #[serde(default)]
    pub peek: bool,
    /// If there is none, wait until some comes
    #[arg(long)]
    #[serde(default)]
    pub wait: bool,
    /// Give up waiting after this long
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<f64>,
}

impl InboxArgs {
    /// Runs the verb, and marks the mail read only once `show` has succeeded.
    ///
    /// # Errors
    /// The inbox is damaged, the wait timed out, or `show` failed.
    pub fn run_showing(
        self,
        call: &Call<'_>,
        mut show: impl FnMut(&[Message]) -> Result<()>,
    ) -> Result<Vec<Message>> {
        let (team, name) = (call.team, call.name());
        let waits = self.wait || self.timeout.is_some();
        let deadline = timeout(self.timeout)?
            .and_then(|timeout| std::time::Instant::now().checked_add(timeout));
        loop {
            let left = deadline
                .map(|deadline| deadline.saturating_duration_since(std::time::Instant::now()));
            if waits && !team.mailbox(name)?.wait(left)? {
                return Err(Error::new(ErrorKind::TimedOut, "no mail came in time"));
            }
            // Another reader may have been quicker, and then the wait goes on.
            let mut show = |messages: &mut Vec<Message>| {
                if waits && messages.is_empty() {
                    Ok(())
                } else {
                    show(messages)
                }
            };
            let messages = if self.peek {
                let mut messages = team.mailbox(name)?.peek()?;
                show(&mut messages).map(|()| messages)?
            } else {
                team.take_mail(name, show)?
            };
            if !waits || !messages.is_empty() {
                return Ok(messages);
            }
        }
    }
}

impl Run for InboxArgs {
    type Output = Vec<Message>;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Vec<Message>> {
        self.run_showing(call, |_| Ok(()))
    }
}
