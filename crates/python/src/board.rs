//! Boards: reading, generating, checking and drawing them.

use std::fmt::Display;

use lightup_core::formats::{self, Advice, Format, ParseError, Symbols};
use lightup_core::{Difficulty, Pos, picture};
use pyo3::prelude::*;
use pyo3::types::PyType;
use strum::VariantArray;

use crate::value_error;

/// A Light Up puzzle, without lamps.
///
/// `Board(text)` reads one board from a game ID such as "3x3:d2cB", or from a grid in which "." is
/// a white cell, "#" a wall and a digit a clue. `str(board)` gives that grid. In a notebook, a board
/// draws itself.
#[pyclass(frozen, eq, hash, from_py_object, module = "lightup_lab")]
#[derive(Clone, PartialEq, Hash)]
pub struct Board(pub lightup_core::Board);

#[pymethods]
impl Board {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(value_error)
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> usize {
        self.0.width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> usize {
        self.0.height()
    }

    /// The board as one word, which `Board` and `lightup-bot solve` both read.
    #[getter]
    fn game_id(&self) -> String {
        self.0.game_id()
    }

    /// A sentence for each rule that the lamps break. Each lamp is `(row, col)`, counted from 0.
    fn violations(&self, lamps: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
        Ok(self.0.violations(&places(lamps)?).iter().map(ToString::to_string).collect())
    }

    /// A picture of the board, and of any lamps on it, as an SVG document.
    #[pyo3(signature = (lamps = None))]
    fn svg(&self, lamps: Option<&Bound<'_, PyAny>>) -> PyResult<String> {
        let lamps = lamps.map(places).transpose()?.unwrap_or_default();
        if let Some(lamp) = lamps.iter().find(|&&lamp| self.0.get(lamp).is_none()) {
            return Err(value_error(format!("the lamp at {lamp} is not on the board")));
        }
        Ok(picture::svg(&self.0, &lamps, None))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Board('{}')", self.game_id())
    }

    /// Lets `pickle` and `multiprocessing` carry a board.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.game_id(),))
    }
}

fn places(lamps: &Bound<'_, PyAny>) -> PyResult<Vec<Pos>> {
    let mut places = Vec::new();
    for lamp in lamps.try_iter()? {
        let lamp = lamp?;
        let Ok(pair) = lamp.extract::<[usize; 2]>() else {
            return Err(value_error(format!(
                "{lamp:?} is no lamp; give (row, col) as two whole numbers, counted from 0"
            )));
        };
        places.push(pair.into());
    }
    Ok(places)
}

#[pyfunction]
pub fn generate(py: Python<'_>, size: &str, difficulty: &str, seed: u64) -> PyResult<Board> {
    let (width, height) = lightup_core::Board::parse_size(size)
        .map_err(|advice| value_error(format!("size={size}: {advice}")))?;
    let difficulty: Difficulty = choice("difficulty", difficulty)?;
    let board = py.detach(|| lightup_core::generate(width, height, difficulty, seed));
    board.map(Board).map_err(value_error)
}

/// The boards of the file `name`, and the warnings about them. One bad board is an error.
#[pyfunction]
pub fn read_bytes(
    name: &str,
    bytes: &[u8],
    format: &str,
    white: Vec<String>,
    wall: Vec<String>,
) -> PyResult<(Vec<Board>, Vec<String>)> {
    if let Some(both) = white.iter().find(|symbol| wall.contains(symbol)) {
        return Err(value_error(format!("{both:?} is in both white and wall; keep it in one")));
    }
    let symbols = Symbols { format: choice::<Format>("format", format)?, white, wall };
    let refuse_page = |_: &str| {
        Err(ParseError::new(
            "this is a saved page, which only the program reads. `lightup-bot solve --json` prints \
             its game ID",
        ))
    };
    let entries = formats::read_bytes(bytes, &symbols, refuse_page)
        .map_err(|error| value_error(explain(name, &error)))?;
    let (mut boards, mut warnings) = (Vec::new(), Vec::new());
    for entry in entries {
        let origin = format!("{name}, {}", entry.place);
        warnings.extend(entry.warnings.iter().map(|warning| explain(&origin, warning)));
        boards.push(Board(entry.board.map_err(|error| value_error(explain(&origin, &error)))?));
    }
    Ok((boards, warnings))
}

/// An error, with its advice in terms of the keywords of `read`.
fn explain(origin: &str, error: &ParseError) -> String {
    let advice = match error.advice() {
        None | Some(Advice::PlayId | Advice::PlayAddress) => return format!("{origin}: {error}"),
        Some(Advice::SettleDash) => {
            r#"Pass format="grid" if it is white, or format="pzprv3" if it is a wall."#.into()
        }
        Some(Advice::SettleCross(symbol)) => format!(
            "Pass white={symbol:?} if it is a cross on a white cell, or wall={symbol:?} if it is a wall."
        ),
        Some(Advice::NameFormat) => {
            r#"If the grid is right as it is, pass format="grid" or format="digits"."#.into()
        }
        Some(Advice::NameSymbols) => {
            "If the symbols mean something else, name them with white= and wall=.".into()
        }
    };
    format!("{origin}: {error}. {advice}")
}

fn choice<T: VariantArray + Display + Copy>(keyword: &str, name: &str) -> PyResult<T> {
    lightup_core::settings::choice(name, T::VARIANTS.iter().copied())
        .map_err(|advice| value_error(format!("{keyword}={name}: {advice}")))
}
