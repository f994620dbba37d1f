//! Screenshots as a small GIF: each frame holds only the pixels that changed.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::{Rgb, RgbImage, imageops};

/// The palette index that lets the frame before show through.
const UNCHANGED: u8 = 255;

#[derive(Default)]
pub struct Animation {
    encoder: Option<Encoder<Vec<u8>>>,
    shown: RgbImage,
}

impl Animation {
    pub fn add(&mut self, mut picture: RgbImage, time: Duration) -> io::Result<()> {
        let encoder = match &mut self.encoder {
            Some(encoder) => {
                // The presenter may resize the window.
                if picture.dimensions() != self.shown.dimensions() {
                    picture =
                        imageops::thumbnail(&picture, self.shown.width(), self.shown.height());
                }
                encoder
            }
            none => {
                let encoder =
                    Encoder::new(Vec::new(), picture.width() as u16, picture.height() as u16, &[]);
                let encoder = none.insert(encoder.map_err(io::Error::other)?);
                encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
                encoder
            }
        };
        let delay = (time.as_millis() / 10).clamp(2, u16::MAX.into()) as u16;
        encoder
            .write_frame(&Frame { delay, ..changes(&self.shown, &picture) })
            .map_err(io::Error::other)?;
        self.shown = picture;
        Ok(())
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.encoder
            .ok_or_else(|| io::Error::other("no frame was taken"))?
            .into_inner()
            .map_err(io::Error::other)
    }
}

/// The frame that turns `before` into `after`.
fn changes(before: &RgbImage, after: &RgbImage) -> Frame<'static> {
    let differs =
        |&(x, y, colour): &(u32, u32, &Rgb<u8>)| before.get_pixel_checked(x, y) != Some(colour);
    let changed: Vec<(u32, u32, &Rgb<u8>)> = after.enumerate_pixels().filter(differs).collect();
    let (xs, ys) = (changed.iter().map(|pixel| pixel.0), changed.iter().map(|pixel| pixel.1));
    let (left, top) = (xs.clone().min().unwrap_or(0), ys.clone().min().unwrap_or(0));
    let (width, height) = (xs.max().unwrap_or(0) - left + 1, ys.max().unwrap_or(0) - top + 1);

    let palette = palette(changed.iter().map(|pixel| pixel.2.0));
    let mut nearest = HashMap::new();
    let mut indices = vec![UNCHANGED; (width * height) as usize];
    for (x, y, &Rgb(colour)) in changed {
        let distance = |other: [u8; 3]| {
            (0..3).map(|part| u32::from(colour[part].abs_diff(other[part])).pow(2)).sum::<u32>()
        };
        let find = || {
            (0..UNCHANGED).min_by_key(|&index| distance(palette[usize::from(index)])).unwrap_or(0)
        };
        indices[((y - top) * width + x - left) as usize] =
            *nearest.entry(colour).or_insert_with(find);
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

/// The commonest colours, no two nearly the same. Unlike a quantiser that blends, this keeps a
/// page's flat colours exact, so that a repainted patch does not show.
fn palette(pixels: impl Iterator<Item = [u8; 3]>) -> Vec<[u8; 3]> {
    let mut counts: HashMap<[u8; 3], usize> = HashMap::new();
    pixels.for_each(|colour| *counts.entry(colour).or_default() += 1);
    let mut colours: Vec<[u8; 3]> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
    let mut shades = std::collections::HashSet::new();
    colours.retain(|colour| shades.insert(colour.map(|part| part / 12)));
    colours.resize(256, [0; 3]);
    colours
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_frame_holds_only_what_changed() {
        let mut picture = RgbImage::from_pixel(40, 30, Rgb([20, 26, 43]));
        let mut animation = Animation::default();
        animation.add(picture.clone(), Duration::from_secs(1)).unwrap();
        picture.put_pixel(7, 9, Rgb([255, 212, 81]));
        animation.add(picture, Duration::from_millis(250)).unwrap();

        let bytes = animation.finish().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames: Vec<_> =
            options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
        assert_eq!(
            (frames[0].width, frames[0].delay, &frames[0].buffer[..4]),
            (40, 100, &[20, 26, 43, 255][..])
        );
        assert_eq!((frames[1].left, frames[1].top, frames[1].delay), (7, 9, 25));
        assert_eq!(*frames[1].buffer, [255, 212, 81, 255]);
    }
}
