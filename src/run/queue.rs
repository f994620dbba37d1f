//! Which games a run still has to play.

use std::collections::VecDeque;

use lightup_core::Level;

use super::Count;

/// Gives the levels in turn, so that a run cut short has played some of each.
#[derive(Debug, Default)]
pub struct Queue {
    /// Each level with its games to go; `None` is without end.
    turns: VecDeque<(Level, Option<u64>)>,
}

impl Queue {
    /// `count` games of each level, less those that are `done`. A dated puzzle is played once.
    pub fn new(levels: &[Level], count: Count, done: impl Fn(Level) -> u64) -> Self {
        let to_go = |level: Level| match count {
            _ if level.is_dated() => Some(1_u64.saturating_sub(done(level))),
            Count::Games(games) => Some(u64::from(games).saturating_sub(done(level))),
            Count::Forever => None,
        };
        let turns = levels.iter().map(|&level| (level, to_go(level)));
        Self { turns: turns.filter(|(_, left)| *left != Some(0)).collect() }
    }

    /// The levels that have games left. The first one's turn is next.
    pub fn levels(&self) -> impl Iterator<Item = Level> {
        self.turns.iter().map(|&(level, _)| level)
    }

    pub fn has(&self, level: Level) -> bool {
        self.levels().any(|other| other == level)
    }

    /// Hands out a game of this level, which then goes to the back.
    pub fn take(&mut self, level: Level) {
        let left = self.remove(level);
        if left != Some(1) {
            self.turns.push_back((level, left.map(|games| games - 1)));
        }
    }

    /// Takes back a game that was handed out and did not count.
    pub fn put_back(&mut self, level: Level) {
        let left = self.remove(level);
        self.turns.push_back((level, left.map(|games| games + 1)));
    }

    /// Returns the games that the level had left.
    fn remove(&mut self, level: Level) -> Option<u64> {
        let index = self.levels().position(|other| other == level);
        index.and_then(|index| self.turns.remove(index)).map_or(Some(0), |(_, left)| left)
    }

    /// `None` is without end.
    pub fn games(&self) -> Option<u64> {
        self.turns.iter().map(|(_, left)| *left).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_take_turns_and_a_dated_one_comes_once() {
        let levels = ["7x7-easy", "7x7-hard", "daily"].map(|name| name.parse().unwrap());
        for (count, done, games, names) in [
            (Count::Games(2), 0, Some(5), "7x7-easy 7x7-hard daily 7x7-easy 7x7-hard"),
            (Count::Games(2), 1, Some(2), "7x7-easy 7x7-hard"),
            (Count::Forever, 0, None, "7x7-easy 7x7-hard daily 7x7-easy 7x7-hard 7x7-easy"),
        ] {
            let mut queue = Queue::new(&levels, count, |_| done);
            assert_eq!(queue.games(), games);
            let turns = std::iter::from_fn(|| {
                let level = queue.levels().next()?;
                queue.take(level);
                Some(level.to_string())
            });
            assert_eq!(turns.take(6).collect::<Vec<_>>().join(" "), names);
        }
    }
}
