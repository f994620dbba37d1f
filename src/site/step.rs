//! The steps of a game, for the progress line that the user sees on a terminal.

use strum::Display;

/// The step that a game has reached. Its `Display` text is shown to the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum GameStep {
    #[strum(to_string = "Starting the browser")]
    StartingBrowser,
    #[strum(to_string = "Opening the puzzle")]
    Opening,
    #[strum(to_string = "Solving the board")]
    Solving,
    #[strum(to_string = "Showing the solver at work")]
    Presenting,
    #[strum(to_string = "Clicking the lamps in")]
    Clicking,
    #[strum(to_string = "Waiting for the site's verdict")]
    Submitting,
    #[strum(to_string = "Taking the screenshot")]
    TakingScreenshot,
    #[strum(to_string = "Waiting to try again")]
    WaitingToRetry,
}
