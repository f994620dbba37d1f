//! Finds the files that a game's record names (its screenshot, saved page and step log), so that
//! the report can link to them or show them.
//!
//! Anybody can edit a record to name any file, so only the kinds of file that the bot writes are
//! used.

use std::fs::File;
use std::path::{self, Path, PathBuf};

use url::Url;

use super::overview::Overview;
use crate::files::read_limited;
use crate::records::Record;

/// The extensions of a game's screenshot, saved page and step log.
const GAME_FILE_EXTENSIONS: [&str; 3] = ["png", "html", "log"];
/// A screenshot that is larger than this is not shown.
const MAX_SCREENSHOT_BYTES: usize = 4 << 20;
/// The bytes at the start of every PNG file.
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n";

/// Finds the file that a record in the `results` file calls `recorded_path`. Returns `None` if the
/// file is gone, or is not a kind of file that the bot writes.
pub fn locate(recorded_path: &Path, results: &Path) -> Option<PathBuf> {
    let extension = recorded_path.extension()?.to_str()?;
    if !GAME_FILE_EXTENSIONS.contains(&extension) {
        return None;
    }

    // The games may have been played on another machine, even on Windows, and copied here. So the
    // short form `screenshots/a.png` is tried as well as the whole path.
    let whole_path = recorded_path.to_str()?.replace('\\', "/");
    let mut paths = vec![whole_path.as_str()];
    paths.extend(last_two_components(&whole_path));

    // A relative path starts at the folder in which the bot ran. That is probably the current
    // folder, the results file's folder, or the parent of that folder.
    let results = path::absolute(results).ok()?;
    let mut folders = vec![Path::new("")];
    folders.extend(results.ancestors().skip(1).take(2));

    for path in paths {
        for folder in &folders {
            let candidate = folder.join(path);
            if candidate.is_file() {
                return Some(candidate);
            }
        }
    }
    None
}

/// Returns `b/c` for the path `a/b/c`, or `None` if the path has fewer than two slashes.
fn last_two_components(path: &str) -> Option<&str> {
    let (second_last_slash, _) = path.rmatch_indices('/').nth(1)?;
    Some(&path[second_last_slash + 1..])
}

/// Returns the URL with which the HTML file at `page` can link to `file`. The URL is relative where
/// possible, so that the link still works if both files are moved together.
pub fn link(file: &Path, page: &Path) -> Option<String> {
    let file = path::absolute(file).ok()?;
    let page = path::absolute(page).ok()?;
    let file_url = to_url(&file)?;

    // On Windows, no relative URL leads from one drive to another.
    let is_same_drive = file.components().next() == page.components().next();
    if !is_same_drive {
        return Some(file_url.into());
    }
    let relative_url = to_url(&page)?.make_relative(&file_url)?;
    Some(format!("./{relative_url}"))
}

/// Converts an absolute path to a `file:` URL.
fn to_url(path: &Path) -> Option<Url> {
    let url = Url::from_file_path(path).ok()?;
    // The URL is parsed again because that resolves any `..` in its path.
    Url::parse(url.as_str()).ok()
}

/// Reads the screenshot with the given file name, for the live page. Returns `None` unless the
/// screenshot belongs to one of the games that the page lists.
pub fn screenshot_by_name(overview: &Overview, results: &Path, name: &str) -> Option<Vec<u8>> {
    let lists = [&overview.latest, &overview.failures, &overview.undecided];
    let mut listed_games = lists.into_iter().flat_map(|list| list.iter());
    let game = listed_games.find(|record| screenshot_name(record) == Some(name))?;
    read_screenshot(game, results)
}

/// Returns the file name of a game's screenshot, whose path may have either kind of slash.
fn screenshot_name(record: &Record) -> Option<&str> {
    let path = record.screenshot.as_ref()?.to_str()?;
    path.rsplit(['/', '\\']).next()
}

/// Reads a game's screenshot. Returns `None` if the file is missing, too large or not a PNG.
pub fn read_screenshot(record: &Record, results: &Path) -> Option<Vec<u8>> {
    let path = locate(record.screenshot.as_ref()?, results)?;
    let file = File::open(path).ok()?;
    let bytes = read_limited(file, MAX_SCREENSHOT_BYTES).ok()?;
    bytes.starts_with(PNG_SIGNATURE).then_some(bytes)
}
