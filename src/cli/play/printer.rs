//! What `play` prints. It follows the run's events, and changes nothing in the run.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use jiff::Timestamp;
use lightup_core::text::{count, rounded};
use tracing::{error, info};

use super::layout::{full, line, programs, table};
use crate::cli::{hints, logging};
use crate::clock::{self, Now};
use crate::records::summary::{Summary, Tally};
use crate::records::{KeepScreenshots, Outcome, Record};
use crate::run::agenda::{Agenda, AttemptResult, EndedGame, Event, Kept};
use crate::run::{History, Plan, RunKind};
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
    kind: RunKind,
    results: Option<PathBuf>,
    keep_screenshots: KeepScreenshots,
    /// Set while a batch or a round is being played.
    bar: Option<ProgressBar>,
    /// What the batch, or the current round, has come to.
    round: RoundSoFar,
    /// The games that the agenda still wants, if that is known.
    games_left: Option<u64>,
    has_given_up: bool,
    /// The browser and the driver of the latest game.
    programs: Option<String>,
    error: Option<io::Error>,
}

#[derive(Default)]
struct RoundSoFar {
    /// When this process began to play it.
    start: Option<Instant>,
    /// With the games from before a resume.
    summary: Summary,
    /// The games that count, from before a resume and since.
    earlier_games: u64,
    games: u64,
    /// Every game since the resume.
    tally: Tally,
    /// Whether a game that counts was not won.
    has_loss: bool,
    /// Whether a win is without the screenshot that was asked for, as after a crash.
    lacks_screenshot: bool,
    /// The dated levels that had their wins already.
    up_to_date: Vec<String>,
}

impl Printer {
    pub fn new(plan: &Plan, printing: Printing) -> Self {
        let style = match plan.kind() {
            _ if printing.json => Style::Json,
            RunKind::OneGame => Style::Full,
            RunKind::Batch | RunKind::Schedule => Style::Lines,
        };
        Self {
            style,
            is_quiet: printing.quiet,
            kind: plan.kind(),
            results: plan.store().map(|store| store.path().into()),
            keep_screenshots: plan.keep_screenshots(),
            bar: None,
            round: RoundSoFar::default(),
            games_left: None,
            has_given_up: false,
            programs: None,
            error: None,
        }
    }

    /// Says whether printing still works. [`Self::finish`] returns the error.
    pub fn print(&mut self, event: Event<'_>, agenda: &Agenda) -> bool {
        self.games_left = agenda.games_left();
        self.has_given_up = agenda.has_given_up();
        match event {
            Event::RoundBegan(_) => {
                self.close_bar();
                self.round = RoundSoFar::default();
            }
            Event::Prepared { levels: [_, ..], history } => self.start(history),
            Event::Attempted(attempt) if self.kind == RunKind::OneGame => {
                if let AttemptResult::Failed(_) = attempt.result {
                    logging::show_step(GameStep::WaitingToRetry);
                }
            }
            Event::GameEnded(game) => self.error = self.game(game).err().or(self.error.take()),
            Event::NothingLeft(level) => self.round.up_to_date.push(level.to_string()),
            // A batch's error is printed when the batch has ended.
            Event::GaveUp(error) if self.kind == RunKind::Schedule => {
                error!("{}", hints::with_hint(error));
            }
            Event::Resting(until) => self.rest(until, agenda),
            _ => {}
        }
        self.error.is_none()
    }

    fn start(&mut self, history: &History) {
        if self.round.start.is_none() {
            self.round.start = Some(Instant::now());
            self.round.summary = history.games.summary.clone();
            self.round.earlier_games = history.games.total();
            self.round.has_loss = history.games.has_loss;
        }
        if self.kind != RunKind::OneGame && self.bar.is_none() {
            self.bar.insert(logging::progress(self.games_of_this_run())).tick();
        }
    }

