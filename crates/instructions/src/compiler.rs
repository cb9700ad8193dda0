use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior};

use crate::{Error, Profile};

macro_rules! parts {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../parts/", $name, ".md")))),*]
    };
}

const BUILTIN: &[(&str, &str)] = parts![
    "identity",
    "command",
    "plan",
    "spawn",
    "task",
    "analyse",
    "review",
    "common",
    "cli/claude",
    "cli/codex",
    "cli/other",
    "flocking"
];

/// The folders in which any name is a part.
const FOLDERS: [&str; 4] = ["cli", "optional", "roles", "agents"];

/// A set of parts, from which instructions are compiled.
#[derive(Debug, Clone)]
pub struct Compiler {
    parts: BTreeMap<String, Part>,
}

#[derive(Debug, Clone)]
struct Part {
    text: String,
    origin: String,
}

impl Compiler {
    /// A compiler with the built-in parts.
    pub fn new() -> Self {
        let parts = Self::builtin_parts().map(|(name, text)| {
            (
                name.to_owned(),
                Part {
                    text: text.to_owned(),
                    origin: name.to_owned(),
                },
            )
        });
        Self {
            parts: parts.collect(),
        }
    }

    /// The name and source of each built-in part.
    pub fn builtin_parts() -> impl Iterator<Item = (&'static str, &'static str)> {
        BUILTIN.iter().copied()
    }

    /// The name of every part that it holds.
    pub fn part_names(&self) -> impl Iterator<Item = &str> {
        self.parts.keys().map(String::as_str)
    }

    /// Replaces or adds a part. Empty text takes a built-in part out.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPart`] for a name that no profile could include.
    pub fn set_part(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.insert(
            name,
            Part {
                text: text.to_owned(),
                origin: name.to_owned(),
            },
        )
    }

    /// Sets a part from each `NAME.md` in a folder. A folder that does not exist holds none.
    ///
    /// # Errors
    ///
    /// [`Error::List`], [`Error::Read`], or [`Error::UnknownPart`] for a misnamed file.
    pub fn read_dir(&mut self, dir: &Path) -> Result<(), Error> {
        self.read_level(dir, "")
    }

    /// The instructions for one profile, as Markdown.
    ///
    /// # Errors
    ///
    /// [`Error::Template`] with file and line, or [`Error::UnknownOptional`].
    pub fn compile(&self, profile: &Profile) -> Result<String, Error> {
        let mut jinja = Environment::new();
        jinja.set_undefined_behavior(UndefinedBehavior::Strict);
        jinja.set_syntax(
            SyntaxConfig::builder()
                .trim_blocks(true)
                .build()
                .expect("the default delimiters are valid"),
        );

        let mut sections = Vec::new();
        for name in self.choose(profile)? {
            let Some(part) = self.parts.get(&name) else {
                continue;
            };
            sections.push(if is_builtin(&name) {
                part.render(&jinja, profile)?
            } else {
                part.text.clone()
            });
        }
        if !profile.mission.trim().is_empty() {
            sections.push(format!("## Your mission\n\n{}", profile.mission));
        }
        let sections: Vec<_> = sections
            .iter()
            .map(|text| text.trim())
            .filter(|text| !text.is_empty())
            .collect();
        Ok(sections.join("\n\n") + "\n")
    }

    fn choose(&self, profile: &Profile) -> Result<Vec<String>, Error> {
        let duties = ["command", "plan", "spawn", "task", "analyse", "review"]
            .into_iter()
            .filter(|duty| match *duty {
                "task" => profile.can("work") || profile.can("analyse"),
                capability => profile.can(capability),
            });
        let mut names: Vec<_> = ["identity"]
            .into_iter()
            .chain(duties)
            .chain(["common"])
            .map(str::to_owned)
            .collect();

        let own_notes =
            Some(format!("cli/{}", profile.cli)).filter(|name| self.parts.contains_key(name));
        names.push(own_notes.unwrap_or_else(|| "cli/other".to_owned()));
        for wanted in &profile.optional {
            let name = if wanted == "flocking" {
                wanted.clone()
            } else {
                format!("optional/{wanted}")
            };
            if !self.parts.contains_key(&name) {
                return Err(Error::UnknownOptional(wanted.clone()));
            }
            names.push(name);
        }
        names.extend([
            "all".to_owned(),
            format!("roles/{}", profile.role),
            format!("agents/{}", profile.agent),
        ]);
        Ok(names)
    }

    fn insert(&mut self, name: &str, mut part: Part) -> Result<(), Error> {
        let in_folder = name
            .split_once('/')
            .is_some_and(|(folder, rest)| FOLDERS.contains(&folder) && !rest.is_empty());
        if !(in_folder || name == "all" || is_builtin(name)) {
            return Err(Error::UnknownPart {
                name: name.to_owned(),
                origin: part.origin,
            });
        }
        part.text = part.text.replace("\r\n", "\n");
        self.parts.insert(name.to_owned(), part);
        Ok(())
    }

    fn read_level(&mut self, dir: &Path, prefix: &str) -> Result<(), Error> {
        let entries = match fs::read_dir(dir).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            listed => listed.map_err(|source| Error::List {
                path: dir.to_owned(),
                source,
            })?,
        };
        for entry in entries {
            let (path, file_name) = (entry.path(), entry.file_name());
            let file_name = file_name.to_string_lossy();
            if file_name.starts_with('.') {
                continue;
            }
            if path.is_dir() && prefix.is_empty() {
                self.read_level(&path, &format!("{file_name}/"))?;
            } else if let Some(stem) = file_name.strip_suffix(".md")
                && let Some(text) = shogun_store::read_text(&path)?
            {
                self.insert(
                    &format!("{prefix}{stem}"),
                    Part {
                        text,
                        origin: path.display().to_string(),
                    },
                )?;
            }
        }
        Ok(())
    }
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl Part {
    fn render(&self, jinja: &Environment<'_>, profile: &Profile) -> Result<String, Error> {
        jinja
            .render_str(&self.text, minijinja::value::Serde(profile))
            .map_err(|error| Error::Template {
                origin: self.origin.clone(),
                line: error.line().unwrap_or(1),
                cause: error.detail().map_or_else(
                    || error.kind().to_string(),
                    |detail| format!("{}: {detail}", error.kind()),
                ),
            })
    }
}

fn is_builtin(name: &str) -> bool {
    BUILTIN.iter().any(|(builtin, _)| *builtin == name)
}
