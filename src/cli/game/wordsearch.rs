//! The `lightup-bot game wordsearch` command, which finds words in a grid of letters. It shows
//! where each word is, and how many letters the chosen algorithm compared in order to find it.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, ensure};
use lightup_games::wordsearch::{Algorithm, Find, Grid, MAX_WORDS, SearchReport, sheet};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::console::{read_text, table};
use crate::cli::exit::Exit;
use crate::cli::input;
use crate::cli::parsers::choice;

const EXAMPLES: &str = "\
Examples:
  lightup-bot game wordsearch cat/owl/wet cat cow dog
  lightup-bot game wordsearch puzzle.txt
  lightup-bot game wordsearch grid.txt --words words.txt --algorithm boyer-moore";

/// The terminal style for the letters of a word that was found.
const FOUND: Style = AnsiColor::Green.on_default().bold();

/// Find words in a grid of letters, in all eight directions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The grid: a file, - for standard input, or the rows joined by /. A file has one row on each line, and may list the words after a blank line
    grid: PathBuf,
    /// The words to find
    #[arg(value_name = "WORD")]
    word: Vec<String>,
    /// A file of words to find, on separate lines or separated by commas
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// How to search
    #[arg(long, ignore_case = true, value_parser = choice::<Algorithm>(), default_value_t)]
    algorithm: Algorithm,
    /// Print one JSON object for each word
    #[arg(long)]
    json: bool,
}

/// A word, and the result of searching for it.
struct WordResult {
    word: String,
    report: SearchReport,
}

impl WordResult {
    fn is_found(&self) -> bool {
        !self.report.finds.is_empty()
    }
}

/// Searches for all the words and prints the results. The exit status says whether every word was
/// found.
pub fn run(args: Args) -> Result<Exit> {
    let (grid, puzzle_words) = read_puzzle(&args.grid)?;
    let words = choose_words(&args, &grid, puzzle_words)?;

    let mut results = Vec::new();
    for word in words {
        let report = grid.search(&word, args.algorithm);
        results.push(WordResult { word, report });
    }

    if args.json {
        print_json(&results, args.algorithm)?;
    } else {
        print_text(&grid, &results, args.algorithm)?;
    }
    Ok(if results.iter().all(WordResult::is_found) { Exit::Success } else { Exit::Failure })
}

/// Reads the grid, and any words that are listed with it. `source` is a file, `-` for standard
/// input, or the rows themselves, as in `cat/owl/wet`.
fn read_puzzle(source: &Path) -> Result<(Grid, Vec<String>)> {
    if let Some(argument) = source.to_str()
        && looks_like_rows(argument)
        && !source.exists()
    {
        return sheet::read(&argument.replace('/', "\n"))
            .context("there is no such file, and the argument is not a valid grid either");
    }
    sheet::read(&read_text(source)?).with_context(|| input::name(source))
}

/// Returns whether an argument looks like rows, such as `cat/owl`, and not like a path, such as
/// `/tmp/grid` or `puzzles/grid.txt`.
fn looks_like_rows(argument: &str) -> bool {
    argument.contains(['/', '\n']) && !argument.starts_with('/') && !argument.contains('.')
}

/// Returns the words to find, without duplicates. These are the words from the arguments and from
/// `--words`. If the user gave neither, they are the `puzzle_words`, which were listed with the
/// grid.
fn choose_words(args: &Args, grid: &Grid, puzzle_words: Vec<String>) -> Result<Vec<String>> {
    let words = if args.word.is_empty() && args.words.is_none() {
        distinct_words(puzzle_words.into_iter())
    } else {
        let file = match &args.words {
            Some(path) => read_text(path)?,
            None => String::new(),
        };
        let file_lines = file.lines().filter(|line| !line.starts_with("# "));
        let from_file = file_lines.flat_map(|line| grid.words_in(line));
        let argument_parts = args.word.iter().flat_map(|argument| argument.split([',', ';']));
        let from_arguments = argument_parts.map(|word| word.trim().to_owned());
        distinct_words(from_arguments.chain(from_file))
    };

    ensure!(!words.is_empty(), "name the words to find, or a file of them with --words");
    ensure!(words.len() <= MAX_WORDS, "there are more than {MAX_WORDS} words; split the list");
    // A user who forgets `--words` would otherwise search the grid for the name of their file.
    if let [word] = &words[..] {
        let is_file_name = word.contains('.') && Path::new(word).is_file();
        ensure!(!is_file_name, "{word} is a file; to read words from it, pass --words {word}");
    }
    Ok(words)
}

