//! The `lightup-bot game katla` command. Katla is the Indonesian Wordle: the player has six guesses
//! to find a five-letter word, and the game colours the letters of each guess green, yellow or
//! grey.
//!
//! By default the command advises a person who is playing the real game: it suggests a word, and
//! they type the colours that they got. With `--secret` it plays one game by itself, and with
//! `--audit` it plays against every word of the list.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use lightup_games::katla::{self, Colour, Colours, GUESSES, GuessRule, Guesser, Turn, Word};
use serde::Serialize;
use serde_json::json;

use super::console::{ask, chosen_or_all, table, tell};
use crate::cli::exit::Exit;
use crate::cli::input;
use crate::cli::parsers::choice;

const EXAMPLES: &str = "\
Examples:
  lightup-bot game katla
  lightup-bot game katla --secret lomba --strategy greedy
  lightup-bot game katla --audit --words words.txt";

/// The instructions that are shown at the start, and again after an answer that cannot be parsed.
const HOW_TO: &str = "\
Play the word, then type its colours: g for green, y for yellow and . for grey, as in .gy.g
To play another word, type it first, as in `audio y...y`. You can also type skip (if the game
rejects the word), undo or quit.";

/// The paths at which Linux and macOS install the Indonesian hunspell dictionary.
const DICTIONARIES: [&str; 3] = [
    "/usr/share/hunspell/id_ID.dic",
    "/usr/share/myspell/id_ID.dic",
    "/Library/Spelling/id_ID.dic",
];

/// If at most this many words still fit the colours, they are listed for the player.
const MAX_LISTED_WORDS: usize = 8;

/// Suggest guesses for Katla, the Indonesian Wordle
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Let the program play by itself, with this as the secret word
    #[arg(long, value_name = "WORD", conflicts_with = "audit")]
    secret: Option<Word>,
    /// Play a game against every word of the list, and count the wins
    #[arg(long)]
    audit: bool,
    /// How to choose a guess [default: elimination; both with --audit]
    #[arg(long, ignore_case = true, value_parser = choice::<GuessRule>())]
    strategy: Option<GuessRule>,
    /// A list of words, an array of them in source code, or a hunspell dictionary [default: the installed Indonesian one]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Plays or audits as the flags say, and prints the result. After one game, the exit status says
/// whether it was won.
pub fn run(args: Args) -> Result<Exit> {
    let words = read_words(args.words.as_deref())?;
    if args.audit {
        return audit(&words, &args);
    }

    let strategy = args.strategy.unwrap_or_default();
    let mut guesser = Guesser::new(strategy, words);
    let turns = match args.secret {
        Some(secret) => guesser.play(secret),
        None => advise(&mut guesser)?,
    };
    let outcome = Outcome::of(&turns, &guesser);

    let mut stdout = anstream::stdout().lock();
    if args.json {
        writeln!(stdout, "{}", json!({"strategy": strategy, "outcome": outcome, "turns": turns}))?;
    } else {
        for turn in &turns {
            writeln!(stdout, "{}", draw(turn))?;
        }
        writeln!(stdout, "{} ({strategy})", outcome.describe(turns.len()))?;
    }
    Ok(if outcome == Outcome::Won { Exit::Success } else { Exit::Failure })
}

/// How a game ended.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Won,
    /// No word of the list fits the colours, so the secret is not in the list or a colour was
    /// mistyped.
    NoWordFits,
    /// All guesses were used.
    Lost,
    /// The player quit before the end.
    Stopped,
}

impl Outcome {
    /// Returns the outcome of a game that ended after these `turns`.
    fn of(turns: &[Turn], guesser: &Guesser) -> Self {
        if katla::is_won(turns) {
            Self::Won
        } else if guesser.candidates(turns).is_empty() {
            Self::NoWordFits
        } else if katla::is_over(turns) {
            Self::Lost
        } else {
            Self::Stopped
        }
    }

