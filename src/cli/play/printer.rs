//! Prints the output of `play`: each game as it ends, a progress bar, and a closing summary.
//!
//! The [`Printer`] receives each [`Event`] of the run, together with the [`Agenda`], which knows
//! what is left to play. It only observes, and changes nothing in the run.
//!
//! A schedule repeats its batch, and each repetition is a *round*. A plain batch has one round. A
//! game *counts* if it brings the round closer to `--count`. A game that ends in an error does not
//! count, and neither does a daily, weekly or monthly puzzle that was not won.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use jiff::Timestamp;
use lightup_core::text::{count, rounded};
use tracing::{error, info};

use super::layout::{describe_browser, game_in_detail, game_in_one_line, summary_table};
use crate::cli::{hints, logging};
use crate::clock::{self, Now};
use crate::records::summary::{Summary, Tally};
use crate::records::{KeepScreenshots, Outcome, Record};
use crate::run::agenda::{Agenda, AttemptResult, EndedGame, Event, SavedParts};
use crate::run::{History, Plan, RunKind};
use crate::site::GameStep;

/// How each game is printed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Each game gets several labelled lines.
    Detailed,
    OneLine,
    Json,
}

/// The values of the flags `--json` and `--quiet`.
#[derive(Clone, Copy)]
pub struct PrintOptions {
    pub json: bool,
    pub quiet: bool,
}

/// Prints the games of one run, and keeps the totals that decide its exit status.
pub struct Printer {
    style: Style,
    is_quiet: bool,
    run_kind: RunKind,
    /// The results file that the closing summary points to. This becomes `None` if a record could
    /// not be saved there.
    results: Option<PathBuf>,
    keep_screenshots: KeepScreenshots,
    /// The progress bar, which exists only while a batch or a round is being played.
    bar: Option<ProgressBar>,
    round: RoundTotals,
    /// How many games the round still needs, or `None` if that is unknown or unlimited.
    games_left: Option<u64>,
    /// Whether the bot has stopped retrying some fault, as of the latest event.
    has_given_up: bool,
    /// The browser and driver that the log named last, so that only a change is logged.
    logged_browser: Option<String>,
    /// The latest error from writing to standard output. [`Self::finish`] returns it.
    write_error: Option<io::Error>,
}

/// The totals of the current round. An earlier run may have begun the round, as with `--resume`.
#[derive(Default)]
struct RoundTotals {
    /// When this run began to play the round, or `None` if it has not begun yet.
    start: Option<Instant>,
    /// The statistics of each level, including the games of earlier runs.
    summary: Summary,
    /// How many games of earlier runs count.
    counted_earlier: u64,
    /// How many games of this run count.
    counted_in_this_run: u64,
    /// The outcomes of all games of this run, including the games that do not count.
    tally: Tally,
    /// Whether any game that counts was not won, in this run or an earlier one.
    has_loss: bool,
    /// Whether a win has no screenshot although the user asked for one, as after a browser crash.
    has_missing_screenshot: bool,
    /// The daily, weekly or monthly levels that were skipped because their puzzles were already
    /// won.
    levels_already_won: Vec<String>,
}

impl Printer {
    pub fn new(plan: &Plan, options: PrintOptions) -> Self {
        let style = if options.json {
            Style::Json
        } else if plan.kind() == RunKind::OneGame {
            Style::Detailed
        } else {
            Style::OneLine
        };
        Self {
            style,
            is_quiet: options.quiet,
            run_kind: plan.kind(),
            results: plan.store().map(|store| store.path().into()),
            keep_screenshots: plan.keep_screenshots(),
            bar: None,
            round: RoundTotals::default(),
            games_left: None,
            has_given_up: false,
            logged_browser: None,
            write_error: None,
        }
    }

