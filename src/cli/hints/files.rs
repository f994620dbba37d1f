//! Hints for errors in reading and writing files. A hint is the advice that follows an error
//! message.

use std::io::ErrorKind;
use std::path::Path;

use crate::files::{Output, WriteError};
use crate::records::{NotADataset, ResultsError, WrongForm};

/// Returns the hint for an error with the results file, or `None` if there is no useful advice.
pub fn for_results(error: &ResultsError) -> Option<String> {
    match error {
        ResultsError::Write(cause) => Some(for_write(cause)),
        ResultsError::NoLocks { .. } => Some(
            "Name a file on a local disk with --results, or mount the network share with file \
             locking turned on."
                .into(),
        ),
        ResultsError::Read { cause, .. } if cause.kind() == ErrorKind::NotFound => {
            Some("Play a batch first, or name its results file.".into())
        }
        ResultsError::Read { .. } => None,
    }
}

/// Returns the hint for a file that could not be written. The hint names the flag that chooses
/// where that file goes.
pub fn for_write(error: &WriteError) -> String {
    if let Some(form) = WrongForm::find_in(&error.cause) {
        return for_wrong_form(form, &error.path);
    }
    if error.cause.get_ref().is_some_and(|cause| cause.is::<NotADataset>()) {
        return "Name another file with --out. To convert a file of boards to plain grids, run \
                `lightup-bot solve FILE --to grid`."
            .into();
    }
    // The results must go to a regular file, so the user probably named a pipe or a device.
    if error.output == Output::Results && error.cause.kind() == ErrorKind::Unsupported {
        return "To print the records on standard output, use --json.".into();
    }

    let fix = match error.cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "The disk is full: free some space",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "Make it writable",
        ErrorKind::WouldBlock => "Close the program that has locked it",
        ErrorKind::BrokenPipe => "Keep the program that reads it running",
        _ => "Correct the path",
    };
    let flag = match error.output {
        Output::Results => "--results",
        Output::Screenshots => "--screenshots",
        Output::Animation => "--record",
        Output::Image => "--image",
        Output::Product => "--out",
    };
    let mut hint = format!("{fix}, or choose another path with {flag}.");
    if error.output == Output::Results {
        hint += " To continue a batch afterwards, add --resume.";
    }
    hint
}

/// Returns the hint for a results file that the bot cannot append to, because the file is not JSON
/// Lines in UTF-8. `form` says what the file is instead.
fn for_wrong_form(form: WrongForm, results: &Path) -> String {
    match form {
        WrongForm::List | WrongForm::Indented => {
            let old = quote_for_shell(results);
            let new = quote_for_shell(&results.with_added_extension("new"));
            format!(
                "To convert it to JSON Lines, run `jq -c 'arrays[], objects' {old} > {new}`, and \
                 put the new file in its place. Or name another file with --results."
            )
        }
        WrongForm::Utf16 => "Save it as UTF-8, or name another file with --results.".into(),
        WrongForm::Other => "Name another file with --results.".into(),
    }
}

/// Quotes a path for a shell command. A path that cannot be quoted becomes the placeholder `FILE`.
fn quote_for_shell(path: &Path) -> String {
    match shlex::try_quote(&path.to_string_lossy()) {
        Ok(quoted) => quoted.into_owned(),
        Err(_) => "FILE".into(),
    }
}
