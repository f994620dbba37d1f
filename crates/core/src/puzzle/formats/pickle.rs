//! Parses Python pickles of boards, the format of the datasets in the thesis that this project
//! follows.
//!
//! The pickled value is one board or a list of boards. A board is a list of rows, such as
//! `[[6, 6, 1], [5, 6, 6]]`, in which 6 is a white cell, 5 is a wall, and 0 to 4 are clues.
//!
//! A pickle is a program for a stack machine. This parser knows only the instructions that build
//! lists, tuples and small numbers, so nothing is ever imported or called. All lists are stored in
//! one vector and referred to by index. A general-purpose parser would copy a list each time that
//! it is referenced, and recurse into it, which would let a few malicious bytes exhaust the memory
//! or the stack.

use std::collections::HashMap;

use super::entry::{Entries, Entry, MAX_LINES, Place, check_total_cells};
use super::error::{ParseError, refuse};
use crate::puzzle::{Board, Cell};

/// The maximum nesting of lists: a list of boards, a board's list of rows, and a row's list of
/// cells.
const MAX_DEPTH: usize = 3;

/// The supported instructions, under their names in Python's `pickletools` module.
mod opcode {
    pub const PROTO: u8 = 0x80;
    pub const FRAME: u8 = 0x95;
    pub const MARK: u8 = b'(';
    pub const STOP: u8 = b'.';

    // These push a number.
    pub const INT: u8 = b'I';
    pub const BININT: u8 = b'J';
    pub const BININT1: u8 = b'K';
    pub const BININT2: u8 = b'M';

    // These create or extend a list or a tuple.
    pub const EMPTY_LIST: u8 = b']';
    pub const EMPTY_TUPLE: u8 = b')';
    pub const LIST: u8 = b'l';
    pub const TUPLE: u8 = b't';
    pub const TUPLE1: u8 = 0x85;
    pub const TUPLE2: u8 = 0x86;
    pub const TUPLE3: u8 = 0x87;
    pub const APPEND: u8 = b'a';
    pub const APPENDS: u8 = b'e';

    // These save the top of the stack in the memo, a table of values that can be referenced again.
    pub const MEMOIZE: u8 = 0x94;
    pub const PUT: u8 = b'p';
    pub const BINPUT: u8 = b'q';
    pub const LONG_BINPUT: u8 = b'r';

    // These push a value from the memo.
    pub const GET: u8 = b'g';
    pub const BINGET: u8 = b'h';
    pub const LONG_BINGET: u8 = b'j';
}

/// Returns whether `bytes` start as a pickled list does, in any version of the pickle protocol.
pub fn is_pickle(bytes: &[u8]) -> bool {
    let is_protocol_0 = bytes.starts_with(b"(lp0");
    let is_protocol_1 = bytes.starts_with(&[opcode::EMPTY_LIST, opcode::BINPUT, 0]);
    let is_later_protocol = matches!(bytes, [opcode::PROTO, 2..=5, ..]);
    is_protocol_0 || is_protocol_1 || is_later_protocol
}

/// Parses a pickle that holds a list of boards, or a single board.
pub fn read(bytes: &[u8]) -> Result<Vec<Entry>, ParseError> {
    let mut machine = Machine { input: bytes, ..Machine::default() };
    let root = machine.run()?;
    if !machine.input.trim_ascii().is_empty() {
        refuse!("there is more data after the end of the pickle; dump all the boards as one list");
    }

    let boards = if machine.is_single_board(root) { &[root] } else { machine.items(root)? };
    if boards.is_empty() {
        refuse!("the pickle is an empty list");
    }

    // A small pickle can reference one large board many times. So the limit on cells is checked
    // before any board is built.
    let mut total_cells: usize = 0;
    for &board in boards {
        if let Ok((width, height)) = machine.board_size(board) {
            total_cells = total_cells.saturating_add(width * height);
        }
    }
    check_total_cells(total_cells)?;

    let mut entries = Entries::default();
    for (index, &board) in boards.iter().enumerate() {
        entries.push(Entry::new(Place::Board(index + 1), machine.build_board(board)))?;
    }
    Ok(entries.list)
}

