use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Channel, Error, Result};

/// Everything needed to start a CLI: write the files, then run `argv` in the workdir.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaunchPlan {
    /// The program and its arguments.
    pub argv: Vec<String>,
    /// Variables to add to the inherited environment.
    pub env: BTreeMap<String, String>,
    /// Variables to remove from it.
    pub unset_env: Vec<String>,
    /// Files that must exist first. They may hold the person's API keys.
    pub files: Vec<PlannedFile>,
    /// The way into the running session, where it is known beforehand.
    pub channel: Option<Channel>,
    pub(super) workdir: PathBuf,
}

/// A file that a launch needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlannedFile {
    /// Where it goes.
    pub path: PathBuf,
    /// What it is.
    pub content: FileContent,
    /// Whether it sits among the project's files, and so must be kept out of commits.
    pub in_workdir: bool,
}

/// What a planned file is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileContent {
    /// A file with this text.
    Text(String),
    /// A symbolic link to this path.
    Link(PathBuf),
}

impl LaunchPlan {
    /// Writes the files, in folders that only the owner can open, and empties the channel.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::Store`], naming the file.
    pub fn write(&self) -> Result<()> {
        for PlannedFile { path, content, .. } in &self.files {
            let folder = path.parent().expect("a planned file is inside a folder");
            make_private_folder(folder).map_err(Error::io("create", folder))?;
            match content {
                FileContent::Text(text) => {
                    // Writing through a link would change whatever an agent pointed it at.
                    if path.is_symlink() {
                        fs::remove_file(path).map_err(Error::io("replace", path))?;
                    }
                    shogun_store::replace_unsynced(path, text.as_bytes())?;
                }
                FileContent::Link(target) => link(target, path).map_err(Error::io("link", path))?,
            }
        }
        match &self.channel {
            // Until the new process makes the folder again, a send fails instead of lingering.
            Some(Channel::Spool(folder)) if folder.exists() => {
                fs::remove_dir_all(folder).map_err(Error::io("empty", folder))
            }
            _ => Ok(()),
        }
    }

    /// The files that sit in the workdir, relative to it.
    pub fn workdir_files(&self) -> Vec<&Path> {
        let in_workdir = self.files.iter().filter(|file| file.in_workdir);
        in_workdir
            .filter_map(|file| file.path.strip_prefix(&self.workdir).ok())
            .collect()
    }
}

fn make_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Links `path` to `target` if that exists, so that a CLI never finds a dangling link. A real
/// file at `path` is one that the CLI made itself, and stays.
fn link(target: &Path, path: &Path) -> io::Result<()> {
    if fs::read_link(path).is_ok_and(|old| old != target || !target.exists()) {
        fs::remove_file(path)?;
    }
    if !target.exists() {
        return Ok(());
    }
    #[cfg(unix)]
    let made = std::os::unix::fs::symlink(target, path);
    #[cfg(windows)]
    let made = if target.is_dir() {
        std::os::windows::fs::symlink_dir(target, path)
    } else {
        std::os::windows::fs::symlink_file(target, path)
    };
    made.or_else(|error| {
        if error.kind() == io::ErrorKind::AlreadyExists {
            Ok(())
        } else {
            Err(error)
        }
    })
}
