//! The fitness function of the thesis solver, which is a weighted sum of six kinds of fault.
//!
//! Faults are counted only in the part of the board that preprocessing left unlit. A cell there is
//! *open* if it may hold a lamp, and a *cross* if a lamp has been ruled out. A *line* is a run of
//! white cells from wall to wall, along a row or down a column, so every white cell is in two
//! lines.
//!
//! The other solvers place their lamps on the `Field`, which never lets two lamps see each other.
//! The thesis allows such guesses and charges for them, so this file keeps its own count of the
//! lamps in each line.

use std::collections::HashMap;

use crate::puzzle::{Board, Pos};
use crate::solver::field::{CellState, Field, Line, Spot};
use crate::solver::regions::Region;
use crate::solver::trace::Fault;

/// The six kinds of fault, in the order of their weights in `SolveOptions::weights`.
#[derive(Clone, Copy)]
enum FaultKind {
    /// A lamp sees another lamp.
    Clash,
    /// A clue has too many or too few lamps.
    WrongClue,
    /// A cell is not lit.
    Unlit,
    /// A wrong clue is a 2 in a corner or a 3 on an edge of the board.
    UnmetAtBorder,
    /// An unlit cell has no white neighbour.
    UnlitEnclosed,
    /// An unlit cross has no unlit open cell in its two lines, so no further lamp can light it.
    TrappedCross,
}

/// How many faults of each kind a set of lamps has, indexed by [`FaultKind`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults([u32; 6]);

impl Faults {
    /// Returns the fitness: the sum of all faults, each multiplied by the weight of its kind.
    pub fn weighted_sum(self, weights: &[f64; 6]) -> f64 {
        self.0.into_iter().zip(weights).map(|(count, weight)| f64::from(count) * weight).sum()
    }

    /// Returns true if there is no fault at all, which means that the lamps are an answer.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Returns whether the lamps are worth completing, because ordinary unlit cells are their only
    /// faults.
    pub fn is_promising(self) -> bool {
        let fatal = [
            FaultKind::Clash,
            FaultKind::WrongClue,
            FaultKind::UnlitEnclosed,
            FaultKind::TrappedCross,
        ];
        fatal.into_iter().all(|kind| self.0[kind as usize] == 0)
    }
}

/// The two lines through a cell. The lines are numbered from 0, so the numbers can index a list.
#[derive(Clone, Copy, Default)]
struct LineNumbers {
    row: u32,
    column: u32,
}

/// A cell that the lamps must light.
#[derive(Clone, Copy)]
struct DarkCell {
    at: Spot,
    lines: LineNumbers,
}

/// A clue that the lamps can still get right or wrong.
struct UnsettledClue {
    at: Spot,
    neighbours: [Spot; 4],
    /// How many lamps the clue needs in addition to those from preprocessing.
    needed: u8,
    /// Whether the clue is a 2 in a corner or a 3 on an edge of the board.
    is_at_border: bool,
}

/// Counts the faults of one set of lamps after another, on the same board.
pub struct FaultCounter {
    /// The lines through each cell, indexed by the cell's spot in the field.
    lines: Vec<LineNumbers>,
    clues: Vec<UnsettledClue>,
    open_cells: Vec<DarkCell>,
    crosses: Vec<DarkCell>,
    /// The cells that have no white neighbour.
    enclosed: Vec<DarkCell>,

    // The remaining fields describe the set of lamps that was counted last.
    /// Whether each cell holds a lamp, indexed by its spot.
    is_lamp: Vec<bool>,
    /// The number of lamps in each line.
    lamps_in_line: Vec<u16>,
    /// Whether each line has an unlit open cell, where another lamp could go.
    line_has_room: Vec<bool>,
}

impl FaultCounter {
    /// Creates a counter for `region`, which is the unlit part of `field`.
    pub fn new(board: &Board, field: &Field, region: &Region) -> Self {
        let (lines, line_count) = number_lines(field, region);

        let mut enclosed = Vec::new();
        for &cell in &region.cells {
            let neighbours = field.neighbours(cell);
            if neighbours.iter().all(|&neighbour| field.state(neighbour) == CellState::Wall) {
                enclosed.push(DarkCell { at: cell, lines: lines[cell] });
            }
        }

        let mut counter = Self {
            lines,
            clues: unsettled_clues(board, field),
            open_cells: Vec::new(),
            crosses: Vec::new(),
            enclosed,
            is_lamp: vec![false; field.spots().len()],
            lamps_in_line: vec![0; line_count],
            line_has_room: vec![false; line_count],
        };
        counter.update_dark_cells(field, region);
        counter
    }

