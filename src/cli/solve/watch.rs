//! `solve --watch`, which replays the solver's work in the terminal.
//!
//! The board is solved first. The laboratory crate turns the record of that into a `Story`, the
//! same list of *scenes* that the demo shows in a browser. Each scene becomes one *frame* here: a
//! title, the board, a legend and a caption. A scene may show a *wolf*, which is one guess at the
//! answer, and its *pack*, whose best wolves are the *leaders*. A wolf's *fitness* is its score,
//! and lower is better.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::terminal;
use lightup_core::{Board, Pos, Solution, SolveOptions};
use lightup_lab::lesson::{Depth, FaultMark, Scene, Story};

use crate::cli::drawing::{self, Glyph};
use crate::cli::exit::Exit;
use crate::cli::presenter::Speed;

/// The symbols that need explaining, and their meanings. A frame's legend lists those that it uses.
const SYMBOLS: [(char, &str); 6] = [
    ('*', "lamp"),
    ('x', "no lamp"),
    ('%', "wrong clue"),
    ('!', "clashing lamp"),
    ('?', "dark"),
    ('@', "failed choice"),
];
/// The bars of the one-line chart of the fitness, from lowest to highest.
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The most bars in that chart. `textwrap` counts each bar as two columns, so many more would be
/// wrapped in a terminal with 80 columns.
const MAX_BARS: usize = 32;
/// The story is paced to take about this long, before `--speed` is applied.
const STORY_SECONDS: f32 = 45.0;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[J";

/// Solves a board, replays how that went, and returns the solution.
///
/// In a terminal, each frame replaces the previous one after a pause. If the output is a pipe or a
/// file, the frames are written one after another without pauses.
pub fn watch(board: &Board, options: &SolveOptions, speed: Speed) -> io::Result<Solution> {
    let (solution, mut story) = Story::of_solving(board, options, Depth::Brief);
    story.fit_into(STORY_SECONDS);
    let is_terminal = io::stdout().is_terminal();
    let mut stdout = anstream::stdout().lock();
    let mut replay = Replay { board, story: &story, is_terminal, forced: Forced::default() };

    for scene in &story.scenes {
        // A scene that explains a single move needs graphics that a terminal cannot show.
        if scene.tells.is_some() {
            continue;
        }
        replay.forced.add_moves_of(scene);
        let frame = replay.frame(scene);

        if is_terminal {
            // This bypasses `anstream`, which would remove the escape code when colours are off.
            write!(io::stdout(), "{CLEAR_SCREEN}")?;
        }
        writeln!(stdout, "{frame}")?;
        stdout.flush()?;
        if is_terminal {
            wait(speed.scale(scene.seconds));
        }
    }
    Ok(solution)
}

/// The lamps and the crosses (cells with no lamp) that preprocessing has placed in the scenes so
/// far.
#[derive(Default)]
struct Forced {
    lamps: Vec<Pos>,
    crosses: Vec<Pos>,
}

impl Forced {
    fn add_moves_of(&mut self, scene: &Scene) {
        for moves in &scene.forced {
            self.lamps.extend(&moves.lamps);
            self.crosses.extend(&moves.crosses);
        }
    }
}

/// Everything besides the scene itself that is needed to draw a frame.
struct Replay<'a> {
    board: &'a Board,
    story: &'a Story,
    is_terminal: bool,
    forced: Forced,
}

impl Replay<'_> {
    /// Returns the text of the frame for `scene`, fitted to the size of the terminal.
    fn frame(&self, scene: &Scene) -> String {
        const MIN_TEXT_WIDTH: u16 = 20;
        /// The title, two blank lines and the cursor each take a line.
        const OTHER_LINES: usize = 4;

        let (width, height) = self.screen_size();
        let glyphs = self.glyphs(scene);
        let text = format!("{}\n\n{}", self.legend(&glyphs), caption(scene, self.story));
        let text = textwrap::fill(&text, usize::from(width.max(MIN_TEXT_WIDTH)));

        let lines_for_board =
            usize::from(height).saturating_sub(text.lines().count() + OTHER_LINES);
        let drawing = drawing::draw(self.board, &glyphs);
        let drawing = crop(&drawing, lines_for_board, &self.story.region);
        format!("{}\n\n{drawing}{text}\n", scene.title)
    }

    /// Returns the width and the height of the terminal. Without a terminal, this assumes 80
    /// columns and an unlimited height.
    fn screen_size(&self) -> (u16, u16) {
        match terminal::size() {
            Ok(size) if self.is_terminal => size,
            _ => (80, u16::MAX),
        }
    }

    /// Returns the lamps to draw: those of the scene's wolf if it has one, or else the answer if it
    /// is known, or else the lamps that preprocessing has placed so far.
    fn lamps(&self, scene: &Scene) -> Vec<Pos> {
        if let Some(wolf) = &scene.wolf {
            // A wolf works on one region, and the story's fixed lamps are all the others.
            [self.story.fixed.as_slice(), wolf.lamps.as_slice()].concat()
        } else if !scene.answer.is_empty() {
            scene.answer.clone()
        } else {
            self.forced.lamps.clone()
        }
    }

    /// Returns the glyph of each cell, showing the lamps, the crosses and the faults of the scene's
    /// wolf.
    fn glyphs(&self, scene: &Scene) -> Vec<Glyph> {
        let mut glyphs = drawing::glyphs_with_lamps(self.board, &self.lamps(scene));
        for &pos in &self.forced.crosses {
            glyphs[self.board.index(pos)].symbol = 'x';
        }

        let Some(wolf) = &scene.wolf else { return glyphs };
        for &(pos, mark) in &wolf.marks {
            let symbol = match mark {
                FaultMark::Unmet => '%',
                FaultMark::Clash => '!',
                FaultMark::Open | FaultMark::Dark => '?',
                FaultMark::Blocking | FaultMark::Stuck => '@',
                // A trap is an extra penalty on a cell that has one of the other marks too.
                FaultMark::Trap => continue,
            };
            glyphs[self.board.index(pos)] = Glyph::highlighted(symbol);
        }
        glyphs
    }

    /// Returns a line that explains the symbols which occur in `glyphs`.
    fn legend(&self, glyphs: &[Glyph]) -> String {
        let mut entries = Vec::new();
        for (symbol, meaning) in SYMBOLS {
            if glyphs.iter().any(|glyph| glyph.symbol == symbol) {
                entries.push(format!("{symbol} {meaning}"));
            }
        }
        if self.is_terminal {
            entries.push("(Space pauses)".to_owned());
        }
        entries.join("  ")
    }
}

