//! Output that cannot be read back: a pipe, a device, or this process's own standard output.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

pub struct Stream {
    /// A named pipe cannot be opened before it has a reader.
    file: Option<File>,
    /// How much of the current entry a full pipe has taken.
    sent: usize,
}

impl Stream {
    /// `None` for an ordinary file, or if there is nothing at `path`.
    pub fn at(path: &Path) -> Option<Self> {
        let file = own_output(path);
        let is_special = path.exists() && !path.is_file() && !path.is_dir();
        (file.is_some() || is_special).then_some(Self { file, sent: 0 })
    }

    pub fn send(&mut self, path: &Path, entry: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(open_without_blocking(path)?),
        };
        while self.sent < entry.len() {
            self.sent += file.write(&entry[self.sent..]).map_err(|error| match error.kind() {
                ErrorKind::WouldBlock => nobody_reads(),
                _ => error,
            })?;
        }
        self.sent = 0;
        Ok(())
    }
}

fn nobody_reads() -> io::Error {
    io::Error::new(ErrorKind::WouldBlock, "no program is reading it")
}

/// Standard output or error, if that is the file at `path`. Opened a second time, it would have an
/// offset of its own, and what is printed would overwrite the entries.
#[cfg(unix)]
fn own_output(path: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let wanted = path.metadata().ok()?;
    let outputs =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    outputs.into_iter().flatten().map(File::from).find(|file| {
        file.metadata().is_ok_and(|own| (own.dev(), own.ino()) == (wanted.dev(), wanted.ino()))
    })
}

#[cfg(not(unix))]
fn own_output(_: &Path) -> Option<File> {
    None
}

#[cfg(unix)]
fn open_without_blocking(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags, open};
    match open(path, OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()) {
        Err(rustix::io::Errno::NXIO) => Err(nobody_reads()),
        opened => Ok(opened?.into()),
    }
}

#[cfg(not(unix))]
fn open_without_blocking(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}
