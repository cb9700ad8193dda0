//! Files that save work and may vanish, be cut or be mixed up at any time.

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Error, decode_text, open_side_file, read_bytes};

const TRAILER: usize = size_of::<u64>();

/// Gives `parse` of the text of `source`, from a JSON cache while that text stays the same.
///
/// Returns `None` if `source` does not exist. `parse` must depend on the text alone. The cache is
/// also dropped when the running program is replaced by another build.
///
/// # Errors
/// What `parse` returns, or a failure to read `source`. Trouble with the cache is never an error.
pub fn cached<T, E>(
    source: &Path,
    cache: &Path,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<Option<T>, E>
where
    T: Serialize + DeserializeOwned,
    E: From<Error>,
{
    let Some(bytes) = read_bytes(source)? else {
        return Ok(None);
    };
    let key = xxh3_64_with_seed(&bytes, build_of::<T>()).to_le_bytes();
    if let Some(saved) = read_cache(cache)
        && let Some(json) = saved.strip_prefix(&key)
        && let Ok(value) = serde_json::from_slice(json)
    {
        return Ok(Some(value));
    }
    let value = parse(&decode_text(&bytes, source)?)?;
    write_json(cache, &key, &value);
    Ok(Some(value))
}

/// Names the type `T` in this build of the program. Another build may derive another value from
/// the same source, and serde's defaults would hide the difference.
pub(crate) fn build_of<T>() -> u64 {
    static PROGRAM: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
        // Linux's link leads to the running build even after an upgrade has replaced its file.
        let program = if cfg!(target_os = "linux") {
            Ok("/proc/self/exe".into())
        } else {
            std::env::current_exe()
        };
        let built = program
            .and_then(std::fs::metadata)
            .and_then(|file| file.modified());
        let since_epoch = built
            .ok()
            .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        since_epoch.unwrap_or_default().as_nanos() as u64
    });
    xxh3_64_with_seed(std::any::type_name::<T>().as_bytes(), *PROGRAM)
}

/// Returns how many bytes that made.
pub(crate) fn write_json(cache: &Path, header: &[u8], value: &impl Serialize) -> usize {
    let mut bytes = header.to_vec();
    if serde_json::to_writer(&mut bytes, value).is_err() {
        return 0;
    }
    let size = bytes.len();
    write_cache(cache, bytes);
    size
}

/// The bytes that [`write_cache`] stored, or `None` if they are missing or not whole.
pub fn read_cache(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = std::fs::read(path).ok()?;
    let (body, checksum) = bytes.split_last_chunk::<TRAILER>()?;
    (xxh3_64(body).to_le_bytes() == *checksum).then_some(())?;
    bytes.truncate(bytes.len() - TRAILER);
    Some(bytes)
}

/// Stores `bytes` with a checksum, if it can. It takes no lock and does not sync.
pub fn write_cache(path: &Path, mut bytes: Vec<u8>) {
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    // In place, since ext4 starts a disk write for a rename over a file, and for a cut to zero.
    let _ = open_side_file(path).and_then(|mut file| {
        file.write_all(&bytes)?;
        if file.metadata()?.len() > bytes.len() as u64 {
            file.set_len(bytes.len() as u64)?;
        }
        Ok(())
    });
}