    /// Rebuilds the lists of open cells and crosses, from the cells of `region` that are still
    /// unlit on `field`.
    ///
    /// If lamps were put on `field` after this counter was created, every later call of
    /// [`Self::count`] must include them.
    pub fn update_dark_cells(&mut self, field: &Field, region: &Region) {
        self.open_cells.clear();
        self.crosses.clear();
        for &cell in &region.cells {
            if !field.is_dark(cell) {
                continue;
            }
            let dark_cell = DarkCell { at: cell, lines: self.lines[cell] };
            if field.is_open(cell) {
                self.open_cells.push(dark_cell);
            } else {
                self.crosses.push(dark_cell);
            }
        }
    }

    /// Counts the faults of `lamps`. Two clues can ask for the same lamp, so this first removes any
    /// duplicates from `lamps`.
    pub fn count(&mut self, lamps: &mut Vec<Spot>) -> Faults {
        self.load_lamps(lamps);
        let mut counts = [0; 6];
        self.run_checks(lamps, |_, kind, is_fault| {
            if is_fault {
                counts[kind as usize] += 1;
            }
        });
        Faults(counts)
    }

    /// Returns the place and kind of each fault, for the demo. `lamps` must be the same as in the
    /// last call of [`Self::count`].
    pub fn locate(&self, field: &Field, lamps: &[Spot]) -> Vec<(Pos, Fault)> {
        let mut faults = Vec::new();
        self.run_checks(lamps, |spot, kind, is_fault| {
            if is_fault {
                faults.push((field.pos(spot), Fault::Weighted(kind as usize)));
            }
        });
        faults
    }

    /// Fills `is_lamp`, `lamps_in_line` and `line_has_room` for `lamps`, and removes duplicates
    /// from `lamps`.
    fn load_lamps(&mut self, lamps: &mut Vec<Spot>) {
        self.is_lamp.fill(false);
        lamps.retain(|&lamp| {
            let is_duplicate = std::mem::replace(&mut self.is_lamp[lamp], true);
            !is_duplicate
        });

        self.lamps_in_line.fill(0);
        for &lamp in lamps.iter() {
            let lines = self.lines[lamp];
            self.lamps_in_line[lines.row as usize] += 1;
            self.lamps_in_line[lines.column as usize] += 1;
        }

        self.line_has_room.fill(false);
        for cell in &self.open_cells {
            // This loop is hot and its condition is unpredictable, so it uses `|=` and not `if`.
            let is_unlit = self.is_unlit(cell.lines);
            self.line_has_room[cell.lines.row as usize] |= is_unlit;
            self.line_has_room[cell.lines.column as usize] |= is_unlit;
        }
    }

    /// Checks for every fault that could occur. For each check, it calls `report` with the place,
    /// the kind of fault, and whether that fault is present.
    ///
    /// The checks use `&` and `|`, because the branches of `&&` and `||` would slow this hot loop.
    fn run_checks(&self, lamps: &[Spot], mut report: impl FnMut(Spot, FaultKind, bool)) {
        for &lamp in lamps {
            // A lamp counts itself once in each of its two lines.
            let sees_another = self.lamps_in_lines(self.lines[lamp]) > 2;
            report(lamp, FaultKind::Clash, sees_another);
        }
        for clue in &self.clues {
            let beside = clue.neighbours.iter().filter(|&&cell| self.is_lamp[cell]).count();
            let is_wrong = beside != usize::from(clue.needed);
            report(clue.at, FaultKind::WrongClue, is_wrong);
            report(clue.at, FaultKind::UnmetAtBorder, is_wrong & clue.is_at_border);
        }
        for cell in &self.open_cells {
            report(cell.at, FaultKind::Unlit, self.is_unlit(cell.lines));
        }
        for cell in &self.enclosed {
            report(cell.at, FaultKind::UnlitEnclosed, self.is_unlit(cell.lines));
        }
        for cross in &self.crosses {
            let is_unlit = self.is_unlit(cross.lines);
            let can_be_lit = self.line_has_room[cross.lines.row as usize]
                | self.line_has_room[cross.lines.column as usize];
            report(cross.at, FaultKind::Unlit, is_unlit);
            report(cross.at, FaultKind::TrappedCross, is_unlit & !can_be_lit);
        }
    }

