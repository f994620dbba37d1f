//! Splits the unsolved part of a board into regions that can be solved independently.
//!
//! A cell is *open* if it may still get a lamp, and *dark* if no lamp lights it yet. Two open cells
//! depend on each other if they touch the same clue, or if both could light the same dark cell. A
//! *region* is a group of cells that such dependencies connect, and a flood fill finds it. Solving
//! many small regions one by one is far easier than solving all of them at once.

use super::field::{Axis, Field, Line, Spot};

/// The dark cells and the clues that must be solved together.
#[derive(Default)]
pub struct Region {
    /// The region's dark cells, both open and crossed out.
    pub cells: Vec<Spot>,
    /// The clues that have an open neighbour in the region.
    pub clues: Vec<Spot>,
}

impl Region {
    /// Returns the whole unsolved part of `field` as a single region, in row order.
    pub fn whole(field: &Field) -> Self {
        let clues = field
            .spots()
            .filter(|&spot| field.clue(spot).is_some() && field.count_around(spot).open > 0);
        Self { cells: field.dark_cells(), clues: clues.collect() }
    }

    /// Returns the independent regions of `field`.
    pub fn split(field: &Field) -> Vec<Self> {
        let mut visited = Visited::new(field);
        let mut regions = Vec::new();
        for start in field.dark_cells() {
            if visited.insert_square(start) {
                regions.push(Self::flood_fill(field, start, &mut visited));
            }
        }
        regions
    }

    /// Collects the region that contains the dark cell `start`.
    fn flood_fill(field: &Field, start: Spot, visited: &mut Visited) -> Self {
        // Most regions are small, so this capacity saves most reallocations.
        let mut region = Self { cells: Vec::with_capacity(32), clues: Vec::new() };
        region.cells.push(start);

        // `region.cells` is also the queue: the cells from `next` on are still to be followed.
        let mut next = 0;
        while let Some(&cell) = region.cells.get(next) {
            next += 1;
            for line in field.lines(cell) {
                // A row or column connects its cells only if it can still get a lamp.
                if field.open_in(line) > 0 && visited.insert_line(line) {
                    region.add_dark_cells_of(line, field, visited);
                }
            }
            for clue in field.clues_beside(cell) {
                if field.is_open(cell) && visited.insert_square(clue) {
                    region.add_clue_and_open_neighbours(clue, field, visited);
                }
            }
        }
        region
    }

    fn add_dark_cells_of(&mut self, line: Line, field: &Field, visited: &mut Visited) {
        for cell in field.cells_of(line) {
            if field.is_dark(cell) && visited.insert_square(cell) {
                self.cells.push(cell);
            }
        }
    }

    fn add_clue_and_open_neighbours(&mut self, clue: Spot, field: &Field, visited: &mut Visited) {
        self.clues.push(clue);
        for cell in field.neighbours(clue) {
            if field.is_open(cell) && visited.insert_square(cell) {
                self.cells.push(cell);
            }
        }
    }
}

/// The set of squares and lines that the flood fill has reached. It has one entry for each spot.
struct Visited(Vec<VisitedAtSpot>);

/// What the flood fill has reached at one spot.
#[derive(Clone, Copy, Default)]
struct VisitedAtSpot {
    square: bool,
    /// Whether it has reached the row that starts at this spot.
    row: bool,
    /// Whether it has reached the column that starts at this spot.
    column: bool,
}

impl Visited {
    fn new(field: &Field) -> Self {
        Self(vec![VisitedAtSpot::default(); field.spots().len()])
    }

    /// Adds a cell or a clue to the set. Returns true if it was not in the set before.
    fn insert_square(&mut self, spot: Spot) -> bool {
        let was_visited = std::mem::replace(&mut self.0[spot].square, true);
        !was_visited
    }

    /// Adds a line to the set. Returns true if it was not in the set before.
    fn insert_line(&mut self, line: Line) -> bool {
        let visited = &mut self.0[line.first];
        let is_visited = match line.axis {
            Axis::Row => &mut visited.row,
            Axis::Column => &mut visited.column,
        };
        let was_visited = std::mem::replace(is_visited, true);
        !was_visited
    }
}