/// Collects the non-empty `words`, dropping any that repeats an earlier word in upper or lower
/// case. Stops as soon as there are more than [`MAX_WORDS`].
fn distinct_words(words: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut distinct = Vec::new();
    for word in words {
        // The words are printed later, so they must not contain anything that affects the terminal.
        let word = word.replace(char::is_control, "\u{FFFD}");
        let is_new = seen.insert(word.to_lowercase());
        if is_new && !word.is_empty() {
            distinct.push(word);
        }
        if distinct.len() > MAX_WORDS {
            break;
        }
    }
    distinct
}

/// Prints one line of JSON for each word.
fn print_json(results: &[WordResult], algorithm: Algorithm) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    for WordResult { word, report } in results {
        let to_json = |find: &Find| json!({"start": find.start, "direction": find.direction.name});
        let finds: Vec<_> = report.finds.iter().map(to_json).collect();
        let record = json!({
            "word": word,
            "finds": finds,
            "algorithm": algorithm,
            "comparisons": report.comparisons,
        });
        writeln!(stdout, "{record}")?;
    }
    Ok(())
}

/// Prints the grid with the found words marked, then a table of all the words, and then a summary.
fn print_text(grid: &Grid, results: &[WordResult], algorithm: Algorithm) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    writeln!(stdout, "{}", draw(grid, results))?;

    let rows = results.iter().map(|WordResult { word, report }| {
        vec![word.clone(), describe_finds(&report.finds), report.comparisons.to_string()]
    });
    writeln!(stdout, "{}\n", table(&["word", "start (from 0)", "comparisons"], rows))?;

    let found = results.iter().filter(|result| result.is_found()).count();
    let total = results.len();
    let comparisons: u64 = results.iter().map(|result| result.report.comparisons).sum();
    writeln!(stdout, "{found} of {total} found by {algorithm}, with {comparisons} comparisons")?;
    Ok(())
}

/// Describes each occurrence of a word on its own line, or returns `missing` if there is none.
fn describe_finds(finds: &[Find]) -> String {
    if finds.is_empty() {
        return "missing".into();
    }
    let mut lines = Vec::new();
    for find in finds {
        let (row, col) = find.start;
        lines.push(format!("row {row}, column {col}, going {}", find.direction.name));
    }
    lines.join("\n")
}

/// Draws the grid as text. The letters of found words are coloured, and are also put in brackets so
/// that they stand out in a terminal without colour.
fn draw(grid: &Grid, results: &[WordResult]) -> String {
    let finds = results.iter().flat_map(|result| &result.report.finds);
    let found_cells: HashSet<_> = finds.flat_map(|&find| grid.cells_of(find)).collect();
    // Some letters, such as Chinese ones, take up two columns of the terminal.
    let cell_width = grid.rows().iter().flatten().map(|letter| letter.width()).max().unwrap_or(1);

    let mut drawing = String::new();
    for (row, letters) in grid.rows().iter().enumerate() {
        let mut line = String::new();
        for (col, letter) in letters.iter().enumerate() {
            if found_cells.contains(&(row, col)) {
                line += &format!("{FOUND}[{letter}]{FOUND:#}");
            } else {
                line += &format!(" {letter} ");
            }
            line += &" ".repeat(cell_width - letter.width());
        }
        drawing += line.trim_end();
        drawing.push('\n');
    }
    drawing
}
