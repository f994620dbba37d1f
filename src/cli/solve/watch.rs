//! `solve --watch`: the demo's scenes, in the terminal.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use crate::cli::drawing::{self, Glyph};
use crate::demo::{FaultMark, Scene, Speed, Story};
use crate::puzzle::{Board, Pos};
use crate::solver::{Solution, SolveOptions};

const LEGEND: &str = "* lamp  x cross  @ ringed  A the wolf's lamp  , region\n\
                      % not met  ! lamps see each other  ? dark or open";
const SPARKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const CURVE_WIDTH: usize = 60;
/// The lines of a frame that are not the board, with room for sentences that wrap.
const TEXT_LINES: usize = 13;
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
        writeln!(out, "{}\n\n{picture}\n{LEGEND}\n\n{}", scene.title, caption(scene, &story))?;
        out.flush()?;
        if is_live {
            std::thread::sleep(speed.scale(scene.seconds));
        }
    }
    Ok(solution)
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
    let height = terminal_size::terminal_size().map_or(usize::MAX, |(_, height)| height.0.into());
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
    if let Some(pack) = scene.pack.map(|index| &story.packs[index]) {
        let leaders =
            pack.leaders.iter().map(|it| format!("{} {}", it.name, it.fitness.unwrap_or_default()));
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