/// Cuts a drawing of the board down to `max_lines` lines, if it is taller. The rows around the
/// middle of `region` are kept, and a last line says which rows those are.
fn crop(drawing: &str, max_lines: usize, region: &[Pos]) -> String {
    let rows = drawing.lines().count();
    if rows <= max_lines {
        return drawing.into();
    }

    // One line is needed for the note, but at least one row is always shown.
    let shown_rows = max_lines.saturating_sub(1).max(1);
    let middle_row = region.get(region.len() / 2).map_or(0, |pos| pos.row);
    let first_row = middle_row.saturating_sub(shown_rows / 2).min(rows - shown_rows);
    let last_row = first_row + shown_rows - 1;

    let shown: String = drawing.split_inclusive('\n').skip(first_row).take(shown_rows).collect();
    format!("{shown} (rows {first_row} to {last_row} of {rows})\n")
}

/// Returns the text below the board: the scene's explanation, and the state of its pack.
fn caption(scene: &Scene, story: &Story) -> String {
    let mut lines = vec![scene.say.clone()];
    if let Some(wolf) = &scene.wolf {
        lines.push(wolf.account.clone());
    }
    lines.push(scene.note.clone());

    if let Some(pack) = scene.pack.map(|index| &story.packs[index])
        && !pack.leaders.is_empty()
    {
        let mut leaders = Vec::new();
        for leader in &pack.leaders {
            let fitness = story.wolves[leader.wolf].fitness.unwrap_or_default();
            // A leader's age is a penalty that is added to its fitness over time.
            let age = if leader.age > 0.0 { format!(" +{}", leader.age) } else { String::new() };
            leaders.push(format!("{} {fitness}{age}", leader.name));
        }
        lines.push(format!("{} · fitness: {}", pack.status, leaders.join(", ")));
        lines.push(format!("pack's best: {}", fitness_chart(scene, story)));
    }

    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

/// Draws the pack's best fitness as a line of bars, from the start of the search up to `scene`.
fn fitness_chart(scene: &Scene, story: &Story) -> String {
    // The scale comes from the whole search, so that earlier bars stay the same in later frames.
    let worst = story.curve.iter().map(|point| point.best).fold(1.0, f64::max);
    let points_per_bar = story.curve.len().div_ceil(MAX_BARS).max(1);
    let tallest_bar = (BARS.len() - 1) as f64;

    let mut chart = String::new();
    for point in story.curve.iter().step_by(points_per_bar) {
        if point.evaluations > scene.evaluations {
            break;
        }
        let height = (point.best / worst * tallest_bar).ceil() as usize;
        chart.push(BARS[height]);
    }
    chart
}

/// Waits for `time` before the next frame. Meanwhile, Space pauses or resumes the replay, and
/// Ctrl-C exits the program.
fn wait(time: Duration) {
    let end = Instant::now() + time;
    let outcome = read_keys_until(end);
    let _ = terminal::disable_raw_mode();
    match outcome {
        Ok(WaitOutcome::TimeIsUp) => {}
        Ok(WaitOutcome::Interrupted) => std::process::exit(Exit::Interrupted as i32),
        // The keyboard cannot be read, so the rest of the wait is a plain sleep.
        Err(_) => std::thread::sleep(end.saturating_duration_since(Instant::now())),
    }
}

enum WaitOutcome {
    TimeIsUp,
    /// The user pressed Ctrl-C.
    Interrupted,
}

/// Handles key presses until `end` has passed and the replay is not paused. This puts the terminal
/// in raw mode, which the caller must turn off again.
fn read_keys_until(end: Instant) -> io::Result<WaitOutcome> {
    terminal::enable_raw_mode()?;
    let mut is_paused = false;
    while is_paused || event::poll(end.saturating_duration_since(Instant::now()))? {
        let Some(key) = event::read()?.as_key_press_event() else { continue };
        if key.code == KeyCode::Char(' ') {
            is_paused = !is_paused;
        }
        // In raw mode, Ctrl-C arrives as a key press and sends no signal.
        if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL {
            return Ok(WaitOutcome::Interrupted);
        }
    }
    Ok(WaitOutcome::TimeIsUp)
}