    fn close_bar(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// A round ends with one line of the log, in place of the table.
    fn rest(&mut self, until: Timestamp, agenda: &Agenda) {
        let has_played = self.bar.is_some();
        self.close_bar();
        let Tally { games, wins, .. } = self.round.summary.total().tally;
        let past = if has_played && games > 0 {
            format!("The round won {wins} of {games}. ")
        } else if has_played && agenda.is_complete() {
            "There was nothing to play. ".into()
        } else {
            String::new()
        };
        let time = clock::local(until);
        match agenda.period_end(Now::read()) {
            _ if !agenda.is_complete() => info!("{past}The next try is at {time}."),
            Some(round) if round > until => {
                let round = clock::local(round);
                info!("{past}The next round is at {round}. The bot checks again at {time}.");
            }
            _ => info!("{past}The next round is at {time}."),
        }
    }

    /// Why a run that ended well played no game.
    pub fn nothing_to_play(&self) -> String {
        match self.round.up_to_date.join(", ") {
            levels if levels.is_empty() => {
                "That batch is complete. Leave out --resume to start a new one.".into()
            }
            levels => {
                format!("There is nothing to play: each puzzle has been won already ({levels}).")
            }
        }
    }

    fn count(&mut self, record: &Record) {
        let round = &mut self.round;
        round.summary.add(record);
        round.tally += Tally::of(record);
        if record.counts() {
            round.games += 1;
            round.has_loss |= record.outcome != Outcome::Won;
        }
        round.lacks_screenshot |= self.keep_screenshots.wants(record.outcome)
            && record.outcome == Outcome::Won
            && record.screenshot.is_none();
    }

    fn games_of_this_run(&self) -> Option<u64> {
        self.games_left.map(|left| self.round.games + left)
    }

    fn elapsed(&self) -> Duration {
        self.round.start.map(|start| start.elapsed()).unwrap_or_default()
    }

    fn game(&mut self, game: EndedGame<'_>) -> io::Result<()> {
        let record = game.record;
        logging::clear_step();
        if game.kept == Kept::NoRecord {
            self.results = None;
        }
        self.count(record);
        if let Some(bar) = &self.bar {
            bar.set_message(format!("games, {} won", self.round.tally.wins));
            if let Some(games) = self.games_of_this_run() {
                bar.set_length(games);
            }
            bar.set_position(self.round.games);
        }
        if let Some(programs) = programs(record).filter(|_| self.style == Style::Lines)
            && self.programs.replace(programs.clone()).as_ref() != Some(&programs)
        {
            info!("Playing in {programs}.");
        }
        let progress = self.progress();
        if self.style == Style::Json && self.bar.as_ref().is_some_and(ProgressBar::is_hidden) {
            info!("Game {progress}");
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
    fn progress(&self) -> String {
        let played = self.round.earlier_games + self.round.games;
        let Some(left) = self.games_left else { return format!("{played} so far") };
        let time = self.elapsed().mul_f64(left as f64 / self.round.games.max(1) as f64);
        format!("{played} of {}, {} left", played + left, rounded(time))
    }

    /// Prints the closing table of a batch. Beside JSON it goes to standard error.
    pub fn finish(&mut self) -> io::Result<()> {
        logging::clear_step();
        self.close_bar();
        self.error.take().map_or(Ok(()), Err)?;
        if self.kind != RunKind::Batch || self.is_quiet || !self.has_games() {
            return Ok(());
        }
        let mut out: Box<dyn Write> =
            if self.style == Style::Json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        self.write_closing(&mut out)
    }

    fn write_closing(&self, out: &mut impl Write) -> io::Result<()> {
        let Tally { games, wins, undecided } = self.round.tally;
        writeln!(out, "\n{}", table(&self.round.summary))?;
        let seconds = self.elapsed().as_secs_f64();
        let pace = self.round.games as f64 * 60.0 / seconds;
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

    pub fn has_games(&self) -> bool {
        self.round.tally != Tally::default()
    }

    /// Whether every game that was asked for has been played.
    pub fn is_complete(&self) -> bool {
        self.games_left == Some(0)
    }

    /// Whether no game was lost or given up, and each win has the screenshot that was asked for.
    pub fn is_success(&self) -> bool {
        !self.round.has_loss && !self.has_given_up && !self.round.lacks_screenshot
    }
}

#[cfg(test)]
mod tests;
