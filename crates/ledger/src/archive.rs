//! Finished records, in files small enough that finding one costs the same at any age.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use shogun_store::Journal;

use crate::ledger::LOCK_TIMEOUT;
use crate::state::{Commit, Record, State};
use crate::{Decision, Error, Ledger, Order, Result, Task};

const RECORDS_A_FILE: u64 = 100;
const REPLY_FILES: u64 = 32;

/// The archive, as one reader sees it: each file is read once.
#[derive(Debug)]
pub(crate) struct Archive {
    folder: PathBuf,
    cache: Option<PathBuf>,
    opened: RefCell<HashMap<String, Rc<State>>>,
}

impl Archive {
    pub fn of(ledger: &Ledger) -> Self {
        Self {
            folder: ledger.folder.join("archive"),
            cache: ledger.cache.clone(),
            opened: RefCell::default(),
        }
    }

    pub fn find<R: Record>(&self, id: R::Id) -> Result<R> {
        let file = self.open(file_of::<R>(R::number(id)))?;
        let found = R::within(&file).get(&id).cloned();
        found.ok_or_else(|| Error::NotFound {
            kind: R::KIND,
            id: id.to_string(),
        })
    }

    /// The records of one kind in the files that hold the ids numbered `from` to `to`.
    pub fn between<R: Record>(&self, from: u64, to: u64) -> Result<BTreeMap<R::Id, R>> {
        let mut records = BTreeMap::new();
        for first in (from - from % RECORDS_A_FILE..=to).step_by(RECORDS_A_FILE as usize) {
            let mut file = self.journal(&file_of::<R>(first)).read()?;
            records.extend(std::mem::take(R::within_mut(&mut file)));
        }
        Ok(records)
    }

    pub fn reply(&self, key: &str) -> Result<Option<String>> {
        Ok(self.open(reply_file(key))?.replies.get(key).cloned())
    }

    /// Stores all that is finished in `state`, and returns the rest as one commit.
    pub fn take_finished(&self, state: &State) -> Result<Commit> {
        let mut files = BTreeMap::new();
        let mut rest = Commit {
            last: Some(state.last),
            intents: state.intents.values().cloned().collect(),
            away: as_changes(&state.away),
            models: as_changes(&state.models),
            mail: state.outbox.clone(),
            ..Commit::default()
        };
        sort::<Order>(state, &mut files, &mut rest);
        sort::<Task>(state, &mut files, &mut rest);
        sort::<Decision>(state, &mut files, &mut rest);
        for (key, reply) in &state.replies {
            files
                .entry(reply_file(key))
                .or_default()
                .replies
                .insert(key.clone(), reply.clone());
        }
        for (name, commit) in files {
            self.journal(&name).lock(LOCK_TIMEOUT)?.append(commit)?;
        }
        Ok(rest)
    }

    fn open(&self, name: String) -> Result<Rc<State>> {
        if let Some(state) = self.opened.borrow().get(&name) {
            return Ok(Rc::clone(state));
        }
        let state = Rc::new(self.journal(&name).read()?);
        self.opened.borrow_mut().insert(name, Rc::clone(&state));
        Ok(state)
    }

    fn journal(&self, name: &str) -> Journal<State> {
        crate::ledger::journal(&self.folder, self.cache.as_deref(), name)
    }
}

fn sort<R: Record>(state: &State, files: &mut BTreeMap<String, Commit>, rest: &mut Commit) {
    for record in R::within(state).values() {
        let commit = match record.is_finished() {
            true => files
                .entry(file_of::<R>(R::number(record.id())))
                .or_default(),
            false => &mut *rest,
        };
        R::list(commit).push(record.clone());
    }
}

fn as_changes(map: &BTreeMap<String, String>) -> BTreeMap<String, Option<String>> {
    map.iter()
        .map(|(key, value)| (key.clone(), Some(value.clone())))
        .collect()
}

fn file_of<R: Record>(number: u64) -> String {
    format!("{}s-{:06}", R::KIND, number - number % RECORDS_A_FILE)
}

fn reply_file(key: &str) -> String {
    format!(
        "replies-{:02}",
        xxhash_rust::xxh3::xxh3_64(key.as_bytes()) % REPLY_FILES
    )
}
