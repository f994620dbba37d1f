//! A picture of the verdict and the whole board, however small the window.
//!
//! In a browser's own full-page screenshot the fixed adverts lie across the board. So the page is
//! shifted, and the uncovered part of each view is pasted into one picture.

use std::io::Cursor;
use std::time::Duration;

use image::{ImageFormat, RgbImage, imageops};
use lightup_core::Pos;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tracing::warn;

use super::Tab;
use super::clicks::difference;
use super::layout::Layout;
use super::page::PageBoard;
use super::tab::PageState;
use crate::browser::BrowserError;

/// How long the result page may take to draw its lamps again.
const REDRAW_DEADLINE: Duration = Duration::from_secs(5);
/// The most of a page that is taken, in device pixels a side. A 500x500 board is 9,000.
const LONGEST_SIDE: i64 = 12_000;

/// What came of one try at the picture.
enum Shot {
    Whole(RgbImage),
    /// It shows the board, but not the text with this name.
    LacksText(RgbImage, &'static str),
    /// The page has no board to take a picture of.
    NoBoard,
    /// With the cause.
    Failed(String),
}

impl Tab<'_> {
    /// Waits until the result page shows `lamps`, as it does only some time after it loads, and
    /// says whether it did.
    pub async fn await_lamps(&self, lamps: &[Pos]) -> bool {
        let is_drawn = |state: &PageState| {
            !state.same_document
                && !state.from_history
                && self.board_of(state).is_ok_and(|PageBoard { board, marks }| {
                    lamps.iter().all(|&lamp| board.get(lamp).is_some())
                        && difference(&board, &marks, lamps).is_empty()
                })
        };
        self.wait_at_most(REDRAW_DEADLINE, is_drawn).await.is_ok_and(|state| is_drawn(&state))
    }

    /// A PNG of the verdict and the board. On a page without a board, or if the pieces do not make
    /// a whole one, it is of the viewport. A picture that lacks something gets a warning.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        let mut shot = self.try_screenshot().await;
        if matches!(shot, Shot::LacksText(..) | Shot::Failed(_)) {
            // The consent dialog can arrive at any moment, and each look at the page declines it.
            let _ = self.wait_at_most(REDRAW_DEADLINE, |_| true).await;
            shot = match (shot, self.try_screenshot().await) {
                (first, Shot::NoBoard) => first,
                (_, second) => second,
            };
        }
        match shot {
            Shot::Whole(picture) => encode(&picture),
            Shot::LacksText(picture, text) => {
                warn!("the screenshot lacks {text}, because something on the page covers it");
                encode(&picture)
            }
            Shot::NoBoard => self.session.screenshot().await,
            Shot::Failed(cause) => {
                let window = self.session.screenshot().await?;
                warn!("the screenshot shows only the window as it is, because {cause}");
                Ok(window)
            }
        }
    }

    async fn try_screenshot(&self) -> Shot {
        if !self.call("has", json!(["board"])).await.unwrap_or(false) {
            return Shot::NoBoard;
        }
        let stitched = self.stitch().await;
        let _ = self.call_screenshot::<()>("restore", json!([])).await;
        if let Some(cover) = self.cover_of_page().await {
            return Shot::Failed(format!("{cover} covers the whole page"));
        }
        let (layout, picture) = match stitched {
            Ok(stitched) => stitched,
            Err(error) => return Shot::Failed(error.to_string()),
        };
        if !layout.is_board_in(&picture) {
            return Shot::Failed("its pieces do not show the whole board".into());
        }
        match layout.text_missing_from(&picture) {
            Some(text) => Shot::LacksText(picture, text),
            None => Shot::Whole(picture),
        }
    }

    /// The viewport as it is.
    pub async fn view(&self) -> Result<RgbImage, BrowserError> {
        let png = self.session.screenshot().await?;
        Ok(image::load_from_memory_with_format(&png, ImageFormat::Png)
            .map_err(unreadable)?
            .into_rgb8())
    }

    /// The picture, with the layout that it should show.
    async fn stitch(&self) -> Result<(Layout, RgbImage), BrowserError> {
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
        Ok((layout, picture))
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
