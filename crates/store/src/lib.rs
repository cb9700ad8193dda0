//! Plain YAML files that several processes can share, and that survive a crash.
//!
//! [`read_yaml`] reads what a person wrote and says where it is wrong; [`to_yaml`] writes text that
//! comes back byte for byte, in PyYAML too. [`replace`] swaps a file atomically, a [`Lock`] keeps
//! other processes out, and a [`Watcher`] sleeps until a folder changes. A [`Journal`] keeps state
//! as the list of changes that made it:
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use shogun_store::{Fold, Journal};
//! use std::time::Duration;
//!
//! #[derive(Clone, Default, Serialize, Deserialize)]
//! struct Total(i64);
//!
//! impl Fold for Total {
//!     type Entry = i64;
//!     fn apply(&mut self, amount: i64) {
//!         self.0 += amount;
//!     }
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! let journal = Journal::<Total>::new(folder.path().join("total.yaml"));
//! let mut writer = journal.lock(Duration::from_secs(5))?;
//! writer.append(40)?; // On disk once this returns.
//! writer.append(2)?;
//! assert_eq!(journal.read()?.0, 42);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Guarantees
//!
//! - A write that returned `Ok` survives `kill -9` and, unless it is named `_unsynced`, power loss.
//! - A write that failed changed nothing.
//! - A damaged file is an [`Error`] that names the place. It is never taken as empty or written over.
//! - Every cache checks itself, and can be deleted at any time.
//!
//! Whatever writes a file also makes its missing folders.

mod append;
mod cache;
mod error;
mod file;
mod journal;
mod lock;
mod spelling;
mod watch;
mod yaml;

pub use append::{Mark, append_at, append_unsynced_at, keep_torn_tail};
pub use cache::{cached, read_cache, write_cache};
pub use error::{Error, Result};
pub use file::{
    Stamp, create_folder, data_file, decode_text, move_file, open_side_file, publish, read_bytes,
    read_text, replace, replace_unsynced, with_suffix,
};
pub use journal::{Fold, Journal, JournalWriter};
pub use lock::Lock;
pub use spelling::closest;
pub use watch::Watcher;
pub use yaml::{MAX_YAML_BYTES, from_yaml, from_yaml_within, lenient_bool, read_yaml, to_yaml};
