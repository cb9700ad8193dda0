//! The person's own to-dos.

use std::path::Path;

use clap::Args;
use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ntfy::Push;
use shogun_roster::Capability;
use shogun_saytask::{Draft, Due, Today, Todo};

use super::group::group;
use crate::{Access, Call, Error, ErrorKind, Result, Run};

const KEEPERS: Access = Access::Any(&[Capability::Command]);

group! {
    /// Keep the person's own to-dos.
    TodoArgs(TodoAction) -> Todos, for KEEPERS;
    /// Add a to-do
    "add" => Add(AddArgs),
    /// Add several to-dos, all or none
    "batch" => Batch(BatchArgs),
    /// List the open to-dos, the frog first
    "list" => List(ListArgs),
    /// Show today's frog, list, progress and streak
    "today" => Today(TodayArgs),
    /// Finish a to-do
    "done" => Done(FinishArgs),
    /// Change a to-do
    "edit" => Edit(EditArgs),
    /// Close a to-do without doing it
    "drop" => Drop(DropArgs),
    /// Make a to-do today's frog
    "frog" => Frog(FrogArgs),
}

/// What an action of `todo` returns.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Todos {
    /// Several to-dos.
    List(Vec<Todo>),
    /// A to-do that was just finished.
    Finished {
        /// The to-do.
        #[serde(flatten)]
        todo: Todo,
        /// Whether it was the day's frog.
        was_frog: bool,
        /// The cheer and the streak, for the person.
        cheer: String,
    },
    /// One to-do.
    One(Todo),
    /// How the day stands.
    Day(Today),
}

/// Add something that the person means to do themselves.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddArgs {
    /// What to do, or - to read it from standard input
    #[arg(allow_hyphen_values = true, value_name = "TEXT")]
    #[serde(alias = "text")]
    pub title: String,
    /// When, as the person said it: tomorrow 3pm, friday, 2027-03-05, 来週の金曜, พรุ่งนี้
    #[arg(long, value_name = "DATE")]
    pub due: Option<String>,
    /// frog, high, medium or low
    #[arg(long)]
    pub priority: Option<String>,
    /// A free word, such as home or work
    #[arg(long)]
    pub category: Option<String>,
    /// More about it
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
}

impl AddArgs {
    fn draft(self, now: &ZonedDateTime) -> Result<Draft> {
        Ok(Draft {
            title: self.title,
            due: self.due.map(|text| Due::read(&text, now)).transpose()?,
            priority: self
                .priority
                .map(|word| word.parse())
                .transpose()?
                .unwrap_or_default(),
            category: self.category,
            description: self.description,
        })
    }
}

impl Run for AddArgs {
    type Output = Todos;
    const ACCESS: Access = KEEPERS;

    fn run(self, call: &Call<'_>) -> Result<Todos> {
        let added = add(call, vec![self])?.pop();
        added
            .map(Todos::One)
            .ok_or_else(|| Error::refused("that key was used for something else"))
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.title)
    }
}

/// Add several to-dos, all or none, as YAML or JSON:
/// `[{title: Buy milk, category: home}, {title: Send the invoice, due: friday, priority: high}]`
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BatchArgs {
    /// The list; read from standard input if left out
    #[arg(
        allow_hyphen_values = true,
        default_value = "-",
        hide_default_value = true
    )]
    pub text: String,
}

impl Run for BatchArgs {
    type Output = Todos;
    const ACCESS: Access = KEEPERS;

    fn run(self, call: &Call<'_>) -> Result<Todos> {
        add(
            call,
            shogun_store::from_yaml(&self.text, Path::new("the list"))?,
        )
        .map(Todos::List)
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

fn add(call: &Call<'_>, todos: Vec<AddArgs>) -> Result<Vec<Todo>> {
    let now = call.team.local_time()?;
    let drafts = todos
        .into_iter()
        .map(|todo| todo.draft(&now))
        .collect::<Result<_>>()?;
    Ok(call.team.todos().add(drafts, call.key.as_deref(), &now)?)
}

/// List the open to-dos: the frog, then by priority and due date.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ListArgs {
    /// Add the finished and dropped ones, and list by age
    #[arg(long)]
    pub all: bool,
    /// Only those due by then, such as today or "this week"
    #[arg(long, value_name = "DATE")]
    pub due: Option<String>,
    /// Only those whose day has passed
    #[arg(long, conflicts_with = "due")]
    pub overdue: bool,
    /// Only those of this category
    #[arg(long)]
    pub category: Option<String>,
}

impl Run for ListArgs {
    type Output = Todos;
    const ACCESS: Access = KEEPERS;

