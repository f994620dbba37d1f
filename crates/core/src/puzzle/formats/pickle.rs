//! The thesis's dataset files: a Python pickle of boards, each a list of rows of digits.
//!
//! A pickle is a program for a stack machine. This reader knows only the instructions that build
//! lists, tuples and small numbers, so nothing is ever imported or called. Lists live in one arena
//! and are shared by index: a general reader would copy a list for each mention and recurse into
//! it, which lets a few bytes use up the memory or the stack.

use std::collections::HashMap;

use super::entry::{Entries, Entry, MAX_LINES, Place};
use super::error::{ParseError, refuse};
use super::symbols::{Format, Symbols};
use crate::puzzle::{Board, Cell};

/// Boards, rows and cells.
const MAX_DEPTH: usize = 3;

/// Whether `bytes` open as a pickled list does, in any protocol.
pub fn begins(bytes: &[u8]) -> bool {
    matches!(bytes, [0x80, 2..=5, ..] | [b']', b'q', 0, ..]) || bytes.starts_with(b"(lp0")
}

/// Reads a list of boards, or one board.
pub fn read(bytes: &[u8]) -> Result<Vec<Entry>, ParseError> {
    let mut machine = Machine { input: bytes, ..Machine::default() };
    let root = machine.run()?;
    if !machine.input.trim_ascii().is_empty() {
        refuse!("more follows the pickle's end; dump all the boards as one list");
    }
    let first = |value| machine.items(value).ok()?.first().copied();
    let is_one_board = matches!(first(root).and_then(first), Some(Value::Number(_)));
    let boards = if is_one_board { &[root] } else { machine.items(root)? };
    if boards.is_empty() {
        refuse!("the pickle is an empty list");
    }

    // One list can be named many times, so the work is added up before any is done.
    let sizes = boards.iter().filter_map(|&board| machine.size(board).ok());
    let mut entries = Entries::default();
    Entries::allow(sizes.map(|(width, height)| width * height).fold(0, usize::saturating_add))?;
    for (&board, number) in boards.iter().zip(1..) {
        entries.push(Entry::new(Place::Board(number), machine.board(board)))?;
    }
    Ok(entries.list)
}

#[derive(Clone, Copy)]
enum Value {
    Number(i32),
    /// An index into [`Machine::lists`].
    List(u32),
}

#[derive(Default)]
struct Machine<'a> {
    input: &'a [u8],
    stack: Vec<Value>,
    /// The stack's height at each mark that is still open.
    marks: Vec<usize>,
    memo: HashMap<i32, Value>,
    lists: Vec<Vec<Value>>,
}

fn damaged() -> ParseError {
    ParseError::new("the pickle is damaged or cut off; copy it again")
}

impl<'a> Machine<'a> {
    /// Runs the pickle to its end. The names are those of Python's `pickletools`.
    fn run(&mut self) -> Result<Value, ParseError> {
        loop {
            match self.take(1)?[0] {
                0x80 => _ = self.take(1)?,                 // PROTO
                0x95 => _ = self.take(8)?,                 // FRAME
                b'(' => self.marks.push(self.stack.len()), // MARK
                op @ (b'K' | b'M' | b'J' | b'I') => {
                    let number = self.argument(op)?; // BININT1, BININT2, BININT, INT
                    self.stack.push(Value::Number(number));
                }
                b']' | b')' => self.push_list(Vec::new()), // EMPTY_LIST, EMPTY_TUPLE
                op @ (b'l' | b't' | 0x85..=0x87) => {
                    let items = self.pop_items(op)?; // LIST, TUPLE, TUPLE1 to TUPLE3
                    self.push_list(items);
                }
                op @ (b'a' | b'e') => {
                    let items = self.pop_items(op)?; // APPEND, APPENDS
                    let Value::List(list) = self.top()? else { return Err(damaged()) };
                    self.lists[list as usize].extend(items);
                }
                0x94 => _ = self.memo.insert(self.memo.len() as i32, self.top()?), // MEMOIZE
                op @ (b'q' | b'r' | b'p') => {
                    let key = self.argument(op)?; // BINPUT, LONG_BINPUT, PUT
                    self.memo.insert(key, self.top()?);
                }
                op @ (b'h' | b'j' | b'g') => {
                    let key = self.argument(op)?; // BINGET, LONG_BINGET, GET
                    self.stack.push(*self.memo.get(&key).ok_or_else(damaged)?);
                }
                b'.' => return self.top(), // STOP
                op => refuse!(
                    "the pickle holds more than lists of numbers (instruction {op:#04x}), and is \
                     read as data only; dump plain lists, as an array's tolist() gives"
                ),
            }
            if self.marks.len() > MAX_DEPTH {
                return Err(too_deep());
            }
            if self.lists.len().max(self.memo.len()).max(self.stack.len()) > MAX_LINES {
                refuse!("the pickle has more than {MAX_LINES} lists; split it");
            }
        }
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], ParseError> {
        self.input.split_off(..count).ok_or_else(damaged)
    }

