//! `lightup-bot game katla`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use lightup_games::katla::{self, Colour, Colours, GUESSES, GuessRule, Guesser, Turn, Word};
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

const HOW_TO: &str = "\
Play the word, then type its colours: g for green, y for yellow and . for grey, as in .gy.g
To play another word, type it first, as in `audio y...y`. Also: skip (a refused word), undo, quit.";

/// Where systems install the Indonesian hunspell dictionary.
const DICTIONARIES: [&str; 3] = [
    "/usr/share/hunspell/id_ID.dic",
    "/usr/share/myspell/id_ID.dic",
    "/Library/Spelling/id_ID.dic",
];

/// Suggest guesses for Katla, the Indonesian Wordle
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Play alone against this word
    #[arg(long, value_name = "WORD", conflicts_with = "audit")]
    secret: Option<Word>,
    /// Play every word of the list, and count the wins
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
    let (outcome, verdict) = if katla::is_won(&turns) {
        ("won", format!("won in {} of {GUESSES} guesses", turns.len()))
    } else if guesser.candidates(&turns).is_empty() {
        ("no_word_fits", "no word of the list fits; give a fuller one with --words".into())
    } else if katla::is_over(&turns) {
        ("lost", format!("lost: all {GUESSES} guesses are used"))
    } else {
        ("stopped", "stopped before the end".into())
    };

    let mut stdout = anstream::stdout().lock();
    if args.json {
        writeln!(stdout, "{}", json!({"strategy": strategy, "outcome": outcome, "turns": turns}))?;
    } else {
        for turn in &turns {
            writeln!(stdout, "{}", draw(turn))?;
        }
        writeln!(stdout, "{verdict} ({})", strategy)?;
    }
    Ok(super::console::exit(katla::is_won(&turns)))
}

fn read_words(path: Option<&Path>) -> Result<Vec<Word>> {
    let installed = || DICTIONARIES.into_iter().map(Path::new).find(|path| path.exists());
    let path = path.or_else(installed).context(
        "no Indonesian dictionary is installed; get one with `sudo apt install hunspell-id`, or \
         name a list of words or an id_ID.dic with --words FILE",
    )?;
    // Dictionaries are often in an old code page, and only their ASCII words are wanted.
    katla::word_list(&input::read_text(path)?).with_context(|| input::name(path))
}

/// Suggests words to a person who plays the real game, and returns the turns that they played.
fn advise(guesser: &mut Guesser) -> Result<Vec<Turn>> {
    tell(HOW_TO)?;
    let mut turns = Vec::new();
    while !katla::is_over(&turns) {
        let candidates = guesser.candidates(&turns);
        tell(&outlook(&candidates))?;
        let mut guess = guesser.suggest(&turns, &candidates);
        loop {
            let prompt = guess.map_or("your word".into(), |guess| format!("play {guess}"));
            let Some(answer) = ask(&format!("{}/{GUESSES} {prompt} > ", turns.len() + 1))? else {
                return Ok(turns);
            };
            match (&*answer, guess) {
                ("skip", Some(guess)) => break guesser.forget(guess),
                ("undo", _) if turns.pop().is_some() => break,
                ("undo", _) => tell("There is no turn to undo.")?,
                _ => match read_answer(&answer, guess) {
                    Some((guess, Some(colours))) => break turns.push(Turn { guess, colours }),
                    Some((word, None)) => guess = Some(word),
                    None => tell(HOW_TO)?,
                },
            }
        }
    }
    Ok(turns)
}

/// Reads the colours of `guess`, or another word with or without its colours.
fn read_answer(answer: &str, guess: Option<Word>) -> Option<(Word, Option<Colours>)> {
    if let Ok(colours) = answer.parse() {
        return Some((guess?, Some(colours)));
    }
    match answer.split_once(char::is_whitespace) {
        Some((word, colours)) => Some((word.parse().ok()?, Some(colours.parse().ok()?))),
        None => Some((answer.parse().ok()?, None)),
    }
}

fn outlook(candidates: &[Word]) -> String {
    let words: Vec<String> = candidates.iter().take(8).map(Word::to_string).collect();
    match candidates.len() {
        0 => "No word of the list fits. If a colour was mistyped, undo; if not, the list lacks \
              the secret, so play a word of your own."
            .into(),
        1 => "One word fits.".into(),
        count if count == words.len() => format!("{count} words fit: {}.", words.join(", ")),
        count => format!("{count} words fit."),
    }
}

fn draw(turn: &Turn) -> String {
    let guess = turn.guess.to_string();
    let tiles = guess.chars().zip(turn.colours.0).map(|(letter, colour)| {
        let style = AnsiColor::Black.on(match colour {
            Colour::Grey => AnsiColor::White,
            Colour::Yellow => AnsiColor::Yellow,
            Colour::Green => AnsiColor::Green,
        });
        format!("{style}{letter}{style:#}")
    });
    format!("{}  {}", tiles.collect::<String>(), turn.colours)
}

fn audit(words: &[Word], args: &Args) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    let mut rows = Vec::new();
    for strategy in chosen_or_all(args.strategy) {
        let wins = Guesser::new(strategy, words.to_vec()).audit();
        let (all, won) = (words.len(), wins.iter().sum::<usize>());
        let guesses: usize = wins.iter().zip(1..).map(|(wins, guesses)| wins * guesses).sum();
        let mean = guesses as f64 / won as f64;
        if args.json {
            let record = json!({
                "strategy": strategy, "words": all, "won": won, "won_in": wins, "mean_guesses": mean,
            });
            writeln!(stdout, "{record}")?;
        }
        let share = format!("{won} of {all} ({:.2}%)", 100.0 * won as f64 / all as f64);
        let counts = wins.into_iter().chain([all - won]).map(|count| count.to_string());
        rows.push(
            [strategy.to_string(), share, format!("{mean:.2}")].into_iter().chain(counts).collect(),
        );
    }
    if !args.json {
        let header = ["strategy", "won", "mean guesses", "in 1", "2", "3", "4", "5", "6", "lost"];
        writeln!(stdout, "{}", table(&header, rows))?;
    }
    Ok(Exit::Success)
}
