//! Waiting on Linux in a process that is about to exit, such as `inbox --wait`.
//!
//! Closing an inotify instance blocks for about 10 ms, several times such a process's whole work.
//! notify keeps its descriptor to itself, so this holds one that it can let the kernel close.

use std::ffi::OsStr;
use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixDatagram;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

const CHANGES: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::MOVE_SELF);

#[derive(Debug)]
pub(super) struct Inotify {
    instance: Option<OwnedFd>,
    folders: Vec<(i32, PathBuf)>,
}

impl Inotify {
    pub(super) fn new(folders: &[PathBuf]) -> io::Result<Self> {
        let instance = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        let watch = |folder: &PathBuf| {
            Ok((
                inotify::add_watch(&instance, folder, CHANGES)?,
                folder.clone(),
            ))
        };
        let folders = folders.iter().map(watch).collect::<io::Result<_>>()?;
        Ok(Self {
            instance: Some(instance),
            folders,
        })
    }

    pub(super) fn wait(&self, timeout: Duration) -> Vec<PathBuf> {
        let instance = self.instance.as_ref().expect("only `drop` takes it");
        let started = Instant::now();
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(instance, &mut buffer);
        let mut paths = Vec::new();
        loop {
            while let Ok(event) = events.next() {
                // An overflow of the queue belongs to no one watch, and so to all.
                let watched = self
                    .folders
                    .iter()
                    .filter(|(watch, _)| [*watch, -1].contains(&event.wd()));
                paths.extend(watched.map(|(_, folder)| match event.file_name() {
                    Some(name) => folder.join(OsStr::from_bytes(name.to_bytes())),
                    None => folder.clone(),
                }));
            }
            let left = timeout.saturating_sub(started.elapsed());
            if !paths.is_empty() || left.is_zero() {
                return paths;
            }
            // It fails when a signal interrupts it, and then the loop waits again.
            let _ = poll(
                &mut [PollFd::new(instance, PollFlags::IN)],
                Timespec::try_from(left).ok().as_ref(),
            );
        }
    }
}

impl Drop for Inotify {
    fn drop(&mut self) {
        if let Some(instance) = self.instance.take() {
            let _ = close_in_background(instance);
        }
    }
}

/// Mails `file` to a socket along with that socket itself. Nothing else then refers to either, so
/// the kernel's collector of such cycles closes both. If this fails, `file` is closed as usual.
fn close_in_background(file: OwnedFd) -> io::Result<()> {
    let (sender, receiver) = UnixDatagram::pair()?;
    let enclosed = [file.as_fd(), receiver.as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&enclosed));
    sendmsg(
        &sender,
        &[IoSlice::new(&[0])],
        &mut control,
        SendFlags::empty(),
    )?;
    // Closing a socket starts the collector. Ours must not be the last hold on `file` after that.
    drop(file);
    drop(receiver);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    #[test]
    fn a_file_left_to_the_kernel_does_get_closed() {
        let (mut near, far) = std::os::unix::net::UnixStream::pair().unwrap();
        near.set_read_timeout(Some(std::time::Duration::from_secs(60)))
            .unwrap();
        super::close_in_background(far.into()).unwrap();
        assert_eq!(near.read(&mut [0]).unwrap(), 0);
    }
}
