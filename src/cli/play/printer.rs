//! What `play` prints.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anstyle::AnsiColor;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::ProgressBar;
use lightup_core::SolvedBy;
use lightup_core::text::{count, rounded};

use crate::cli::logging;
use crate::clock;
use crate::records::summary::{Summary, SummaryRow, Tally, duration};
use crate::records::{KeepScreenshots, Outcome, Record};
use crate::run::{Finished, Plan, Progress};
use crate::site::GameStep;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Several lines a game.
    Full,
    /// One line a game.
    Lines,
    Json,
}

#[derive(Clone, Copy)]
pub struct Printing {
    pub json: bool,
    pub quiet: bool,
}

pub struct Printer {
    style: Style,
    is_quiet: bool,
    /// A round ends with one line of the log, in place of the table.
    has_table: bool,
    is_batch: bool,
    results: Option<PathBuf>,
    /// Set while a batch runs.
    bar: Option<ProgressBar>,
    /// With the games from before a resume.
    summary: Summary,
    earlier_games: u64,
    to_play: Option<u64>,
    /// The games of this run that no other takes the place of.
    games: u64,
    /// Whether one of those, or of those before a resume, was not won.
    has_loss: bool,
    keep_screenshots: KeepScreenshots,
    /// Whether a win is without the screenshot that was asked for, as after a crash.
    lacks_screenshot: bool,
    tally: Tally,
    /// The dated levels that had their wins already.
    up_to_date: Vec<String>,
    /// The browser and the driver of the latest game.
    programs: Option<String>,
    start: Instant,
    error: Option<io::Error>,
}

impl Printer {
    pub fn new(plan: &Plan, printing: Printing, is_round: bool) -> Self {
        let is_batch = plan.has_many_games() || is_round;
        let style = match () {
            () if printing.json => Style::Json,
            () if is_batch => Style::Lines,
            () => Style::Full,
        };
        Self {
            style,
            is_quiet: printing.quiet,
            has_table: !printing.quiet && !is_round,
            is_batch,
            results: plan.options.results.clone(),
            bar: None,
            summary: Summary::default(),
            earlier_games: 0,
            to_play: None,
            games: 0,
            has_loss: false,
            keep_screenshots: plan.options.keep_screenshots,
            lacks_screenshot: false,
            tally: Tally::default(),
            up_to_date: Vec::new(),
            programs: None,
            start: Instant::now(),
            error: None,
        }
    }

    fn start(&mut self, to_play: Option<u64>) {
        self.bar = self.is_batch.then(|| logging::progress(to_play));
        self.bar.iter().for_each(ProgressBar::tick);
        self.start = Instant::now();
    }

    /// Says whether printing still works. [`Self::finish`] returns the error.
    pub fn print(&mut self, progress: Progress<'_>) -> bool {
        match progress {
            Progress::Finished(game) => self.error = self.game(&game).err().or(self.error.take()),
            Progress::NothingToPlay(level) => self.up_to_date.push(level.to_string()),
            Progress::Started(earlier, to_play) => {
                self.summary = earlier.summary.clone();
                self.earlier_games = earlier.counted.values().sum();
                self.has_loss = earlier.has_loss;
                self.start(to_play);
            }
            Progress::Failed(..) if !self.is_batch => logging::show_step(GameStep::WaitingToRetry),
            Progress::Failed(..) | Progress::Blocked | Progress::LevelOver(..) => {}
        }
        self.error.is_none()
    }

    /// Why a run that ended well played no game.
    pub fn nothing_to_play(&self) -> String {
        match self.up_to_date.join(", ") {
            levels if levels.is_empty() => {
                "That batch is complete. Leave out --resume to start a new one.".into()
            }
            levels => {
                format!("There is nothing to play: each puzzle has been won already ({levels}).")
            }
        }
    }

    fn count(&mut self, record: &Record, is_replaced: bool) {
        self.summary.add(record);
        self.tally += Tally::of(record);
        if !is_replaced {
            self.games += 1;
            self.has_loss |= record.outcome != Outcome::Won;
        }
    }

    fn game(&mut self, game: &Finished<'_>) -> io::Result<()> {
        let Finished { record, games: to_play, .. } = *game;
        logging::clear_step();
        self.to_play = to_play;
        self.lacks_screenshot |= self.keep_screenshots.wants(record.outcome)
            && record.outcome == Outcome::Won
            && record.screenshot.is_none();
        self.results.take_if(|_| !game.is_saved);
        self.count(record, game.is_replaced);
        if let Some(bar) = &self.bar {
            bar.set_message(format!("games, {} won", self.tally.wins));
            to_play.inspect(|&games| bar.set_length(games));
            bar.set_position(self.games);
        }
        if let Some(programs) = programs(record).filter(|_| self.style == Style::Lines)
            && self.programs.replace(programs.clone()).as_ref() != Some(&programs)
        {
            tracing::info!("Playing in {programs}.");
        }
        let progress = self.progress(to_play);
        if self.style == Style::Json && self.bar.as_ref().is_some_and(ProgressBar::is_hidden) {
            tracing::info!("Game {progress}");
        }
        let text = match self.style {
            Style::Full | Style::Lines if self.is_quiet && record.outcome == Outcome::Won => {
                return Ok(());
            }
            Style::Full => full(record),
            Style::Lines => format!("{} ({progress})", line(record)),
            Style::Json => serde_json::to_string(record)?,
        };
        logging::above_bars(|| writeln!(anstream::stdout(), "{text}"))
    }

