//! Where the board and the texts stand on the page, and whether a picture really shows them.
//!
//! The checks read the picture's own pixels. So they notice a piece that is blank, covered or out of
//! place, whatever has caused that, and whatever the site's colours are.

use std::collections::HashMap;

use image::{Rgb, RgbImage};
use serde::Deserialize;

/// A part of the viewport, or beyond it, in device pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

/// See `measure` in screenshot.js.
#[derive(Deserialize)]
pub struct Layout {
    /// The part of the page that the picture is of.
    pub subject: Rect,
    /// The part of the viewport that the fixed adverts leave free.
    pub free: Rect,
    cells: Vec<CellSample>,
    /// The words of the verdict.
    verdict: Vec<Word>,
    /// The words of the line that names the puzzle.
    info: Vec<Word>,
}

/// A point at which a cell shows its background.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CellSample {
    corner: (i64, i64),
    classes: String,
    is_white: bool,
}

#[derive(Deserialize)]
struct Word {
    place: Rect,
    colour: [u8; 3],
}

impl Layout {
    /// Whether cells of one kind have one colour in `picture`, and white ones another than black ones.
    pub fn is_board_in(&self, picture: &RgbImage) -> bool {
        let is_alike = |a: Rgb<u8>, b: Rgb<u8>| (0..3).all(|i| a[i].abs_diff(b[i]) < 32);
        let mut kinds = HashMap::new();
        for CellSample { corner: (x, y), classes, is_white } in &self.cells {
            let Some(colour) = self.pixel(picture, *x, *y) else { return false };
            if !is_alike(*kinds.entry((*is_white, classes)).or_insert(colour), colour) {
                return false;
            }
        }
        let colours = |white| kinds.iter().filter(move |((is_white, _), _)| *is_white == white);
        colours(true).all(|(_, white)| colours(false).all(|(_, black)| !is_alike(*white, *black)))
    }

    /// The name of the first text of which `picture` lacks a word.
    pub fn text_missing_from(&self, picture: &RgbImage) -> Option<&'static str> {
        let texts =
            [("the verdict", &self.verdict), ("the line that names the puzzle", &self.info)];
        for (name, words) in texts {
            if !words.iter().all(|word| self.is_word_in(picture, word)) {
                return Some(name);
            }
        }
        None
    }

    /// Whether both the upper and the lower half of a word's place have strokes of its colour.
    fn is_word_in(&self, picture: &RgbImage, word: &Word) -> bool {
        let Rect { left, top, right, bottom } = word.place;
        let middle = (top + bottom) / 2;
        [top..middle, middle..bottom].into_iter().all(|rows| {
            let mut counts: HashMap<Rgb<u8>, usize> = HashMap::new();
            for y in rows {
                for colour in (left..right).filter_map(|x| self.pixel(picture, x, y)) {
                    *counts.entry(colour).or_default() += 1;
                }
            }
            let background = counts.iter().max_by_key(|(_, count)| **count);
            let Some((&background, _)) = background else { return false };
            counts.keys().any(|&colour| is_stroke(colour, Rgb(word.colour), background))
        })
    }

    fn pixel(&self, picture: &RgbImage, x: i64, y: i64) -> Option<Rgb<u8>> {
        let x = u32::try_from(x - self.subject.left).ok()?;
        let y = u32::try_from(y - self.subject.top).ok()?;
        picture.get_pixel_checked(x, y).copied()
    }
}

/// Whether `colour` is a mix of `ink` and `background` with enough ink. Letters are drawn with
/// smoothed edges, so a thin one may have no pixel of pure ink.
fn is_stroke(colour: Rgb<u8>, ink: Rgb<u8>, background: Rgb<u8>) -> bool {
    const INK_PERCENTAGES: [i32; 7] = [40, 50, 60, 70, 80, 90, 100];
    const TOLERANCE: i32 = 24;
    let is_mix = |percent: i32| {
        (0..3).all(|channel| {
            let mix = (percent * i32::from(ink[channel])
                + (100 - percent) * i32::from(background[channel]))
                / 100;
            (i32::from(colour[channel]) - mix).abs() <= TOLERANCE
        })
    };
    !is_mix(0) && INK_PERCENTAGES.into_iter().any(is_mix)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(width: i64, height: i64) -> Layout {
        let subject = Rect { left: 0, top: 0, right: width, bottom: height };
        Layout { subject, free: subject, cells: Vec::new(), verdict: Vec::new(), info: Vec::new() }
    }

    #[test]
    fn a_blank_a_shifted_or_a_cut_piece_is_no_whole_board() {
        let board = "..#.#...#.";
        let cells = (0..).zip(board.chars()).map(|(x, kind)| CellSample {
            corner: (x, 0),
            classes: kind.into(),
            is_white: kind == '.',
        });
        let layout = Layout { cells: cells.collect(), ..layout(10, 1) };
        let is_shown = |pixels: &str| {
            let grey = |x: u32, _| Rgb([5 * pixels.as_bytes()[x as usize]; 3]);
            layout.is_board_in(&RgbImage::from_fn(pixels.len() as u32, 1, grey))
        };
        assert!(is_shown(board));
        for pixels in ["..#.#.....", "..........", "..#.#..#..", "..#.#"] {
            assert!(!is_shown(pixels), "{pixels}");
        }
    }

    #[test]
    fn a_word_is_shown_only_by_strokes_of_its_own_colour_in_both_halves() {
        let mut layout = layout(4, 2);
        layout.verdict.push(Word { place: layout.subject, colour: [0, 128, 0] });
        let missing = |rows: [&str; 2]| {
            let colour = |x: u32, y: u32| match rows[y as usize].as_bytes()[x as usize] {
                b'G' => Rgb([0, 128, 0]),
                b'g' => Rgb([128, 191, 128]),
                b'K' => Rgb([0, 0, 0]),
                b'R' => Rgb([204, 51, 51]),
                _ => Rgb([255, 255, 255]),
            };
            layout.text_missing_from(&RgbImage::from_fn(4, 2, colour))
        };
        assert_eq!(missing([".G..", "..G."]), None, "green strokes on white");
        assert_eq!(missing([".g..", "..g."]), None, "thin strokes, half green and half white");
        for (rows, what) in [
            (["RRRR", "RRRR"], "a red banner"),
            (["GGGG", "GGGG"], "a banner in the verdict's own colour"),
            ([".K..", "..K."], "a banner with black text"),
            (["RRRR", "..G."], "a banner over the upper half"),
        ] {
            assert_eq!(missing(rows), Some("the verdict"), "{what}");
        }
    }
}
