//! Judges the answer that a player submits with the Done button.

use lightup_core::{Board, Cell, Pos, Violation};

/// The site's verdict on an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Won,
    /// The answer breaks a rule.
    Mistakes,
    /// The answer has no mistake yet, but is unfinished. The page says "So Far So Good".
    SoFar,
}

/// A verdict, with the number that the page shows beside "So Far So Good".
#[derive(Debug, PartialEq, Eq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// How many white cells are not lit.
    pub dark_cells: usize,
}

/// Judges an answer, which lists the lamps in the form `col,row;col,row`.
pub fn judge(board: &Board, answer: &str) -> Judgement {
    let lamps = parse_lamps(answer);
    let violations = board.violations(&lamps);
    let dark_cells =
        violations.iter().filter(|violation| matches!(violation, Violation::Unlit(_))).count();

    let is_mistake = |violation: &Violation| match *violation {
        Violation::Unlit(_) => false,
        // A clue with too few lamps is only unfinished, unless every cell is already lit.
        Violation::WrongClue(pos) => dark_cells == 0 || has_too_many_lamps(board, pos, &lamps),
        _ => true,
    };
    let verdict = if violations.is_empty() {
        Verdict::Won
    } else if violations.iter().any(is_mistake) {
        Verdict::Mistakes
    } else {
        Verdict::SoFar
    };
    Judgement { verdict, dark_cells }
}

/// Returns whether the clue at `pos` has more lamps beside it than its number. `lamps` is sorted.
fn has_too_many_lamps(board: &Board, pos: Pos, lamps: &[Pos]) -> bool {
    let Some(Cell::Clue(clue)) = board.get(pos) else { return false };
    let lamps_beside =
        board.neighbours(pos).filter(|neighbour| lamps.binary_search(neighbour).is_ok()).count();
    lamps_beside > usize::from(clue)
}

/// Parses `col,row;col,row` into a sorted list without duplicates. A malformed pair becomes a lamp
/// outside the board, so that it is judged as a mistake.
fn parse_lamps(answer: &str) -> Vec<Pos> {
    let parse_coordinate = |text: &str| text.parse().unwrap_or(usize::MAX);
    let mut lamps = Vec::new();
    for pair in answer.split_terminator(';') {
        let (col, row) = pair.split_once(',').unwrap_or_default();
        lamps.push(Pos { row: parse_coordinate(row), col: parse_coordinate(col) });
    }
    lamps.sort_unstable();
    lamps.dedup();
    lamps
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judges an answer on this board, which has the clue 2 in the middle and a wall in one corner:
    ///
    /// ```text
    /// . . .
    /// . 2 .
    /// . . #
    /// ```
    fn judge_on_small_board(answer: &str) -> Judgement {
        judge(&"3x3:d2cB".parse().unwrap(), answer)
    }

    #[test]
    fn a_complete_answer_wins() {
        let judgement = judge_on_small_board("0,0;2,1;1,2");
        assert_eq!(judgement, Judgement { verdict: Verdict::Won, dark_cells: 0 });
    }

    #[test]
    fn an_answer_with_a_missing_lamp_is_unfinished_and_not_wrong() {
        let judgement = judge_on_small_board("0,0;2,1");
        assert_eq!(judgement, Judgement { verdict: Verdict::SoFar, dark_cells: 1 });
    }

    #[test]
    fn two_lamps_that_shine_on_each_other_are_a_mistake() {
        assert_eq!(judge_on_small_board("0,0;2,0").verdict, Verdict::Mistakes);
    }

    #[test]
    fn three_lamps_beside_the_clue_2_are_a_mistake() {
        assert_eq!(judge_on_small_board("1,0;0,1;2,1").verdict, Verdict::Mistakes);
    }
}
