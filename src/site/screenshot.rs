//! A picture of the verdict and the whole board, however small the window.
//!
//! In a browser's own full-page screenshot the fixed adverts lie across the board. So the page is
//! shifted, and the uncovered part of each view is pasted into one picture.

use std::io::Cursor;
use std::time::Duration;

use image::{ImageFormat, RgbImage, imageops};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::clicks::difference;
use super::page::PageBoard;
use super::tab::PageState;
use super::{SiteError, Tab};
use crate::browser::BrowserError;
use crate::puzzle::Pos;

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

impl Tab<'_> {
    /// Waits until the page shows `lamps`, as the result page does only some time after it loads.
    pub async fn await_lamps(&self, lamps: &[Pos]) -> Result<(), SiteError> {
        let drawn = |state: &PageState| {
            self.board_of(state).is_ok_and(|PageBoard { board, marks }| {
                lamps.iter().all(|&lamp| board.get(lamp).is_some())
                    && difference(&board, &marks, lamps).is_empty()
            })
        };
        self.wait_at_most(REDRAW_DEADLINE, drawn).await.map(drop)
    }

    /// A PNG of the verdict and the board or, on a page without a board, of the viewport.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        let mut state = self.wait_at_most(REDRAW_DEADLINE, |_| true).await;
        if !state.as_ref().is_ok_and(|state| state.html.is_some()) {
            return self.session.screenshot().await;
        }
        let mut picture = self.stitch().await?;
        // The consent dialog can arrive at any moment, this one included.
        state = self.call("state", json!([])).await.map_err(SiteError::from);
        if state.is_ok_and(|state| state.consent)
            && self.wait_at_most(REDRAW_DEADLINE, |_| true).await.is_ok()
        {
            picture = self.stitch().await?;
        }
        if let Some(cover) = self.cover_of_page().await {
            tracing::warn!("the screenshot shows only {cover}, which covers the whole page");
        }
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png).map_err(unreadable)?;
        Ok(png.into_inner())
    }

    /// The viewport as it is.
    pub async fn view(&self) -> Result<RgbImage, BrowserError> {
        let png = self.session.screenshot().await?;
        Ok(image::load_from_memory_with_format(&png, ImageFormat::Png)
            .map_err(unreadable)?
            .into_rgb8())
    }

    async fn stitch(&self) -> Result<RgbImage, BrowserError> {
        let [subject, free]: [Rect; 2] = self.call_screenshot("measure", json!([])).await?;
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
        self.call_screenshot::<()>("restore", json!([])).await?;
        Ok(picture)
    }

    async fn call_screenshot<T: DeserializeOwned>(
        &self,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        self.call_through(include_str!("screenshot.js"), "screenshotPage(page)", method, args).await
    }
}

fn unreadable(error: image::ImageError) -> BrowserError {
    BrowserError::Command { doing: "taking a screenshot", source: error.into() }
}