    fn run(self, call: &Call<'_>) -> Result<Todos> {
        let (list, now) = (call.team.todos(), call.team.local_time()?);
        let mut todos = if self.all {
            list.all()?
        } else {
            list.open(&now)?
        };
        if let Some(text) = self.due.as_deref().or(self.overdue.then_some("yesterday")) {
            let last = Due::read(text, &now)?.date;
            todos.retain(|todo| todo.due.is_some_and(|due| due.date <= last));
        }
        if let Some(category) = self.category.map(|word| word.to_lowercase()) {
            todos.retain(|todo| {
                todo.category
                    .as_ref()
                    .is_some_and(|own| own.to_lowercase() == category)
            });
        }
        Ok(Todos::List(todos))
    }
}

/// Show today's frog, list, progress and streak.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TodayArgs {}

impl Run for TodayArgs {
    type Output = Todos;
    const ACCESS: Access = KEEPERS;

    fn run(self, call: &Call<'_>) -> Result<Todos> {
        Ok(Todos::Day(
            call.team.todos().today(&call.team.local_time()?)?,
        ))
    }
}

/// Finish a to-do. It counts towards the day's progress and the streak.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FinishArgs {
    /// The to-do, such as VF-012 or 12
    pub id: String,
}

impl Run for FinishArgs {
    type Output = Todos;
    const ACCESS: Access = KEEPERS;

    fn run(self, call: &Call<'_>) -> Result<Todos> {
        let (team, words) = (call.team, call.team.words()?);
        let finished = team.todos().done(self.id.parse()?, &team.local_time()?)?;
        let mut cheer = team.progress_line(&finished.today)?;
        if finished.was_frog {
            cheer = format!(
                "{}\n{cheer}",
                words.fill("todo.frog_eaten", &[("text", &finished.todo.title)])
            );
        }
        if finished.was_frog || finished.today.completed == 1 {
            // The to-do is done whether or not its cheer can be queued.
            let _ = team.push(
                &format!("done {}", finished.todo.id),
                &Push::new(&cheer).tag("streak"),
            );
        }
        Ok(Todos::Finished {
            todo: finished.todo,
            was_frog: finished.was_frog,
            cheer,
        })
    }
}

/// Change a to-do. What is not given stays.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditArgs {
    /// The to-do, such as VF-012 or 12
    pub id: String,
    /// Its new title
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Its new date, or none
    #[arg(long, value_name = "DATE")]
    pub due: Option<String>,
    /// frog, high, medium or low
    #[arg(long)]
    pub priority: Option<String>,
    /// Its new category, or none
    #[arg(long)]
    pub category: Option<String>,
    /// Its new description, or none
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
}

impl Run for EditArgs {
    type Output = Todos;
    const ACCESS: Access = KEEPERS;

    fn run(self, call: &Call<'_>) -> Result<Todos> {
        if [
            &self.title,
            &self.due,
            &self.priority,
            &self.category,
            &self.description,
        ]
        .iter()
        .all(|field| field.is_none())
        {
            return Err(Error::new(ErrorKind::Usage, "nothing to change")
                .with_hint("give --title, --due, --priority, --category or --description"));
        }
        let now = call.team.local_time()?;
        let unless_none = |text: String| {
            Some(text).filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("none"))
        };
        let due = self
            .due
            .map(|text| {
                unless_none(text)
                    .map(|text| Due::read(&text, &now))
                    .transpose()
            })
            .transpose()?;
        let priority = self.priority.map(|word| word.parse()).transpose()?;
        let todo = call.team.todos().edit(self.id.parse()?, |todo| {
            set(&mut todo.title, self.title);
            set(&mut todo.due, due);
            set(&mut todo.priority, priority);
            set(&mut todo.category, self.category.map(unless_none));
            set(&mut todo.description, self.description.map(unless_none));
        })?;
        Ok(Todos::One(todo))
    }
}

fn set<T>(field: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *field = value;
    }
}

/// Close a to-do without doing it. `todo list --all` still shows it.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DropArgs {
    /// The to-do, such as VF-012 or 12
    pub id: String,
}

impl Run for DropArgs {
    type Output = Todos;
    const ACCESS: Access = KEEPERS;

    fn run(self, call: &Call<'_>) -> Result<Todos> {
        Ok(Todos::One(call.team.todos().cancel(self.id.parse()?)?))
    }
}

/// Make a to-do today's frog, the hardest thing, to be done first.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FrogArgs {
    /// The to-do, such as VF-012 or 12
    pub id: String,
}

impl Run for FrogArgs {
    type Output = Todos;
    const ACCESS: Access = KEEPERS;

    fn run(self, call: &Call<'_>) -> Result<Todos> {
        Ok(Todos::One(
            call.team
                .todos()
                .choose_frog(self.id.parse()?, &call.team.local_time()?)?,
        ))
    }
}
