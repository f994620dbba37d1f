//! Encodes a series of screenshots as an animated GIF. To keep the file small, each frame holds
//! only the pixels that differ from the screenshot before it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::io;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use image::{RgbImage, imageops};

/// The transparent palette index, which lets the previous frame show through.
const UNCHANGED: u8 = 255;
/// Browsers slow down a frame whose delay is less than this many hundredths of a second.
const MIN_DELAY: u128 = 2;
/// The palette divides each colour channel into steps of this size. Colours that fall into the same
/// steps are nearly the same, and share one entry.
const SHADE_STEP: u8 = 12;

/// A colour's red, green and blue.
type Colour = [u8; 3];

/// A GIF that is being built in memory.
#[derive(Default)]
pub struct Animation {
    /// This is `None` until the first screenshot arrives, which sets the GIF's size.
    encoder: Option<Encoder<Vec<u8>>>,
    /// The screenshot that was added last.
    previous: RgbImage,
}

impl Animation {
    /// Adds a screenshot, which the animation shows for `duration`.
    pub fn add(&mut self, mut screenshot: RgbImage, duration: Duration) -> io::Result<()> {
        let (width, height) = self.previous.dimensions();
        if self.encoder.is_none() {
            self.encoder = Some(start_gif(&screenshot).map_err(io::Error::other)?);
        } else if screenshot.dimensions() != (width, height) {
            // The user has resized the window, but a GIF cannot change its size.
            screenshot = imageops::thumbnail(&screenshot, width, height);
        }

        let hundredths = duration.as_millis() / 10;
        let delay = hundredths.clamp(MIN_DELAY, u16::MAX.into()) as u16;
        let frame = Frame { delay, ..frame_of_changes(&self.previous, &screenshot) };
        let encoder = self.encoder.as_mut().expect("the GIF has been started");
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        self.previous = screenshot;
        Ok(())
    }

    /// Returns the bytes of the GIF file. It is an error if no screenshot was added.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        let encoder = self.encoder.ok_or_else(|| io::Error::other("no frame was taken"))?;
        encoder.into_inner().map_err(io::Error::other)
    }
}

/// Starts a GIF that has the size of this screenshot, and loops for ever.
fn start_gif(screenshot: &RgbImage) -> Result<Encoder<Vec<u8>>, EncodingError> {
    let (width, height) = screenshot.dimensions();
    let mut encoder = Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    Ok(encoder)
}

/// A pixel that differs from the previous screenshot, with its new colour.
struct ChangedPixel {
    x: u32,
    y: u32,
    colour: Colour,
}

/// Returns the frame that turns `before` into `after`. It covers the smallest rectangle that
/// contains all the changes.
fn frame_of_changes(before: &RgbImage, after: &RgbImage) -> Frame<'static> {
    let mut changed = Vec::new();
    for (x, y, pixel) in after.enumerate_pixels() {
        if before.get_pixel_checked(x, y) != Some(pixel) {
            changed.push(ChangedPixel { x, y, colour: pixel.0 });
        }
    }

    // If nothing has changed, the frame is one transparent pixel.
    let left = changed.iter().map(|pixel| pixel.x).min().unwrap_or(0);
    let right = changed.iter().map(|pixel| pixel.x).max().unwrap_or(0);
    let top = changed.iter().map(|pixel| pixel.y).min().unwrap_or(0);
    let bottom = changed.iter().map(|pixel| pixel.y).max().unwrap_or(0);
    let width = right - left + 1;
    let height = bottom - top + 1;

    let palette = palette(&changed);
    let mut index_of_colour = HashMap::new();
    let mut indices = vec![UNCHANGED; (width * height) as usize];
    for ChangedPixel { x, y, colour } in changed {
        let index = index_of_colour.entry(colour).or_insert_with(|| nearest(&palette, colour));
        indices[((y - top) * width + x - left) as usize] = *index;
    }

    let frame = Frame::from_palette_pixels(
        width as u16,
        height as u16,
        indices,
        palette.concat(),
        Some(UNCHANGED),
    );
    Frame { left: left as u16, top: top as u16, dispose: DisposalMethod::Keep, ..frame }
}

/// Returns a palette of the most common colours, leaving out near duplicates. It has 256
/// entries, but the last is [`UNCHANGED`], so its colour is never shown.
///
/// A usual quantiser would blend similar colours. That would shift the page's flat colours a little
/// in each frame, and the repainted patches would be visible.
fn palette(pixels: &[ChangedPixel]) -> Vec<Colour> {
    let mut counts: HashMap<Colour, usize> = HashMap::new();
    for pixel in pixels {
        *counts.entry(pixel.colour).or_default() += 1;
    }
    let mut colours: Vec<Colour> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| (Reverse(counts[colour]), *colour));

    let mut palette = Vec::new();
    let mut shades_taken = HashSet::new();
    for colour in colours {
        let shade = colour.map(|channel| channel / SHADE_STEP);
        if shades_taken.insert(shade) {
            palette.push(colour);
        }
    }
    palette.resize(256, [0; 3]);
    palette
}

/// Returns the index of the palette's closest colour, which is never the transparent index.
fn nearest(palette: &[Colour], colour: Colour) -> u8 {
    let squared_distance = |other: Colour| -> u32 {
        (0..3).map(|channel| u32::from(colour[channel].abs_diff(other[channel])).pow(2)).sum()
    };
    (0..UNCHANGED).min_by_key(|&index| squared_distance(palette[usize::from(index)])).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    #[test]
    fn a_later_frame_holds_only_what_changed() {
        let mut screenshot = RgbImage::from_pixel(40, 30, Rgb([20, 26, 43]));
        let mut animation = Animation::default();
        animation.add(screenshot.clone(), Duration::from_secs(1)).unwrap();
        screenshot.put_pixel(7, 9, Rgb([255, 212, 81]));
        animation.add(screenshot, Duration::from_millis(250)).unwrap();

        let bytes = animation.finish().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames: Vec<_> =
            options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();

        // The first frame is the whole screenshot. A delay is in hundredths of a second.
        assert_eq!(frames[0].width, 40);
        assert_eq!(frames[0].delay, 100);
        assert_eq!(frames[0].buffer[..4], [20, 26, 43, 255]);

        // The second frame is only the changed pixel.
        assert_eq!((frames[1].left, frames[1].top), (7, 9));
        assert_eq!(frames[1].delay, 25);
        assert_eq!(*frames[1].buffer, [255, 212, 81, 255]);
    }
}
