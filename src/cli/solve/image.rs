//! Writes the SVG or PNG files of `solve --image`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lightup_core::{Board, Solution, picture};
use lightup_lab::folder::FolderWriter;
use resvg::{tiny_skia, usvg};
use tracing::info;

use crate::cli::input::name;
use crate::cli::output::{folder_error, write_named};
use crate::files::Output;

#[derive(Clone, Copy)]
enum Format {
    Png,
    Svg,
}

/// The destination of `--image`. One board is drawn to the named file, and several boards are drawn
/// to numbered files beside it.
pub struct ImageFile {
    path: PathBuf,
    format: Format,
    /// Writes the numbered files. The user has not named those, so an existing file with the same
    /// name is moved aside and not overwritten.
    folder: FolderWriter,
}

impl ImageFile {
    /// Checks that `path` ends in `.svg` or `.png` and that its folder exists, so that a mistake is
    /// reported before any board is solved.
    pub fn new(path: &Path) -> Result<Self> {
        let format = match path.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("png") => Format::Png,
            Some(ending) if ending.eq_ignore_ascii_case("svg") => Format::Svg,
            _ => bail!("--image {}: end the name in .svg or .png", name(path)),
        };
        // The parent of a bare file name is empty, which means the current folder.
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            ensure!(folder.is_dir(), "--image: there is no folder {}; make it", name(folder));
        }
        let folder = FolderWriter::new(path.parent().unwrap_or(path));
        Ok(Self { path: path.into(), format, folder })
    }

    /// Draws a board and its solution to a file. This is board `number`, counted from 1, of `count`
    /// boards in all.
    pub fn save(
        &mut self,
        board: &Board,
        solution: &Solution,
        number: usize,
        count: usize,
    ) -> Result<()> {
        let svg = picture::svg(board, &solution.lamps, solution.contradiction);
        let bytes = match self.format {
            Format::Png => render_png(&svg)?,
            Format::Svg => svg.into_bytes(),
        };

        if count > 1 {
            let file_name = self.numbered_file_name(number, count);
            self.folder.write(&file_name, bytes).map_err(folder_error(Output::Image))?;
            info!("drew {}", name(&self.path.with_file_name(file_name)));
        } else {
            write_named(Output::Image, &self.path, &bytes)?;
            info!("drew {}", name(&self.path));
        }
        Ok(())
    }

    /// Returns the file name for board `number` of `count`. For example, with `--image answer.png`,
    /// board 3 of 20 gets `answer-03.png`.
    fn numbered_file_name(&self, number: usize, count: usize) -> OsString {
        let digits = count.to_string().len();
        let mut file_name = self.path.file_stem().unwrap_or_default().to_owned();
        file_name.push(format!("-{number:0digits$}."));
        file_name.push(self.path.extension().unwrap_or_default());
        file_name
    }
}

/// Renders an SVG drawing, and returns the bytes of a PNG file.
fn render_png(svg: &str) -> Result<Vec<u8>> {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default())?;
    let size = tree.size().to_int_size();
    let mut pixels =
        tiny_skia::Pixmap::new(size.width(), size.height()).context("the picture is too large")?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
