//! What differs from HEAD in a checkout.

use std::path::PathBuf;

use crate::error::Result;
use crate::files;
use crate::git::{self, Git};

#[derive(Default)]
pub(crate) struct Status {
    /// `None` on a branch with no commit.
    pub(crate) head: Option<String>,
    pub(crate) branch: String,
    pub(crate) entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) staged: bool,
    /// Git's letter for the working file against the index: `.`, `M`, `D`, `?` and so on.
    pub(crate) working: u8,
    /// An untracked repository, which git does not look into.
    pub(crate) is_repository: bool,
}

/// Reads the status without writing the index, as befits a checkout that is not ours.
pub(crate) fn glance(git: &Git) -> Result<Status> {
    let mut git = git.clone();
    git.env.push(("GIT_OPTIONAL_LOCKS", "0".into()));
    read(&git)
}

pub(crate) fn read(git: &Git) -> Result<Status> {
    // Looking into a submodule would start git there, under a configuration that a worker can write.
    let args = [
        "status",
        "--porcelain=v2",
        "-z",
        "--branch",
        "--no-ahead-behind",
        "--no-renames",
        "--untracked-files=all",
        "--ignore-submodules=dirty",
    ];
    let mut status = Status::default();
    for record in files::records(&git.feed(&args, b"")?) {
        let (fields, staged, working) = match record {
            [b'1', _, staged, working, ..] => (8, *staged != b'.', *working),
            [b'u', ..] => (10, true, b'U'),
            [b'?', ..] => (1, false, b'?'),
            _ => {
                match git::text(record)
                    .split_once(' ')
                    .and_then(|(_, header)| header.split_once(' '))
                {
                    Some(("branch.oid", head)) if head != "(initial)" => {
                        status.head = Some(head.to_owned())
                    }
                    Some(("branch.head", branch)) => status.branch = branch.to_owned(),
                    _ => {}
                }
                continue;
            }
        };
        let path = record
            .splitn(fields + 1, |byte| *byte == b' ')
            .last()
            .unwrap_or_default();
        status.entries.push(Entry {
            path: files::path_from(path),
            staged,
            working,
            is_repository: path.ends_with(b"/"),
        });
    }
    Ok(status)
}
