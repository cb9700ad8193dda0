//! Files that come with a report.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use shogun_ledger::Id;

use crate::{Call, Error, Result, Team};

const FOLDER: &str = "queue/attachments";
const MAX_BYTES: u64 = 64 << 20;

/// A file that was kept with a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// Where the copy is.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// Its content, if that is text of a size to show.
    pub text: Option<String>,
}

impl Team {
    /// Looks at a file that a report lists, and reads it if it is text of at most `most` bytes.
    ///
    /// # Errors
    /// The file is gone, or is not among the attachments.
    pub fn attachment(&self, kept: &str, most: usize) -> Result<Attachment> {
        let path = self.attachment_path(kept)?;
        let metadata = fs::symlink_metadata(&path).map_err(Error::at("read", &path))?;
        let shown = metadata.is_file() && metadata.len() <= most as u64;
        let text = shown
            .then(|| shogun_store::read_text(&path).ok())
            .flatten()
            .flatten();
        Ok(Attachment {
            text: text.filter(|text| !text.contains('\0')),
            bytes: metadata.len(),
            path,
        })
    }

    /// Where an attachment is. Agents can write that folder and the ledger, so neither may lead out of it.
    fn attachment_path(&self, kept: &str) -> Result<PathBuf> {
        let kept = Path::new(kept);
        let leads_out = |part: &Path| {
            part.ends_with(Component::ParentDir)
                || part.starts_with(FOLDER) && self.home().join(part).is_symlink()
        };
        if !kept.starts_with(FOLDER) || kept.ancestors().any(leads_out) {
            return Err(Error::refused(format!(
                "{} leads out of the attachments' folder",
                kept.display()
            )));
        }
        Ok(self.home().join(kept))
    }
}

impl Call<'_> {
    /// Copies the caller's files into the home. An agent's must lie in `workdir`.
    pub(crate) fn keep_attachments(
        &self,
        id: Id,
        workdir: &Path,
        files: &[PathBuf],
    ) -> Result<Vec<String>> {
        let sources = files
            .iter()
            .map(|file| self.readable_file(workdir, file))
            .collect::<Result<Vec<_>>>()?;
        let stamp = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.6f");
        let mut kept = Vec::new();
        for (place, source) in sources.iter().enumerate() {
            let name = source.file_name().unwrap_or_default().to_string_lossy();
            let copy = format!("{FOLDER}/{id}/{stamp}-{place}/{name}");
            shogun_store::replace(
                &self.team.attachment_path(&copy)?,
                &fs::read(source).map_err(Error::at("read", source))?,
            )?;
            kept.push(copy);
        }
        Ok(kept)
    }

    /// The real path of a file that the caller names. An agent may name only what is in `workdir`,
    /// since this process may run outside its sandbox.
    ///
    /// # Errors
    /// The file is missing, too large, not a plain file, or out of bounds.
    pub fn readable_file(&self, workdir: &Path, file: &Path) -> Result<PathBuf> {
        let given = self.cwd.as_deref().unwrap_or(workdir).join(file);
        let real = |path: &Path| path.canonicalize().map_err(Error::at("read", path));
        let source = real(&given)?;
        if let Some(shipped) = self.shipped {
            if !source.starts_with(real(shipped)?) {
                return Err(Error::refused(format!(
                    "{} did not come with the request",
                    file.display()
                )));
            }
        } else if self.agent.is_some() {
            let (workdir, home) = (real(workdir)?, real(self.team.home().root())?);
            let in_home = source.starts_with(&home) && !workdir.starts_with(&home);
            if (in_home || !source.starts_with(&workdir))
                && !source.starts_with(real(&self.team.home().queue())?.join("attachments"))
            {
                return Err(
                    Error::refused(format!("{} is outside your workdir", given.display()))
                        .with_hint(format!("name a file in {}", workdir.display())),
                );
            }
        }
        let metadata = fs::metadata(&source).map_err(Error::at("read", &source))?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(Error::refused(format!(
                "{} is not a file of at most {} MB",
                given.display(),
                MAX_BYTES >> 20
            ))
            .with_hint("name it in your text instead"));
        }
        Ok(source)
    }
}
