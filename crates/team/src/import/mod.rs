//! Moving in from a multi-agent-shogun folder.
//!
//! Models wrote most of its files, so they are read loosely. Nothing in the folder is changed, and
//! whatever has no place here is kept: fields under `extra`, and whole files under `imported/`.

mod belongings;
mod fields;
mod records;
mod settings;
mod work;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use shogun_mailbox::Draft;

use self::fields::Fields;
use crate::{Error, Home, Problem, Result, Team};

/// What an import brought over.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Imported {
    /// How many there are of each kind of thing.
    pub counts: BTreeMap<&'static str, usize>,
    /// Files that could not be read. Each is copied to `imported/` in the home.
    pub unreadable: Vec<Problem>,
    /// What the person should know or decide.
    pub notes: Vec<String>,
}

impl Team {
    /// Makes a new home from a multi-agent-shogun folder.
    ///
    /// # Errors
    /// `source` is no such folder, or the home is taken, inside `source` or can't be written.
    /// Nothing is left behind then. A file that can't be read is no error, but is reported.
    pub fn import(source: &Path, home: Home) -> Result<(Self, Imported)> {
        let source = source.canonicalize().map_err(Error::at("read", source))?;
        if !["config", "queue", "saytask"]
            .iter()
            .any(|folder| source.join(folder).is_dir())
        {
            return Err(Error::refused(format!(
                "{} has no `config` or `queue` folder",
                source.display()
            ))
            .with_hint("name the folder that holds shutsujin_departure.sh"));
        }
        if home
            .root()
            .ancestors()
            .find_map(|above| above.canonicalize().ok())
            .is_some_and(|above| above.starts_with(&source))
        {
            return Err(Error::refused(format!(
                "the new home would be inside {}, which must stay untouched",
                source.display()
            ))
            .with_hint(
                "run this in the project that the team is to work on, or name a place with --home",
            ));
        }
        Self::assemble(home, |draft| {
            let mut import = Import {
                source: &source,
                home: draft,
                report: Imported::default(),
            };
            let team = import.settings()?;
            let team = import.projects(team)?;
            import.inboxes(&team)?;
            import.work(&team)?;
            import.belongings(&team)?;
            team.refresh_dashboard()?;
            Ok(import.report)
        })
    }
}

struct Import<'a> {
    source: &'a Path,
    home: &'a Home,
    report: Imported,
}

impl Import<'_> {
    fn inboxes(&mut self, team: &Team) -> Result<()> {
        let folder = self.source.join("queue/inbox");
        if folder.is_symlink() && !folder.exists() {
            self.note("queue/inbox is a link to a folder that is gone, so no mail came over");
        }
        for path in yaml_files(&folder) {
            let name = stem(&path);
            let Some(agent) = team.roster().find(&name) else {
                self.keep_aside(&path)?;
                self.note(format!("`{name}` has an inbox but is not in the team; its mail is in imported/queue/inbox"));
                continue;
            };
            // The format is the same, so the bytes are the most faithful copy.
            let inbox = self.home.inboxes().join(format!("{}.yaml", agent.id));
            let copied = shogun_store::read_bytes(&path)
                .and_then(|bytes| shogun_store::replace(&inbox, &bytes.unwrap_or_default()));
            match copied
                .map_err(Error::from)
                .and_then(|()| Ok(team.mailbox(&name)?.peek()?))
            {
                Ok(unread) => {
                    self.count("inboxes", 1);
                    self.count("unread messages", unread.len());
                }
                Err(error) => {
                    let _ = fs::remove_file(&inbox);
                    self.give_up(Problem {
                        file: path,
                        ..Problem::of(&inbox, error)
                    })?;
                }
            }
        }
        self.phone_orders(team)
    }

    /// Messages from the phone that nobody had dealt with go to the commander.
    fn phone_orders(&mut self, team: &Team) -> Result<()> {
        let reader = team
            .roster()
            .commander()
            .unwrap_or_else(|| team.roster().top_planner());
        for mut entry in self.records(&self.source.join("queue/ntfy_inbox.yaml"), &["inbox"])? {
            if entry.text(&["status"]).as_deref() == Some("pending")
                && let Some(text) = entry.text(&["message"])
            {
                team.mailbox(reader.id.as_str())?
                    .send(Draft::new("phone", &text).kind("ntfy_received"))?;
                self.count("unread messages", 1);
            }
        }
        Ok(())
    }

    /// The mappings in a file, out of any lists, documents and `wrappers` around them. A file that
    /// is missing has none, and one that can't be read is set aside.
    fn records(&mut self, path: &Path, wrappers: &[&str]) -> Result<Vec<Fields>> {
        match documents(path) {
            Ok(documents) => Ok(documents
                .into_iter()
                .flat_map(|document| Fields::all_in(document, wrappers))
                .collect()),
            Err(error) => self.give_up(Problem::of(path, error)).map(|()| Vec::new()),
        }
    }

    fn give_up(&mut self, problem: Problem) -> Result<()> {
        // What can't even be opened can't be copied, and is still where it was.
        if fs::File::open(&problem.file).is_ok() {
            self.keep_aside(&problem.file)?;
        }
        self.report.unreadable.push(Problem {
            fix: None,
            ..problem
        });
        Ok(())
    }

    fn keep_aside(&self, path: &Path) -> Result<usize> {
        copy_tree(
            path,
            &self
                .home
                .join("imported")
                .join(path.strip_prefix(self.source).unwrap_or(path)),
        )
    }

    fn count(&mut self, what: &'static str, more: usize) {
        if more > 0 {
            *self.report.counts.entry(what).or_default() += more;
        }
    }

    fn note(&mut self, text: impl Into<String>) {
        self.report.notes.push(text.into());
    }
}

/// Every document of a YAML file. Agents append reports, each after a `---` line.
fn documents(path: &Path) -> Result<Vec<Value>, shogun_store::Error> {
    let text = shogun_store::read_text(path)?.unwrap_or_default();
    let markers = text.match_indices("\n---").map(|(at, _)| at + 1);
    let starts = markers.filter(|at| {
        text[at + 3..]
            .chars()
            .next()
            .is_none_or(char::is_whitespace)
    });
    let bounds: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    let parse = |pair: &[usize]| {
        shogun_store::from_yaml(&text[pair[0]..pair[1]], path)
            .map_err(|error| error.after(&text.as_bytes()[..pair[0]]))
    };
    bounds.windows(2).map(parse).collect()
}

/// What a folder holds, by name. One that is missing holds nothing.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .collect::<BTreeSet<_>>()
        .into_iter()
}

fn yaml_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder).filter(|path| {
        path.extension()
            .is_some_and(|end| end == "yaml" || end == "yml")
    })
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Copies a file or a folder, if it is there, and counts the files. Links to folders inside it
/// are not followed, since they may loop.
fn copy_tree(from: &Path, to: &Path) -> Result<usize> {
    if from.is_file() {
        shogun_store::create_folder(to.parent().unwrap_or(to))?;
        return fs::copy(from, to)
            .map(|_| 1)
            .map_err(Error::at("copy", from));
    }
    let inner = entries(from).filter(|path| !(path.is_symlink() && path.is_dir()));
    inner
        .map(|path| copy_tree(&path, &to.join(path.file_name().unwrap_or_default())))
        .sum()
}
