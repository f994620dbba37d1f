//! Reading within a limit, and writing with a typed error.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// All of `reader`, unless that is more than `limit` bytes.
pub fn read_limited(reader: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// If the bytes do not fit, the file keeps its length.
pub fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    let length = file.metadata()?.len();
    #[cfg(test)]
    if LARGEST_WRITE.get().is_some_and(|room| offset + bytes.len() as u64 > length + room) {
        return Err(io::ErrorKind::StorageFull.into());
    }
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes).inspect_err(|_| drop(file.set_len(length)))
}

#[cfg(test)]
thread_local! {
    /// Lets a simulation fill the disk: no write may add more bytes than this to a file.
    pub static LARGEST_WRITE: std::cell::Cell<Option<u64>> = const { std::cell::Cell::new(None) };
}

/// What a file or folder is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Results,
    Screenshots,
    Animation,
    /// The picture of an answer.
    Image,
    /// The main product of a command: a dataset, a page or an experiment's files.
    Product,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write to {}: {cause}", path.display())]
pub struct WriteError {
    pub output: Output,
    pub path: PathBuf,
    pub cause: io::Error,
}

impl WriteError {
    /// Whether another program holds the file's lock, which is a reason to wait.
    pub fn is_lock(&self) -> bool {
        self.cause.kind() == io::ErrorKind::WouldBlock
    }
}

impl Output {
    /// For `map_err`.
    pub fn error(self, path: &Path) -> impl Fn(io::Error) -> WriteError {
        move |cause| {
            // What Windows says of a file that another program has open or locked.
            let is_locked = cfg!(windows) && matches!(cause.raw_os_error(), Some(32 | 33));
            let cause = if is_locked { locked_by_another() } else { cause };
            WriteError { output: self, path: path.into(), cause }
        }
    }

    /// Whether files could be made in `folder`. It changes nothing.
    pub fn check_folder(self, folder: &Path) -> Result<(), WriteError> {
        self.check_room(folder, 1)
    }

    /// The same for a file of so many bytes.
    pub fn check_room(self, folder: &Path, room: usize) -> Result<(), WriteError> {
        if folder.to_str().is_none() && self == Self::Screenshots {
            // A record could not hold the path.
            return Err(self.error(folder)(io::Error::other("its name is not UTF-8")));
        }
        let nearest = folder.ancestors().find(|parent| parent.exists()).unwrap_or(Path::new("."));
        let tried =
            tempfile::tempfile_in(nearest).and_then(|file| write_at(&file, 0, &vec![0; room]));
        tried.map_err(self.error(folder))
    }

    /// Whether the file could be written. It changes nothing.
    pub fn check_file(self, path: &Path) -> Result<(), WriteError> {
        // To open a named pipe and close it again would end the program that reads it.
        if path.is_file() || path.is_dir() {
            return File::options()
                .read(true)
                .write(true)
                .open(path)
                .map(drop)
                .map_err(self.error(path));
        }
        if path.exists() {
            return Ok(());
        }
        self.check_folder(path).map_err(|error| self.error(path)(error.cause))
    }

    /// Writes a file, and makes its folder if need be.
    pub fn write(self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), WriteError> {
        create_parent(path).and_then(|()| fs::write(path, bytes)).map_err(self.error(path))
    }
}

/// An error that is a reason to wait.
pub fn locked_by_another() -> io::Error {
    io::Error::new(io::ErrorKind::WouldBlock, "another program holds its lock")
}

/// Opens a file to read and write, and makes it and its folder if need be.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    create_parent(path)?;
    // Not in append mode, in which Windows can neither shorten a file nor lock it.
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
