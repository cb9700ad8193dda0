//! What the board has in view, and what each key does to it.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use shogun_team::ledger::{Decision, DecisionId, Id};
use shogun_team::verbs::decisions::AnswerArgs;
use shogun_team::verbs::orders::OrderArgs;
use shogun_team::verbs::views::Subject;
use shogun_team::{Caller, Result, Team};

use super::Describe;
use crate::phrases::Phrases;
use crate::{Board, Card, Lane};

/// A list that can have the focus.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    Decisions,
    Agents,
    Orders,
    Lane(Lane),
}

pub enum Next {
    Stay,
    /// Leave the board, for this agent's pane if there is one.
    Leave(Option<String>),
}

/// What covers the board.
pub enum Sheet {
    Record {
        id: Id,
        text: String,
        scroll: u16,
    },
    /// A line being typed: an answer to this decision, or else an order.
    Prompt {
        decision: Option<Box<Decision>>,
        text: String,
    },
}

pub struct View {
    pub team: Team,
    pub board: Board,
    pub phrases: Phrases,
    /// None when the board is printed.
    pub focus: Option<(List, usize)>,
    pub sheet: Option<Sheet>,
    pub problem: Option<String>,
}

impl View {
    pub fn new(team: Team) -> Result<Self> {
        let board = Board::read(&team)?;
        let first = if board.decisions.is_empty() {
            List::Agents
        } else {
            List::Decisions
        };
        Ok(Self {
            team,
            phrases: Phrases::new(&board.locale),
            board,
            focus: Some((first, 0)),
            sheet: None,
            problem: None,
        })
    }

    pub fn unfocused(self) -> Self {
        Self {
            focus: None,
            ..self
        }
    }

    pub fn update(&mut self, read: Result<(Team, Board)>, describe: Describe) {
        match read {
            Ok((team, board)) => {
                (self.phrases, self.team, self.board) = (Phrases::new(&board.locale), team, board)
            }
            Err(error) => self.problem = Some(error.message),
        }
        if let Some(Sheet::Record { id, scroll, .. }) = self.sheet {
            self.open(id, scroll, describe);
        }
        self.move_by(0);
    }

    pub fn paste(&mut self, pasted: &str) {
        if let Some(Sheet::Prompt { text, .. }) = &mut self.sheet {
            text.push_str(&pasted.replace("\r\n", "\n").replace('\r', "\n"));
        }
    }

