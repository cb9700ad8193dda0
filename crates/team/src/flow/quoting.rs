//! Putting other people's text into mail, within the size that mail may have.

use std::fmt::Write as _;

use shogun_ledger::{Id, Report};

use crate::Team;

/// What one quotation may take, so that the several in a letter fit in an inbox together.
const QUOTE_BYTES: usize = 120_000;
/// What all the reports in one letter may take: they are read by a model, with the task still to do.
const REPORTS_BYTES: usize = 60_000;
/// The most items of a list that a letter shows.
const LISTED: usize = 200;

/// `text`, or its start and the way to the rest.
pub(super) fn quote(text: &str, source: impl Into<Id>) -> String {
    clip(text, QUOTE_BYTES, source.into())
}

fn clip(text: &str, bytes: usize, source: Id) -> String {
    if text.len() <= bytes {
        return text.trim_end().to_owned();
    }
    format!(
        "{}\n[cut here; `shogun show {source}` has the rest]",
        &text[..text.floor_char_boundary(bytes)]
    )
}

/// A letter in the making: paragraphs, most of them under a heading.
pub(super) struct Page {
    text: String,
    source: Id,
}

impl Page {
    pub fn new(source: impl Into<Id>, opening: String) -> Self {
        Self {
            text: opening,
            source: source.into(),
        }
    }

    pub fn paragraph(&mut self, text: impl AsRef<str>) -> &mut Self {
        let _ = write!(self.text, "\n\n{}", text.as_ref());
        self
    }

    pub fn quote(&mut self, text: &str) -> &mut Self {
        self.paragraph(quote(text, self.source))
    }

    /// A heading and its text, unless there is no text.
    pub fn section(&mut self, heading: &str, text: Option<&str>) -> &mut Self {
        match text.filter(|text| !text.is_empty()) {
            Some(text) => self.paragraph(format!("## {heading}\n{}", quote(text, self.source))),
            None => self,
        }
    }

    pub fn list(&mut self, heading: &str, items: &[String]) -> &mut Self {
        let lines: Vec<_> = items.iter().map(|item| format!("- {item}")).collect();
        self.section(heading, Some(&lines.join("\n")))
    }

    /// Reports under their titles, sharing out the room; attachments come along as far as they fit.
    pub fn reports(&mut self, team: &Team, reports: &[(Id, String, Option<&Report>)]) -> &mut Self {
        let share = REPORTS_BYTES / reports.len().clamp(1, LISTED);
        for (id, title, report) in reports.iter().take(LISTED) {
            self.paragraph(format!("## {title}"));
            let Some(report) = report else { continue };
            let _ = write!(self.text, "\n{}", clip(&report.text, share, *id));
            let mut room = share.saturating_sub(report.text.len());
            for attachment in report
                .attachments
                .iter()
                .filter_map(|kept| team.attachment(kept, room).ok())
                .collect::<Vec<_>>()
            {
                self.paragraph(format!(
                    "Attached: {} ({} bytes)",
                    attachment.path.display(),
                    attachment.bytes
                ));
                if let Some(text) = attachment.text.filter(|text| text.len() <= room) {
                    room -= text.len();
                    let _ = write!(self.text, "\n{}", text.trim_end());
                }
            }
        }
        if reports.len() > LISTED {
            self.paragraph(format!(
                "…and {} more; `shogun tasks --all` lists them.",
                reports.len() - LISTED
            ));
        }
        self
    }

    /// The letter, ending in what its reader is to do.
    pub fn close(&mut self, next_step: impl AsRef<str>) -> String {
        self.text = clip(&self.text, 8 * QUOTE_BYTES, self.source);
        self.paragraph(next_step);
        std::mem::take(&mut self.text)
    }
}
