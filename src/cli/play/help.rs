//! Arranges the help of `play`. That command has too many flags for one screen, so `-h` shows only
//! the common ones, while `--help` shows every flag and some examples.

use clap::{Arg, Command};

const EXAMPLES: &str = "\
Examples:
  lightup-bot play --size 25x25 --difficulty easy
  lightup-bot play 'https://www.puzzle-light-up.com/?e=OTo1LDE0Myw3NDI='
  lightup-bot play --size daily --date 2026-01-31
  lightup-bot play --size daily,weekly,monthly --date all --every 6h
  lightup-bot play --practice --size monthly --browser firefox
  lightup-bot play --size 10x10 --difficulty hard --id 5143742 --webdriver http://localhost:4444
  lightup-bot play --practice --size all --count 10 --jobs 2 --results results.jsonl
  lightup-bot play --practice --size 10x10 --difficulty hard --demo
  lightup-bot play --practice --demo --solver thesis";

/// The ID of each argument that `-h` shows, with a description that is short enough for one line.
const COMMON_FLAGS: [(&str, &str); 12] = [
    ("size", "7x7, 10x10, 14x14, 25x25, daily, weekly, monthly"),
    ("difficulty", "easy, normal or hard"),
    ("practice", "Use the built-in practice site"),
    ("count", "Games of each level, or `forever`"),
    ("id", "Play the puzzle with this ID"),
    ("date", "Play an earlier daily, weekly or monthly"),
    ("browser", "chrome or firefox"),
    ("webdriver", "Use a driver or grid that is already running"),
    ("headless", "Show no browser window"),
    ("resume", "Continue a batch that was interrupted"),
    ("demo", "Show the solver at work"),
    ("address", "A page of the site, such as a Share link"),
];

/// Changes the definition of `play` so that `-h` fits on one screen, and the common flags come
/// first.
pub fn with_short_help(play: Command) -> Command {
    play.mut_args(shorten_or_hide)
        .after_help("`lightup-bot play --help` has every flag, and examples.")
        .after_long_help(EXAMPLES)
}

/// Gives a common flag its short description for `-h`, and hides any other flag from `-h`.
fn shorten_or_hide(arg: Arg) -> Arg {
    let Some(position) = COMMON_FLAGS.iter().position(|(id, _)| arg.get_id() == id) else {
        return arg.hide_short_help(true);
    };
    let (_, short_description) = COMMON_FLAGS[position];
    let full_description = arg.get_help().cloned().unwrap_or_default();
    let takes_value = arg.get_action().takes_values();
    arg.help(short_description)
        .long_help(full_description)
        .hide_possible_values(takes_value)
        .help_heading(None)
        .display_order(position)
}
