//! The `lightup-bot` program, which plays the Light Up (Akari) puzzle in a browser.
//!
//! All of its code is in the library. The module `cli` parses the command line, runs the chosen
//! subcommand and returns the exit status.

fn main() -> std::process::ExitCode {
    lightup_bot::cli::main()
}