    /// Updates the totals with one event of the run, and prints whatever the event calls for.
    pub fn handle(&mut self, event: Event<'_>, agenda: &Agenda) {
        self.games_left = agenda.games_left();
        self.has_given_up = agenda.has_given_up();
        match event {
            Event::RoundBegan(_) => {
                self.close_bar();
                self.round = RoundTotals::default();
            }
            Event::Prepared { levels, history } if !levels.is_empty() => {
                self.start_playing(history)
            }
            Event::Attempted(attempt) if self.run_kind == RunKind::OneGame => {
                if let AttemptResult::Failed(_) = attempt.result {
                    logging::show_step(GameStep::WaitingToRetry);
                }
            }
            Event::GameEnded(game) => self.end_game(game),
            Event::NothingLeft(level) => self.round.levels_already_won.push(level.to_string()),
            // A schedule keeps running, so its error is logged now. Any other run returns the
            // error, which is printed when the program exits.
            Event::GaveUp(error) if self.run_kind == RunKind::Schedule => {
                error!("{}", hints::with_hint(error));
            }
            Event::Resting(until) => self.log_end_of_round(until, agenda),
            _ => {}
        }
    }

    /// Returns whether a game could not be printed, for example because the pipe is closed.
    pub fn has_write_error(&self) -> bool {
        self.write_error.is_some()
    }

    /// Shows the progress bar. The first call in a round also starts the round's clock, and takes
    /// over the games that earlier runs played from `history`.
    fn start_playing(&mut self, history: &History) {
        if self.round.start.is_none() {
            self.round.start = Some(Instant::now());
            self.round.summary = history.games.summary.clone();
            self.round.counted_earlier = history.games.total();
            self.round.has_loss = history.games.has_loss;
        }
        if self.run_kind != RunKind::OneGame && self.bar.is_none() {
            let bar = logging::progress(self.games_planned_for_this_run());
            bar.tick();
            self.bar = Some(bar);
        }
    }