    /// Such as `12 of 300, 9m 36s left`. The games from before a resume count.
    fn progress(&self, to_play: Option<u64>) -> String {
        let played = self.earlier_games + self.games;
        let Some(left) = to_play.map(|games| games.saturating_sub(self.games)) else {
            return format!("{played} so far");
        };
        let time = self.start.elapsed().mul_f64(left as f64 / self.games.max(1) as f64);
        format!("{played} of {}, {} left", played + left, rounded(time))
    }

    /// Prints the closing table of a batch. Beside JSON it goes to standard error.
    pub fn finish(&mut self) -> io::Result<()> {
        logging::clear_step();
        let bar = self.bar.take().inspect(ProgressBar::finish_and_clear);
        self.error.take().map_or(Ok(()), Err)?;
        if bar.is_none() || !self.has_table || self.tally == Tally::default() {
            return Ok(());
        }
        let mut out: Box<dyn Write> =
            if self.style == Style::Json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        self.write_closing(&mut out)
    }

    fn write_closing(&self, out: &mut impl Write) -> io::Result<()> {
        let Tally { games, wins, undecided } = self.tally;
        writeln!(out, "\n{}", table(&self.summary))?;
        let seconds = self.start.elapsed().as_secs_f64();
        let pace = self.games as f64 * 60.0 / seconds;
        write!(
            out,
            "\nThis run won {wins} of {games} in {seconds:.0} s, at {pace:.1} games a minute."
        )?;
        if undecided > 0 {
            let puzzles = count(undecided, "more puzzle");
            write!(out, " {puzzles} got no verdict, and did not count.")?;
        }
        self.results
            .iter()
            .try_for_each(|path| write!(out, " The records are in {}.", path.display()))?;
        writeln!(out)
    }

    pub fn has_games(&self) -> bool {
        self.games > 0
    }

    /// Whether every game that was asked for has been played.
    pub fn is_complete(&self) -> bool {
        self.to_play == Some(self.games)
    }

    /// Whether every game was won, and has its screenshot if one was asked for.
    pub fn is_success(&self) -> bool {
        !self.has_loss && !self.lacks_screenshot
    }
}

fn outcome(record: &Record) -> String {
    let colour = if record.outcome == Outcome::Won { AnsiColor::Green } else { AnsiColor::Red };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", record.outcome)
}

/// Who solved the board, in a few words.
fn solver(record: &Record) -> Option<String> {
    let evaluations = count(record.evaluations, "evaluation");
    Some(match record.solved_by? {
        SolvedBy::Rules => "rules (preprocessing alone)".into(),
        SolvedBy::Exact if record.fell_back => {
            format!("exact (the search gave up after {evaluations})")
        }
        SolvedBy::Exact => "exact".into(),
        search => format!("{search} ({evaluations}, seed {})", record.seed),
    })
}

fn programs(record: &Record) -> Option<String> {
    Some(format!("{}, through {}", record.browser.as_ref()?, record.driver.as_ref()?))
}

fn full(record: &Record) -> String {
    let phases = record.timings_ms.phases().into_iter().filter(|(_, ms)| *ms > 0.0);
    let phases: Vec<String> = phases.map(|(name, ms)| format!("{name} {}", duration(ms))).collect();
    let verdict = match record.outcome {
        // The cause follows on standard error.
        Outcome::Error if record.dones == 0 => outcome(record),
        _ => format!("{}: {}", outcome(record), record.message),
    };
    let path = |path: &Path| path.display().to_string();
    let lines = [
        ("Level", Some(record.level.clone())),
        ("Puzzle", record.puzzle()),
        ("Browser", programs(record)),
        ("Solved by", solver(record)),
        ("Time", (!phases.is_empty()).then(|| phases.join(", "))),
        ("Attempts", (record.attempts > 1).then(|| record.attempts.to_string())),
        ("Verdict", Some(verdict)),
        ("Screenshot", record.screenshot.as_deref().map(path)),
        ("Page", record.html.as_deref().map(path)),
        ("Timeline", record.timeline.as_deref().map(path)),
    ];
    lines
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name:<11} {}", value?)))
        .collect::<Vec<_>>()
        .join("\n")
}

fn line(record: &Record) -> String {
    let puzzle = record.puzzle().unwrap_or_default();
    let time = duration(record.timings_ms.total());
    let mut line = format!(
        "{}  {:<12} {puzzle:>10} {time:>8}  {}",
        clock::local_text(&record.time),
        record.level,
        outcome(record)
    );
    line.extend(record.solved_by.map(|solver| format!(", solved by {solver}")));
    if record.attempts > 1 {
        line += &format!(", at attempt {}", record.attempts);
    }
    if record.outcome != Outcome::Won {
        line += &format!(": {}", record.message.replace('\n', " "));
    }
    line
}

fn table(summary: &Summary) -> Table {
    let mut rows = summary.rows();
    if rows.len() != 1 {
        rows.push(summary.total());
    }
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header([
        "level",
        "games",
        "wins",
        "median",
        "95th percentile",
    ]);
    for SummaryRow { level, tally: Tally { games, wins, .. }, median, p95, .. } in rows {
        table.add_row([level, games.to_string(), wins.to_string(), median, p95]);
    }
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
}

#[cfg(test)]
mod tests;
