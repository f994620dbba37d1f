//! Reads a bot's state file, in the current format or in that of an earlier release.

use serde::Deserialize;

use super::legacy::LegacyState;
use super::state::State;
use crate::records::StateFile;

/// A state that can be deserialized from any format.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct Stored(State);

impl TryFrom<serde_json::Value> for Stored {
    type Error = serde_json::Error;

    fn try_from(json: serde_json::Value) -> Result<Self, Self::Error> {
        // Only the current format has a `format` field.
        let state = if json.get("format").is_some() {
            State::deserialize(json)?
        } else {
            LegacyState::deserialize(json)?.into()
        };
        Ok(Self(state))
    }
}

/// Reads the state in `file`. Returns `None` if the file is missing, empty or unreadable.
pub fn read_state(file: &StateFile) -> Option<State> {
    file.read().map(|Stored(state)| state)
}