    /// Returns the closing message for a game that took `guess_count` guesses.
    fn describe(self, guess_count: usize) -> String {
        match self {
            Self::Won => format!("won in {guess_count} of {GUESSES} guesses"),
            Self::NoWordFits => "no word of the list fits; give a longer list with --words".into(),
            Self::Lost => format!("lost: all {GUESSES} guesses are used"),
            Self::Stopped => "stopped before the end".into(),
        }
    }
}

/// Reads the five-letter words from the file at `path`, or from the installed dictionary if `path`
/// is `None`.
fn read_words(path: Option<&Path>) -> Result<Vec<Word>> {
    let installed = || DICTIONARIES.into_iter().map(Path::new).find(|path| path.exists());
    let path = path.or_else(installed).context(
        "no Indonesian dictionary is installed; get one with `sudo apt install hunspell-id`, or \
         name a list of words or an id_ID.dic with --words FILE",
    )?;
    // Dictionaries are often not in UTF-8. Invalid bytes are tolerated, since only ASCII words are
    // used.
    let text = input::read_text(path)?;
    katla::word_list(&text).with_context(|| input::name(path))
}

/// Suggests words to a person who is playing the real game, until it ends or they quit. Returns the
/// turns that they played.
fn advise(guesser: &mut Guesser) -> Result<Vec<Turn>> {
    tell(HOW_TO)?;
    let mut turns = Vec::new();
    while !katla::is_over(&turns) {
        let candidates = guesser.candidates(&turns);
        tell(&describe_candidates(&candidates))?;
        let suggestion = guesser.suggest(&turns, &candidates);

        match ask_for_action(suggestion, turns.len())? {
            Action::Play(turn) => turns.push(turn),
            Action::Skip(word) => guesser.forget(word),
            Action::Undo => {
                turns.pop();
            }
            Action::Quit => break,
        }
    }
    Ok(turns)
}

/// What the player did in response to a suggestion.
enum Action {
    /// The player made a guess, and reported its colours.
    Play(Turn),
    /// The game rejected this word, so it must not be suggested again.
    Skip(Word),
    /// The player wants to take back the previous turn.
    Undo,
    Quit,
}

/// Prompts the player until they type something that is a complete action. `guess` is the suggested
/// word, or `None` if no word of the list fits.
fn ask_for_action(mut guess: Option<Word>, turns_played: usize) -> Result<Action> {
    loop {
        let request = match guess {
            Some(word) => format!("play {word}"),
            None => "your word".to_owned(),
        };
        let Some(answer) = ask(&format!("{}/{GUESSES} {request} > ", turns_played + 1))? else {
            return Ok(Action::Quit);
        };

        if answer == "skip"
            && let Some(word) = guess
        {
            return Ok(Action::Skip(word));
        }
        if answer == "undo" {
            if turns_played > 0 {
                return Ok(Action::Undo);
            }
            tell("There is no turn to undo.")?;
            continue;
        }
        match parse_answer(&answer, guess) {
            Some(Answer::Turn(turn)) => return Ok(Action::Play(turn)),
            Some(Answer::OtherWord(word)) => guess = Some(word),
            None => tell(HOW_TO)?,
        }
    }
}

/// A line from the player that is not a command.
enum Answer {
    /// The player reported the colours for a word.
    Turn(Turn),
    /// The player named a word of their own, and has yet to report its colours.
    OtherWord(Word),
}

/// Parses the colours for the current `guess` (`.gy.g`), another word with its colours
/// (`audio y...y`), or another word alone (`audio`). Returns `None` for anything else, and for
/// colours when there is no `guess`.
fn parse_answer(text: &str, guess: Option<Word>) -> Option<Answer> {
    if let Ok(colours) = text.parse::<Colours>() {
        return Some(Answer::Turn(Turn { guess: guess?, colours }));
    }
    if let Some((word, colours)) = text.split_once(char::is_whitespace) {
        let turn = Turn { guess: word.parse().ok()?, colours: colours.parse().ok()? };
        return Some(Answer::Turn(turn));
    }
    text.parse().ok().map(Answer::OtherWord)
}

