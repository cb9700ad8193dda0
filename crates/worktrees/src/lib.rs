//! A git worktree for each worker, with checkpoints, a checked merge queue and undo.
//!
//! A *task* has a branch, which one worker's worktree is on. It lands on the integration branch of its
//! *unit*, and the unit is then merged into the branch that it started from. All of it goes through a
//! [`Repository`].
//!
//! ```
//! use shogun_worktrees::{Basis, Checks, Delivery, Landing, Options, Repository, Submission};
//!
//! # let (project, scratch) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! # let (project, scratch) = (project.path(), scratch.path());
//! # std::process::Command::new("git").arg("init").arg(project).output()?;
//! let repository = Repository::open(project, Options::new("crew", scratch))?.expect("a git project");
//! let started = repository.start("worker", "greet", Some(&Basis::new("release")))?;
//! std::fs::write(started.workdir.join("hello.txt"), "Hello\n")?;
//!
//! let commit = repository.submit("greet", "Add a greeting")?;
//! let checks = Checks::new(["grep -q Hello hello.txt"]);
//! let queue = [Submission { task: "greet".into(), commit, title: "Add a greeting".into() }];
//! repository.land("release", &queue, &checks, |_| true, |_, landing| assert_eq!(landing, Landing::Landed))?;
//!
//! assert!(matches!(repository.merge("release", "First release", &checks)?, Delivery::Done { .. }));
//! assert!(project.join("hello.txt").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Guarantees
//!
//! - What a worker leaves is committed to a ref ([`Saved`]) before its worktree is used for anything else.
//! - An integration branch moves only to a tree that passed its [`Checks`].
//! - After a `kill -9`, the same call finishes the job. Git's lock files are cleared if they are ours.
//! - Uncommitted changes in the project's own checkout are never touched.
//! - Git runs no hook, and no command from a file that a worker can write. Checks and the set-up
//!   command do run the tree's code, with the caller's rights.
//!
//! # Errors
//!
//! Any call fails with an [`Error`] if git or the file system does. A conflict or a failed check is
//! an outcome and not an error.

mod bundle;
mod checkout;
mod checkpoint;
mod checks;
mod cleanup;
mod delivery;
mod diff;
mod error;
mod files;
mod furnish;
mod git;
mod history;
mod landing;
mod own_checkout;
mod repository;
mod saved;
mod session;
mod status;
mod suggest;
mod tasks;

pub use checks::{Checks, Failure};
pub use cleanup::Removal;
pub use delivery::{Delivery, Obstacle};
pub use diff::{Diff, name_some};
pub use error::{Error, Result};
pub use landing::{Landing, Submission};
pub use repository::{Options, Repository};
pub use saved::Saved;
pub use suggest::suggest_checks;
pub use tasks::{Basis, Started};
