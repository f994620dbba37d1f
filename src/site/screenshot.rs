//! A picture of the verdict and the whole board, however small the window.
//!
//! In a browser's own full-page screenshot the fixed adverts lie across the board. So the page is
//! shifted, and the uncovered part of each view is pasted into one picture.

use std::collections::HashMap;
use std::io::Cursor;
use std::time::Duration;

use image::{ImageFormat, Rgb, RgbImage, imageops};
use lightup_core::Pos;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Tab;
use super::clicks::difference;
use super::page::PageBoard;
use super::tab::PageState;
use crate::browser::BrowserError;

/// How long the result page may take to draw its lamps again.
const REDRAW_DEADLINE: Duration = Duration::from_secs(5);
/// The most of a page that is taken, in device pixels a side. A 500x500 board is 9,000.
const LONGEST_SIDE: i64 = 12_000;

/// A part of the viewport, or beyond it, in device pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
struct Rect {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
}

/// See `measure` in screenshot.js.
#[derive(Deserialize)]
struct Layout {
    subject: Rect,
    free: Rect,
    cells: Vec<CellSample>,
}

/// A point at which a cell shows its background.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CellSample {
    corner: (i64, i64),
    classes: String,
    is_white: bool,
}

impl Layout {
    /// Whether cells of one kind have one colour in `picture`, and white ones another than black
    /// ones. A piece that is blank, covered or out of place breaks that, whatever the site's colours.
    fn is_shown_by(&self, picture: &RgbImage) -> bool {
        let is_alike = |a: &Rgb<u8>, b: &Rgb<u8>| (0..3).all(|i| a[i].abs_diff(b[i]) < 32);
        let mut kinds = HashMap::new();
        let is_even = self.cells.iter().all(|CellSample { corner: (x, y), classes, is_white }| {
            let colour = picture
                .get_pixel_checked((x - self.subject.left) as u32, (y - self.subject.top) as u32);
            colour.is_some_and(|colour| {
                is_alike(kinds.entry((*is_white, classes)).or_insert(colour), colour)
            })
        });
        let colours = |white| kinds.iter().filter(move |((is_white, _), _)| *is_white == white);
        is_even
            && colours(true)
                .all(|(_, white)| colours(false).all(|(_, black)| !is_alike(white, black)))
    }
}

impl Tab<'_> {
    /// Waits until the result page shows `lamps`, as it does only some time after it loads, and
    /// says whether it did.
    pub async fn await_lamps(&self, lamps: &[Pos]) -> bool {
        let is_drawn = |state: &PageState| {
            state.answers_done
                && self.board_of(state).is_ok_and(|PageBoard { board, marks }| {
                    lamps.iter().all(|&lamp| board.get(lamp).is_some())
                        && difference(&board, &marks, lamps).is_empty()
                })
        };
        self.wait_at_most(REDRAW_DEADLINE, is_drawn).await.is_ok_and(|state| is_drawn(&state))
    }

    /// A PNG of the verdict and the board. On a page without a board, or if the pieces do not make
    /// a whole one, it is of the viewport.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        let mut lack = None;
        for try_number in 0..2 {
            if !self.call("has", json!(["board"])).await.unwrap_or(false) {
                break;
            }
            // The consent dialog can arrive at any moment, and each look at the page declines it.
            if try_number > 0 {
                let _ = self.wait_at_most(REDRAW_DEADLINE, |_| true).await;
            }
            let stitched = self.stitch().await;
            let _ = self.call_screenshot::<()>("restore", json!([])).await;
            lack = Some(match (stitched, self.cover_of_page().await) {
                (_, Some(cover)) => format!("{cover} covers the whole page"),
                (Ok(Some(picture)), None) => return encode(&picture),
                (Ok(None), None) => "its pieces do not show the whole board".into(),
                (Err(error), None) => error.to_string(),
            });
        }
        let window = self.session.screenshot().await?;
        if let Some(lack) = lack {
            tracing::warn!("the screenshot shows only the window as it is, because {lack}");
        }
        Ok(window)
    }

    /// The viewport as it is.
    pub async fn view(&self) -> Result<RgbImage, BrowserError> {
        let png = self.session.screenshot().await?;
        Ok(image::load_from_memory_with_format(&png, ImageFormat::Png)
            .map_err(unreadable)?
            .into_rgb8())
    }

    /// `None` if the pieces do not show the board.
    async fn stitch(&self) -> Result<Option<RgbImage>, BrowserError> {
        let layout: Layout = self.call_screenshot("measure", json!([])).await?;
        let Layout { subject, free, .. } = layout;
        let width = (subject.right - subject.left).clamp(1, LONGEST_SIDE);
        let height = (subject.bottom - subject.top).clamp(1, LONGEST_SIDE);
        let tile_width = (free.right - free.left).max(50) as u32;
        let tile_height = (free.bottom - free.top).max(50) as u32;

        let mut picture = RgbImage::new(width as u32, height as u32);
        for y in (0..height).step_by(tile_height as usize) {
            for x in (0..width).step_by(tile_width as usize) {
                let shift = [free.left - subject.left - x, free.top - subject.top - y];
                self.call_screenshot::<()>("shift", json!(shift)).await?;
                let view = self.view().await?;
                let tile = imageops::crop_imm(
                    &view,
                    free.left as u32,
                    free.top as u32,
                    tile_width,
                    tile_height,
                );
                imageops::replace(&mut picture, &*tile, x, y);
            }
        }
        Ok(Some(picture).filter(|picture| layout.is_shown_by(picture)))
    }

    async fn call_screenshot<T: DeserializeOwned>(
        &self,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        self.call_through(include_str!("screenshot.js"), "screenshotPage(page)", method, args).await
    }
}

fn encode(picture: &RgbImage) -> Result<Vec<u8>, BrowserError> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).map_err(unreadable)?;
    Ok(png.into_inner())
}

fn unreadable(error: image::ImageError) -> BrowserError {
    BrowserError::Command { doing: "taking a screenshot", cause: error.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_a_shifted_or_a_cut_piece_is_no_whole_board() {
        let board = "..#.#...#.";
        let cells = (0..).zip(board.chars()).map(|(x, kind)| CellSample {
            corner: (x, 0),
            classes: kind.into(),
            is_white: kind == '.',
        });
        let subject = Rect { left: 0, top: 0, right: 10, bottom: 1 };
        let layout = Layout { subject, free: subject, cells: cells.collect() };
        let is_shown = |pixels: &str| {
            let grey = |x: u32, _| Rgb([5 * pixels.as_bytes()[x as usize]; 3]);
            layout.is_shown_by(&RgbImage::from_fn(pixels.len() as u32, 1, grey))
        };
        assert!(is_shown(board));
        for pixels in ["..#.#.....", "..........", "..#.#..#..", "..#.#"] {
            assert!(!is_shown(pixels), "{pixels}");
        }
    }
}
