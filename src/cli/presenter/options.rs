//! The demo's settings.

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

#[derive(Clone, Debug)]
pub struct DemoOptions {
    pub speed: Speed,
    pub gif: Option<PathBuf>,
    pub headless: bool,
}

impl DemoOptions {
    /// Whether the animation could be saved.
    pub fn check(&self) -> Result<(), WriteError> {
        let Some(path) = &self.gif else { return Ok(()) };
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gif")) {
            return Err(Output::Animation.error(path)(io::Error::other(
                "the animation is a GIF file",
            )));
        }
        Output::Animation.check_file(path)
    }
}
