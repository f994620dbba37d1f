//! Checks that a screenshot really shows the board, the site's verdict and the puzzle's name.
//!
//! The page reports where those things are, as a [`Layout`], and the checks read the screenshot's
//! pixels at those places. So they notice a part that is blank, covered or shifted, whatever the
//! cause, and they do not depend on the site's colours.

use std::collections::HashMap;

use image::{Rgb, RgbImage};
use serde::Deserialize;

/// A rectangle in device pixels, relative to the viewport. It may extend beyond the viewport.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    pub fn width(self) -> i64 {
        self.right - self.left
    }

    pub fn height(self) -> i64 {
        self.bottom - self.top
    }
}

/// The positions of the things on a page, as returned by `measure` in screenshot.js.
#[derive(Deserialize)]
pub struct Layout {
    /// The part of the page that the screenshot shows.
    pub subject: Rect,
    /// The part of the viewport that no fixed advert covers.
    pub free: Rect,
    cells: Vec<CellSample>,
    /// The words of the verdict.
    verdict: Vec<Word>,
    /// The words of the line that names the puzzle.
    info: Vec<Word>,
}

/// One cell of the board, and the point at which to sample its colour.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CellSample {
    /// The `(x, y)` of a point near the cell's corner, where no digit or lamp hides its background.
    corner: (i64, i64),
    /// The cell's CSS classes. Cells with the same classes have the same background.
    classes: String,
    is_white: bool,
}

/// One word of text on the page.
#[derive(Deserialize)]
struct Word {
    place: Rect,
    /// The colour of its letters, as red, green and blue.
    colour: [u8; 3],
}

impl Layout {
    /// Returns whether `image` shows the whole board. It does if all cells with the same classes
    /// have the same colour, and no white cell has the colour of a black cell.
    pub fn is_board_in(&self, image: &RgbImage) -> bool {
        let mut white_colours = HashMap::new();
        let mut black_colours = HashMap::new();
        for cell in &self.cells {
            let (x, y) = cell.corner;
            let Some(colour) = self.pixel(image, x, y) else { return false };
            let by_classes = if cell.is_white { &mut white_colours } else { &mut black_colours };
            let first_with_these_classes = *by_classes.entry(&cell.classes).or_insert(colour);
            if !are_alike(first_with_these_classes, colour) {
                return false;
            }
        }

        for &white in white_colours.values() {
            if black_colours.values().any(|&black| are_alike(white, black)) {
                return false;
            }
        }
        true
    }

    /// Returns the name of a text that `image` does not fully show, or `None` if it shows both.
    pub fn text_missing_from(&self, image: &RgbImage) -> Option<&'static str> {
        let texts =
            [("the verdict", &self.verdict), ("the line that names the puzzle", &self.info)];
        for (name, words) in texts {
            if !words.iter().all(|word| self.is_word_in(image, word)) {
                return Some(name);
            }
        }
        None
    }

    /// Returns whether `image` shows `word`. The upper and the lower half are checked separately,
    /// so that a banner over just one half is noticed.
    fn is_word_in(&self, image: &RgbImage, word: &Word) -> bool {
        let middle = (word.place.top + word.place.bottom) / 2;
        let upper_half = Rect { bottom: middle, ..word.place };
        let lower_half = Rect { top: middle, ..word.place };
        let ink = Rgb(word.colour);
        self.has_letters(image, upper_half, ink) && self.has_letters(image, lower_half, ink)
    }

    /// Returns whether `area` has any pixel of a letter in the colour `ink`. The area's most common
    /// colour is taken to be its background.
    fn has_letters(&self, image: &RgbImage, area: Rect, ink: Rgb<u8>) -> bool {
        let mut counts: HashMap<Rgb<u8>, usize> = HashMap::new();
        for y in area.top..area.bottom {
            for x in area.left..area.right {
                if let Some(colour) = self.pixel(image, x, y) {
                    *counts.entry(colour).or_default() += 1;
                }
            }
        }
        let most_common = counts.iter().max_by_key(|(_, count)| **count);
        let Some((&background, _)) = most_common else { return false };
        counts.keys().any(|&colour| is_letter_pixel(colour, ink, background))
    }

    /// Returns the colour that `image` has for a point of the page, or `None` if the point is
    /// outside the image.
    fn pixel(&self, image: &RgbImage, x: i64, y: i64) -> Option<Rgb<u8>> {
        let x = u32::try_from(x - self.subject.left).ok()?;
        let y = u32::try_from(y - self.subject.top).ok()?;
        image.get_pixel_checked(x, y).copied()
    }
}

