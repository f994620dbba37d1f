//! A board and its lamps as SVG.

use super::{Board, Cell, Pos};

/// The side of a cell in the drawing's own units, and in pixels unless the board is very large.
const CELL: usize = 40;
/// The most pixels that the board takes up, across or down.
const MAX_PIXELS: usize = 4000;
const MARGIN: usize = 2;

/// The digits 0 to 4 as strokes from a cell's corner, so that no font is needed.
const DIGITS: [&str; 5] = [
    "m20 10c-8.5 0-8.5 20 0 20s8.5-20 0-20",
    "m15 14l6-4v20",
    "m14 15c1-7 12-6.5 12 0c0 5-8 9-12 15h12",
    "m14.5 13c3-5 11-3.5 11 2c0 3-3 4.5-6.5 4.5c4 0 7 1.5 7 5c0 6.5-9.5 7-12 2.5",
    "m24 30v-20l-11 14h15",
];
/// A disc, and the rays around it.
const BULB: &str = "m12 20a8 8 0 1 0 16 0a8 8 0 1 0-16 0z";
const RAYS: &str = "m20 4v4m0 24v4m-16-16h4m24 0h4m-27.3-11.3l2.8 2.8m17 17l2.8 2.8\
                    m0-22.6l-2.8 2.8m-17 17l-2.8 2.8";

/// Draws a board with its lamps and their light, and a red frame around `marked`.
pub fn svg(board: &Board, lamps: &[Pos], marked: Option<Pos>) -> String {
    let square = format!("h{CELL}v{CELL}h-{CELL}z");
    let seen = board.seen_by(lamps);
    let lit = board.iter().map(|(pos, _)| pos).filter(|&pos| seen[board.index(pos)]);
    let walls = board.iter().filter(|&(_, cell)| cell != Cell::White).map(|(pos, _)| pos);
    let clues = board.iter().filter_map(|(pos, cell)| match cell {
        Cell::Clue(clue) => Some(path([pos], DIGITS[usize::from(clue)])),
        _ => None,
    });

    let (width, height) = (board.width() * CELL, board.height() * CELL);
    let across = (1..board.height()).map(|row| format!("M0 {}h{width}", row * CELL));
    let down = (1..board.width()).map(|col| format!("M{} 0v{height}", col * CELL));
    let cell_pixels = CELL.min(MAX_PIXELS / board.width().max(board.height()));
    let (outer_width, outer_height) = (width + 2 * MARGIN, height + 2 * MARGIN);
    format!(
        include_str!("picture.svg"),
        pixel_width = (outer_width * cell_pixels).div_ceil(CELL),
        pixel_height = (outer_height * cell_pixels).div_ceil(CELL),
        margin = MARGIN,
        outer_width = outer_width,
        outer_height = outer_height,
        width = width,
        height = height,
        lit = path(lit.chain(lamps.iter().copied()), &square),
        lines = across.chain(down).collect::<String>(),
        walls = path(walls, &square),
        clues = clues.collect::<String>(),
        bulbs = path(lamps.iter().copied(), BULB),
        rays = path(lamps.iter().copied(), RAYS),
        marked = path(marked, &square),
    )
}

/// Path data that repeats `shape` from the corner of each cell.
fn path(cells: impl IntoIterator<Item = Pos>, shape: &str) -> String {
    cells.into_iter().map(|pos| format!("M{} {}{shape}", pos.col * CELL, pos.row * CELL)).collect()
}
