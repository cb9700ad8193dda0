//! Reading and replacing whole files.

use std::borrow::Cow;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Reads a file, or `None` if there is none.
///
/// # Errors
/// [`Error::Io`].
pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    if_present(fs::read(path)).map_err(Error::io("read", path))
}

/// Reads a text file as [`decode_text`] does, or `None` if there is none.
///
/// # Errors
/// [`Error::Io`], or [`Error::Invalid`] at the first byte that is not text.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    read_bytes(path)?
        .map(|bytes| decode_text(&bytes, path).map(Cow::into_owned))
        .transpose()
}

/// Decodes UTF-8, or whatever a byte order mark announces. Line ends stay as they are.
///
/// # Errors
/// [`Error::Invalid`] at the first byte that is not text.
pub fn decode_text<'a>(bytes: &'a [u8], origin: &Path) -> Result<Cow<'a, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next();
        let message = "this is not UTF-8 text; save the file as UTF-8";
        return Err(Error::invalid_after(origin, before.unwrap_or(""), message));
    }
    Ok(text)
}

/// Replaces a file's contents in one step that survives power loss.
///
/// The file keeps its permissions, and a new one is private to its owner. A symbolic link at `path`
/// is itself replaced, so whoever can write in the folder can't have another file overwritten.
///
/// # Errors
/// [`Error::Io`].
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    swap(path, bytes, true)
        .map(drop)
        .map_err(Error::io("write", path))
}

/// Like [`replace`], but faster, and power loss may leave the file old or empty.
///
/// # Errors
/// [`Error::Io`].
pub fn replace_unsynced(path: &Path, bytes: &[u8]) -> Result<()> {
    swap(path, bytes, false)
        .map(drop)
        .map_err(Error::io("write", path))
}

/// Makes a new file that readers can have at once, and returns when it is on disk.
///
/// Until then, power loss may leave the file empty or cut short. After an error it may still be there.
///
/// # Errors
/// [`Error::Io`].
pub fn publish(path: &Path, bytes: &[u8]) -> Result<()> {
    swap(path, bytes, false)
        .and_then(|file| file.sync_all())
        .and_then(|()| sync_folder(folder_of(path)))
        .map_err(Error::io("write", path))
}

fn swap(path: &Path, bytes: &[u8], sync: bool) -> io::Result<File> {
    let old = if_present(fs::symlink_metadata(path))?.filter(Metadata::is_file);
    let folder = folder_of(path);
    let mut temporary = making_folder(path, || tempfile::NamedTempFile::new_in(folder))?;
    let file = temporary.as_file_mut();
    file.write_all(bytes)?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    if sync {
        file.sync_all()?;
    }
    let file = temporary.persist(path)?;
    if sync {
        sync_folder(folder)?;
    }
    Ok(file)
}

/// Moves a file within one file system. Power loss keeps its new name, and may keep its old one too.
///
/// # Errors
/// [`Error::Io`].
pub fn move_file(from: &Path, to: &Path) -> Result<()> {
    making_folder(to, || fs::rename(from, to))
        .and_then(|()| sync_folder(folder_of(to)))
        .map_err(Error::io("move", from))
}

/// Makes a folder and its parents, so that they survive power loss.
///
/// # Errors
/// [`Error::Io`].
pub fn create_folder(folder: &Path) -> Result<()> {
    make_folder(folder).map_err(Error::io("create", folder))
}

fn make_folder(folder: &Path) -> io::Result<()> {
    match making_folder(folder, || fs::create_dir(folder)) {
        Ok(()) => sync_folder(folder_of(folder)),
        Err(_) if folder.is_dir() => Ok(()),
        Err(error) => Err(error),
    }
}

/// Calls `create`, and again after making the folder of `path` if that was missing.
fn making_folder<T>(path: &Path, create: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match create() {
        Err(error) if error.kind() == ErrorKind::NotFound && folder_of(path) != path => {
            make_folder(folder_of(path))?;
            create()
        }
        other => other,
    }
}

pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        // Some shared file systems can sync files but not folders.
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::InvalidInput | ErrorKind::Unsupported
            ) =>
        {
            Ok(())
        }
        other => other,
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Opens, for reading and writing, a file that only programs use, such as a lock or a cache.
///
/// It is made if missing, private to its owner, and never reached through a symbolic link.
///
/// # Errors
/// The system's own.
pub fn open_side_file(path: &Path) -> io::Result<File> {
    making_folder(path, || {
        data_file()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
    })
}

/// Options for reading a file that others could swap for a symbolic link, which is then an error.
/// A file that they make is private to its owner.
pub fn data_file() -> fs::OpenOptions {
    let mut options = File::options();
    options.read(true);
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        let no_follow = rustix::fs::OFlags::NOFOLLOW.bits().cast_signed();
        options.mode(0o600).custom_flags(no_follow);
    }
    options
}

/// Adds to a file's name: `inbox.yaml` and `.lock` give `inbox.yaml.lock`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A digest of a file's identity, size and times, which changes when the file is written or replaced.
///
/// The default stamp stands for a missing file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp(pub u64);

impl Stamp {
    /// The stamp of the file or folder at `path`.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn of(path: &Path) -> Result<Self> {
        // Opening makes NFS ask the server, where a bare `stat` may be a minute out of date.
        let metadata = if cfg!(unix) {
            File::open(path).and_then(|file| file.metadata())
        } else {
            fs::metadata(path)
        };
        let metadata = if_present(metadata).map_err(Error::io("read", path))?;
        Ok(metadata.as_ref().map(Self::from).unwrap_or_default())
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        let modified = metadata.modified().ok();
        let since_epoch = modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        #[cfg(unix)]
        let (inode, changed) = {
            use std::os::unix::fs::MetadataExt;
            let changed = metadata.ctime() << 30 | metadata.ctime_nsec();
            (metadata.ino(), changed.cast_unsigned())
        };
        #[cfg(not(unix))]
        let (inode, changed) = (0, 0);
        let modified = since_epoch.unwrap_or_default().as_nanos() as u64;
        let facts = [inode, changed, modified, metadata.len()].map(u64::to_le_bytes);
        Self(xxhash_rust::xxh3::xxh3_64(facts.as_flattened()))
    }
}
