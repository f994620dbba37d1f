//! Which games a run still has to play.

use std::collections::VecDeque;

use super::Count;
use crate::site::Level;

/// Gives the levels in turn, so that a run cut short has played some of each.
#[derive(Debug)]
pub struct Schedule {
    /// Each level with its games to go; `None` is without end.
    queue: VecDeque<(Level, Option<u64>)>,
}

impl Schedule {
    /// `count` games of each level, less those that are `done`. A dated puzzle is played once.
    pub fn new(levels: &[Level], count: Count, done: impl Fn(Level) -> u64) -> Self {
        let to_go = |level: Level| match count {
            _ if level.is_dated() => Some(1_u64.saturating_sub(done(level))),
            Count::Games(games) => Some(u64::from(games).saturating_sub(done(level))),
            Count::Forever => None,
        };
        let queue = levels.iter().map(|&level| (level, to_go(level)));
        Self { queue: queue.filter(|(_, left)| *left != Some(0)).collect() }
    }

    /// Takes back a game that was handed out and did not count.
    pub fn put_back(&mut self, level: Level) {
        self.queue.push_front((level, Some(1)));
    }

    /// `None` is without end.
    pub fn games(&self) -> Option<u64> {
        self.queue.iter().map(|(_, left)| *left).sum()
    }
}

impl Iterator for Schedule {
    type Item = Level;

    fn next(&mut self) -> Option<Level> {
        let (level, left) = self.queue.pop_front()?;
        if left != Some(1) {
            self.queue.push_back((level, left.map(|games| games - 1)));
        }
        Some(level)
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
            let schedule = Schedule::new(&levels, count, |_| done);
            assert_eq!(schedule.games(), games);
            assert_eq!(
                schedule.take(6).map(|it| it.to_string()).collect::<Vec<_>>().join(" "),
                names
            );
        }
    }
}
