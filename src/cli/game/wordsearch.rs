//! `lightup-bot game wordsearch`.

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

const FOUND: Style = AnsiColor::Green.on_default().bold();

/// Find words in a grid of letters, in all eight directions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file with one row a line and then perhaps a blank line and the words, - for standard input, or the rows joined by /
    grid: PathBuf,
    /// The words to find
    #[arg(value_name = "WORD")]
    word: Vec<String>,
    /// A file of words, one a line or separated by commas
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// How to search
    #[arg(long, ignore_case = true, value_parser = choice::<Algorithm>(), default_value_t)]
    algorithm: Algorithm,
    /// Print one JSON object a word
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (grid, own_words) = read_sheet(&args.grid)?;
    let words = read_words(&args, &grid, own_words)?;
    let searches: Vec<_> =
        words.iter().map(|word| (word, grid.search(word, args.algorithm))).collect();
    let found = searches.iter().filter(|(_, search)| !search.finds.is_empty()).count();

    let mut stdout = anstream::stdout().lock();
    if args.json {
        for (word, SearchReport { finds, comparisons }) in &searches {
            let find = |find: &Find| json!({"start": find.start, "direction": find.direction.name});
            let finds: Vec<_> = finds.iter().map(find).collect();
            let record = json!({
                "word": word, "finds": finds, "algorithm": args.algorithm, "comparisons": comparisons,
            });
            writeln!(stdout, "{record}")?;
        }
    } else {
        let rows = searches.iter().map(|(word, search)| {
            vec![word.to_string(), describe(&search.finds), search.comparisons.to_string()]
        });
        let comparisons: u64 = searches.iter().map(|(_, search)| search.comparisons).sum();
        writeln!(stdout, "{}", draw(&grid, &searches))?;
        writeln!(stdout, "{}\n", table(&["word", "start (from 0)", "comparisons"], rows))?;
        let (all, algorithm) = (searches.len(), args.algorithm.to_string());
        writeln!(stdout, "{found} of {all} found by {algorithm}, with {comparisons} comparisons")?;
    }
    Ok(super::console::exit(found == searches.len()))
}

fn read_sheet(source: &Path) -> Result<(Grid, Vec<String>)> {
    let is_rows =
        |text: &&str| text.contains(['/', '\n']) && !text.starts_with('/') && !text.contains('.');
    match source.to_str().filter(is_rows).filter(|_| !source.exists()) {
        Some(rows) => sheet::read(&rows.replace('/', "\n"))
            .context("there is no such file, and the argument is no grid either"),
        None => sheet::read(&read_text(source)?).with_context(|| input::name(source)),
    }
}

/// The words of the arguments and the list, each once. With neither, those below the grid count.
fn read_words(args: &Args, grid: &Grid, own_words: Vec<String>) -> Result<Vec<String>> {
    let list = args.words.as_deref().map(read_text).transpose()?;
    let lines = list.iter().flat_map(|list| list.lines()).filter(|line| !line.starts_with("# "));
    let named = args.word.iter().flat_map(|word| word.split([',', ';']));
    let has_others = list.is_some() || !args.word.is_empty();
    let mut seen = HashSet::new();
    let words: Vec<String> = named
        .map(|word| word.trim().to_owned())
        .chain(lines.flat_map(|line| grid.words_in(line)))
        .chain(own_words.into_iter().filter(|_| !has_others))
        .map(|word| word.replace(char::is_control, "\u{FFFD}"))
        .filter(|word| !word.is_empty() && seen.insert(word.to_lowercase()))
        .take(MAX_WORDS + 1)
        .collect();
    ensure!(!words.is_empty(), "name the words to find, or a file of them with --words");
    ensure!(words.len() <= MAX_WORDS, "there are more than {MAX_WORDS} words; split the list");
    if let [word] = &words[..] {
        let is_list = word.contains('.') && Path::new(word).is_file();
        ensure!(!is_list, "{word} is a file; to read words from it, pass --words {word}");
    }
    Ok(words)
}

fn describe(finds: &[Find]) -> String {
    let lines = finds.iter().map(|Find { start: (row, col), direction, .. }| {
        format!("row {row}, column {col}, going {}", direction.name)
    });
    if finds.is_empty() { "missing".into() } else { lines.collect::<Vec<_>>().join("\n") }
}

/// The grid with its finds in brackets, which show in any script and without colour.
fn draw(grid: &Grid, searches: &[(&String, SearchReport)]) -> String {
    let finds = searches.iter().flat_map(|(_, search)| &search.finds);
    let marked: HashSet<_> = finds.flat_map(|&find| grid.cells_of(find)).collect();
    let widest = grid.rows().iter().flatten().map(|letter| letter.width()).max().unwrap_or(1);
    let mut drawing = String::new();
    for (row, letters) in grid.rows().iter().enumerate() {
        let cells = letters.iter().enumerate().map(|(col, letter)| {
            let padding = " ".repeat(widest - letter.width());
            if marked.contains(&(row, col)) {
                format!("{FOUND}[{letter}]{FOUND:#}{padding}")
            } else {
                format!(" {letter} {padding}")
            }
        });
        drawing += cells.collect::<String>().trim_end();
        drawing.push('\n');
    }
    drawing
}