    /// The number that follows an instruction: little-endian bytes, or a line of text.
    fn argument(&mut self, op: u8) -> Result<i32, ParseError> {
        let bytes = match op {
            b'K' | b'q' | b'h' => self.take(1)?,
            b'M' => self.take(2)?,
            b'J' | b'r' | b'j' => self.take(4)?,
            _ => {
                let end = self.input.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
                let line = String::from_utf8_lossy(self.take(end + 1)?);
                return line.trim().parse().map_err(|_| damaged());
            }
        };
        Ok(bytes.iter().rfold(0, |number, &byte| number << 8 | i32::from(byte)))
    }

    fn top(&self) -> Result<Value, ParseError> {
        self.stack.last().copied().ok_or_else(damaged)
    }

    /// The values that an instruction takes: a fixed number, or all above the last mark.
    fn pop_items(&mut self, op: u8) -> Result<Vec<Value>, ParseError> {
        let height = self.stack.len();
        let start = match op {
            b'a' => height.checked_sub(1),
            0x85..=0x87 => height.checked_sub(usize::from(op - 0x84)),
            _ => self.marks.pop().filter(|&mark| mark <= height),
        };
        Ok(self.stack.split_off(start.ok_or_else(damaged)?))
    }

    fn push_list(&mut self, items: Vec<Value>) {
        self.stack.push(Value::List(self.lists.len() as u32));
        self.lists.push(items);
    }

    fn items(&self, value: Value) -> Result<&[Value], ParseError> {
        match value {
            Value::List(list) => Ok(&self.lists[list as usize]),
            Value::Number(number) => {
                refuse!("{number} stands where a list of rows or cells belongs")
            }
        }
    }

    fn size(&self, board: Value) -> Result<(usize, usize), ParseError> {
        let rows = self.items(board)?;
        let width = rows.first().map_or(Ok(0), |&row| self.items(row).map(<[_]>::len))?;
        Board::area(width, rows.len())?;
        Ok((width, rows.len()))
    }

    fn board(&self, board: Value) -> Result<Board, ParseError> {
        let (width, height) = self.size(board)?;
        let mut cells = Vec::with_capacity(width * height);
        for &row in self.items(board)? {
            let row = self.items(row)?;
            if row.len() != width {
                refuse!("one row has {} cells and the first has {width}", row.len());
            }
            for &value in row {
                cells.push(cell(value)?);
            }
        }
        Ok(Board::new(width, height, cells)?)
    }
}

fn cell(value: Value) -> Result<Cell, ParseError> {
    let Value::Number(number) = value else { return Err(too_deep()) };
    match char::from_digit(number as u32, 10)
        .and_then(|digit| Symbols::from(Format::Digits).cell(digit.encode_utf8(&mut [0; 4])))
    {
        Some(cell) => Ok(cell),
        None => refuse!("{number} is no cell; 6 is white, 5 a wall and 0 to 4 a clue"),
    }
}

fn too_deep() -> ParseError {
    ParseError::new(format!(
        "the pickle nests lists more than {MAX_DEPTH} deep: boards, rows, cells"
    ))
}
