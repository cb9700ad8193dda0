//! The policy on git.

use std::path::Path;

use crate::args::{Leading, has_option, operands};
use crate::guard::Judged;
use crate::paths;
use crate::shell::Shell;
use crate::words::derived_from;

impl Shell<'_> {
    pub(crate) fn git(&self, args: &[String]) -> Judged<String> {
        let global = Leading::parse(args, "-C -c --git-dir --work-tree --namespace --config-env");
        let Some((command, args)) = global.rest.split_first() else {
            return Ok(String::new());
        };
        if let Some(harm) = harm_to_shared_history(command, args) {
            return Err(harm.into());
        }
        for dir in &self.state.dirs {
            let dir = global
                .values("-C")
                .fold(dir.clone(), |dir, next| paths::join(&dir, next));
            if command == "rev-parse" && args == ["--show-toplevel"] {
                let own = self
                    .guard
                    .worktree
                    .as_ref()
                    .filter(|_| self.guard.owns(&dir));
                let project = Path::new(&dir)
                    .starts_with(&self.guard.project)
                    .then_some(&self.guard.project);
                return Ok(own.or(project).map_or_else(
                    || derived_from([]),
                    |top| top.to_string_lossy().into_owned(),
                ));
            }
            if !discards_changes(command, args, &dir) {
                continue;
            }
            let variables = ["GIT_WORK_TREE", "GIT_DIR"]
                .into_iter()
                .filter_map(|name| self.state.variables.get(name));
            let mut places = global
                .values("--work-tree --git-dir")
                .chain(variables.map(|value| &**value))
                .chain(["."]);
            if !places.all(|place| self.guard.owns(&paths::join(&dir, place))) {
                return Err(format!(
                    "this `git {command}` discards uncommitted work outside your own worktree"
                ));
            }
        }
        Ok(derived_from([]))
    }
}

/// Refs, the stash and the object store are shared by all worktrees, so these are denied everywhere.
fn harm_to_shared_history(command: &str, args: &[String]) -> Option<&'static str> {
    let has = |letters, name| has_option(args, letters, name);
    let first = operands(args).next().unwrap_or_default();
    Some(match command {
        "push"
            if has("f", "force-with-lease")
                || has("", "mirror")
                || operands(args).any(|refspec| refspec.starts_with('+')) =>
        {
            "force-pushing overwrites history that others rely on; push new commits instead"
        }
        "push"
            if has("d", "delete")
                || has("", "prune")
                || operands(args).any(|refspec| refspec.starts_with(':')) =>
        {
            "this push deletes a remote branch"
        }
        "branch" if has("D", "") || (has("d", "delete") && has("f", "force")) => {
            "this deletes a branch even if it is not merged; use `git branch -d`"
        }
        "update-ref" if has("d", "") => {
            "this deletes a ref that may hold the only copy of some work"
        }
        "stash" if first == "clear" => {
            "the stash is shared with the person and the other worktrees"
        }
        "worktree" if first == "remove" && has("f", "force") => {
            "this deletes a worktree with its uncommitted work"
        }
        "reflog" if first == "expire" => {
            "this forgets the commits that lost work is recovered from"
        }
        "gc" if args
            .iter()
            .any(|arg| arg == "--prune=now" || arg == "--prune=all") =>
        {
            "this deletes objects that other worktrees may be writing"
        }
        "filter-branch" | "filter-repo" => "this rewrites the whole repository's history",
        _ => return None,
    })
}

fn discards_changes(command: &str, args: &[String], dir: &str) -> bool {
    let has = |letters, name| has_option(args, letters, name);
    match command {
        "reset" => has("", "hard") || has("", "merge"),
        "clean" => !has("n", "dry-run"),
        "checkout" => {
            let names_file = || {
                operands(args)
                    .any(|path| path.contains('*') || Path::new(&paths::join(dir, path)).exists())
            };
            has("f", "force")
                || args.iter().any(|arg| arg == "--")
                || (!has("bB", "orphan")
                    && (names_file() || operands(args).any(|path| path == ".")))
        }
        "restore" => !has("S", "staged") || has("W", "worktree"),
        "switch" => has("f", "force") || has("", "discard-changes"),
        "rm" => has("f", "force") && !has("", "cached"),
        "stash" => operands(args).next() == Some("drop"),
        _ => false,
    }
}
