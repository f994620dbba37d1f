//! Helpers for files: reading with a size limit, and writing with an error that says which of the
//! program's outputs has failed.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// The error codes that Windows returns for a file that another program has open or has locked.
const ERROR_SHARING_VIOLATION: i32 = 32;
const ERROR_LOCK_VIOLATION: i32 = 33;

/// Reads `reader` to its end. Returns an error if it has more than `limit` bytes.
pub fn read_limited(reader: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        let mebibytes = limit >> 20;
        return Err(io::Error::other(format!("it is over the limit of {mebibytes} MiB")));
    }
    Ok(bytes)
}

/// Writes `bytes` at `offset`. If the write fails, for example on a full disk, the file is
/// truncated to its old length, so that no partial data stays at its end.
pub fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    let old_length = file.metadata()?.len();
    #[cfg(test)]
    if let Some(free_space) = SIMULATED_FREE_SPACE.get()
        && offset + bytes.len() as u64 > old_length + free_space
    {
        return Err(io::ErrorKind::StorageFull.into());
    }

    file.seek(SeekFrom::Start(offset))?;
    let written = file.write_all(bytes);
    if written.is_err() {
        let _ = file.set_len(old_length);
    }
    written
}

#[cfg(test)]
thread_local! {
    /// Simulates a full disk for tests. While this is set, [`write_at`] fails if it would make a
    /// file grow by more than this many bytes.
    pub static SIMULATED_FREE_SPACE: std::cell::Cell<Option<u64>> =
        const { std::cell::Cell::new(None) };
}

/// The kinds of output that the program writes. An error carries its kind, so that the command line
/// can name the flag that sets the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// The results file, and the files that are kept beside it.
    Results,
    /// The folder of screenshots.
    Screenshots,
    /// The GIF that `--record` asks for.
    Animation,
    /// The image of a solved board that `--image` asks for.
    Image,
    /// What `--out` names, such as a dataset, an HTML page or an experiment's files.
    Product,
}

/// A file or folder could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write to {}: {cause}", path.display())]
pub struct WriteError {
    pub output: Output,
    pub path: PathBuf,
    pub cause: io::Error,
}

impl WriteError {
    /// Returns whether another program holds the file's lock, so that a later retry may succeed.
    pub fn is_locked(&self) -> bool {
        self.cause.kind() == io::ErrorKind::WouldBlock
    }
}

impl Output {
    /// Returns a function for `map_err` that turns an I/O error at `path` into a [`WriteError`].
    pub fn error(self, path: &Path) -> impl Fn(io::Error) -> WriteError {
        move |cause| {
            let code = cause.raw_os_error();
            let is_locked = cfg!(windows)
                && matches!(code, Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION));
            let cause = if is_locked { locked_by_another() } else { cause };
            WriteError { output: self, path: path.into(), cause }
        }
    }

    /// Checks that files can be created in `folder`, and leaves nothing behind.
    pub fn check_folder(self, folder: &Path) -> Result<(), WriteError> {
        self.check_room(folder, 1)
    }

    /// Checks that a file of `size` bytes can be created in `folder`, and leaves nothing behind. If
    /// the folder does not exist yet, its nearest existing ancestor is checked.
    pub fn check_room(self, folder: &Path, size: usize) -> Result<(), WriteError> {
        // The path of a screenshot is stored in a JSON record, which can hold only UTF-8.
        if self == Self::Screenshots && folder.to_str().is_none() {
            return Err(self.error(folder)(io::Error::other("its name is not UTF-8")));
        }

        let nearest = folder.ancestors().find(|parent| parent.exists()).unwrap_or(Path::new("."));
        let trial_file = tempfile::tempfile_in(nearest).map_err(self.error(folder))?;
        write_at(&trial_file, 0, &vec![0; size]).map_err(self.error(folder))
    }

    /// Checks that the file at `path` can be written, without creating or changing it.
    pub fn check_file(self, path: &Path) -> Result<(), WriteError> {
        if path.is_file() || path.is_dir() {
            File::options().read(true).write(true).open(path).map_err(self.error(path))?;
            Ok(())
        } else if path.exists() {
            // The path is a pipe or a device, and is not opened: opening and closing a named pipe
            // would end the program that reads from it.
            Ok(())
        } else {
            self.check_folder(path).map_err(|error| self.error(path)(error.cause))
        }
    }

    /// Writes a whole file, and creates its folder if that is missing.
    pub fn write(self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), WriteError> {
        create_parent(path).map_err(self.error(path))?;
        fs::write(path, bytes).map_err(self.error(path))
    }
}

/// Returns the error for a file that another program has locked. Its kind is `WouldBlock`, which
/// callers take as a reason to wait and retry.
pub fn locked_by_another() -> io::Error {
    io::Error::new(io::ErrorKind::WouldBlock, "another program holds its lock")
}

/// Opens a file for reading and writing. The file and its folder are created if they are missing.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    create_parent(path)?;
    // Append mode is avoided, because in that mode Windows can neither truncate nor lock a file.
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn create_parent(path: &Path) -> io::Result<()> {
    match path.parent() {
        Some(folder) => fs::create_dir_all(folder),
        None => Ok(()),
    }
}
