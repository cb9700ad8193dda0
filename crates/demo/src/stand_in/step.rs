//! The little language in which a stand-in is told what to do.

use std::path::{Component, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};

/// One line of a script. `docs/testing.md` lists them for users.
#[derive(Debug, PartialEq)]
pub(super) enum Step {
    Say(String),
    Write { path: PathBuf, text: String },
    Pause(Duration),
    Stall { until: String },
    Dialog,
    Limit(Duration),
    Crash,
    Swallow,
    Deaf,
    Ask(String),
    Fail(String),
    Forget,
    Reject(String),
    Once(Box<Step>),
    As { agent: String, step: Box<Step> },
}

impl Step {
    /// The steps in `text`: its lines that begin with a slash.
    pub(super) fn all_in(text: &str) -> Result<Vec<Step>> {
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with('/'));
        lines
            .map(|line| Step::parse(line).ok_or_else(|| Error::Step(line.into())))
            .collect()
    }

    fn parse(line: &str) -> Option<Step> {
        let (word, rest) = first_word(line);
        let (argument, text) = first_word(rest);
        Some(match word {
            "/say" => Step::Say(rest.into()),
            "/write" => {
                let path = PathBuf::from(argument);
                let inside = path
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)));
                (inside && !argument.is_empty()).then(|| Step::Write {
                    path,
                    text: text.replace("\\n", "\n") + "\n",
                })?
            }
            "/pause" => Step::Pause(Duration::from_millis(rest.parse().ok()?)),
            "/stall" => Step::Stall {
                until: if rest.is_empty() { "release" } else { rest }.into(),
            },
            "/dialog" => Step::Dialog,
            "/limit" => Step::Limit(Duration::from_secs(if rest.is_empty() {
                3600
            } else {
                rest.parse::<u32>().ok()?.into()
            })),
            "/crash" => Step::Crash,
            "/swallow" => Step::Swallow,
            "/deaf" => Step::Deaf,
            "/ask" => Step::Once(Box::new(Step::Ask(rest.into()))),
            "/fail" => Step::Fail(rest.into()),
            "/forget" => Step::Forget,
            "/reject" => Step::Reject(rest.into()),
            "/once" => Step::Once(Box::new(Step::parse(rest)?)),
            "/as" => Step::As {
                agent: argument.into(),
                step: Box::new(Step::parse(text)?),
            },
            _ => return None,
        })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_nest_and_prose_is_passed_over() {
        let steps =
            Step::all_in("Add a page.\n  /as staff1 /once /crash\n/write a/b.txt one\\ntwo")
                .unwrap();
        let crash = Box::new(Step::Once(Box::new(Step::Crash)));
        let write = Step::Write {
            path: "a/b.txt".into(),
            text: "one\ntwo\n".into(),
        };
        assert_eq!(
            steps,
            [
                Step::As {
                    agent: "staff1".into(),
                    step: crash
                },
                write
            ]
        );
    }

    #[test]
    fn a_bad_step_is_named() {
        for line in [
            "/dance",
            "/pause soon",
            "/write ../x y",
            "/write /x y",
            "/write",
            "/once",
        ] {
            assert_eq!(
                Step::all_in(line).unwrap_err().to_string(),
                format!("`{line}` is not a step that a stand-in can take")
            );
        }
    }
}
