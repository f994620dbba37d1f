//! The demo's settings.

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

/// How many times faster than usual the demo runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(f32);

impl Speed {
    /// How long something takes that usually takes `seconds`.
    pub fn scale(self, seconds: f32) -> Duration {
        Duration::from_secs_f32(seconds / self.0)
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let factor = text
            .trim_end_matches('x')
            .parse()
            .ok()
            .filter(|factor| (0.1..=1000.0).contains(factor));
        factor.map(Self).ok_or("give a factor from 0.1 to 1000, such as 0.5 or 2")
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot record to {}: {cause}. Name another .gif file with --record.", path.display())]
pub struct RecordError {
    pub(super) path: PathBuf,
    pub(super) cause: io::Error,
}

#[derive(Clone, Debug)]
pub struct DemoOptions {
    pub speed: Speed,
    pub gif: Option<PathBuf>,
}

impl DemoOptions {
    /// Tries the place for the animation, so that a demo is not played for nothing.
    pub fn new(speed: Speed, gif: Option<&Path>) -> Result<Self, RecordError> {
        if let Some(path) = gif {
            let tried = if path.is_dir()
                || !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gif"))
            {
                Err(io::Error::other("the animation is a GIF file"))
            } else {
                let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
                std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder))
            };
            tried.map_err(|cause| RecordError { path: path.into(), cause })?;
        }
        Ok(Self { speed, gif: gif.map(PathBuf::from) })
    }
}