/// A Python value. Tuples are treated as lists.
#[derive(Clone, Copy)]
enum Value {
    Number(i32),
    /// A list, identified by its index in [`Machine::lists`].
    List(u32),
}

/// The stack machine that runs a pickle.
#[derive(Default)]
struct Machine<'a> {
    /// The bytes that have not been read yet.
    input: &'a [u8],
    stack: Vec<Value>,
    /// The height of the stack at each `MARK` instruction whose list is not yet complete.
    marks: Vec<usize>,
    /// The values that the pickle has saved under a key, in order to reference them again.
    memo: HashMap<i32, Value>,
    /// The items of every list that has been created.
    lists: Vec<Vec<Value>>,
}

impl<'a> Machine<'a> {
    /// Runs the pickle up to its `STOP` instruction, and returns the value that it has built.
    fn run(&mut self) -> Result<Value, ParseError> {
        loop {
            let instruction = self.read_bytes(1)?[0];
            if instruction == opcode::STOP {
                return self.top();
            }
            self.execute(instruction)?;

            if self.marks.len() > MAX_DEPTH {
                return Err(too_deep_error());
            }
            let largest_table = self.lists.len().max(self.memo.len()).max(self.stack.len());
            if largest_table > MAX_LINES {
                refuse!("the pickle has more than {MAX_LINES} lists; split it");
            }
        }
    }

    /// Executes one instruction, reading its argument from the input if it has one.
    fn execute(&mut self, instruction: u8) -> Result<(), ParseError> {
        use opcode::*;
        match instruction {
            PROTO => {
                let _version = self.read_bytes(1)?;
            }
            FRAME => {
                let _frame_length = self.read_bytes(8)?;
            }
            MARK => self.marks.push(self.stack.len()),
            INT | BININT | BININT1 | BININT2 => {
                let number = self.read_argument(instruction)?;
                self.stack.push(Value::Number(number));
            }
            EMPTY_LIST | EMPTY_TUPLE => self.push_list(Vec::new()),
            LIST | TUPLE | TUPLE1 | TUPLE2 | TUPLE3 => {
                let items = self.pop_items(instruction)?;
                self.push_list(items);
            }
            APPEND | APPENDS => {
                let items = self.pop_items(instruction)?;
                let Value::List(list) = self.top()? else { return Err(damaged_error()) };
                self.lists[list as usize].extend(items);
            }
            MEMOIZE => {
                let key = self.memo.len() as i32;
                self.memo.insert(key, self.top()?);
            }
            PUT | BINPUT | LONG_BINPUT => {
                let key = self.read_argument(instruction)?;
                self.memo.insert(key, self.top()?);
            }
            GET | BINGET | LONG_BINGET => {
                let key = self.read_argument(instruction)?;
                let value = *self.memo.get(&key).ok_or_else(damaged_error)?;
                self.stack.push(value);
            }
            _ => refuse!(
                "the pickle holds more than lists of numbers (instruction {instruction:#04x}), and is \
                 read as data only; dump plain lists, as an array's tolist() gives"
            ),
        }
        Ok(())
    }

