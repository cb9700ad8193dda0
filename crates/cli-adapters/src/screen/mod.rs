//! From a terminal capture to a state.

mod dialog;
mod reset_time;
mod text;

use std::fmt;
use std::ops::Range;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use dialog::hex;
pub use dialog::{Dialog, DialogKind, DialogOption};
pub use reset_time::reset_time;
use text::Text;

use crate::spec::{self, Region};
use crate::{Error, Result};

/// What a screen shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// The CLI's state.
    pub state: State,
    /// The name of the rule that decided it.
    pub rule: String,
    /// Whether a prompt can be typed safely: the input box is empty, with no turn and no dialog.
    /// That is so when idle, and usually under a limit notice, which stays after the limit ends.
    pub can_type: bool,
    /// What stands in the input box.
    pub draft: Option<String>,
    /// The dialog, when waiting.
    pub dialog: Option<Dialog>,
    /// The notice, when limited; see [`reset_time`].
    pub limit: Option<String>,
}

/// What a CLI is doing. Where a screen shows signs of several, the one listed first wins.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It has ended.
    Exited,
    /// A dialog needs a person.
    Waiting,
    /// It is not ready for input yet.
    Starting,
    /// A turn is running.
    Busy,
    /// The latest turn met a rate or usage limit.
    Limited,
    /// Someone has typed in the input box.
    Drafting,
    /// The input box is empty and nothing runs.
    Idle,
    /// No rule explains the screen.
    #[default]
    Unknown,
}

impl State {
    /// The state's name, in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Exited => "exited",
            Self::Waiting => "waiting",
            Self::Starting => "starting",
            Self::Busy => "busy",
            Self::Limited => "limited",
            Self::Drafting => "drafting",
            Self::Idle => "idle",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A description's screen section, compiled.
#[derive(Debug)]
pub(crate) struct Rules {
    prompt: Option<Regex>,
    placeholder: Option<Regex>,
    entry: Option<Regex>,
    signature: Option<Regex>,
    dialog_top: Option<Regex>,
    rules: Vec<Rule>,
}

#[derive(Debug)]
struct Rule {
    name: String,
    state: State,
    region: Region,
    pattern: Regex,
    during_turn: bool,
    answers: dialog::Answers,
}

/// Where the input box is, in bytes of the plain text.
struct Prompt {
    start: usize,
    input: Range<usize>,
    footer: Range<usize>,
}

impl Rules {
    pub(crate) fn compile(cli: &str, screen: &spec::Screen) -> Result<Self> {
        let compile = |place: &str, pattern: &str| {
            let regex = RegexBuilder::new(pattern).multi_line(true).build();
            regex.map_err(|error| Error::description(cli, format!("screen.{place}"), error))
        };
        let optional = |place: &str, pattern: &Option<String>| {
            pattern
                .as_deref()
                .map(|pattern| compile(place, pattern))
                .transpose()
        };
        let mut rules = Vec::new();
        for (name, rule) in &screen.rules {
            rules.push(Rule {
                name: name.clone(),
                state: rule.state,
                region: rule.region,
                pattern: compile(&format!("rules.{name}.match"), &rule.pattern)?,
                during_turn: rule.during_turn,
                answers: dialog::Answers {
                    kind: rule.dialog,
                    approve: optional(&format!("rules.{name}.approve"), &rule.approve)?,
                    options: rule.options.clone(),
                    dismiss: rule
                        .dismiss
                        .clone()
                        .unwrap_or_else(|| vec!["Escape".into()]),
                },
            });
        }
        rules.sort_by_key(|rule| rule.state);

        let prompt = optional("prompt", &screen.prompt)?;
        if prompt
            .as_ref()
            .is_some_and(|prompt| !prompt.capture_names().any(|name| name == Some("input")))
        {
            return Err(Error::description(
                cli,
                "screen.prompt",
                "needs a group `(?<input>…)` around the typed text",
            ));
        }
        Ok(Self {
            prompt,
            placeholder: optional("placeholder", &screen.placeholder)?,
            entry: optional("entry", &screen.entry)?,
            signature: optional("signature", &screen.signature)?,
            dialog_top: optional("dialog_top", &screen.dialog_top)?,
            rules,
        })
    }

    pub(crate) fn has_signature(&self, capture: &str) -> bool {
        self.signature
            .as_ref()
            .is_some_and(|signature| signature.is_match(Text::parse(capture).plain()))
    }

