//! The text that the user is shown for a fault: what went wrong, and what to do about it.

use std::error::Error;

/// A function that returns advice for an error, or `None` if it has none.
///
/// Advice mentions command-line flags, so the command supplies this function. A caller of the
/// library gets no advice.
pub type Adviser = fn(&(dyn Error + 'static)) -> Option<String>;

/// An error message, with advice if there is any.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// What went wrong.
    pub message: String,
    /// What the user can do about it.
    pub advice: Option<String>,
}