    /// Reads the next `count` bytes of the input. Fails if fewer are left.
    fn read_bytes(&mut self, count: usize) -> Result<&'a [u8], ParseError> {
        self.input.split_off(..count).ok_or_else(damaged_error)
    }

    /// Reads the number that follows an `instruction`, in the encoding that this instruction uses.
    fn read_argument(&mut self, instruction: u8) -> Result<i32, ParseError> {
        use opcode::*;
        match instruction {
            BININT1 | BINPUT | BINGET => self.read_little_endian(1),
            BININT2 => self.read_little_endian(2),
            BININT | LONG_BINPUT | LONG_BINGET => self.read_little_endian(4),
            _ => self.read_decimal_line(),
        }
    }

    /// Reads a little-endian number that is `length` bytes long. `length` is at most 4.
    fn read_little_endian(&mut self, length: usize) -> Result<i32, ParseError> {
        let mut bytes = [0; 4];
        bytes[..length].copy_from_slice(self.read_bytes(length)?);
        Ok(i32::from_le_bytes(bytes))
    }

    /// Reads a number that is written as text and ends with a line break.
    fn read_decimal_line(&mut self) -> Result<i32, ParseError> {
        let end = self.input.iter().position(|&byte| byte == b'\n').ok_or_else(damaged_error)?;
        let line = String::from_utf8_lossy(self.read_bytes(end + 1)?);
        line.trim().parse().map_err(|_| damaged_error())
    }

    /// Returns the value on top of the stack without removing it. Fails if the stack is empty.
    fn top(&self) -> Result<Value, ParseError> {
        self.stack.last().copied().ok_or_else(damaged_error)
    }

    /// Removes and returns the values that an `instruction` puts into a list. Some instructions
    /// take a fixed number of values, and the others take all that were pushed since the last
    /// `MARK`.
    fn pop_items(&mut self, instruction: u8) -> Result<Vec<Value>, ParseError> {
        let height = self.stack.len();
        let start = match instruction {
            opcode::APPEND | opcode::TUPLE1 => height.checked_sub(1),
            opcode::TUPLE2 => height.checked_sub(2),
            opcode::TUPLE3 => height.checked_sub(3),
            _ => self.marks.pop(),
        };
        match start {
            Some(start) if start <= height => Ok(self.stack.split_off(start)),
            _ => Err(damaged_error()),
        }
    }

    /// Creates a list of `items`, and pushes it onto the stack.
    fn push_list(&mut self, items: Vec<Value>) {
        self.stack.push(Value::List(self.lists.len() as u32));
        self.lists.push(items);
    }

    /// Returns the items of a list. Fails if `value` is a number.
    fn items(&self, value: Value) -> Result<&[Value], ParseError> {
        match value {
            Value::List(list) => Ok(&self.lists[list as usize]),
            Value::Number(number) => {
                refuse!(
                    "the pickle has the number {number} where a list of rows or cells should be"
                )
            }
        }
    }

    /// Returns whether `root` is one board and not a list of boards, that is, whether `root[0][0]`
    /// is a number.
    fn is_single_board(&self, root: Value) -> bool {
        let Ok([first_item, ..]) = self.items(root) else { return false };
        matches!(self.items(*first_item), Ok([Value::Number(_), ..]))
    }

    /// Returns a board's width and height, judging the width by its first row. Fails if the size is
    /// invalid.
    fn board_size(&self, board: Value) -> Result<(usize, usize), ParseError> {
        let rows = self.items(board)?;
        let width = match rows.first() {
            Some(&first_row) => self.items(first_row)?.len(),
            None => 0,
        };
        Board::area(width, rows.len())?;
        Ok((width, rows.len()))
    }

    /// Converts a list of rows into a [`Board`].
    fn build_board(&self, board: Value) -> Result<Board, ParseError> {
        let (width, height) = self.board_size(board)?;
        let mut cells = Vec::with_capacity(width * height);
        for &row in self.items(board)? {
            let row = self.items(row)?;
            if row.len() != width {
                refuse!("one row has {} cells and the first has {width}", row.len());
            }
            for &value in row {
                cells.push(to_cell(value)?);
            }
        }
        Ok(Board::new(width, height, cells)?)
    }
}

/// Converts an item of a row into a cell. Fails unless the item is a number from 0 to 6.
fn to_cell(value: Value) -> Result<Cell, ParseError> {
    match value {
        Value::Number(clue @ 0..=4) => Ok(Cell::Clue(clue as u8)),
        Value::Number(5) => Ok(Cell::Wall),
        Value::Number(6) => Ok(Cell::White),
        Value::Number(number) => {
            refuse!("{number} is not a valid cell; 6 is white, 5 a wall and 0 to 4 a clue")
        }
        Value::List(_) => Err(too_deep_error()),
    }
}

fn damaged_error() -> ParseError {
    ParseError::new("the pickle is damaged or cut off; copy it again")
}

fn too_deep_error() -> ParseError {
    ParseError::new(format!(
        "the pickle nests lists more than {MAX_DEPTH} deep: boards, rows, cells"
    ))
}