    /// Returns the number of lamps in a cell's row plus the number in its column.
    fn lamps_in_lines(&self, lines: LineNumbers) -> u16 {
        self.lamps_in_line[lines.row as usize] + self.lamps_in_line[lines.column as usize]
    }

    fn is_unlit(&self, lines: LineNumbers) -> bool {
        self.lamps_in_lines(lines) == 0
    }
}

/// Gives a number to each line that passes through `region`. Returns the numbers of the lines
/// through each spot of the field, and how many lines there are.
fn number_lines(field: &Field, region: &Region) -> (Vec<LineNumbers>, usize) {
    let mut numbers = HashMap::new();
    let mut lines = vec![LineNumbers::default(); field.spots().len()];
    for &cell in &region.cells {
        let [row, column] = field.lines(cell);
        lines[cell].row = number_of(row, &mut numbers);
        lines[cell].column = number_of(column, &mut numbers);
    }
    (lines, numbers.len())
}

/// Returns the number of `line`. A line that is not in `numbers` yet gets the next free number.
fn number_of(line: Line, numbers: &mut HashMap<Line, u32>) -> u32 {
    let next_free = numbers.len() as u32;
    *numbers.entry(line).or_insert(next_free)
}

/// Returns the clues that still need lamps, or that have an open neighbour.
fn unsettled_clues(board: &Board, field: &Field) -> Vec<UnsettledClue> {
    let mut clues = Vec::new();
    for spot in field.spots() {
        let Some(wanted) = field.clue(spot) else { continue };
        let around = field.count_around(spot);
        if around.lamps >= wanted && around.open == 0 {
            continue;
        }

        // A square has two neighbours in a corner of the board, and three on an edge.
        let neighbours_on_board = board.neighbours(field.pos(spot)).count();
        clues.push(UnsettledClue {
            at: spot,
            neighbours: field.neighbours(spot),
            needed: wanted.saturating_sub(around.lamps),
            is_at_border: matches!((wanted, neighbours_on_board), (2, 2) | (3, 3)),
        });
    }
    clues
}

#[cfg(test)]
mod tests {
    use super::FaultKind::*;
    use super::*;
    use crate::solver::field::Mark;

    /// Counts the faults of a board that is drawn with `*` for a lamp and `x` for a cross. As
    /// usual, `.` is an open cell, `#` is a wall and a digit is a clue.
    fn faults_of(rows: &[&str]) -> Faults {
        let board: Board = rows.join("\n").replace(['*', 'x'], ".").parse().unwrap();
        let mut field = Field::new(&board);
        let mut lamps = Vec::new();
        for (index, symbol) in rows.concat().chars().enumerate() {
            let spot = field.spot(board.pos(index));
            match symbol {
                '*' => lamps.push(spot),
                'x' => field.choose(spot, Mark::Cross),
                _ => {}
            }
        }
        FaultCounter::new(&board, &field, &Region::whole(&field)).count(&mut lamps)
    }

    /// Returns the counts for one fault of each listed kind.
    fn faults(kinds: &[FaultKind]) -> Faults {
        let mut counts = [0; 6];
        for &kind in kinds {
            counts[kind as usize] += 1;
        }
        Faults(counts)
    }

    #[test]
    fn counts_each_of_the_six_faults() {
        assert_eq!(faults_of(&["*.*"]), faults(&[Clash, Clash]));
        assert_eq!(faults_of(&["2.", ".*"]), faults(&[WrongClue, UnmetAtBorder]));
        assert_eq!(faults_of(&["*#."]), faults(&[Unlit, UnlitEnclosed]));
        assert_eq!(faults_of(&["x.", ".*"]), faults(&[Unlit, TrappedCross]));
    }

    #[test]
    fn a_lamp_that_is_listed_twice_does_not_clash_with_itself() {
        let board: Board = "...".parse().unwrap();
        let field = Field::new(&board);
        let lamp = field.spot(Pos { row: 0, col: 0 });
        let mut counter = FaultCounter::new(&board, &field, &Region::whole(&field));
        assert_eq!(counter.count(&mut vec![lamp, lamp]), faults(&[]));
    }
}
