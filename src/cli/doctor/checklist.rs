//! Prints the findings of `doctor`, one line for each check:
//!
//! ```text
//! ok    results     results.jsonl can be written
//! FAIL  display     there is no display for a window. Use --headless, or set DISPLAY.
//! skip  game        not checked: it needs the fixes above
//! ```
//!
//! The second column is the *subject* of the check.

use std::io::{self, Write};

use anstyle::AnsiColor;
use anyhow::{Error, Result};

use crate::cli::exit::Exit;
use crate::cli::hints;

/// The reason for skipping a check that depends on an earlier check which failed.
pub const NEEDS_FIXES: &str = "it needs the fixes above";

const MARK_WIDTH: usize = 5;
const SUBJECT_WIDTH: usize = 11;
/// The column at which the text of a finding starts. A space follows both the mark and the subject.
const TEXT_COLUMN: usize = MARK_WIDTH + 1 + SUBJECT_WIDTH + 1;

/// Prints the result of each check, and tracks the exit status that the failures add up to.
pub struct Checklist {
    worst_exit: Exit,
}

impl Checklist {
    pub fn new() -> Self {
        Self { worst_exit: Exit::Success }
    }

    /// Returns the highest exit status of any failed check, or success if none has failed.
    pub fn exit(&self) -> Exit {
        self.worst_exit
    }

    /// Prints a check that passed or failed, depending on `finding`. `exit_on_failure` is the exit
    /// status that a failure causes.
    pub fn check(
        &mut self,
        subject: &str,
        exit_on_failure: Exit,
        finding: Result<String>,
    ) -> io::Result<()> {
        match finding {
            Ok(text) => self.pass(subject, &text),
            Err(error) => self.fail(subject, exit_on_failure, error),
        }
    }

    /// Prints a check that passed.
    pub fn pass(&self, subject: &str, text: &str) -> io::Result<()> {
        print_line(AnsiColor::Green, "ok", subject, text)
    }

    /// Prints a failed check with advice on how to fix it, and raises the exit status to `exit`.
    pub fn fail(&mut self, subject: &str, exit: Exit, error: impl Into<Error>) -> io::Result<()> {
        self.worst_exit = self.worst_exit.max(exit);
        print_line(AnsiColor::Red, "FAIL", subject, &hints::explain(&error.into()))
    }

    /// Prints why a check was not made.
    pub fn skip(&self, subject: &str, reason: &str) -> io::Result<()> {
        print_line(AnsiColor::Yellow, "skip", subject, &format!("not checked: {reason}"))
    }

    /// Prints the state of a browser that `play` would not use. This never counts as a failure.
    pub fn note_spare_browser(&self, browser: &str, text: &str) -> io::Result<()> {
        print_line(AnsiColor::Yellow, "spare", browser, text)
    }
}

/// Prints one finding. `mark` is the coloured word at its start, such as `ok`.
fn print_line(colour: AnsiColor, mark: &str, subject: &str, text: &str) -> io::Result<()> {
    let style = colour.on_default().bold();
    let indented_line_break = format!("\n{}", " ".repeat(TEXT_COLUMN));
    let text = text.trim_end().replace('\n', &indented_line_break);
    writeln!(
        anstream::stdout(),
        "{style}{mark:<MARK_WIDTH$}{style:#} {subject:<SUBJECT_WIDTH$} {text}"
    )
}
