//! The phone, to-dos, memory, projects and skills.

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use shogun_team::presence::Overview;
use shogun_team::saytask::{Status, Todo};
use shogun_team::text::one_line;
use shogun_team::verbs::memory::{Kept, Remembered};
use shogun_team::verbs::phone::Phone;
use shogun_team::verbs::project::Projects;
use shogun_team::verbs::skill::Skills;
use shogun_team::verbs::todo::Todos;
use shogun_team::{Error, Result, Team};

use super::table::table;

pub fn phone(team: &Team, phone: &Phone) -> Result<String> {
    let Some(url) = &phone.url else {
        let listening = phone.trouble.as_ref().map_or("yes".into(), |trouble| {
            format!(
                "no: {trouble}{}",
                trouble
                    .hint
                    .as_ref()
                    .map(|hint| format!("; {hint}"))
                    .unwrap_or_default()
            )
        });
        return Ok(format!(
            "Server: {}\nListening: {listening}\nPushes waiting: {}",
            phone.server, phone.waiting
        ));
    };
    let code = qr(url)?;
    let restart = if Overview::read(team.home()).is_some() {
        "\nThe running team takes it up at its next start: `shogun down`, then `shogun up`."
    } else {
        ""
    };
    Ok(format!(
        "{code}\n{url}\n\nSubscribe to this topic in the ntfy app, then try `shogun notify hello`.\n\
         Keep it secret: whoever can post there commands your team.{restart}"
    ))
}

/// A QR code for a terminal.
pub fn qr(url: &str) -> Result<String> {
    let code = QrCode::new(url)
        .map_err(|error| Error::refused(format!("cannot draw a QR code: {error}")))?;
    // Most terminals draw light on dark, so the light modules are the ones to draw.
    Ok(code
        .render()
        .dark_color(Dense1x2::Light)
        .light_color(Dense1x2::Dark)
        .build())
}

pub fn todos(team: &Team, todos: &Todos) -> Result<String> {
    Ok(match todos {
        Todos::List(todos) if todos.is_empty() => "No to-dos.".into(),
        // Not a table, whose wrapping takes far longer than reading ten thousand to-dos.
        Todos::List(todos) => todos.iter().map(todo_line).collect(),
        Todos::Finished { todo, cheer, .. } => todo_line(todo) + cheer,
        Todos::One(todo) => todo_line(todo),
        Todos::Day(today) => team.digest(today)?,
    })
}

fn todo_line(todo: &Todo) -> String {
    let due = todo.due.map_or_else(String::new, |due| {
        format!(
            "{} {}",
            due.date.strftime("%a"),
            due.to_string().replace('T', " ")
        )
    });
    let state = if todo.status == Status::Pending {
        todo.priority.to_string()
    } else {
        todo.status.to_string()
    };
    let category = todo
        .category
        .as_ref()
        .map(|word| format!(" [{}]", one_line(word, 40)))
        .unwrap_or_default();
    format!(
        "{}  {state:9} {due:20}  {}{category}\n",
        todo.id, todo.title
    )
}

pub fn kept(kept: &Kept) -> String {
    match kept {
        Kept::Note(note) => format!("Remembered {}", self::note(note)),
        Kept::File { imported } => format!("New notes: {imported}."),
    }
}

pub fn notes(notes: &[Remembered]) -> String {
    if notes.is_empty() {
        "Nothing is remembered about that.".into()
    } else {
        notes.iter().map(note).collect()
    }
}

pub fn note(note: &Remembered) -> String {
    let kind = format!("{:?}", note.kind).to_lowercase();
    format!(
        "{} ({kind}{}): {}\n",
        note.id,
        if note.global { ", all teams" } else { "" },
        note.text.replace('\n', "\n  ")
    )
}

pub fn projects(projects: &Projects) -> String {
    let project = match projects {
        Projects::One(project) => project,
        Projects::List(projects) => {
            let rows = projects.iter().map(|project| {
                let id = format!(
                    "{}{}",
                    project.id,
                    if project.archived { " (archived)" } else { "" }
                );
                [
                    id,
                    project.path.display().to_string(),
                    one_line(project.north_star.as_deref().unwrap_or_default(), 80),
                ]
            });
            return table(
                ["Project", "Folder", "North star"],
                rows,
                "No projects. `shogun project add ID FOLDER` registers one.",
            );
        }
    };
    let mut lines = vec![format!(
        "Project {} is {}, in {}",
        project.id,
        if project.archived { "archived" } else { "open" },
        project.path.display()
    )];
    lines.extend(
        project
            .north_star
            .iter()
            .map(|text| format!("North star: {text}")),
    );
    lines.extend(
        project
            .checks
            .iter()
            .map(|command| format!("Check: {command}")),
    );
    lines.push(format!("Context: {}", project.context_file.display()));
    lines.extend(project.context.iter().map(|text| format!("\n{text}")));
    lines.join("\n")
}

pub fn skills(skills: &Skills) -> String {
    match skills {
        Skills::List(skills) => {
            let rows = skills
                .iter()
                .map(|skill| [skill.name.clone(), one_line(&skill.description, 300)]);
            table(["Skill", "Description"], rows, "No skills.")
        }
        Skills::One(skill) => skill.text.clone(),
        Skills::Installed { path } => format!(
            "Wrote {}. Start that agent afresh, and ask it for a Shogun team.",
            path.display()
        ),
    }
}
