//! Draws a board and its lamps as an SVG image, by filling in the template `picture.svg`.
//!
//! Each shape below is SVG path data in relative coordinates, which start from the top left corner
//! of a cell. The same shape can therefore be drawn in any cell.

use super::{Board, Cell, Pos};

/// The side of a cell in SVG units. One unit is one pixel, unless the image is scaled down to fit
/// [`MAX_PIXELS`].
const CELL: usize = 40;
/// The largest width or height of the board in the image, in pixels.
const MAX_PIXELS: usize = 4000;
/// The width of the border around the board, in SVG units.
const MARGIN: usize = 2;

/// The shapes of the digits 0 to 4. They are drawn as strokes so that the image needs no font.
const DIGITS: [&str; 5] = [
    "m20 10c-8.5 0-8.5 20 0 20s8.5-20 0-20",
    "m15 14l6-4v20",
    "m14 15c1-7 12-6.5 12 0c0 5-8 9-12 15h12",
    "m14.5 13c3-5 11-3.5 11 2c0 3-3 4.5-6.5 4.5c4 0 7 1.5 7 5c0 6.5-9.5 7-12 2.5",
    "m24 30v-20l-11 14h15",
];
/// The disc in the middle of a lamp.
const BULB: &str = "m12 20a8 8 0 1 0 16 0a8 8 0 1 0-16 0z";
/// The eight short rays around a lamp's disc.
const RAYS: &str = "m20 4v4m0 24v4m-16-16h4m24 0h4m-27.3-11.3l2.8 2.8m17 17l2.8 2.8\
                    m0-22.6l-2.8 2.8m-17 17l-2.8 2.8";

/// Returns an SVG image of a board with its lamps and the cells that they light. If `marked` is
/// given, that cell gets a red frame.
pub fn svg(board: &Board, lamps: &[Pos], marked: Option<Pos>) -> String {
    let is_lit = board.seen_by(lamps);
    let mut lit_cells = Vec::new();
    let mut walls = Vec::new();
    let mut clues = String::new();
    for (pos, cell) in board.iter() {
        if is_lit[board.index(pos)] {
            lit_cells.push(pos);
        }
        if cell != Cell::White {
            walls.push(pos);
        }
        if let Cell::Clue(clue) = cell {
            clues += &path(&[pos], DIGITS[usize::from(clue)]);
        }
    }
    // `seen_by` does not count a lamp as lighting its own cell.
    lit_cells.extend(lamps);

    let (width, height) = (board.width() * CELL, board.height() * CELL);
    let (outer_width, outer_height) = (width + 2 * MARGIN, height + 2 * MARGIN);
    let longest_side = board.width().max(board.height());
    let cell_pixels = CELL.min(MAX_PIXELS / longest_side);
    let square = format!("h{CELL}v{CELL}h-{CELL}z");
    format!(
        include_str!("picture.svg"),
        pixel_width = (outer_width * cell_pixels).div_ceil(CELL),
        pixel_height = (outer_height * cell_pixels).div_ceil(CELL),
        margin = MARGIN,
        outer_width = outer_width,
        outer_height = outer_height,
        width = width,
        height = height,
        lit = path(&lit_cells, &square),
        lines = grid_lines(board),
        walls = path(&walls, &square),
        clues = clues,
        bulbs = path(lamps, BULB),
        rays = path(lamps, RAYS),
        marked = path(marked.as_slice(), &square),
    )
}

/// Returns SVG path data for the lines between the board's rows and between its columns.
fn grid_lines(board: &Board) -> String {
    let (width, height) = (board.width() * CELL, board.height() * CELL);
    let horizontal = (1..board.height()).map(|row| format!("M0 {}h{width}", row * CELL));
    let vertical = (1..board.width()).map(|col| format!("M{} 0v{height}", col * CELL));
    horizontal.chain(vertical).collect()
}

/// Returns SVG path data that draws `shape` once in each of the `cells`.
fn path(cells: &[Pos], shape: &str) -> String {
    cells.iter().map(|pos| format!("M{} {}{shape}", pos.col * CELL, pos.row * CELL)).collect()
}
