//! Where each part of the board goes.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Widget, Wrap};
use shogun_team::text::{one_line, plain};

use super::keys::{List, Sheet, View};
use super::parts;
use crate::Lane;

/// Below this width the lists stand one under another.
const SIDE_BY_SIDE: u16 = 96;
/// The most rows of one list that a printed board has.
const PRINTED_ROWS: usize = 40;

/// The rows of lists, top to bottom, each with the lists that share it.
fn bands(view: &View, width: u16) -> Vec<Vec<List>> {
    let lanes = Lane::ALL.map(|(lane, _)| List::Lane(lane)).to_vec();
    let mut bands = vec![
        vec![List::Decisions],
        vec![List::Agents, List::Orders],
        lanes,
    ];
    if width < SIDE_BY_SIDE {
        bands = bands.concat().into_iter().map(|list| vec![list]).collect();
    }
    bands.retain(|band| band.len() > 1 || view.len(band[0]) > 0);
    bands
}

fn height(view: &View, band: &[List]) -> u16 {
    band.iter()
        .map(|&list| view.len(list).clamp(1, PRINTED_ROWS) as u16 * parts::row_height(list) + 2)
        .max()
        .unwrap_or(0)
}

pub fn full_height(view: &View, width: u16) -> u16 {
    bands(view, width)
        .iter()
        .map(|band| height(view, band))
        .sum::<u16>()
        + 2
}

pub fn all(view: &View, area: Rect, buffer: &mut Buffer, colour: bool) {
    let [top, middle, bottom] = area.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(1),
    ]));
    parts::headline(view).render(top, buffer);
    let bands = bands(view, area.width);
    for (band, rows) in bands.iter().zip(share_out(view, &bands, middle)) {
        let columns = Layout::horizontal(band.iter().map(|_| Constraint::Fill(1))).split(rows);
        band.iter()
            .zip(columns.iter())
            .for_each(|(&list, &area)| parts::list(view, list, area, buffer));
    }
    if let Some(sheet) = &view.sheet {
        cover(view, sheet, middle, buffer);
    }
    match &view.problem {
        Some(problem) => Line::from(one_line(problem, 500))
            .red()
            .render(bottom, buffer),
        None if view.focus.is_some() => Line::from(view.phrases.get("keys"))
            .dim()
            .render(bottom, buffer),
        None => {}
    }
    if !colour {
        buffer
            .content
            .iter_mut()
            .for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
    }
}

/// Gives each band the rows that it needs; when they are too few, the tallest gives way.
fn share_out(view: &View, bands: &[Vec<List>], area: Rect) -> Vec<Rect> {
    let mut heights: Vec<_> = bands.iter().map(|band| height(view, band)).collect();
    let focused = bands
        .iter()
        .position(|band| band.iter().any(|&list| view.row_in(list).is_some()));
    for _ in area.height..heights.iter().sum() {
        let spare = |(place, height): &(usize, &mut u16)| {
            height.saturating_sub(if Some(*place) == focused { 4 } else { 0 })
        };
        if let Some((_, tallest)) = heights.iter_mut().enumerate().max_by_key(spare) {
            *tallest = tallest.saturating_sub(1);
        }
    }
    Layout::vertical(heights.into_iter().map(Constraint::Length))
        .split(area)
        .to_vec()
}

fn cover(view: &View, sheet: &Sheet, area: Rect, buffer: &mut Buffer) {
    let frame = |title: String| {
        Block::bordered()
            .border_type(BorderType::Rounded)
            .title(format!(" {title} "))
            .title_bottom(" Esc ")
    };
    let text =
        |text: &str| Paragraph::new(plain(text).replace('\t', "    ")).wrap(Wrap { trim: false });
    Clear.render(area, buffer);
    match sheet {
        Sheet::Record {
            id,
            text: record,
            scroll,
        } => text(record)
            .scroll((*scroll, 0))
            .block(frame(id.to_string()))
            .render(area, buffer),
        Sheet::Prompt {
            decision,
            text: typed,
        } => {
            let asked = decision
                .as_ref()
                .map_or(Constraint::Length(0), |_| Constraint::Fill(2));
            let [above, below] = area.layout(&Layout::vertical([asked, Constraint::Fill(1)]));
            let title =
                decision
                    .as_ref()
                    .map_or(view.phrases.get("newOrder").to_owned(), |decision| {
                        text(&decision.asked.text)
                            .block(frame(format!(
                                "{} {}",
                                decision.id,
                                one_line(&decision.asked.from, 64)
                            )))
                            .render(above, buffer);
                        format!(
                            "{} {}",
                            view.phrases.get("answer"),
                            one_line(&decision.asked.options.join(" | "), 200)
                        )
                    });
            text(&format!("{typed}█"))
                .block(frame(title))
                .render(below, buffer);
        }
    }
}
