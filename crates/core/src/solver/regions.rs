//! Splitting what is left of a board into parts that cannot affect one another.

use super::field::{Field, Spot};

/// Dark cells and unmet clues that must be solved together.
#[derive(Default)]
pub struct Region {
    pub cells: Vec<Spot>,
    pub clues: Vec<Spot>,
}

impl Region {
    /// All that is left, as one region.
    pub fn whole(field: &Field) -> Self {
        let has_room = |&spot: &Spot| field.clue(spot).is_some() && field.count_around(spot).1 > 0;
        Self { cells: field.dark_cells(), clues: field.spots().filter(has_room).collect() }
    }

    /// The regions of `field`. Open cells share one if they touch one clue or can light one cell.
    pub fn split(field: &Field) -> Vec<Self> {
        let mut seen = Seen(vec![[false; 3]; field.spots().len()]);
        let mut regions = Vec::new();
        for start in field.dark_cells() {
            if seen.first_visit(start, Seen::SQUARE) {
                regions.push(Self::grow(field, start, &mut seen));
            }
        }
        regions
    }

    fn grow(field: &Field, start: Spot, seen: &mut Seen) -> Self {
        let (mut cells, mut clues) = (Vec::with_capacity(32), Vec::new());
        cells.push(start);
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            next += 1;
            for line in field.lines(cell) {
                if field.open_in(line) > 0 && seen.first_visit(line.first, line.axis) {
                    let dark = field.cells_of(line).filter(|&at| field.is_dark(at));
                    cells.extend(dark.filter(|&at| seen.first_visit(at, Seen::SQUARE)));
                }
            }
            for clue in field.clues_beside(cell) {
                if field.is_open(cell) && seen.first_visit(clue, Seen::SQUARE) {
                    clues.push(clue);
                    let open = field.neighbours(clue).into_iter().filter(|&at| field.is_open(at));
                    cells.extend(open.filter(|&at| seen.first_visit(at, Seen::SQUARE)));
                }
            }
        }
        Self { cells, clues }
    }
}

/// For each spot: whether the row that starts there, the column, and the square itself were met.
struct Seen(Vec<[bool; 3]>);

impl Seen {
    const SQUARE: usize = 2;

    fn first_visit(&mut self, spot: Spot, what: usize) -> bool {
        !std::mem::replace(&mut self.0[spot][what], true)
    }
}
