//! Showing agents what the person has just captured.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Call, Error, Result, Run};

const IMAGES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "bmp", "heic"];
const MOST: usize = 20;
const COPIES_KEPT: Duration = Duration::from_secs(24 * 60 * 60);

/// Give the paths of the person's newest screenshots, newest first, to open with your image tool.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScreenshotArgs {
    /// How many, up to 20; one if left out
    #[arg(short = 'n', long, value_name = "N")]
    pub count: Option<usize>,
}

impl Run for ScreenshotArgs {
    type Output = Vec<PathBuf>;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Vec<PathBuf>> {
        let (home, count) = (call.team.home(), self.count.unwrap_or(1));
        let hint = format!(
            "the person can set `screenshot.path` in {}",
            home.settings().display()
        );
        let Some(folder) = call
            .team
            .settings()
            .screenshot
            .path
            .as_ref()
            .map(|path| home.resolve(path))
        else {
            return Err(Error::refused("no screenshot folder is set").with_hint(hint));
        };
        if !(1..=MOST).contains(&count) {
            return Err(Error::refused(format!(
                "-n takes a number from 1 to {MOST}"
            )));
        }
        let mut images = images_in(&folder)
            .map_err(|error| Error::at("read", &folder)(error).with_hint(&hint))?;
        if images.is_empty() {
            return Err(
                Error::refused(format!("{} has no images", folder.display())).with_hint(hint),
            );
        }
        images.sort_unstable_by(|a, b| b.cmp(a));
        let newest = images.into_iter().take(count).map(|(_, path)| path);
        if call.agent.is_none() {
            return Ok(newest.collect());
        }
        // An agent's CLI would stop to ask before it read outside the folders that it is opened to.
        let copies = home.cache();
        let is_copy = |path: &Path| {
            path.file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with("screenshot-"))
        };
        for (made, path) in images_in(&copies).unwrap_or_default() {
            if is_copy(&path) && made.elapsed().is_ok_and(|age| age > COPIES_KEPT) {
                let _ = fs::remove_file(path);
            }
        }
        newest
            .map(|source| {
                let copy = copies.join(format!(
                    "screenshot-{}",
                    source.file_name().unwrap_or_default().to_string_lossy()
                ));
                // Whatever is there may be a link that an agent has left.
                let _ = fs::remove_file(&copy);
                shogun_store::replace_unsynced(
                    &copy,
                    &fs::read(&source).map_err(Error::at("read", &source))?,
                )?;
                Ok(copy)
            })
            .collect()
    }
}

/// Plain image files with the time of their last change. A link could lead anywhere, so it is none.
fn images_in(folder: &Path) -> std::io::Result<Vec<(SystemTime, PathBuf)>> {
    let is_image = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        !name.starts_with('.')
            && name
                .rsplit_once('.')
                .is_some_and(|(_, ending)| IMAGES.contains(&ending))
    };
    let dated = |entry: fs::DirEntry| {
        Some((
            entry
                .metadata()
                .ok()
                .filter(fs::Metadata::is_file)?
                .modified()
                .ok()?,
            entry.path(),
        ))
    };
    Ok(fs::read_dir(folder)?
        .flatten()
        .filter(is_image)
        .filter_map(dated)
        .collect())
}
