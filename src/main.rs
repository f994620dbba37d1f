//! The `lightup-bot` command.

fn main() -> std::process::ExitCode {
    lightup_bot::cli::main()
}
