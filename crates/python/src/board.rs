//! The Python class `Board`, and the native halves of the functions `generate` and `read`.
//!
//! The Python halves of those functions are in `_boards.py`.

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
/// a white cell, "#" a wall and a digit a clue. `str(board)` returns that grid. A notebook shows
/// a board as a drawing.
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

    /// The board as a short string such as "3x3:d2cB". `Board` and `lightup-bot solve` accept it.
    #[getter]
    fn game_id(&self) -> String {
        self.0.game_id()
    }

    /// Return a sentence for each rule that the lamps break. Each lamp is `(row, col)`, from 0.
    fn violations(&self, lamps: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
        let lamps = read_lamps(lamps)?;
        Ok(self.0.violations(&lamps).iter().map(ToString::to_string).collect())
    }

    /// Return a drawing of the board as an SVG document, with the lamps if any are given.
    #[pyo3(signature = (lamps = None))]
    fn svg(&self, lamps: Option<&Bound<'_, PyAny>>) -> PyResult<String> {
        let lamps = match lamps {
            Some(lamps) => read_lamps(lamps)?,
            None => Vec::new(),
        };
        if let Some(lamp) = lamps.iter().find(|&&lamp| self.0.get(lamp).is_none()) {
            return Err(value_error(format!("the lamp at {lamp} is not on the board")));
        }
        let contradiction = None;
        Ok(picture::svg(&self.0, &lamps, contradiction))
    }

    /// Return the drawing that a Jupyter notebook shows for the board.
    fn _repr_svg_(&self) -> PyResult<String> {
        let lamps = None;
        self.svg(lamps)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Board('{}')", self.game_id())
    }

    /// Tell `pickle` to rebuild the board as `Board(game_id)`. `multiprocessing` needs this too.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.game_id(),))
    }
}

/// Converts a Python iterable of `(row, col)` pairs to positions. Any other item is a `ValueError`.
fn read_lamps(lamps: &Bound<'_, PyAny>) -> PyResult<Vec<Pos>> {
    let mut positions = Vec::new();
    for lamp in lamps.try_iter()? {
        let lamp = lamp?;
        let Ok(pair) = lamp.extract::<[usize; 2]>() else {
            return Err(value_error(format!(
                "{lamp:?} is not a lamp; give (row, col) as two whole numbers, counted from 0"
            )));
        };
        positions.push(pair.into());
    }
    Ok(positions)
}

/// Generates one board. Other Python threads can run in the meantime.
#[pyfunction]
pub fn generate(py: Python<'_>, size: &str, difficulty: &str, seed: u64) -> PyResult<Board> {
    let (width, height) = lightup_core::Board::parse_size(size)
        .map_err(|advice| value_error(format!("size={size}: {advice}")))?;
    let difficulty: Difficulty = parse_choice("difficulty", difficulty)?;
    let board = py.detach(|| lightup_core::generate(width, height, difficulty, seed));
    board.map(Board).map_err(value_error)
}

/// Parses `bytes`, the content of a file, and returns its boards and any warnings about them. If
/// any board is invalid, the whole call fails. `name` is the file's name, for the messages. `white`
/// and `wall` are extra symbols that the file uses for white cells and for walls.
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
    let symbols = Symbols { format: parse_choice::<Format>("format", format)?, white, wall };

    // The parser calls this closure if the file is HTML. Only the program has an HTML parser.
    let refuse_page = |_: &str| {
        Err(ParseError::new(
            "this is a saved page, which only the program reads. `lightup-bot solve --json` prints \
             its game ID",
        ))
    };
    let entries = formats::read_bytes(bytes, &symbols, refuse_page)
        .map_err(|error| value_error(message_with_advice(name, &error)))?;

    let mut boards = Vec::new();
    let mut warnings = Vec::new();
    for entry in entries {
        let origin = format!("{name}, {}", entry.place);
        for warning in &entry.warnings {
            warnings.push(message_with_advice(&origin, warning));
        }
        match entry.board {
            Ok(board) => boards.push(Board(board)),
            Err(error) => return Err(value_error(message_with_advice(&origin, &error))),
        }
    }
    Ok((boards, warnings))
}

/// Returns the message for a parse error at `origin`, which is a file or a place in it. If a
/// keyword argument of the Python function `read` could fix the error, the message says so.
fn message_with_advice(origin: &str, error: &ParseError) -> String {
    let advice = match error.advice() {
        None | Some(Advice::PlayId | Advice::PlayAddress) => return format!("{origin}: {error}"),
        Some(Advice::AmbiguousDash) => {
            r#"Pass format="grid" if it is white, or format="pzprv3" if it is a wall."#.into()
        }
        Some(Advice::AmbiguousCross(symbol)) => format!(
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

/// Returns the variant of the enum `T` that is called `name`. The error names the Python `keyword`
/// that had the bad value, and lists the valid names.
fn parse_choice<T: VariantArray + Display + Copy>(keyword: &str, name: &str) -> PyResult<T> {
    lightup_core::settings::choice(name, T::VARIANTS.iter().copied())
        .map_err(|advice| value_error(format!("{keyword}={name}: {advice}")))
}
