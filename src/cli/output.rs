//! Writes a command's output file, such as a report or an image, without destroying the user's
//! work.
//!
//! If a file of that name exists, it is first moved to the subfolder `earlier/TIME/`. The exception
//! is a file that the bot wrote and that nobody has changed since. Such a file is simply replaced,
//! so that a report which is made every hour does not fill the disk. To recognise its own files,
//! the bot stores the checksum of each in a hidden file beside it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use lightup_lab::folder::{FolderError, FolderWriter};

use crate::files::{Output, WriteError};

/// Writes `bytes` to a path that the user chose, and stores their checksum. An existing file is
/// moved aside first, unless the bot wrote it and it is unchanged.
///
/// `output` says what the file is for, so that an error can name the right flag.
pub fn write_named(output: Output, path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    // A pipe or a device has no content that could be lost.
    if path.exists() && !path.is_file() {
        return output.write(path, bytes);
    }

    // If the path is a symbolic link, move its target and keep the link, because the link says
    // where the user wants the file.
    let file = link_target(path).unwrap_or_else(|| path.into());
    let has_content = fs::metadata(&file).is_ok_and(|metadata| metadata.len() > 0);
    if has_content
        && !matches_stored_checksum(&file)
        && let (Some(folder), Some(name)) = (file.parent(), file.file_name())
    {
        FolderWriter::new(folder).move_aside(name).map_err(folder_error(output))?;
    }
    output.write(path, bytes)?;

    // Resolve the link again, because the write may have created its target.
    let file = link_target(path).unwrap_or(file);
    // A failure is harmless: a file without a checksum is moved aside next time, and not replaced.
    if let Err(error) = checksum(bytes).and_then(|sum| fs::write(checksum_path(&file), sum)) {
        tracing::debug!("the checksum of {} cannot be stored: {error}", file.display());
    }
    Ok(())
}

/// Returns the file that a symbolic link points to. Returns `None` if `path` is not a link, or if
/// its target does not exist.
fn link_target(path: &Path) -> Option<PathBuf> {
    if path.is_symlink() { path.canonicalize().ok() } else { None }
}

/// Returns whether a file is still exactly as [`write_named`] wrote it.
fn matches_stored_checksum(file: &Path) -> bool {
    let Ok(stored) = fs::read_to_string(checksum_path(file)) else { return false };
    File::open(file).and_then(checksum).is_ok_and(|actual| actual == stored)
}

/// Returns the content of a checksum file: one line with the CRC-32 and the length of `bytes`.
fn checksum(bytes: impl Read) -> io::Result<String> {
    let mut bytes = CrcReader::new(bytes);
    let length = io::copy(&mut bytes, &mut io::sink())?;
    Ok(format!("{:08x} {length}\n", bytes.crc().sum()))
}

/// Returns where a file's checksum is stored, such as `.report.html.checksum` for `report.html`.
fn checksum_path(file: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(file.file_name().unwrap_or_default());
    name.push(".checksum");
    file.with_file_name(name)
}

/// Returns a function for `map_err` that converts a [`FolderError`] into a [`WriteError`]. `output`
/// says what the files are for, so that the error's advice can name the right flag.
pub fn folder_error(output: Output) -> impl Fn(FolderError) -> WriteError {
    move |FolderError { path, cause }| output.error(&path)(cause)
}
