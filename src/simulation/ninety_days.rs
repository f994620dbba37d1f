//! One long story: a schedule plays for ninety days through seven lasting faults and many kills.

use std::ops::Range;

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::runner::run;
use super::scenario::{Launch, Scenario};
use super::trace::{Sent, first_words};
use super::world::{DAY, HOUR, Spell, date, days_apart, first_day, spells};
use crate::records::{Outcome, Record};

#[test]
fn ninety_days_win_each_dated_puzzle_once_and_tell_each_spell_of_trouble_once() {
    for seed in 0..2 {
        ninety_days(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    }
}

fn ninety_days(rng: &mut impl Rng) {
    use Spell::*;
    let weekly = "weekly".parse().unwrap();
    let mut kinds =
        [Down, Notice, Challenge, MovedVerdict, BrowserMissing, Done502, LevelDown(weekly)];
    kinds.shuffle(rng);
    // Each covers the start of a round, and they lie far enough apart to be told apart.
    let spell = |(kind, day): (Spell, u64)| {
        (kind, day * DAY - HOUR..day * DAY + rng.random_range(3 * HOUR..4 * DAY))
    };
    let lasting: Vec<_> = kinds.into_iter().zip((5..).step_by(11)).map(spell).collect();
    let blips = [(Status503, 2 * DAY..2 * DAY + 120), (Down, 85 * DAY..85 * DAY + 200)];
    let mut kills = vec![90 * DAY - 1];
    for _ in 0..20 {
        kills.push(rng.random_range(0..88) * DAY + rng.random_range(1..20));
        kills.push(rng.random_range(0..88 * DAY));
    }
    let schedule = Launch::new("daily,weekly,monthly", 1).of_all_dates().every(DAY);
    let schedule = schedule.with(|options| options.heartbeat *= 2);
    let launches = lives(kills, rng).into_iter().map(|time| schedule.clone().during(time));
    let trace = run(&Scenario::of(spells([&lasting[..], &blips].concat()), launches)).trace;

    for level in &schedule.options.levels {
        let is_win =
            |game: &&Record| game.outcome == Outcome::Won && game.level == level.to_string();
        let mut won: Vec<_> =
            trace.records.iter().filter(is_win).flat_map(|win| &win.date).collect();
        won.sort();
        let all: Vec<String> = (0..90).step_by(days_apart(*level) as usize).map(date).collect();
        assert_eq!(won, all.iter().collect::<Vec<_>>());
    }

    // The list of incidents has each lasting fault once, however often the bot was killed in it.
    let second = |time: jiff::Timestamp| time.duration_since(first_day()).as_secs() as u64;
    for (kind, time) in &lasting {
        let mut statuses = trace.lives.iter().flat_map(|life| &life.statuses);
        let (_, status) = statuses.find(|(asked, _)| *asked > time.end + 2 * DAY).unwrap();
        let mut incidents = status.incidents().filter(|incident| {
            time.contains(&second(incident.start))
                && incident.message.contains(kind.words().unwrap())
        });
        let end = incidents.next().and_then(|incident| incident.end).map(second);
        assert!(
            end >= Some(time.end) && incidents.next().is_none(),
            "{kind:?} {time:?} {:#}",
            status.json()
        );
    }

    let messages = trace.messages();
    let pings: Vec<u64> = trace.lives.iter().flat_map(|life| life.pings.clone()).collect();
    let told: Vec<_> = messages.split_inclusive(Sent::is_all_clear).collect();
    assert_eq!(told.len(), lasting.len(), "{lasting:?} {messages:#?}");
    for ((kind, time), told) in lasting.iter().zip(told) {
        let reminders = told.len() - 2;
        let expected = [vec!["Trouble"], vec!["Still"; reminders], vec!["All"]].concat();
        assert_eq!(first_words(told), expected, "{kind:?} {told:#?}");
        let begun = told[0].time;
        let ended = told[reminders + 1].time;
        assert!(
            (time.start..time.start + 4 * HOUR).contains(&begun),
            "{kind:?} {time:?} {told:#?}"
        );
        assert!((time.end..time.end + 3 * DAY).contains(&ended), "{kind:?} {time:?} {told:#?}");
        let gaps: Vec<u64> = told.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
        assert!(gaps.iter().all(|&gap| gap < DAY + 3 * HOUR), "{kind:?} {told:#?}");
        assert!(gaps[..reminders].iter().all(|&gap| gap >= DAY - 1), "{kind:?} {told:#?}");
        assert!(!pings.iter().any(|ping| (begun..time.end).contains(ping)), "{kind:?}");
        assert!(pings.iter().any(|ping| (ended..ended + DAY).contains(ping)), "{kind:?}");
    }
}

/// Lives that end at these seconds, each followed by up to an hour without a bot.
fn lives(mut kills: Vec<u64>, rng: &mut impl Rng) -> Vec<Range<u64>> {
    kills.sort_unstable();
    let mut lives = Vec::new();
    let mut start = 0;
    for kill in kills {
        if kill > start {
            lives.push(start..kill);
            start = kill + rng.random_range(1..HOUR);
        }
    }
    lives
}
