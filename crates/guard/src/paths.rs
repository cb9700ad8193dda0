//! Where a path leads, and whether it may be deleted.

use std::path::{Component, Path, PathBuf};

use crate::guard::{Guard, Judged};
use crate::words::{SCRATCH, UNKNOWN};

/// `path` as seen from `dir`. Both may hold globs and unknown parts.
pub(crate) fn join(dir: &str, path: &str) -> String {
    if path.starts_with(['/', UNKNOWN]) {
        path.to_owned()
    } else {
        format!("{dir}/{path}")
    }
}

/// Resolves `..` and, as far as the path exists, symbolic links.
fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    let mut missing = 0_usize;
    for component in path.components() {
        if component == Component::ParentDir {
            resolved.pop();
            missing = missing.saturating_sub(1);
            continue;
        }
        resolved.push(component);
        match (missing == 0).then(|| resolved.symlink_metadata()) {
            Some(Ok(entry)) if entry.is_symlink() => {
                resolved = resolved.canonicalize().unwrap_or(resolved)
            }
            Some(Ok(_)) => {}
            _ => missing += 1,
        }
    }
    resolved
}

/// Whether a glob could match `name`. An unknown part counts as `*`, and a class as `?`.
fn could_match(pattern: &str, name: &str) -> bool {
    if name.starts_with('.') && !pattern.starts_with('.') {
        return false;
    }
    let name: Vec<char> = name.chars().collect();
    // reached[n]: the pattern so far can match the first n characters.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    let mut pattern = pattern.chars();
    while let Some(wanted) = pattern.next() {
        if matches!(wanted, '*' | UNKNOWN) {
            (1..reached.len()).for_each(|n| reached[n] |= reached[n - 1]);
            continue;
        }
        let any = wanted == '?' || (wanted == '[' && pattern.any(|next| next == ']'));
        (1..reached.len())
            .rev()
            .for_each(|n| reached[n] = reached[n - 1] && (any || name[n - 1] == wanted));
        reached[0] = false;
    }
    reached[name.len()]
}

/// Whether `pattern` could name `place` or a folder above it.
fn covers(pattern: &Path, place: &Path) -> bool {
    let mut names = place.iter();
    pattern.iter().all(|part| {
        names.next().is_some_and(|name| {
            part == name || could_match(&part.to_string_lossy(), &name.to_string_lossy())
        })
    })
}

pub(crate) fn is_scratch(path: &Path) -> bool {
    path.iter()
        .nth(1)
        .is_some_and(|name| name.to_string_lossy().starts_with(SCRATCH))
}

impl Guard {
    /// Whether uncommitted changes in `dir` are the caller's own.
    pub(crate) fn owns(&self, dir: &str) -> bool {
        let dir = resolve(Path::new(dir));
        is_scratch(&dir)
            || self
                .worktree
                .as_ref()
                .is_some_and(|own| dir.starts_with(resolve(own)))
    }

    /// Judges the recursive deletion of an absolute path.
    pub(crate) fn delete(&self, path: &str) -> Judged {
        if path.starts_with(UNKNOWN) {
            return Err(
                "recursive deletion of a path that is known only at run time; write the path out"
                    .into(),
            );
        }
        // Deleting a link deletes only the link, unless a slash follows it.
        let named = match path.rsplit_once('/') {
            Some((parent, name)) if !matches!(name, "" | "." | "..") => {
                resolve(Path::new(&format!("{parent}/"))).join(name)
            }
            _ => resolve(Path::new(path)),
        };
        if is_scratch(&named) {
            return Ok(());
        }
        let deny = |what: &str| Err(format!("recursive deletion {what} ({})", named.display()));

        // Emptying a folder is as bad as deleting it.
        let everything = |path: &Path| {
            path.file_name().is_some_and(|name| {
                name.to_string_lossy()
                    .chars()
                    .all(|c| matches!(c, '*' | UNKNOWN))
            })
        };
        let target = named
            .ancestors()
            .find(|path| !everything(path))
            .unwrap_or(&named);
        let project = resolve(&self.project);
        let worktree = self.worktree.as_deref().map(resolve);
        let protected: Vec<_> = self
            .protected
            .iter()
            .map(|folder| resolve(folder))
            .collect();

        if target.parent().is_none() {
            return deny("of the whole file system");
        }
        if self
            .user_home
            .as_ref()
            .is_some_and(|home| covers(target, &resolve(home)))
        {
            return deny("of the user's home folder");
        }
        if covers(target, &project) {
            return deny("of the project");
        }
        if target
            .iter()
            .any(|part| could_match(&part.to_string_lossy(), ".git"))
        {
            return deny("of git's own data");
        }
        match worktree {
            Some(own) if covers(target, &own) => return deny("of your whole worktree"),
            Some(own) if target.starts_with(&own) => return Ok(()),
            _ => {}
        }
        if protected
            .iter()
            .any(|folder| covers(target, folder) || target.starts_with(folder))
        {
            return deny("of a protected folder");
        }
        if target.starts_with(&project) {
            Ok(())
        } else {
            deny("outside the project")
        }
    }
}
