//! What each list of the board says.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Cell, Row, StatefulWidget, Table, TableState};
use shogun_team::cost::{Sum, dollars, grouped};
use shogun_team::text::one_line;

use super::keys::{List, View};
use crate::{Card, Lane};

pub fn row_height(list: List) -> u16 {
    if matches!(list, List::Lane(_)) { 2 } else { 1 }
}

pub fn headline(view: &View) -> Line<'_> {
    let mut line = Line::from(format!(" {} ", one_line(&view.board.name, 60)).bold());
    if let Sum {
        tokens: tokens @ 1..,
        usd,
        ..
    } = view.board.today
    {
        let [today, unit, unknown] =
            ["today", "tokens", "unknownPrice"].map(|key| view.phrases.get(key));
        line.push_span(format!(
            " {today}: {} {unit}, {} ",
            grouped(tokens),
            usd.map_or(unknown.to_owned(), dollars)
        ));
    }
    if !view.board.running {
        line.push_span(format!(" {}", view.phrases.get("notRunning")).yellow());
    }
    line
}

pub fn list(view: &View, list: List, area: Rect, buffer: &mut Buffer) {
    let (board, chosen) = (&view.board, view.row_in(list));
    // Only the rows in view are made, so that a thousand tasks draw as fast as ten.
    let room = usize::from(area.height.saturating_sub(2) / row_height(list)).max(1);
    let skipped = (chosen.unwrap_or(0) + 1).saturating_sub(room);
    let (title, rows): (_, Box<dyn Iterator<Item = Vec<Text<'_>>>>) = match list {
        List::Decisions => {
            let rows = board.decisions.iter().skip(skipped).map(|decision| {
                let (from, text) = (
                    one_line(&decision.asked.from, 20),
                    one_line(&decision.asked.text, 300),
                );
                vec![
                    decision.id.to_string().yellow().into(),
                    from.into(),
                    text.into(),
                ]
            });
            ("needsYou", Box::new(rows))
        }
        List::Agents => {
            let rows = board.agents.iter().skip(skipped).map(|member| {
                let agent = &member.status;
                let task = agent
                    .task
                    .zip(agent.task_name.as_ref())
                    .map(|(id, name)| format!("{id} {name}"));
                let model = || agent.model.clone().unwrap_or_else(|| agent.cli.clone());
                let doing = agent
                    .held
                    .clone()
                    .or_else(|| agent.away.clone())
                    .or(task)
                    .unwrap_or_else(model);
                vec![
                    one_line(
                        &agent.machine.as_ref().map_or_else(
                            || member.name.clone(),
                            |machine| format!("{}@{machine}", member.name),
                        ),
                        40,
                    )
                    .into(),
                    status(view, &agent.state.to_string()).into(),
                    one_line(&doing, 100).into(),
                ]
            });
            ("agents", Box::new(rows))
        }
        List::Orders => {
            let rows = board.orders.iter().skip(skipped).map(|order| {
                let progress = format!("{}/{}", order.ended, order.tasks).dim();
                vec![
                    order.id.to_string().into(),
                    status(view, order.status.as_str()).into(),
                    progress.into(),
                    order.text.as_str().into(),
                ]
            });
            ("orders", Box::new(rows))
        }
        List::Lane(lane) => {
            let title = Lane::ALL
                .iter()
                .find(|(known, _)| *known == lane)
                .map_or("", |(_, title)| title);
            (
                title,
                Box::new(
                    board
                        .lane(lane)
                        .skip(skipped)
                        .map(|task| vec![task.id.to_string().dim().into(), card(view, task)]),
                ),
            )
        }
    };
    let rows: Vec<_> = rows.take(room).collect();
    let fitted = 0..rows.first().map_or(0, |row| row.len() - 1);
    let widths = fitted.map(|column| {
        Constraint::Length(
            rows.iter()
                .map(|row| row[column].width())
                .max()
                .unwrap_or(0) as u16,
        )
    });
    let widths: Vec<_> = widths.chain([Constraint::Fill(1)]).collect();
    let frame = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(if chosen.is_some() {
            Style::new().cyan()
        } else {
            Style::new().dim()
        })
        .title(
            format!(" {} {} ", view.phrases.get(title), view.len(list))
                .bold()
                .not_dim(),
        );
    let rows = rows
        .into_iter()
        .map(|row| Row::new(row.into_iter().map(Cell::from)).height(row_height(list)));
    let table = Table::new(rows, widths)
        .block(frame)
        .row_highlight_style(Style::new().reversed());
    table.render(
        area,
        buffer,
        &mut TableState::new().with_selected(chosen.map(|row| row - skipped)),
    );
}

fn card<'a>(view: &View, card: &'a Card) -> Text<'a> {
    let blockers: Vec<_> = card
        .waiting_for
        .iter()
        .take(20)
        .map(ToString::to_string)
        .collect();
    let detail = match &card.assignee {
        _ if !blockers.is_empty() => format!(" ← {}", blockers.join(" ")),
        Some(assignee) => format!(" {}", one_line(assignee, 64)),
        None => String::new(),
    };
    Text::from(vec![
        Line::from(card.name.as_str()),
        Line::from(vec![status(view, card.status.as_str()), detail.dim()]),
    ])
}

fn status(view: &View, status: &str) -> Span<'static> {
    let colour = match status {
        "busy" | "preparing" | "assigned" | "in_progress" => Color::Blue,
        "checking" | "review" | "landing" => Color::Magenta,
        "waiting" | "limited" | "drafting" | "paused" => Color::Yellow,
        "done" | "idle" => Color::Green,
        "failed" | "exited" => Color::Red,
        _ => Color::Reset,
    };
    view.team
        .words()
        .map_or(status, |words| words.status(status))
        .to_owned()
        .fg(colour)
}
