//! What becomes of a message from the phone.

use shogun_ledger::{DecisionId, Records};
use shogun_mailbox::Draft;
use shogun_ntfy::{Incoming, Push};

use crate::text::one_line;
use crate::verbs::decisions::{AnswerArgs, yes_or_no};
use crate::verbs::orders::OrderArgs;
use crate::{Caller, ErrorKind, PERSON, Request, Result, Team, Verb, kind};

impl Team {
    /// Stores a message as an answer or as mail to the commander, and then queues its receipt.
    /// Given the same message again, it does neither twice.
    ///
    /// # Errors
    /// It could not be stored, and should be given again. A refusal goes to the phone instead.
    pub fn receive(&self, message: &Incoming) -> Result<()> {
        let key = format!("ntfy-{}", message.id);
        let receipt = match self.store(&message.text, &key) {
            Ok(()) => self.words()?.fill(
                "notify.received",
                &[("text", &one_line(&message.text, 200))],
            ),
            Err(error) if error.kind == ErrorKind::Failed => return Err(error),
            Err(refusal) => format!("❌ {refusal}"),
        };
        // The message is safe, and a full outbox must not hold up the ones behind it.
        let _ = self.push(&key, &Push::new(receipt));
        Ok(())
    }

    fn store(&self, text: &str, key: &str) -> Result<()> {
        let verb: Verb = match (self.as_answer(text), self.roster().commander()) {
            (Some(answer), _) => answer.into(),
            (None, None) => OrderArgs {
                text: text.to_owned(),
                ..OrderArgs::default()
            }
            .into(),
            (None, Some(commander)) => {
                let draft = Draft::new(PERSON, text).kind(kind::PHONE).key(key);
                return Ok(self.mailbox(commander.id.as_str())?.send(draft).map(drop)?);
            }
        };
        self.submit(Request {
            key: Some(key.to_owned()),
            ..Request::new(Caller::Person, verb)
        })
        .map(drop)
    }

    /// `d3 yes`. A bare "yes" is never an answer: it might meet a decision that the person has not seen.
    fn as_answer(&self, text: &str) -> Option<AnswerArgs> {
        let (id, rest) = text
            .trim()
            .split_once(|c: char| c.is_whitespace() || matches!(c, ':' | '：'))?;
        let (id, answer) = (id.parse::<DecisionId>().ok()?, rest.trim());
        let decision = self.snapshot().ok()?.decision(id).ok()?.into_owned();
        // With d3 long settled, "D3 charts are broken" is news for the commander.
        let is_answer = decision.is_open()
            || decision.answer.as_deref() == Some(answer)
            || decision.asked.options.iter().any(|option| option == answer)
            || yes_or_no(answer).is_some();
        is_answer.then(|| AnswerArgs {
            id,
            text: answer.to_owned(),
        })
    }
}
