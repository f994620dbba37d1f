//! Takes a screenshot of the site's verdict and the whole board, however small the window is.
//!
//! A browser's own full-page screenshot would show the site's fixed advert bars across the board.
//! So the bot shifts the page under those bars, captures the uncovered part of the viewport each
//! time, and stitches these *tiles* into one image. screenshot.js does the shifting.

use std::io::Cursor;
use std::time::Duration;

use image::{ImageFormat, RgbImage, imageops};
use lightup_core::Pos;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tracing::warn;

use super::Tab;
use super::clicks::wrong_cells;
use super::layout::Layout;
use super::page::PageBoard;
use super::tab::PageState;
use crate::browser::BrowserError;

/// How long to wait for the result page to draw its lamps, or for a consent dialog to close.
const SETTLE_TIMEOUT: Duration = Duration::from_secs(5);
/// The largest width and height of a screenshot, in device pixels. A 500x500 board needs 9,000.
const MAX_SIDE: i64 = 12_000;
/// The smallest width and height of a tile, which limits the number of tiles in a tiny window.
const MIN_TILE_SIDE: i64 = 50;

/// The result of trying to stitch a screenshot.
enum Capture {
    Complete(RgbImage),
    /// The image shows the board, but something covers a text. `text` says which one.
    TextCovered {
        image: RgbImage,
        text: &'static str,
    },
    /// The page has no board.
    NoBoard,
    /// Stitching failed. The string is the reason, worded for the user.
    Failed(String),
}

impl Tab<'_> {
    /// Waits until the result page shows exactly `lamps`, because it draws them some time after it
    /// loads. Returns false if they do not appear in time.
    pub async fn await_lamps(&self, lamps: &[Pos]) -> bool {
        let shows_lamps = |state: &PageState| self.is_result_page_with(lamps, state);
        match self.wait_at_most(SETTLE_TIMEOUT, shows_lamps).await {
            Ok(last_state) => shows_lamps(&last_state),
            Err(_) => false,
        }
    }

    /// Returns whether `state` is of a new page whose board has exactly these lamps.
    fn is_result_page_with(&self, lamps: &[Pos], state: &PageState) -> bool {
        if state.same_document || state.from_history {
            return false;
        }
        let Ok(PageBoard { board, marks }) = self.board_of(state) else { return false };
        let are_all_on_board = lamps.iter().all(|&lamp| board.get(lamp).is_some());
        are_all_on_board && wrong_cells(&board, &marks, lamps).is_empty()
    }

    /// Returns a PNG of the verdict and the board, and logs a warning if it is incomplete. If the
    /// page has no board, or stitching fails, the PNG is a plain screenshot of the viewport.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        match self.capture_with_retry().await {
            Capture::Complete(image) => encode_png(&image),
            Capture::TextCovered { image, text } => {
                warn!("the screenshot lacks {text}, because something on the page covers it");
                encode_png(&image)
            }
            Capture::NoBoard => self.session.screenshot().await,
            Capture::Failed(cause) => {
                let viewport = self.session.screenshot().await?;
                warn!("the screenshot shows only the window as it is, because {cause}");
                Ok(viewport)
            }
        }
    }

    /// Captures the page, and retries once if the result is flawed.
    async fn capture_with_retry(&self) -> Capture {
        let first = self.capture().await;
        if matches!(first, Capture::Complete(_) | Capture::NoBoard) {
            return first;
        }
        // A consent dialog may have opened during the capture. Polling the page declines it.
        let _ = self.wait_at_most(SETTLE_TIMEOUT, |_| true).await;
        match self.capture().await {
            Capture::NoBoard => first,
            second => second,
        }
    }

    /// Stitches a screenshot, and checks from its pixels that it shows the board and the texts.
    async fn capture(&self) -> Capture {
        let has_board = self.call("has", json!(["board"])).await.unwrap_or(false);
        if !has_board {
            return Capture::NoBoard;
        }
        let stitched = self.stitch().await;
        let _ = self.call_screenshot_js::<()>("restore", json!([])).await;

        if let Some(cover) = self.cover_of_page().await {
            return Capture::Failed(format!("{cover} covers the whole page"));
        }
        let (layout, image) = match stitched {
            Ok(stitched) => stitched,
            Err(error) => return Capture::Failed(error.to_string()),
        };
        if !layout.is_board_in(&image) {
            return Capture::Failed("its pieces do not show the whole board".into());
        }
        match layout.text_missing_from(&image) {
            Some(text) => Capture::TextCovered { image, text },
            None => Capture::Complete(image),
        }
    }

    /// Returns an image of the viewport as it is now.
    pub async fn view(&self) -> Result<RgbImage, BrowserError> {
        let png = self.session.screenshot().await?;
        let image =
            image::load_from_memory_with_format(&png, ImageFormat::Png).map_err(image_error)?;
        Ok(image.into_rgb8())
    }

    /// Builds the image tile by tile. Returns the measured layout of the page, and the image.
    async fn stitch(&self) -> Result<(Layout, RgbImage), BrowserError> {
        let layout: Layout = self.call_screenshot_js("measure", json!([])).await?;
        let Layout { subject, free, .. } = layout;
        let width = subject.width().clamp(1, MAX_SIDE);
        let height = subject.height().clamp(1, MAX_SIDE);
        let tile_width = free.width().max(MIN_TILE_SIDE) as u32;
        let tile_height = free.height().max(MIN_TILE_SIDE) as u32;

        let mut image = RgbImage::new(width as u32, height as u32);
        for y in (0..height).step_by(tile_height as usize) {
            for x in (0..width).step_by(tile_width as usize) {
                // Move this tile's top left corner to the top left corner of the uncovered area.
                let shift = [free.left - (subject.left + x), free.top - (subject.top + y)];
                self.call_screenshot_js::<()>("shift", json!(shift)).await?;

                let view = self.view().await?;
                let (left, top) = (free.left as u32, free.top as u32);
                let tile = imageops::crop_imm(&view, left, top, tile_width, tile_height);
                imageops::replace(&mut image, &*tile, x, y);
            }
        }
        Ok((layout, image))
    }

    /// Calls a method of screenshot.js inside the page.
    async fn call_screenshot_js<T: DeserializeOwned>(
        &self,
        method: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        self.call_through(include_str!("screenshot.js"), "screenshotPage(page)", method, args).await
    }
}

fn encode_png(image: &RgbImage) -> Result<Vec<u8>, BrowserError> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(image_error)?;
    Ok(png.into_inner())
}

/// Reports a failure to decode or encode a PNG as a failed screenshot command.
fn image_error(error: image::ImageError) -> BrowserError {
    BrowserError::Command { doing: "taking a screenshot", cause: error.into() }
}
