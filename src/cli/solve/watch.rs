//! `solve --watch`: the demo's scenes, in the terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal;
use lightup_core::{Board, Pos, Solution, SolveOptions};
use lightup_lab::lesson::{Depth, FaultMark, Scene, Story};

use crate::cli::drawing::{self, Glyph};
use crate::cli::exit::Exit;
use crate::cli::presenter::Speed;

/// Each frame explains those that it has.
const SYMBOLS: [(char, &str); 6] = [
    ('*', "lamp"),
    ('x', "no lamp"),
    ('%', "wrong clue"),
    ('!', "clashing lamp"),
    ('?', "dark"),
    ('@', "failed choice"),
];
const SPARKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// `textwrap` counts each spark as two columns.
const CURVE_WIDTH: usize = 32;
const STORY_SECONDS: f32 = 45.0;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[J";

/// Solves a board and replays how. Into a pipe or file the frames go one after another, at once.
pub fn watch(board: &Board, options: &SolveOptions, speed: Speed) -> io::Result<Solution> {
    let (solution, mut story) = Story::of_solving(board, options, Depth::Brief);
    story.fit_into(STORY_SECONDS);
    let is_live = io::stdout().is_terminal();
    let mut out = anstream::stdout().lock();
    let mut lamps = Vec::new();
    let mut crosses = Vec::new();
    // The scenes that tell one move need drawings that a terminal cannot make.
    for scene in story.scenes.iter().filter(|scene| scene.tells.is_none()) {
        for moves in &scene.forced {
            lamps.extend(&moves.lamps);
            crosses.extend(&moves.crosses);
        }
        let shown = match &scene.wolf {
            Some(wolf) => [&story.fixed[..], &wolf.lamps].concat(),
            None if scene.answer.is_empty() => lamps.clone(),
            None => scene.answer.clone(),
        };
        let glyphs = glyphs(board, scene, &shown, &crosses);
        let size = terminal::size().ok().filter(|_| is_live);
        let (width, height) = size.unwrap_or((80, u16::MAX));
        let text = [legend(&glyphs, is_live), caption(scene, &story)].join("\n\n");
        let text = textwrap::fill(&text, usize::from(width.max(20)));
        // The title, two empty lines and the cursor take four more.
        let room = usize::from(height).saturating_sub(text.lines().count() + 4);
        let picture = drawing::draw(board, |pos| glyphs[board.index(pos)]);
        let picture = crop(&picture, room, &story.region);
        if is_live {
            // Past anstream, which drops every escape when colours are off.
            write!(io::stdout(), "{CLEAR_SCREEN}")?;
        }
        writeln!(out, "{}\n\n{picture}{text}\n", scene.title)?;
        out.flush()?;
        if is_live {
            wait(speed.scale(scene.seconds));
        }
    }
    Ok(solution)
}

/// Leaves a frame up for this long, and from one Space to the next.
fn wait(time: Duration) {
    let end = Instant::now() + time;
    let is_interrupted = || -> io::Result<bool> {
        terminal::enable_raw_mode()?;
        let mut is_paused = false;
        while is_paused || event::poll(end.saturating_duration_since(Instant::now()))? {
            match event::read()?.as_key_press_event() {
                Some(KeyEvent { code: KeyCode::Char(' '), .. }) => is_paused = !is_paused,
                Some(KeyEvent {
                    code: KeyCode::Char('c'),
                    modifiers: KeyModifiers::CONTROL,
                    ..
                }) => return Ok(true),
                _ => {}
            }
        }
        Ok(false)
    };
    let is_interrupted = is_interrupted();
    let _ = terminal::disable_raw_mode();
    match is_interrupted {
        // In raw mode, Ctrl-C is a key and no signal.
        Ok(true) => std::process::exit(Exit::Interrupted as i32),
        Ok(false) => {}
        Err(_) => std::thread::sleep(end.saturating_duration_since(Instant::now())),
    }
}

fn glyphs(board: &Board, scene: &Scene, lamps: &[Pos], crosses: &[Pos]) -> Vec<Glyph> {
    let usual = drawing::with_lamps(board, lamps);
    let mut glyphs: Vec<Glyph> = board.iter().map(|(pos, _)| usual(pos)).collect();
    for &pos in crosses {
        glyphs[board.index(pos)].0 = 'x';
    }
    for &(pos, mark) in scene.wolf.iter().flat_map(|wolf| &wolf.marks) {
        let symbol = match mark {
            FaultMark::Unmet => '%',
            FaultMark::Clash => '!',
            FaultMark::Open | FaultMark::Dark => '?',
            FaultMark::Blocking | FaultMark::Stuck => '@',
            FaultMark::Trap => continue,
        };
        glyphs[board.index(pos)] = (symbol, drawing::MARKED);
    }
    glyphs
}

fn legend(glyphs: &[Glyph], is_live: bool) -> String {
    let drawn = SYMBOLS.iter().filter(|(symbol, _)| glyphs.iter().any(|it| it.0 == *symbol));
    let parts = drawn.map(|(symbol, meaning)| format!("{symbol} {meaning}"));
    parts.chain(is_live.then(|| "(Space pauses)".into())).collect::<Vec<_>>().join("  ")
}

/// The rows that fit into `room` lines, around the middle of the region.
fn crop(picture: &str, room: usize, region: &[Pos]) -> String {
    let rows = picture.lines().count();
    if rows <= room {
        return picture.into();
    }
    let room = room.max(2) - 1;
    let middle = region.get(region.len() / 2).map_or(0, |pos| pos.row);
    let first = middle.saturating_sub(room / 2).min(rows - room);
    let shown: String = picture.split_inclusive('\n').skip(first).take(room).collect();
    format!("{shown} (rows {first} to {} of {rows})\n", first + room - 1)
}

fn caption(scene: &Scene, story: &Story) -> String {
    let account = scene.wolf.as_ref().map(|wolf| wolf.account.clone()).unwrap_or_default();
    let mut lines = vec![scene.say.clone(), account, scene.note.clone()];
    if let Some(pack) = scene.pack.map(|index| &story.packs[index])
        && !pack.leaders.is_empty()
    {
        let mut leaders = Vec::new();
        for leader in &pack.leaders {
            let fitness = story.wolves[leader.wolf].fitness.unwrap_or_default();
            let age = if leader.age > 0.0 { format!(" +{}", leader.age) } else { String::new() };
            leaders.push(format!("{} {fitness}{age}", leader.name));
        }
        lines.push(format!("{} · fitness: {}", pack.status, leaders.join(", ")));
        let worst = story.curve.iter().map(|point| point.best).fold(1.0, f64::max);
        let points = story.curve.iter().step_by(story.curve.len().div_ceil(CURVE_WIDTH).max(1));
        let points = points.take_while(|point| point.evaluations <= scene.evaluations);
        let sparks = points.map(|point| SPARKS[(point.best / worst * 7.0).ceil() as usize]);
        lines.push(format!("pack's best: {}", sparks.collect::<String>()));
    }
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}
