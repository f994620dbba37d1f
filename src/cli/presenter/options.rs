//! The settings of `play --demo`.

use std::io;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::files::{Output, WriteError};

/// How many times faster than usual the demo runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(f32);

impl Speed {
    pub fn factor(self) -> f32 {
        self.0
    }

    /// Returns how long something takes at this speed, if it takes `seconds` at normal speed.
    pub fn scale(self, seconds: f32) -> Duration {
        Duration::from_secs_f32(seconds / self.0)
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    /// Parses a factor such as `0.5` or `2x`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim_end_matches('x').parse() {
            Ok(factor) if (0.1..=1000.0).contains(&factor) => Ok(Self(factor)),
            _ => Err("give a factor from 0.1 to 1000, such as 0.5 or 2"),
        }
    }
}

/// How a demo is played and recorded.
#[derive(Clone, Debug)]
pub struct DemoOptions {
    pub speed: Speed,
    /// The file in which to save a recording of the demo, if the user wants one.
    pub gif: Option<PathBuf>,
    pub headless: bool,
}

impl DemoOptions {
    /// Returns an error if a recording is wanted but could not be saved, so that the user finds out
    /// before the game.
    pub fn check(&self) -> Result<(), WriteError> {
        let Some(path) = &self.gif else { return Ok(()) };
        let is_gif = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gif"));
        if !is_gif {
            let cause = io::Error::other("the animation is a GIF file, so end its name in .gif");
            return Err(Output::Animation.error(path)(cause));
        }
        Output::Animation.check_file(path)
    }
}
