//! An agent CLI that follows a script in place of a model.

mod duties;
mod screen;
mod session;
mod step;

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use serde_json::json;
use session::{Session, Sign};

use crate::error::Result;

/// A scripted agent that plans, works and reviews through the `shogun` command, as a model would.
///
/// It has a prompt, a busy state, dialogs and hooks like a real CLI, and Shogun knows it only
/// through the description in [`StandIn::settings`].
#[derive(Clone, Debug)]
pub struct StandIn {
    /// The `shogun` program.
    pub shogun: PathBuf,
    /// The agent that it plays.
    pub agent: String,
    /// The folder that holds its scripts, its cues, and the record of what was typed to it.
    pub stage: PathBuf,
    /// Whether it reports to `shogun hook`, in Claude Code's dialect.
    pub hooks: bool,
    /// The conversation to go on with.
    pub resume: Option<String>,
}

impl StandIn {
    /// The `clis:` section of a team's settings that describes the CLIs `stand-in` and
    /// `stand-in-without-hooks`.
    pub fn settings(shogun: &Path, stage: &Path) -> String {
        let program = shogun.to_string_lossy();
        let command = format!(
            "{} stand-in",
            shlex::try_quote(&program).expect("a path holds no NUL")
        );
        include_str!("settings.yaml")
            .replacen("$STAGE", &json!(stage.to_string_lossy()).to_string(), 1)
            .replacen("$COMMAND", &json!(command).to_string(), 1)
    }

    /// Takes over the terminal and serves its prompt until `/exit`, starting with `prompt`.
    ///
    /// # Errors
    /// The terminal failed. A failure within a turn is shown on screen instead.
    pub fn converse(self, prompt: Option<String>) -> Result<()> {
        let (signs, inbox) = mpsc::channel();
        let (prompts, queue) = mpsc::channel();
        let shown = signs.clone();
        let mut session = Session::new(self, move |sign| {
            drop(shown.send(screen::Input::Sign(sign)))
        });
        thread::spawn(move || {
            session.start();
            match prompt {
                Some(prompt) => session.take(&prompt),
                None => session.rest(),
            }
            queue
                .into_iter()
                .for_each(|prompt: String| session.take(&prompt));
        });
        screen::run(signs, inbox, prompts)
    }

    /// Takes one turn with no screen, and passes each line of it to `print`.
    ///
    /// # Errors
    /// The turn failed or hit a scripted limit.
    pub fn answer(self, prompt: &str, print: impl Fn(&str) + Send + 'static) -> Result<()> {
        let mut session = Session::new(self, move |sign| {
            if let Sign::Line(_, line) = sign {
                print(&line);
            }
        });
        session.start();
        session.turn(prompt)
    }
}
