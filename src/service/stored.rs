//! Reading a bot's state in whichever format it was stored.

use serde::Deserialize;

use super::legacy::LegacyState;
use super::state::State;
use crate::records::StateFile;

#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct Stored(State);

impl TryFrom<serde_json::Value> for Stored {
    type Error = serde_json::Error;

    fn try_from(json: serde_json::Value) -> Result<Self, Self::Error> {
        match json.get("format") {
            Some(_) => State::deserialize(json).map(Self),
            None => LegacyState::deserialize(json).map(|legacy| Self(legacy.into())),
        }
    }
}

/// `None` if the file is empty or cannot be read.
pub fn read_state(file: &StateFile) -> Option<State> {
    file.read().map(|Stored(state)| state)
}
