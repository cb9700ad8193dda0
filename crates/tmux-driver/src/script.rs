//! Commands written in tmux's own language, for `source-file`.
//!
//! A script has no size limit and stays out of `ps`, unlike arguments.

use std::fmt::Write;

use tmux_interface::{SetOption, TmuxCommand};

/// A sequence of commands that stops at the first to fail.
#[derive(Debug, Default)]
pub(crate) struct Script(String);

impl Script {
    pub(crate) fn of(command: TmuxCommand) -> Self {
        let mut script = Self::default();
        script.push(command);
        script
    }

    pub(crate) fn push(&mut self, command: TmuxCommand) {
        if !self.0.is_empty() {
            self.0.push_str("; ");
        }
        for word in command.to_vec() {
            quote_into(&mut self.0, &word);
            self.0.push(' ');
        }
    }

    /// Adds `command` with `text` as its operands, which may begin with a dash.
    pub(crate) fn push_with<S: AsRef<str>>(&mut self, mut command: TmuxCommand, text: &[S]) {
        command.push_flag("--");
        for word in text {
            command.push_param(word.as_ref().to_owned());
        }
        self.push(command);
    }

    pub(crate) fn set(&mut self, scope: SetOption, target: &str, name: &str, value: &str) {
        let mut command = scope.build();
        command.push_option("-t", target.to_owned());
        self.push_with(command, &[name, value]);
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

fn quote_into(script: &mut String, word: &str) {
    script.push('"');
    for character in word.chars() {
        match character {
            '"' | '\\' | '$' | '~' => script.extend(['\\', character]),
            '\0' => {}
            _ if character.is_ascii_control() => {
                write!(script, "\\{:03o}", character as u8).expect("a string takes any text");
            }
            _ => script.push(character),
        }
    }
    script.push('"');
}

/// Protects `text` in an argument that tmux expands as a format.
pub(crate) fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for (index, character) in text.char_indices() {
        // tmux copies a run of `#` before `[` as it stands, taking it for a style.
        if character == '#' && !text[index..].trim_start_matches('#').starts_with('[') {
            escaped.push('#');
        }
        escaped.push(character);
    }
    escaped
}
