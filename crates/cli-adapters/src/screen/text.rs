use std::num::NonZero;
use std::ops::Range;

/// Only the bottom of a taller capture, and the left of a wider one, is read.
const MAX_ROWS: usize = 500;
const MAX_COLUMNS: usize = 1000;

/// A capture as plain text, with how each byte was drawn.
pub(super) struct Text {
    plain: String,
    styles: Vec<Style>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Dim,
    Inverse,
}

impl Text {
    pub(super) fn parse(capture: &str) -> Self {
        let mut lines: Vec<_> = capture
            .trim_start_matches('\u{feff}')
            .trim_end()
            .lines()
            .rev()
            .take(MAX_ROWS)
            .collect();
        lines.reverse();
        // No character takes more columns than bytes, so no line wraps. One row is drawn over and
        // over, because tmux lets a style run on from one line into the next.
        let columns = lines
            .iter()
            .map(|line| line.len())
            .max()
            .unwrap_or(0)
            .min(MAX_COLUMNS) as u16;
        let more_than = |count| NonZero::<u16>::MIN.saturating_add(count);
        let mut terminal = vt100::Parser::new(more_than(1), more_than(columns), 0);
        let mut text = Self {
            plain: String::new(),
            styles: Vec::new(),
        };
        for line in lines {
            terminal.process(b"\x1b[1K\x1b[H");
            let line = &line[..line.floor_char_boundary(MAX_COLUMNS * 40)];
            terminal.process(line.as_bytes());
            let (_, end) = terminal.screen().cursor_position();
            let cells = (0..end).filter_map(|column| terminal.screen().cell(0, column));
            for cell in cells.filter(|cell| !cell.is_wide_continuation()) {
                let style = match (cell.inverse(), cell.dim()) {
                    (true, _) => Style::Inverse,
                    (_, true) => Style::Dim,
                    _ => Style::Plain,
                };
                text.push(
                    if matches!(cell.contents(), "" | "\u{a0}") {
                        " "
                    } else {
                        cell.contents()
                    },
                    style,
                );
            }
            text.truncate(text.plain.trim_end_matches(' ').len());
            text.push("\n", Style::Plain);
        }
        text.truncate(text.plain.trim_end().len());
        text
    }

    pub(super) fn plain(&self) -> &str {
        &self.plain
    }

    pub(super) fn is_dim(&self, at: usize) -> bool {
        self.styles.get(at) == Some(&Style::Dim)
    }

    /// Whether the text is all dim. A CLI that draws its own cursor puts it on the first letter.
    pub(super) fn is_hint(&self, range: Range<usize>) -> bool {
        let visible = self.plain[range.clone()]
            .char_indices()
            .filter(|(_, c)| !c.is_whitespace() && !super::dialog::is_frame(*c));
        let styles: Vec<_> = visible
            .map(|(at, _)| self.styles[range.start + at])
            .collect();
        let rest = styles.strip_prefix(&[Style::Inverse]).unwrap_or(&styles);
        !rest.is_empty() && rest.iter().all(|style| *style == Style::Dim)
    }

    fn push(&mut self, piece: &str, style: Style) {
        self.plain.push_str(piece);
        self.styles.resize(self.plain.len(), style);
    }

    fn truncate(&mut self, length: usize) {
        self.plain.truncate(length);
        self.styles.truncate(length);
    }
}
