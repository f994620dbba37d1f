//! What the owner is told of a fault.

use std::error::Error;

/// Says what to do about an error, if it knows. Advice names flags and settings, so the command
/// supplies this function, and the library has none.
pub type Adviser = fn(&(dyn Error + 'static)) -> Option<String>;

#[derive(Clone, Debug)]
pub struct Explanation {
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    pub advice: Option<String>,
}
