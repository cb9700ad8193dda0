//! A captured pane as rows of coloured text. Escapes end here; none reaches the browser.

use std::num::NonZeroU16;

use serde::Serialize;
use vt100::{Cell, Color, Parser};

#[derive(Debug, Serialize)]
pub struct Screen {
    agent: String,
    columns: u16,
    rows: Vec<Vec<Run>>,
}

/// Neighbouring cells that look alike.
#[derive(Debug, Serialize)]
struct Run {
    text: String,
    #[serde(flatten)]
    look: Look,
}

#[derive(Debug, Default, PartialEq, Serialize)]
struct Look {
    #[serde(skip_serializing_if = "Option::is_none")]
    fg: Option<Colour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bg: Option<Colour>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<&'static str>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Colour {
    Palette(u8),
    Rgb([u8; 3]),
}

impl Screen {
    /// Reads what `tmux capture-pane -p -e` printed for a pane that is `columns` wide.
    pub fn new(agent: String, capture: &str, columns: u16) -> Self {
        let lines: Vec<_> = capture.lines().collect();
        let (height, columns) = (lines.len().clamp(1, 500) as u16, columns.clamp(2, 1_000));
        let nonzero = |size| NonZeroU16::new(size).unwrap_or(NonZeroU16::MIN);
        let mut parser = Parser::new(nonzero(height), nonzero(columns), 0);
        parser.process(lines.join("\r\n").as_bytes());
        let row = |row| runs((0..columns).filter_map(|column| parser.screen().cell(row, column)));
        let mut rows: Vec<_> = (0..height).map(row).collect();
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        // A full-screen CLI pads its transcript down to the prompt, which a phone has no room for.
        let mut blanks = 0;
        rows.retain(|row| {
            blanks = if row.is_empty() { blanks + 1 } else { 0 };
            blanks <= 2
        });
        Self {
            agent,
            columns,
            rows,
        }
    }
}

fn runs<'a>(cells: impl Iterator<Item = &'a Cell>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for cell in cells.filter(|cell| !cell.is_wide_continuation()) {
        let (text, look) = (
            if cell.has_contents() {
                cell.contents()
            } else {
                " "
            },
            look(cell),
        );
        match runs.last_mut() {
            Some(run) if run.look == look => run.text.push_str(text),
            _ => runs.push(Run {
                text: text.to_owned(),
                look,
            }),
        }
    }
    // Padding would wrap on a narrow screen. An inverse blank is a cursor, and stays.
    while let Some(run) = runs
        .last_mut()
        .filter(|run| !run.look.marks.contains(&"inverse"))
    {
        run.text.truncate(run.text.trim_end().len());
        if runs.pop_if(|run| run.text.is_empty()).is_none() {
            break;
        }
    }
    runs
}

fn look(cell: &Cell) -> Look {
    let colour = |colour| match colour {
        Color::Default => None,
        Color::Idx(index) => Some(Colour::Palette(index)),
        Color::Rgb(red, green, blue) => Some(Colour::Rgb([red, green, blue])),
    };
    let marks = [
        ("bold", cell.bold()),
        ("dim", cell.dim()),
        ("italic", cell.italic()),
        ("underline", cell.underline()),
        ("inverse", cell.inverse()),
    ];
    Look {
        fg: colour(cell.fgcolor()),
        bg: colour(cell.bgcolor()),
        marks: marks
            .into_iter()
            .filter_map(|(mark, on)| on.then_some(mark))
            .collect(),
    }
}

#[test]
fn colours_become_data_and_other_escapes_vanish() {
    let screen = Screen::new(
        "a".into(),
        "\x1b[1;31m赤\x1b[0m ok\x1b]0;title\x07   \n\x1b[7m \x1b[0m\n\n",
        20,
    );
    let expected = serde_json::json!([
        [{"text": "赤", "fg": 1, "marks": ["bold"]}, {"text": " ok"}],
        [{"text": " ", "marks": ["inverse"]}],
    ]);
    assert_eq!(serde_json::json!(screen.rows), expected);
}
