//! A stand-in's terminal: a transcript, a line of state and a prompt.

use std::io::stdout;
use std::sync::mpsc::{Receiver, Sender};
use std::thread;

use ratatui::crossterm::event::{
    self, DisableBracketedPaste, EnableBracketedPaste, Event, KeyCode, KeyEvent, KeyModifiers,
};
use ratatui::crossterm::execute;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Paragraph};
use ratatui::{DefaultTerminal, Frame};
use unicode_width::UnicodeWidthStr;

use super::session::{Sign, Voice};
use crate::error::Result;

pub(super) enum Input {
    Terminal(Event),
    Sign(Sign),
}

struct Screen {
    transcript: Vec<(Voice, String)>,
    draft: String,
    /// Submitted prompts that are not yet answered; starting up counts as one.
    turns: usize,
    dialog: Option<Sender<bool>>,
    swallow: bool,
    prompts: Sender<String>,
}

pub(super) fn run(
    sender: Sender<Input>,
    inputs: Receiver<Input>,
    prompts: Sender<String>,
) -> Result<()> {
    let mut terminal = ratatui::try_init()?;
    execute!(stdout(), EnableBracketedPaste)?;
    thread::spawn(move || {
        while let Ok(event) = event::read() {
            let _ = sender.send(Input::Terminal(event));
        }
        sender.send(Input::Sign(Sign::Exit))
    });
    let screen = Screen {
        transcript: Vec::new(),
        draft: String::new(),
        turns: 1,
        dialog: None,
        swallow: false,
        prompts,
    };
    let outcome = screen.serve(&mut terminal, inputs);
    execute!(stdout(), DisableBracketedPaste)?;
    ratatui::try_restore()?;
    outcome
}

impl Screen {
    fn serve(mut self, terminal: &mut DefaultTerminal, inputs: Receiver<Input>) -> Result<()> {
        for input in inputs {
            match input {
                Input::Terminal(Event::Key(key)) => self.press(key),
                Input::Terminal(Event::Paste(text)) if self.dialog.is_none() => {
                    self.draft += &text.replace('\r', "\n")
                }
                Input::Terminal(_) => {}
                Input::Sign(Sign::Line(voice, text)) => self.transcript.push((voice, text)),
                Input::Sign(Sign::Idle) => self.turns -= 1,
                Input::Sign(Sign::Clear) => self.transcript.clear(),
                Input::Sign(Sign::Dialog(answer)) => self.dialog = Some(answer),
                Input::Sign(Sign::Swallow) => self.swallow = true,
                Input::Sign(Sign::Exit) => break,
            }
            terminal.draw(|frame| self.draw(frame))?;
        }
        Ok(())
    }

    fn press(&mut self, key: KeyEvent) {
        match key.code {
            // As in the real CLIs, a stray Enter approves.
            KeyCode::Enter | KeyCode::Esc | KeyCode::Char('1' | '2') if self.dialog.is_some() => {
                let allowed = matches!(key.code, KeyCode::Enter | KeyCode::Char('1'));
                self.dialog.take().map(|answer| answer.send(allowed));
            }
            _ if self.dialog.is_some() => {}
            KeyCode::Enter if self.swallow => self.swallow = false,
            KeyCode::Enter if !self.draft.is_empty() => {
                self.turns += 1;
                let _ = self.prompts.send(std::mem::take(&mut self.draft));
            }
            KeyCode::Char('u' | 'c') if key.modifiers == KeyModifiers::CONTROL => {
                self.draft.clear()
            }
            KeyCode::Char(letter) => self.draft.push(letter),
            KeyCode::Backspace => drop(self.draft.pop()),
            _ => {}
        }
    }

    fn draw(&self, frame: &mut Frame) {
        let width = usize::from(frame.area().width);
        let (state, entry) = match self.dialog {
            Some(_) => (
                " Allow `make deploy`? ".yellow(),
                "❯ 1. Yes\n  2. No".into(),
            ),
            None => {
                let state = if self.turns > 0 {
                    " stand-in · working… ".yellow()
                } else {
                    " scripted stand-in ".dim()
                };
                (state, format!("❯ {}", self.draft))
            }
        };
        let entry = wrap(&entry, width);
        let [above, below] = Layout::vertical([
            Constraint::Fill(1),
            Constraint::Length(entry.len().min(5) as u16 + 1),
        ])
        .areas(frame.area());
        let rows: Vec<Line> = self
            .transcript
            .iter()
            .flat_map(|(voice, text)| rows(*voice, text, width))
            .collect();
        frame.render_widget(
            Paragraph::new(rows[rows.len().saturating_sub(above.height.into())..].to_vec()),
            above,
        );
        let rule = Block::new()
            .borders(Borders::TOP)
            .border_style(Style::new().dim())
            .title(Line::from_iter(["─".dim(), state]));
        frame.render_widget(Paragraph::new(entry.join("\n")).block(rule), below);
    }
}

fn rows(voice: Voice, text: &str, width: usize) -> Vec<Line<'static>> {
    let (mark, style, most) = match voice {
        Voice::Prompt => ("> ", Style::new().dim(), 1),
        Voice::Mail => ("✉ ", Style::new().cyan(), 2),
        Voice::Command => ("$ ", Style::new().green(), 2),
        Voice::Agent => ("● ", Style::new(), 9),
        Voice::Trouble => ("✗ ", Style::new().red(), 9),
    };
    let lines = wrap(text, width.saturating_sub(2))
        .into_iter()
        .filter(|line| !line.is_empty())
        .take(most);
    let marks = std::iter::once(mark).chain(std::iter::repeat("  "));
    marks
        .zip(lines)
        .map(|(mark, line)| Line::styled(format!("{mark}{line}"), style))
        .collect()
}

/// Breaks at spaces. Ratatui can wrap too, but does not tell how many rows that took.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for line in text.lines() {
        let mut row = String::new();
        for word in line.split_inclusive(' ') {
            if !row.is_empty() && row.width() + word.trim_end().width() > width {
                rows.push(std::mem::take(&mut row));
            }
            row += word;
        }
        rows.push(row);
    }
    rows
}