/// Returns a sentence that says how many words could still be the secret, and lists them if there
/// are few.
fn describe_candidates(candidates: &[Word]) -> String {
    let count = candidates.len();
    match count {
        0 => "No word of the list fits. If you mistyped a colour, type undo. Otherwise the secret is not \
              in the list, so play a word of your own."
            .into(),
        1 => "One word fits.".into(),
        2..=MAX_LISTED_WORDS => {
            let words: Vec<String> = candidates.iter().map(Word::to_string).collect();
            format!("{count} words fit: {}.", words.join(", "))
        }
        _ => format!("{count} words fit."),
    }
}

/// Formats a turn for the terminal: the guess as coloured tiles, followed by its colours as plain
/// text.
fn draw(turn: &Turn) -> String {
    let mut tiles = String::new();
    for (letter, colour) in turn.guess.to_string().chars().zip(turn.colours.0) {
        let background = match colour {
            Colour::Grey => AnsiColor::White,
            Colour::Yellow => AnsiColor::Yellow,
            Colour::Green => AnsiColor::Green,
        };
        let style = AnsiColor::Black.on(background);
        // `{style}` switches the style on, and `{style:#}` switches it off.
        tiles += &format!("{style}{letter}{style:#}");
    }
    format!("{tiles}  {}", turn.colours)
}

/// Plays the chosen strategy, or else each strategy, against every word of the list, and prints the
/// results.
fn audit(words: &[Word], args: &Args) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    let mut rows = Vec::new();
    for strategy in chosen_or_all(args.strategy) {
        let result = AuditResult::measure(strategy, words);
        if args.json {
            writeln!(stdout, "{}", json!(result))?;
        } else {
            rows.push(result.table_row());
        }
    }
    if !args.json {
        writeln!(stdout, "{}", table(&AuditResult::TABLE_HEADER, rows))?;
    }
    Ok(Exit::Success)
}

/// How one strategy did against every word of the list. The fields are also those of the JSON
/// output.
#[derive(Serialize)]
struct AuditResult {
    strategy: GuessRule,
    /// The number of words in the list, which is also the number of games.
    words: usize,
    /// The number of games that were won.
    won: usize,
    /// The numbers of games that were won with one guess, with two guesses, and so on.
    won_in: [usize; GUESSES],
    /// The average number of guesses in the games that were won.
    mean_guesses: f64,
}

impl AuditResult {
    const TABLE_HEADER: [&str; 10] =
        ["strategy", "won", "mean guesses", "in 1", "2", "3", "4", "5", "6", "lost"];

    /// Plays `strategy` against each of the `words`, and sums up the games.
    fn measure(strategy: GuessRule, words: &[Word]) -> Self {
        let won_in = Guesser::new(strategy, words.to_vec()).audit();
        let won: usize = won_in.iter().sum();
        let mut total_guesses = 0;
        for (index, games) in won_in.iter().enumerate() {
            total_guesses += games * (index + 1);
        }
        let mean_guesses = total_guesses as f64 / won as f64;
        Self { strategy, words: words.len(), won, won_in, mean_guesses }
    }

    /// Returns the cells of this result's row, in the order of [`Self::TABLE_HEADER`].
    fn table_row(&self) -> Vec<String> {
        let percent_won = 100.0 * self.won as f64 / self.words as f64;
        let lost = self.words - self.won;

        let mut row = vec![
            self.strategy.to_string(),
            format!("{} of {} ({percent_won:.2}%)", self.won, self.words),
            format!("{:.2}", self.mean_guesses),
        ];
        row.extend(self.won_in.iter().map(usize::to_string));
        row.push(lost.to_string());
        row
    }
}