    pub(crate) fn read(&self, capture: &str) -> Reading {
        let text = Text::parse(capture);
        let prompt = self.find_prompt(text.plain());
        let draft = prompt.as_ref().and_then(|prompt| self.draft(&text, prompt));
        let matches: Vec<_> = self
            .rules
            .iter()
            .filter_map(|rule| Some((rule, self.find(rule, &text, prompt.as_ref())?)))
            .collect();

        // What the CLI would be doing if it showed no limit notice.
        let from_box = match (&prompt, &draft) {
            (Some(_), Some(_)) => (State::Drafting, "draft"),
            (Some(_), None) => (State::Idle, "empty-prompt"),
            (None, _) => (State::Unknown, "no-rule"),
        };
        let sign = matches
            .iter()
            .find(|(rule, _)| rule.state != State::Limited && rule.state <= from_box.0);
        let (activity, name) = sign.map_or(from_box, |(rule, _)| (rule.state, &rule.name));
        let limit = matches.iter().find(|(rule, _)| {
            rule.state == State::Limited
                && (activity > State::Limited || activity == State::Busy && rule.during_turn)
        });
        let dialog = sign
            .filter(|_| activity == State::Waiting)
            .map(|(rule, found)| {
                let top = last_start(
                    self.dialog_top.as_ref(),
                    &text.plain()[..found.line_end],
                    found.start,
                );
                Dialog::read(&text.plain()[top..found.line_end], &rule.answers)
            });
        Reading {
            state: if limit.is_some() {
                State::Limited
            } else {
                activity
            },
            rule: limit.map_or(name, |(rule, _)| &rule.name).into(),
            can_type: activity == State::Idle,
            draft,
            dialog,
            limit: limit
                .map(|(_, found)| dialog::one_line(&text.plain()[found.start..found.region_end])),
        }
    }

    /// The last input box. Matches may overlap, as a box's lower edge can pass for an upper one.
    fn find_prompt(&self, plain: &str) -> Option<Prompt> {
        let regex = self.prompt.as_ref()?;
        let mut last = regex.captures(plain)?;
        while let Some(next) = plain[last.get_match().start()..]
            .find('\n')
            .and_then(|line| regex.captures_at(plain, last.get_match().start() + line + 1))
        {
            last = next;
        }
        let whole = last.get_match();
        Some(Prompt {
            start: whole.start(),
            input: last.name("input").map_or(0..0, |input| input.range()),
            footer: last
                .name("footer")
                .map_or(whole.end()..plain.len(), |footer| footer.range()),
        })
    }

    fn draft(&self, text: &Text, prompt: &Prompt) -> Option<String> {
        let draft = dialog::one_line(&text.plain()[prompt.input.clone()]);
        let is_hint = text.is_hint(prompt.input.clone())
            || self
                .placeholder
                .as_ref()
                .is_some_and(|hint| hint.is_match(&draft));
        (!draft.is_empty() && !is_hint).then_some(draft)
    }

    /// The last place where a rule matches.
    fn find(&self, rule: &Rule, text: &Text, prompt: Option<&Prompt>) -> Option<Found> {
        let plain = text.plain();
        let region = match (rule.region, prompt) {
            (Region::Screen, _) | (Region::NoPrompt, None) => 0..plain.len(),
            (Region::Above, Some(prompt)) => 0..prompt.start,
            (Region::Latest, Some(prompt)) => {
                last_start(self.entry.as_ref(), &plain[..prompt.start], prompt.start)..prompt.start
            }
            (Region::Footer, Some(prompt)) => prompt.footer.clone(),
            _ => return None,
        };
        let found = rule
            .pattern
            .captures_iter(plain[region.clone()].trim_end())
            .filter(|found| {
                found
                    .name("dim")
                    .is_none_or(|dim| text.is_dim(region.start + dim.start()))
            })
            .last()?
            .get_match();
        let end = region.start + found.end();
        let line_end = plain[end..]
            .find('\n')
            .map_or(plain.len(), |rest| end + rest);
        Some(Found {
            start: region.start + found.start(),
            line_end,
            region_end: region.end,
        })
    }
}

struct Found {
    start: usize,
    line_end: usize,
    region_end: usize,
}

/// Where the last match that starts by `limit` starts; the top of the text if there is none.
fn last_start(regex: Option<&Regex>, text: &str, limit: usize) -> usize {
    let starts = regex
        .into_iter()
        .flat_map(|regex| regex.find_iter(text))
        .map(|found| found.start());
    starts
        .take_while(|start| *start <= limit)
        .last()
        .unwrap_or(0)
}
