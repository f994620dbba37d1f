//! `solve --watch`: the demo's scenes, in the terminal.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal;
use lightup_core::trace::Pull;
use lightup_core::{Board, Pos, Solution, SolveOptions};
use lightup_lab::lesson::{FaultMark, Scene, Story};

use crate::cli::Exit;
use crate::cli::drawing::{self, Glyph};
use crate::cli::presenter::Speed;

const LEGEND: &str = "* lamp  x cross  @ ringed  A the wolf's lamp  , region\n\
                      % fault  ! lamps see each other  ? dark or open  (Space pauses)";
const SPARKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const CURVE_WIDTH: usize = 60;
/// The lines of a frame that are not the board, with room for sentences that wrap.
const TEXT_LINES: usize = 15;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[J";

/// Solves a board and replays how. Into a pipe or file the frames go one after another, at once.
pub fn watch(board: &Board, options: &SolveOptions, speed: Speed) -> io::Result<Solution> {
    let (solution, story) = Story::of_solving(board, options);
    let is_live = io::stdout().is_terminal();
    let mut out = anstream::stdout().lock();
    let (mut lamps, mut crosses) = (Vec::new(), Vec::new());
    for scene in story.scenes.iter().filter(|scene| !scene.detail) {
        lamps.extend(&scene.lamps);
        crosses.extend(&scene.crosses);
        let pack = scene.wolf.as_ref().and(scene.pack).map(|index| &story.packs[index]);
        let region = pack.map_or(&[][..], |pack| &story.regions[pack.region]);
        let settled = &story.settled[..pack.map_or(0, |pack| pack.settled)];
        let picture = picture(board, scene, region, &[&lamps, settled].concat(), &crosses);
        let picture = if is_live { crop(&picture, [&scene.rings, region]) } else { picture };
        if is_live {
            // Past anstream, which drops every escape when colours are off.
            write!(io::stdout(), "{CLEAR_SCREEN}")?;
        }
        let width =
            terminal::size().ok().filter(|_| is_live).map_or(80, |(width, _)| width.max(20));
        let [legend, caption] =
            [LEGEND, &caption(scene, &story)].map(|text| textwrap::fill(text, usize::from(width)));
        writeln!(out, "{}\n\n{picture}\n{legend}\n\n{caption}", scene.title)?;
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

fn picture(board: &Board, scene: &Scene, region: &[Pos], lamps: &[Pos], crosses: &[Pos]) -> String {
    let usual = drawing::with_lamps(board, lamps);
    let mut glyphs: Vec<Glyph> = board.iter().map(|(pos, _)| usual(pos)).collect();
    let mut put = |pos: Pos, symbol, style: Option<_>| {
        let glyph = &mut glyphs[board.index(pos)];
        *glyph = (symbol, style.unwrap_or(glyph.1));
    };
    region.iter().for_each(|&pos| put(pos, ',', Some(drawing::REGION)));
    crosses.iter().for_each(|&pos| put(pos, 'x', None));
    if let Some(wolf) = &scene.wolf {
        wolf.lamps.iter().for_each(|&pos| put(pos, 'A', Some(drawing::LAMP)));
        for &(pos, mark) in &wolf.marks {
            match mark {
                FaultMark::Unmet => put(pos, '%', Some(drawing::MARKED)),
                FaultMark::Clash => put(pos, '!', Some(drawing::MARKED)),
                FaultMark::Open | FaultMark::Dark => put(pos, '?', None),
                FaultMark::Trap => {}
            }
        }
    }
    for &pos in &scene.rings {
        put(pos, if lamps.contains(&pos) { '*' } else { '@' }, Some(drawing::MARKED));
    }
    drawing::draw(board, |pos| glyphs[board.index(pos)])
}

/// The rows that fit the terminal, around those in play.
fn crop(picture: &str, in_play: [&[Pos]; 2]) -> String {
    let height = terminal::size().map_or(usize::MAX, |(_, height)| height.into());
    let (rows, room) = (picture.lines().count(), height.saturating_sub(TEXT_LINES).max(5));
    let focus = in_play.into_iter().find_map(|cells| cells.get(cells.len() / 2));
    let first =
        focus.map_or(0, |pos| pos.row).saturating_sub(room / 2).min(rows.saturating_sub(room));
    let mut shown: String = picture.split_inclusive('\n').skip(first).take(room).collect();
    if rows > room {
        let _ = write!(shown, " (rows {first} to {} of {rows})", first + room - 1);
    }
    shown
}

fn caption(scene: &Scene, story: &Story) -> String {
    let mut lines = vec![scene.say.clone(), scene.note.clone()];
    lines.extend(scene.table.iter().skip(1).map(|[what, _, ours]| format!("{what} {ours}.")));
    if let Some(pulls) = &scene.pulls {
        lines.extend(["α", "β", "δ"].iter().zip(&pulls.each).map(|(name, pull)| {
            let Pull { leader, big_a, big_c, target, .. } = pull;
            format!(
                "{name}:  {leader} − ({big_a:.2})·|{big_c:.2}·{leader} − {}| = {target:.2}",
                pulls.from
            )
        }));
    }
    if let Some(pack) =
        scene.pack.map(|index| &story.packs[index]).filter(|_| scene.evaluations > 0)
    {
        let leaders = pack
            .leaders
            .iter()
            .map(|wolf| format!("{} {}", wolf.name, wolf.fitness.unwrap_or_default() + wolf.age));
        lines.push(format!(
            "epoch {}, fitness: {}",
            pack.epoch,
            leaders.collect::<Vec<_>>().join(", ")
        ));
        let worst = story.curve.iter().map(|point| point.best).fold(1.0, f64::max);
        let points = story.curve.iter().step_by(story.curve.len().div_ceil(CURVE_WIDTH));
        let points = points.take_while(|point| point.evaluations <= scene.evaluations);
        lines
            .push(points.map(|point| SPARKS[(point.best / worst * 7.0).ceil() as usize]).collect());
    }
    lines.retain(|line| !line.is_empty());
    lines.join("\n") + "\n"
}
