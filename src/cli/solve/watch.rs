//! `solve --watch`: the demo's scenes, in the terminal.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use crate::cli::drawing::{self, Glyph};
use crate::demo::{Broken, Scene, Speed, Story};
use crate::puzzle::{Board, Pos};
use crate::solver::{Solution, SolveOptions};

const LEGEND: &str = "* lamp  x cross  @ cause  A alpha's lamp  o O some, most wolves\n\
                      , region  ? dark  ! lamps see each other  % number not met";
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
    for scene in &story.scenes {
        lamps.extend(&scene.lamps);
        crosses.extend(&scene.crosses);
        let picture = picture(board, scene, &lamps, &crosses);
        let (name, sentence) = scene.phase.explained();
        let (picture, caption) =
            (if is_live { crop(&picture, scene) } else { picture }, caption(scene, &story));
        if is_live {
            // Past anstream, which drops every escape when colours are off.
            write!(io::stdout(), "{CLEAR_SCREEN}")?;
        }
        writeln!(out, "{name}: {sentence}\n\n{picture}\n{LEGEND}\n\n{caption}")?;
        out.flush()?;
        if is_live {
            std::thread::sleep(speed.scale(scene.seconds + scene.travel));
        }
    }
    Ok(solution)
}

fn picture(board: &Board, scene: &Scene, lamps: &[Pos], crosses: &[Pos]) -> String {
    let all_lamps = [lamps, &scene.found].concat();
    let usual = drawing::with_lamps(board, &all_lamps);
    let mut glyphs: Vec<Glyph> = board.iter().map(|(pos, _)| usual(pos)).collect();
    let mut put = |pos: Pos, symbol, style: Option<_>| {
        let glyph = &mut glyphs[board.index(pos)];
        *glyph = (symbol, style.unwrap_or(glyph.1));
    };
    scene.region.iter().for_each(|&pos| put(pos, ',', Some(drawing::REGION)));
    crosses.iter().for_each(|&pos| put(pos, 'x', None));
    let of_kind =
        |kind| scene.broken.iter().filter(move |(_, rule)| *rule == kind).map(|(pos, _)| *pos);
    of_kind(Broken::Dark).for_each(|pos| put(pos, '?', None));
    scene.heat.iter().for_each(|&(pos, share)| put(pos, if share > 0.5 { 'O' } else { 'o' }, None));
    scene.ghosts.iter().for_each(|&pos| put(pos, 'A', Some(drawing::LAMP)));
    of_kind(Broken::Clash).for_each(|pos| put(pos, '!', Some(drawing::MARKED)));
    of_kind(Broken::Clue).for_each(|pos| put(pos, '%', Some(drawing::MARKED)));
    for &pos in &scene.causes {
        put(pos, if lamps.contains(&pos) { '*' } else { '@' }, Some(drawing::MARKED));
    }
    drawing::draw(board, |pos| glyphs[board.index(pos)])
}

/// The rows that fit the terminal, around those in play.
fn crop(picture: &str, scene: &Scene) -> String {
    let height = terminal_size::terminal_size().map_or(usize::MAX, |(_, height)| height.0.into());
    let (rows, room) = (picture.lines().count(), height.saturating_sub(TEXT_LINES).max(5));
    let focus =
        [&scene.causes, &scene.region].into_iter().find_map(|cells| cells.get(cells.len() / 2));
    let first =
        focus.map_or(0, |pos| pos.row).saturating_sub(room / 2).min(rows.saturating_sub(room));
    let mut shown: String = picture.split_inclusive('\n').skip(first).take(room).collect();
    if rows > room {
        let _ = write!(shown, " (rows {first} to {} of {rows})", first + room - 1);
    }
    shown
}

fn caption(scene: &Scene, story: &Story) -> String {
    let mut lines = vec![scene.say.clone()];
    if let Some(pack) = &scene.pack {
        let leaders = ["alpha", "beta", "delta"]
            .iter()
            .zip(&pack.leaders)
            .map(|(wolf, fitness)| format!("{wolf} {fitness}"));
        lines.push(format!(
            "epoch {}, fitness: {}",
            pack.epoch,
            leaders.collect::<Vec<_>>().join(", ")
        ));
        let worst = story.curve.iter().map(|point| point.fitness).fold(1.0, f64::max);
        let points =
            story.curve[..pack.points].iter().step_by(story.curve.len().div_ceil(CURVE_WIDTH));
        lines.push(
            points.map(|point| SPARKS[(point.fitness / worst * 7.0).ceil() as usize]).collect(),
        );
    }
    lines.extend(scene.note.clone());
    lines.join("\n") + "\n"
}
