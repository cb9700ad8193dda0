use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A message's room, counted as JSON. ntfy turns text of 4,096 bytes into an attachment, and
/// refuses a JSON request of twice that.
const ROOM: usize = 3_800;
/// Text that needs more messages than this is cut.
const MOST_PARTS: usize = 5;
const TITLE_ROOM: usize = 200;
const SEPARATOR: &str = "\n\n";

/// A notification.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Push {
    /// The body. A long one goes as up to five messages, and is cut after about 19 KB.
    pub text: String,
    /// The heading, cut after 200 bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Labels that apps sort by.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Whether to ask for high priority.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub urgent: bool,
    /// Ready replies; ntfy shows three. A client with credentials leaves them out, because a
    /// button would have to show those credentials to every reader of the topic.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<Button>,
}

/// A button that posts a reply to the topic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    /// What the button shows.
    pub label: String,
    /// What it posts.
    pub reply: String,
}

impl Push {
    /// A push of plain text.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// Adds a tag.
    #[must_use]
    pub fn tag(mut self, tag: &str) -> Self {
        self.tags.push(tag.to_owned());
        self
    }

    /// The push as messages that each fit. The last has the buttons.
    pub(crate) fn parts(&self) -> Result<Vec<Self>> {
        let mut rest = self.text.trim();
        if rest.is_empty() {
            return Err(Error::Empty);
        }
        let title = self
            .title
            .as_deref()
            .map(|title| fitting(title, TITLE_ROOM).to_owned());
        let mut parts = Vec::new();
        while !rest.is_empty() && parts.len() < MOST_PARTS {
            let mut text = fitting(rest, ROOM);
            if text.len() < rest.len()
                && let Some(line_end) = text.rfind('\n').filter(|at| *at > text.len() / 2)
            {
                text = &text[..line_end];
            }
            // The server swaps a blank message for a word of its own.
            rest = rest[text.len()..].trim_start();
            parts.push(Self {
                title: title.clone(),
                tags: self.tags.clone(),
                urgent: self.urgent,
                ..Self::new(text)
            });
        }
        let last = parts
            .last_mut()
            .expect("text that is not empty makes a part");
        last.buttons.clone_from(&self.buttons);
        if !rest.is_empty() {
            last.text.push('…');
        }
        Ok(parts)
    }

    /// Takes in `next` if one notification can stand for both.
    pub(crate) fn absorb(&mut self, next: &Self) -> bool {
        let joined = [&self.text, SEPARATOR, &next.text].concat();
        let fits = self.buttons.is_empty()
            && next.buttons.is_empty()
            && self.title == next.title
            && fitting(&joined, ROOM).len() == joined.len();
        if fits {
            self.text = joined;
            self.urgent |= next.urgent;
            self.tags.extend(next.tags.iter().cloned());
            self.tags.sort();
            self.tags.dedup();
        }
        fits
    }
}

/// The longest start of `text` that takes at most `room` bytes in a JSON string.
fn fitting(text: &str, room: usize) -> &str {
    let mut used = 0;
    let end = text.find(|c: char| {
        used += match c {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            '\0'..' ' => 6,
            _ => c.len_utf8(),
        };
        used > room
    });
    &text[..end.unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_text_is_cut_and_says_so() {
        let parts = Push::new("語".repeat(100_000)).parts().unwrap();
        assert_eq!(parts.len(), MOST_PARTS);
        assert!(parts[MOST_PARTS - 1].text.ends_with('…'));
    }

    proptest::proptest! {
        #[test]
        fn parts_fit_and_keep_the_text(piece in "x[a\"\\\\\n\u{1}日ก🐸 ]{0,20}", times in 1..70_usize) {
            let text = piece.repeat(times);
            let parts = Push::new(&text).parts().unwrap();
            let solid = |text: &str| text.split_whitespace().collect::<String>();
            assert_eq!(parts.iter().map(|part| solid(&part.text)).collect::<String>(), solid(&text));
            assert!(parts.iter().all(|part| serde_json::to_string(&part.text).unwrap().len() <= ROOM + 2));
        }
    }
}
