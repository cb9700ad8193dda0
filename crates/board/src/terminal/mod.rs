//! The board in a terminal: live, or printed once.

mod draw;
mod keys;
mod parts;

use std::sync::mpsc;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{self, Event, KeyEventKind};
use ratatui::layout::Rect;
use shogun_team::verbs::views::Subject;
use shogun_team::{Error, Result, Team};
use unicode_width::UnicodeWidthStr;

use self::keys::{Next, View};
use crate::{Board, feed};

/// Writes an order or a task out in full.
pub type Describe = fn(&Team, &Subject) -> Result<String>;

enum Input {
    Terminal(std::io::Result<Event>),
    Home(Box<Result<(Team, Board)>>),
}

/// Shows the board until the person leaves it. Returns the agent whose pane they asked to jump to.
///
/// # Errors
/// The home can't be read at the start, or there is no terminal.
pub fn run(team: Team, describe: Describe, colour: bool) -> Result<Option<String>> {
    let mut view = View::new(team)?;
    let (sender, inputs) = mpsc::channel();
    let changes = sender.clone();
    feed::follow(view.team.home().clone(), move |read| {
        changes.send(Input::Home(read.into())).is_ok()
    })?;
    // A key is read only when asked for, so that none is taken from whatever runs after the board.
    let (ask, asked) = mpsc::channel();
    std::thread::spawn(move || {
        asked
            .iter()
            .try_for_each(|()| sender.send(Input::Terminal(event::read())))
    });

    let mut show = || -> std::io::Result<_> {
        let mut terminal = ratatui::try_init()?;
        ratatui::crossterm::execute!(std::io::stdout(), event::EnableBracketedPaste)?;
        let _ = ask.send(());
        loop {
            terminal.draw(|frame| draw::all(&view, frame.area(), frame.buffer_mut(), colour))?;
            match inputs.recv() {
                Ok(Input::Home(read)) => view.update(*read, describe),
                Ok(Input::Terminal(event)) => {
                    match event? {
                        Event::Key(key) if key.kind != KeyEventKind::Release => {
                            match view.press(key, describe) {
                                Next::Stay => {}
                                Next::Leave(to) => return Ok(to),
                            }
                        }
                        Event::Paste(text) => view.paste(&text),
                        _ => {}
                    }
                    let _ = ask.send(());
                }
                Err(_) => return Ok(None),
            }
        }
    };
    let outcome = show();
    let _ = ratatui::crossterm::execute!(std::io::stdout(), event::DisableBracketedPaste);
    ratatui::restore();
    outcome.map_err(Error::at("draw on", "the terminal".as_ref()))
}

/// The board as plain text, `width` columns wide.
///
/// # Errors
/// The home can't be read.
pub fn print(team: Team, width: u16) -> Result<String> {
    let view = View::new(team)?.unfocused();
    let mut buffer = Buffer::empty(Rect::new(
        0,
        0,
        width.max(1),
        draw::full_height(&view, width),
    ));
    draw::all(&view, buffer.area, &mut buffer, false);
    let mut text = String::new();
    for row in buffer.content.chunks(usize::from(buffer.area.width)) {
        let mut column = 0;
        while let Some(cell) = row.get(column) {
            text += cell.symbol();
            column += cell.symbol().width().max(1);
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    Ok(text.trim_end().to_owned())
}