/// Returns whether two colours are nearly the same in each of red, green and blue.
fn are_alike(first: Rgb<u8>, second: Rgb<u8>) -> bool {
    const CLEAR_DIFFERENCE: u8 = 32;
    (0..3).all(|channel| first[channel].abs_diff(second[channel]) < CLEAR_DIFFERENCE)
}

/// Returns whether `colour` could be part of a letter that is drawn in `ink` on `background`.
///
/// Letters are anti-aliased, so a thin one may have no pixel of pure ink. Any blend with at least
/// 40% ink counts, unless it looks like the plain background.
fn is_letter_pixel(colour: Rgb<u8>, ink: Rgb<u8>, background: Rgb<u8>) -> bool {
    const INK_PERCENTAGES: [i32; 7] = [40, 50, 60, 70, 80, 90, 100];
    const TOLERANCE: i32 = 24;
    let matches_blend = |ink_percent: i32| {
        (0..3).all(|channel| {
            let from_ink = ink_percent * i32::from(ink[channel]);
            let from_background = (100 - ink_percent) * i32::from(background[channel]);
            let blend = (from_ink + from_background) / 100;
            (i32::from(colour[channel]) - blend).abs() <= TOLERANCE
        })
    };
    let is_background = matches_blend(0);
    !is_background && INK_PERCENTAGES.into_iter().any(matches_blend)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a layout of this size with no cells and no words.
    fn empty_layout(width: i64, height: i64) -> Layout {
        let subject = Rect { left: 0, top: 0, right: width, bottom: height };
        Layout { subject, free: subject, cells: Vec::new(), verdict: Vec::new(), info: Vec::new() }
    }

    /// Draws an image from text, with one pixel for each symbol.
    fn draw(rows: &[&str]) -> RgbImage {
        RgbImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
            match rows[y as usize].as_bytes()[x as usize] {
                b'.' => Rgb([255, 255, 255]), // white
                b'K' => Rgb([0, 0, 0]),       // black
                b'G' => Rgb([0, 128, 0]),     // green
                b'g' => Rgb([128, 191, 128]), // half green and half white
                b'R' => Rgb([204, 51, 51]),   // red
                b'l' => Rgb([230, 230, 230]), // light grey
                b'd' => Rgb([175, 175, 175]), // darker grey
                other => panic!("no colour for {other}"),
            }
        })
    }

    #[test]
    fn a_blank_shifted_or_truncated_image_does_not_show_the_board() {
        // The board is one row with one pixel for each cell. White cells are light grey (`l`), and
        // black cells are darker grey (`d`).
        let board = "lldldllldl";
        let mut layout = empty_layout(10, 1);
        for (x, symbol) in board.chars().enumerate() {
            let corner = (x as i64, 0);
            layout.cells.push(CellSample {
                corner,
                classes: symbol.into(),
                is_white: symbol == 'l',
            });
        }

        assert!(layout.is_board_in(&draw(&[board])));
        for (pixels, flaw) in [
            ("lldldlllll", "the right half is blank"),
            ("llllllllll", "the whole image is blank"),
            ("lldldlldll", "the right half is shifted"),
            ("lldld", "the right half is cut off"),
        ] {
            assert!(!layout.is_board_in(&draw(&[pixels])), "{flaw}");
        }
    }

    #[test]
    fn a_word_is_shown_only_if_both_its_halves_have_letters_in_its_colour() {
        // The verdict is one green word that fills the whole image.
        let mut layout = empty_layout(4, 2);
        layout.verdict.push(Word { place: layout.subject, colour: [0, 128, 0] });
        let missing_text = |rows: [&str; 2]| layout.text_missing_from(&draw(&rows));

        assert_eq!(missing_text([".G..", "..G."]), None, "green letters on white");
        assert_eq!(missing_text([".g..", "..g."]), None, "thin letters, half green and half white");
        for (rows, cover) in [
            (["RRRR", "RRRR"], "a red banner"),
            (["GGGG", "GGGG"], "a banner in the verdict's own colour"),
            ([".K..", "..K."], "a banner with black text"),
            (["RRRR", "..G."], "a banner over the upper half"),
        ] {
            assert_eq!(missing_text(rows), Some("the verdict"), "{cover}");
        }
    }
}
