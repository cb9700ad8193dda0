//! Skills: proposed in a report, approved by the person, written as a task, offered to all.

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shogun_ledger::{Action, DecisionKind, Id, NewDecision, NewTask, Records, Task, TaskId};

use crate::text::one_line;
use crate::verbs::decisions::yes_or_no;
use crate::{Change, Error, Result, SUPERVISOR, Team};

macro_rules! bundled {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../skills/", $name, ".md")))),*]
    };
}

/// The skills that every team has, by name.
const BUNDLED: [(&str, &str); 6] = bundled![
    "skill-creator",
    "shogun-agent-status",
    "shogun-model-list",
    "shogun-bloom-config",
    "shogun-model-switch",
    "shogun-readme-sync"
];
/// The skill that teaches an agent outside the team to drive it.
pub(crate) const DRIVER: &str = include_str!("../skills/shogun.md");
/// The field of a task's `extra` that holds the [`Proposal`] that it is to write.
const WRITES: &str = "skill";
const LONGEST_SKILL: usize = 100_000;
/// How many of the team's own skills every agent is told of by name.
const ANNOUNCED: usize = 10;

/// A skill that the team has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skill {
    /// Its name.
    pub name: String,
    /// When to use it.
    pub description: String,
    /// Whether it comes with Shogun.
    pub bundled: bool,
    /// Its `SKILL.md`.
    pub text: String,
}

/// A skill's name and purpose, which are also the head of its file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Proposal {
    name: String,
    description: String,
}

impl Proposal {
    /// Reads `NAME: PURPOSE`. Skill formats take only lower-case ASCII and dashes in a name.
    fn parse(text: &str) -> Result<Self> {
        let (name, purpose) = text.split_once([':', '：']).unwrap_or((text, text));
        let words: Vec<_> = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let proposal = Self {
            name: words.join("-").to_lowercase(),
            description: one_line(purpose, 500),
        };
        if !(1..=64).contains(&proposal.name.len()) || proposal.description.is_empty() {
            return Err(
                Error::refused("a skill is proposed as `name: what it does`")
                    .with_hint("give it a short English name; nothing was reported"),
            );
        }
        Ok(proposal)
    }
}

impl Team {
    /// Every skill, by name: those in `skills/`, and the bundled ones that it does not replace.
    /// A skill whose head is unreadable has the cause as its description.
    pub fn skills(&self) -> Vec<Skill> {
        let mut skills = self.skills_on_disk(|_| true);
        let missing: Vec<_> = BUNDLED
            .iter()
            .filter(|(name, _)| skills.iter().all(|skill| skill.name != *name))
            .collect();
        skills.extend(
            missing
                .into_iter()
                .map(|(name, text)| skill(name, (*text).to_owned(), Path::new(name))),
        );
        skills.sort_by(|a, b| a.name.cmp(&b.name));
        skills
    }

    /// The folder that is offered to agents' CLIs.
    pub fn skills_folder(&self) -> PathBuf {
        self.home().join("skills")
    }

    /// Writes the bundled skills that it lacks.
    ///
    /// # Errors
    /// One can't be written.
    pub fn write_bundled_skills(&self) -> Result<()> {
        for (name, text) in BUNDLED
            .iter()
            .filter(|(name, _)| !self.skill_file(name).exists())
        {
            shogun_store::replace_unsynced(&self.skill_file(name), text.as_bytes())?;
        }
        Ok(())
    }

    /// Puts the approved skills that have been written in `skills/`. No agent's verb may, since
    /// every CLI loads that folder.
    ///
    /// # Errors
    /// The ledger or a skill can't be read or written.
    pub fn install_skills(&self) -> Result<()> {
        let ledger = self.snapshot()?;
        for intent in ledger.intents() {
            let Action::InstallSkill { task } = intent.action else {
                continue;
            };
            let task = ledger.task(task)?;
            if let Some(proposal) =
                proposal_of(&task).filter(|proposal| !self.skill_file(&proposal.name).exists())
            {
                let text = format!(
                    "---\n{}---\n\n{}\n",
                    shogun_store::to_yaml(&proposal)?,
                    self.written_by(&task)
                );
                shogun_store::replace(&self.skill_file(&proposal.name), text.as_bytes())?;
            }
            let mut change = self.begin(SUPERVISOR)?;
            change.fulfil(intent.id);
            change.commit()?;
        }
        Ok(())
    }

    /// Names the team's own skills, since a CLI that is running may not notice a new one.
    pub(crate) fn skill_notes(&self) -> String {
        let own = self.skills_on_disk(|name| !is_bundled(name));
        let mut notes = String::new();
        if !own.is_empty() {
            notes.push_str(
                "## The team's skills (`shogun skill show NAME`; `shogun skill list` has all)\n",
            );
        }
        for skill in own.iter().take(ANNOUNCED) {
            let _ = writeln!(
                notes,
                "- {}: {}",
                skill.name,
                one_line(&skill.description, 100)
            );
        }
        notes
    }