    pub fn press(&mut self, key: KeyEvent, describe: Describe) -> Next {
        self.problem = None;
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            return if key.code == KeyCode::Char('c') {
                Next::Leave(None)
            } else {
                Next::Stay
            };
        }
        let (agent, record) = (self.agent(), self.record());
        match (&mut self.sheet, key.code) {
            (Some(_), KeyCode::Esc)
            | (Some(Sheet::Record { .. }), KeyCode::Enter | KeyCode::Char('q')) => {
                self.sheet = None
            }
            (Some(Sheet::Record { scroll, .. }), code) => {
                *scroll = scroll.saturating_add_signed(step(code))
            }
            (Some(Sheet::Prompt { text, .. }), KeyCode::Char(typed)) => text.push(typed),
            (Some(Sheet::Prompt { text, .. }), KeyCode::Backspace) => drop(text.pop()),
            (Some(Sheet::Prompt { decision, text }), KeyCode::Enter) => {
                match submit(
                    &self.team,
                    decision.as_ref().map(|decision| decision.id),
                    text.clone(),
                ) {
                    Ok(()) => self.sheet = None,
                    Err(error) => self.problem = Some(error.message),
                }
            }
            (Some(Sheet::Prompt { .. }), _) => {}
            (None, KeyCode::Char('q') | KeyCode::Esc) => return Next::Leave(None),
            (None, KeyCode::Char('j')) if agent.is_some() => return Next::Leave(agent),
            (None, KeyCode::Char('o')) => {
                self.sheet = Some(Sheet::Prompt {
                    decision: None,
                    text: String::new(),
                })
            }
            (None, KeyCode::Enter) if let Some(id) = record => self.open(id, 0, describe),
            (None, KeyCode::Enter | KeyCode::Char('a')) => {
                let decision = self
                    .board
                    .decisions
                    .get(self.row_in(List::Decisions).unwrap_or(0));
                self.sheet = decision.map(|decision| Sheet::Prompt {
                    decision: Some(decision.clone().into()),
                    text: String::new(),
                });
            }
            (None, KeyCode::Tab | KeyCode::Right) => self.turn(1),
            (None, KeyCode::BackTab | KeyCode::Left) => self.turn(-1),
            (None, code) => self.move_by(step(code)),
        }
        Next::Stay
    }

    /// The chosen row, if `list` has the focus.
    pub fn row_in(&self, list: List) -> Option<usize> {
        self.focus
            .filter(|(focused, _)| *focused == list)
            .map(|(_, row)| row)
    }

    pub fn len(&self, list: List) -> usize {
        match list {
            List::Decisions => self.board.decisions.len(),
            List::Agents => self.board.agents.len(),
            List::Orders => self.board.orders.len(),
            List::Lane(lane) => self.board.lane(lane).count(),
        }
    }

    fn turn(&mut self, by: isize) {
        let all = [List::Decisions, List::Agents, List::Orders]
            .into_iter()
            .chain(Lane::ALL.map(|(lane, _)| List::Lane(lane)));
        let lists: Vec<_> = all.filter(|list| self.len(*list) > 0).collect();
        let at = lists
            .iter()
            .position(|list| self.row_in(*list).is_some())
            .unwrap_or(0);
        self.focus = Some((
            lists[(at + lists.len()).wrapping_add_signed(by) % lists.len()],
            0,
        ));
    }

    fn move_by(&mut self, rows: i16) {
        self.focus = self.focus.map(|(list, row)| match self.len(list) {
            0 => (List::Agents, 0),
            len => (list, row.saturating_add_signed(rows.into()).min(len - 1)),
        });
    }

    fn card(&self) -> Option<&Card> {
        let (List::Lane(lane), row) = self.focus? else {
            return None;
        };
        self.board.lane(lane).nth(row)
    }

    fn record(&self) -> Option<Id> {
        match self.focus? {
            (List::Decisions, _) => None,
            (List::Agents, row) => self.board.agents.get(row)?.status.task.map(Id::from),
            (List::Orders, row) => Some(self.board.orders.get(row)?.id.into()),
            (List::Lane(_), _) => Some(self.card()?.id.into()),
        }
    }

    fn agent(&self) -> Option<String> {
        match self.focus? {
            (List::Decisions, row) => Some(
                self.team
                    .roster()
                    .find(&self.board.decisions.get(row)?.asked.from)?
                    .id
                    .to_string(),
            ),
            (List::Agents, row) => Some(self.board.agents.get(row)?.status.id.clone()),
            (List::Orders, _) => self.board.commander.clone(),
            (List::Lane(_), _) => self.card()?.assignee.clone(),
        }
    }

    fn open(&mut self, id: Id, scroll: u16, describe: Describe) {
        match self
            .team
            .snapshot()
            .and_then(|ledger| describe(&self.team, &Subject::find(&ledger, id)?))
        {
            Ok(text) => self.sheet = Some(Sheet::Record { id, text, scroll }),
            Err(error) => self.problem = Some(error.message),
        }
    }
}

fn step(code: KeyCode) -> i16 {
    match code {
        KeyCode::Up => -1,
        KeyCode::Down => 1,
        KeyCode::PageUp => -10,
        KeyCode::PageDown => 10,
        _ => 0,
    }
}

fn submit(team: &Team, decision: Option<DecisionId>, text: String) -> Result<()> {
    match decision {
        Some(id) => team
            .call(&Caller::Person, AnswerArgs { id, text })
            .map(drop),
        None => team
            .call(
                &Caller::Person,
                OrderArgs {
                    text,
                    ..OrderArgs::default()
                },
            )
            .map(drop),
    }
}
