//! The solver's trace, kept within bounds however long the hunt.

use crate::solver::trace::{Event, Observer};

/// When this many epochs are held, every other one is dropped.
const MOST_EPOCHS: usize = 2000;

/// Keeps every event but the epochs, of which it keeps an even sample and the last of each region.
#[derive(Default)]
pub struct Log {
    events: Vec<Event>,
    /// All epochs seen, kept or not.
    epochs: usize,
    halvings: u32,
    /// Whether the last event is an epoch that stays only if no other epoch follows it.
    provisional: bool,
}

impl Log {
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn epochs(&self) -> usize {
        self.epochs
    }

    fn halve(&mut self) {
        let is_epoch = |event: Option<&Event>| matches!(event, Some(Event::Epoch(_)));
        let keep: Vec<bool> = (0..self.events.len())
            .map(|index| {
                index % 2 == 0
                    || !is_epoch(self.events.get(index))
                    || !is_epoch(self.events.get(index + 1))
            })
            .collect();
        let mut keep = keep.into_iter();
        self.events.retain(|_| keep.next() == Some(true));
        self.halvings += 1;
    }
}

impl Observer for Log {
    fn see(&mut self, event: Event) {
        let is_epoch = matches!(event, Event::Epoch(_));
        if is_epoch && self.provisional {
            self.events.pop();
        }
        self.provisional = is_epoch && !self.epochs.is_multiple_of(1 << self.halvings);
        self.epochs += usize::from(is_epoch);
        self.events.push(event);
        if self.epochs >> self.halvings >= MOST_EPOCHS {
            self.halve();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::trace::{Epoch, Stage};

    #[test]
    fn a_long_hunt_keeps_a_bounded_sample_and_its_end() {
        let mut log = Log::default();
        let epoch = |epoch| {
            Event::Epoch(Epoch {
                stage: Stage::One,
                epoch,
                evaluations: 0,
                leaders: vec![],
                alpha: vec![],
                heat: vec![],
            })
        };
        (0..50_000).for_each(|number| log.see(epoch(number)));
        log.see(Event::Fallback);
        assert_eq!(log.epochs(), 50_000);
        assert!((MOST_EPOCHS / 2..=MOST_EPOCHS + 2).contains(&log.events().len()));
        assert_eq!(log.events().first(), Some(&epoch(0)));
        assert!(log.events().ends_with(&[epoch(49_999), Event::Fallback]));
    }
}
