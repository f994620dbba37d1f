//! Writing a command's product, such as a report or a picture, so that nothing of the user's is lost.
//!
//! A file that is in the way moves to `earlier/TIME/` in its folder. The one exception is a file
//! that the user has named, and that is still exactly as the bot wrote it. That one is replaced, so
//! that a report which is made every hour does not fill the disk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use lightup_lab::folder::{FolderError, FolderWriter};

use crate::files::{Output, WriteError};

/// Writes a file that the user has named, and notes its checksum in a hidden file beside it.
pub fn write_named(output: Output, path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    // A pipe or a device holds nothing that could be lost.
    if path.exists() && !path.is_file() {
        return output.write(path, bytes);
    }
    // A symbolic link stays, since it says where the user wants the file.
    let link_target = || path.canonicalize().ok().filter(|_| path.is_symlink());
    let file = link_target().unwrap_or_else(|| path.into());
    let has_content = fs::metadata(&file).is_ok_and(|metadata| metadata.len() > 0);
    if has_content
        && !is_as_written(&file)
        && let (Some(folder), Some(name)) = (file.parent(), file.file_name())
    {
        FolderWriter::new(folder).move_aside(name).map_err(folder_error(output))?;
    }
    output.write(path, bytes)?;

    // The link may lead to a file only now. Without its checksum, a file is merely moved aside
    // next time, so a failure here loses nothing.
    let file = link_target().unwrap_or(file);
    if let Err(error) = checksum(bytes).and_then(|sum| fs::write(checksum_path(&file), sum)) {
        tracing::debug!("the checksum of {} cannot be noted: {error}", file.display());
    }
    Ok(())
}

/// Whether a file is still exactly as [`write_named`] left it.
fn is_as_written(file: &Path) -> bool {
    let Ok(noted) = fs::read_to_string(checksum_path(file)) else { return false };
    File::open(file).and_then(checksum).is_ok_and(|actual| actual == noted)
}

/// The CRC-32 of some bytes and their number, as one line.
fn checksum(bytes: impl Read) -> io::Result<String> {
    let mut bytes = CrcReader::new(bytes);
    let length = io::copy(&mut bytes, &mut io::sink())?;
    Ok(format!("{:08x} {length}\n", bytes.crc().sum()))
}

/// Such as `.report.html.checksum`.
fn checksum_path(file: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(file.file_name().unwrap_or_default());
    name.push(".checksum");
    file.with_file_name(name)
}

/// For `map_err`: adds what the folder is for, which decides the advice that the user gets.
pub fn folder_error(output: Output) -> impl Fn(FolderError) -> WriteError {
    move |FolderError { path, cause }| output.error(&path)(cause)
}