    fn close_bar(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Logs one line with the result of a schedule's round, and what the bot will do next. The bot
    /// is idle until `wake_time`.
    fn log_end_of_round(&mut self, wake_time: Timestamp, agenda: &Agenda) {
        // There is no bar if the bot has only been waiting, such as for its first round.
        let was_playing = self.bar.is_some();
        self.close_bar();

        let Tally { games, wins, .. } = self.round.summary.total().tally;
        let next_step = describe_next_step(wake_time, agenda);
        if was_playing && games > 0 {
            info!("The round won {wins} of {games}. {next_step}");
        } else if was_playing && agenda.is_complete() {
            info!("There was nothing to play. {next_step}");
        } else {
            info!("{next_step}");
        }
    }

    /// Returns the message for a run that ended without an error and without playing a game.
    pub fn why_nothing_was_played(&self) -> String {
        if self.round.levels_already_won.is_empty() {
            return "That batch is complete. Leave out --resume to start a new one.".into();
        }
        let levels = self.round.levels_already_won.join(", ");
        format!("There is nothing to play: each puzzle has been won already ({levels}).")
    }

    /// Adds a finished game to the totals, advances the progress bar, and prints the game.
    fn end_game(&mut self, game: EndedGame<'_>) {
        logging::clear_step();
        if game.saved_parts == SavedParts::NoRecord {
            self.results = None;
        }
        self.add_to_totals(game.record);
        self.update_bar();
        if self.style == Style::OneLine {
            self.log_browser_if_changed(game.record);
        }
        if let Err(error) = self.print_game(game.record) {
            self.write_error = Some(error);
        }
    }

    fn add_to_totals(&mut self, record: &Record) {
        let round = &mut self.round;
        round.summary.add(record);
        round.tally += Tally::of(record);

        let is_won = record.outcome == Outcome::Won;
        if record.counts() {
            round.counted_in_this_run += 1;
            if !is_won {
                round.has_loss = true;
            }
        }
        if is_won && self.keep_screenshots.wants(record.outcome) && record.screenshot.is_none() {
            round.has_missing_screenshot = true;
        }
    }

    fn update_bar(&self) {
        let Some(bar) = &self.bar else { return };
        bar.set_message(format!("games, {} won", self.round.tally.wins));
        if let Some(games) = self.games_planned_for_this_run() {
            bar.set_length(games);
        }
        bar.set_position(self.round.counted_in_this_run);
    }

    /// Logs which browser played a game, unless the same browser was logged last time.
    fn log_browser_if_changed(&mut self, record: &Record) {
        let Some(browser) = describe_browser(record) else { return };
        if self.logged_browser.as_ref() != Some(&browser) {
            info!("Playing in {browser}.");
            self.logged_browser = Some(browser);
        }
    }

    /// Prints a game on standard output. `--quiet` hides wins, except in JSON.
    fn print_game(&self, record: &Record) -> io::Result<()> {
        if self.is_quiet && record.outcome == Outcome::Won && self.style != Style::Json {
            return Ok(());
        }
        // A JSON line does not show the progress, so log it if no progress bar is visible either.
        if self.style == Style::Json && self.bar.as_ref().is_some_and(ProgressBar::is_hidden) {
            info!("Game {}", self.describe_progress());
        }

        let text = match self.style {
            Style::Detailed => game_in_detail(record),
            Style::OneLine => {
                format!("{} ({})", game_in_one_line(record), self.describe_progress())
            }
            Style::Json => serde_json::to_string(record)?,
        };
        logging::above_bars(|| writeln!(anstream::stdout(), "{text}"))
    }

    /// Describes the round's progress, as in `12 of 300, 9m 36s left`. The numbers include the
    /// games of earlier runs, but the time is estimated from this run's games alone.
    fn describe_progress(&self) -> String {
        let played = self.round.counted_earlier + self.round.counted_in_this_run;
        let Some(games_left) = self.games_left else { return format!("{played} so far") };

        let games_timed = self.round.counted_in_this_run.max(1);
        let time_left = self.elapsed().mul_f64(games_left as f64 / games_timed as f64);
        format!("{played} of {}, {} left", played + games_left, rounded(time_left))
    }

    /// Returns how many games this run plays in the round, which is the length of the progress bar.
    /// Returns `None` if that number is unknown or unlimited.
    fn games_planned_for_this_run(&self) -> Option<u64> {
        self.games_left.map(|games_left| self.round.counted_in_this_run + games_left)
    }

    /// Returns how long this run has been playing the current round.
    fn elapsed(&self) -> Duration {
        self.round.start.map(|start| start.elapsed()).unwrap_or_default()
    }

    /// Removes the progress bar, and prints the closing summary of a batch. If a game could not be
    /// printed earlier, this returns that error instead.
    pub fn finish(&mut self) -> io::Result<()> {
        logging::clear_step();
        self.close_bar();
        if let Some(error) = self.write_error.take() {
            return Err(error);
        }

        if self.run_kind != RunKind::Batch || self.is_quiet || !self.has_games() {
            return Ok(());
        }
        // With --json, standard output must contain nothing but JSON.
        if self.style == Style::Json {
            self.write_summary(&mut io::stderr())
        } else {
            self.write_summary(&mut io::stdout())
        }
    }

    /// Writes the table of the whole batch, and then a line about the games of this run.
    fn write_summary(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n{}", summary_table(&self.round.summary))?;

        let Tally { games, wins, undecided } = self.round.tally;
        let seconds = self.elapsed().as_secs_f64();
        let pace = self.round.counted_in_this_run as f64 * 60.0 / seconds;
        write!(
            out,
            "\nThis run won {wins} of {games} in {seconds:.0} s, at {pace:.1} games a minute."
        )?;
        if undecided > 0 {
            let puzzles = count(undecided, "more puzzle");
            write!(out, " {puzzles} got no verdict, and did not count.")?;
        }
        if let Some(path) = &self.results {
            write!(out, " The records are in {}.", path.display())?;
        }
        writeln!(out)
    }

    /// Returns whether this run has finished any game in the current round.
    pub fn has_games(&self) -> bool {
        self.round.tally != Tally::default()
    }

    /// Returns whether every game that the user asked for has been played.
    pub fn is_complete(&self) -> bool {
        self.games_left == Some(0)
    }

    /// Returns whether the round deserves exit status 0: no game was lost, the bot has not given up
    /// on a fault, and no win is missing its screenshot.
    pub fn is_success(&self) -> bool {
        !self.round.has_loss && !self.has_given_up && !self.round.has_missing_screenshot
    }
}

/// Says what an idle schedule will do at `wake_time`: retry an unfinished round, repeat a check
/// that failed, or begin the next round.
fn describe_next_step(wake_time: Timestamp, agenda: &Agenda) -> String {
    let time = clock::local(wake_time);
    if !agenda.is_complete() {
        return format!("The next try is at {time}.");
    }
    match agenda.period_end(Now::read()) {
        Some(next_round) if next_round > wake_time => {
            let next_round = clock::local(next_round);
            format!("The next round is at {next_round}. The bot checks again at {time}.")
        }
        _ => format!("The next round is at {time}."),
    }
}

#[cfg(test)]
mod tests;