    /// Newest first.
    fn skills_on_disk(&self, wanted: impl Fn(&str) -> bool) -> Vec<Skill> {
        let entries = fs::read_dir(self.skills_folder())
            .into_iter()
            .flatten()
            .flatten();
        let names = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| wanted(name));
        let mut files: Vec<_> = names
            .filter_map(|name| {
                Some((
                    self.skill_file(&name).metadata().ok()?.modified().ok()?,
                    name,
                ))
            })
            .collect();
        files.sort_unstable_by(|a, b| b.cmp(a));
        let read = |(_, name): (_, String)| {
            let file = self.skill_file(&name);
            skill(
                &name,
                shogun_store::read_text(&file)
                    .ok()
                    .flatten()
                    .unwrap_or_default(),
                &file,
            )
        };
        files.into_iter().map(read).collect()
    }

    fn skill_file(&self, name: &str) -> PathBuf {
        self.skills_folder().join(name).join("SKILL.md")
    }

    /// The instructions that a task's report brings. The author's own head is dropped, and commands
    /// are not left to run on loading: either could give an agent more than the person approved.
    fn written_by(&self, task: &Task) -> String {
        let Some(report) = &task.report else {
            return String::new();
        };
        let mut files = report
            .attachments
            .iter()
            .filter(|kept| kept.to_lowercase().ends_with(".md"));
        let attached = files.find_map(|kept| self.attachment(kept, LONGEST_SKILL).ok()?.text);
        let (_, body) = split_head(attached.as_deref().unwrap_or(&report.text));
        body.trim().replace("!`", "! `").replace("```!", "```")
    }
}

impl Change<'_> {
    /// Asks the person about a skill, unless one of that name exists, is being written, or waits.
    pub(crate) fn propose_skill(&mut self, text: &str, about: Id) -> Result<()> {
        let Proposal { name, description } = Proposal::parse(text)?;
        let being_written = self
            .open_tasks()
            .filter_map(proposal_of)
            .any(|other| other.name == name);
        if !being_written && !is_bundled(&name) && !self.team().skill_file(&name).exists() {
            let asked = NewDecision {
                kind: DecisionKind::Skill,
                from: self.actor().to_owned(),
                text: format!("Have this skill written? {name}: {description}"),
                options: vec!["yes".into(), "no".into()],
                about: Some(about),
                key: Some(name),
                to: None,
            };
            self.raise(asked)?;
        }
        Ok(())
    }

    /// Turns an approved proposal into the task of writing it.
    pub(crate) fn settle_skill(&mut self, asked: &NewDecision, answer: &str) -> Result<()> {
        match yes_or_no(answer) {
            Some(true) => {}
            Some(false) => return Ok(()),
            None => {
                return Err(Error::refused("a skill takes yes or no")
                    .with_hint("to shape it, say yes and `shogun amend` its task"));
            }
        }
        let proposal = Proposal::parse(
            asked
                .text
                .split_once("? ")
                .map_or(&asked.text, |(_, proposal)| proposal),
        )?;
        let (name, team) = (&proposal.name, self.team());
        // Not in the workdir, from where it would be merged into the person's project.
        let draft = team
            .home()
            .queue()
            .join(format!("attachments/drafts/{name}.md"));
        let source = asked
            .about
            .map(|about| format!(" It comes from the work that `shogun show {about}` tells of."))
            .unwrap_or_default();
        let description = format!(
            "Write the team skill `{name}`: {}\nThe person has approved it.{source} Follow `shogun skill show skill-creator`.\n\
             Write its instructions, with no front matter, to {} and report with `--attach` and that path. Change nothing in the project.",
            proposal.description,
            draft.display()
        );
        let task = NewTask {
            name: Some(format!("skill {name}")),
            ..NewTask::new(description)
        };
        let ids = self.add_tasks(None, team.roster().top_planner().id.as_str(), vec![task])?;
        self.edit_task(ids[0])?
            .extra
            .insert(WRITES.into(), serde_json::to_value(&proposal)?);
        Ok(())
    }

    /// Has the skill of a finished task installed, and says whether the task was to write one.
    pub(crate) fn finish_skill(&mut self, id: TaskId) -> Result<bool> {
        let writes = proposal_of(&*self.task(id)?).is_some();
        if writes {
            self.intend(SUPERVISOR, Action::InstallSkill { task: id });
        }
        Ok(writes)
    }
}

/// Read again as if typed, because the name becomes a path and agents can write the ledger's file.
fn proposal_of(task: &Task) -> Option<Proposal> {
    let Proposal { name, description } = Proposal::deserialize(task.extra.get(WRITES)?).ok()?;
    Proposal::parse(&format!("{name}: {description}")).ok()
}

fn is_bundled(name: &str) -> bool {
    BUNDLED.iter().any(|(bundled, _)| *bundled == name)
}

fn skill(name: &str, text: String, origin: &Path) -> Skill {
    let head = shogun_store::from_yaml::<Proposal>(split_head(&text).0, origin);
    let description = head.map_or_else(
        |error| format!("(unreadable: {error})"),
        |head| head.description,
    );
    Skill {
        name: name.to_owned(),
        description,
        bundled: is_bundled(name),
        text,
    }
}

/// The front matter of a `SKILL.md`, and the rest.
fn split_head(text: &str) -> (&str, &str) {
    text.trim_start()
        .strip_prefix("---")
        .and_then(|rest| rest.split_once("\n---"))
        .unwrap_or(("{}", text))
}
