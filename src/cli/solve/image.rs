//! The files that `solve --image` writes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lightup_core::{Board, Solution, picture};
use lightup_lab::folder::FolderWriter;
use resvg::{tiny_skia, usvg};
use tracing::info;

use crate::cli::input::name;
use crate::cli::output::{folder_error, write_named};
use crate::files::Output;

pub struct ImageFile {
    path: PathBuf,
    is_png: bool,
    /// For numbered files, whose names the user has not given.
    folder: FolderWriter,
}

impl ImageFile {
    /// Checks the name before any board is solved.
    pub fn new(path: &Path) -> Result<Self> {
        let is_png = match path.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("png") => true,
            Some(ending) if ending.eq_ignore_ascii_case("svg") => false,
            _ => bail!("--image {}: end the name in .svg or .png", name(path)),
        };
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            ensure!(folder.is_dir(), "--image: there is no folder {}; make it", name(folder));
        }
        let folder = FolderWriter::new(path.parent().unwrap_or(path));
        Ok(Self { path: path.into(), is_png, folder })
    }

    /// Draws board `number` of `count`. Of several, the third goes to `answer-03.png` or the like.
    pub fn save(
        &mut self,
        board: &Board,
        solution: &Solution,
        number: usize,
        count: usize,
    ) -> Result<()> {
        let svg = picture::svg(board, &solution.lamps, solution.contradiction);
        let bytes = if self.is_png { png(&svg)? } else { svg.into_bytes() };
        let mut path = self.path.clone();
        if count > 1 {
            let mut file = path.file_stem().unwrap_or_default().to_owned();
            file.push(format!("-{number:0digits$}.", digits = count.to_string().len()));
            file.push(path.extension().unwrap_or_default());
            self.folder.write(&file, bytes).map_err(folder_error(Output::Image))?;
            path.set_file_name(file);
        } else {
            write_named(Output::Image, &path, &bytes)?;
        }
        info!("drew {}", name(&path));
        Ok(())
    }
}

/// Renders a drawing of [`picture::svg`].
fn png(svg: &str) -> Result<Vec<u8>> {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default())?;
    let size = tree.size().to_int_size();
    let mut pixels =
        tiny_skia::Pixmap::new(size.width(), size.height()).context("the picture is too large")?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
