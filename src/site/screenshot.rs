//! A picture of the verdict and the whole board, however small the window.
//!
//! In a browser's own full-page screenshot the fixed adverts lie across the board. So the page is
//! scrolled, and the uncovered part of each view is pasted into one picture.

use std::io::Cursor;
use std::time::Duration;

use image::{ImageFormat, RgbImage, imageops};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::clicks::difference;
use super::page::Position;
use super::tab::PageState;
use super::{SiteError, Tab};
use crate::browser::BrowserError;
use crate::puzzle::Pos;

/// How long the result page may take to draw its lamps again.
const REDRAW_DEADLINE: Duration = Duration::from_secs(5);
/// The most of a page that is taken, in CSS pixels a side. A 500x500 board is 9,000.
const LONGEST_SIDE: i32 = 10_000;

/// In CSS pixels.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
struct Rect {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
}

/// Where the viewport stands.
#[derive(Deserialize)]
struct View {
    /// The uncovered part of the viewport.
    free: Rect,
    scroll: (i32, i32),
    width: u32,
}

impl Tab<'_> {
    /// Waits until the page shows `lamps`, as the result page does only some time after it loads.
    pub async fn await_lamps(&self, lamps: &[Pos]) -> Result<(), SiteError> {
        let drawn = |state: &PageState| {
            let position = state.board_html.as_deref().and_then(|html| Position::parse(html).ok());
            position.is_some_and(|Position { board, marks }| {
                lamps.iter().all(|&lamp| board.get(lamp).is_some())
                    && difference(&board, &marks, lamps).is_empty()
            })
        };
        self.wait_at_most(REDRAW_DEADLINE, drawn).await.map(drop)
    }

    /// A PNG of the verdict and the board or, on a page without a board, of the viewport.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        let mut state = self.wait_at_most(REDRAW_DEADLINE, |_| true).await;
        if !state.as_ref().is_ok_and(|state| state.board_html.is_some()) {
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
        let mut subject: Rect = self.call("subject", json!([])).await?;
        subject.right = subject.right.clamp(subject.left + 1, subject.left + LONGEST_SIDE);
        subject.bottom = subject.bottom.clamp(subject.top + 1, subject.top + LONGEST_SIDE);

        let mut picture: Option<RgbImage> = None;
        let mut rest = subject;
        while rest.top < subject.bottom {
            let View { free, scroll: (x, y), width } = self.call("frame", json!([rest])).await?;
            let view = self.view().await?;
            let pixels = |css: i32| {
                (f64::from(css) * f64::from(view.width()) / f64::from(width)).round() as u32
            };
            // A page that will not scroll still lets the loop end.
            let right = (x + free.right).max(rest.left + 50).min(subject.right);
            let bottom = (y + free.bottom).max(rest.top + 50).min(subject.bottom);

            let size = (pixels(right - rest.left) + 1, pixels(bottom - rest.top) + 1);
            let tile = imageops::crop_imm(
                &view,
                pixels(rest.left - x),
                pixels(rest.top - y),
                size.0,
                size.1,
            );
            let picture = picture.get_or_insert_with(|| {
                RgbImage::new(
                    pixels(subject.right - subject.left),
                    pixels(subject.bottom - subject.top),
                )
            });
            let place = (pixels(rest.left - subject.left), pixels(rest.top - subject.top));
            imageops::replace(picture, &*tile, place.0.into(), place.1.into());

            (rest.left, rest.top) =
                if right < subject.right { (right, rest.top) } else { (subject.left, bottom) };
        }
        Ok(picture.unwrap_or_default())
    }
}

fn unreadable(error: image::ImageError) -> BrowserError {
    BrowserError::Command { doing: "taking a screenshot", source: error.into() }
}
