//! When the site, and each of its levels, may be tried again.
//!
//! The first failure does not tell whether the site is down or just one level. So it holds every
//! job, and the levels are probed in turn. Once one answers, those that still fail wait alone.

use std::collections::HashMap;
use std::time::Duration;

use lightup_core::Level;
use tokio::time::Instant;

pub const FIRST_WAIT: Duration = Duration::from_millis(500);
/// With the time that a probe can take, two are at most five minutes apart.
const LONGEST_WAIT: Duration = Duration::from_secs(240);
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug)]
pub struct Outage {
    pub since: Instant,
    pub next_probe: Instant,
    /// The attempts that have failed, without those that were under way when it began.
    pub failed_probes: u32,
    pub is_rate_limit: bool,
    /// Pages may load while Done fails, so only a verdict ends such an outage.
    needs_verdict: bool,
}

/// An attempt that has met an outage.
#[derive(Clone, Copy)]
pub struct Miss {
    pub level: Level,
    pub started: Instant,
    pub now: Instant,
    pub is_rate_limit: bool,
    pub needs_verdict: bool,
}

#[derive(Debug, Default)]
pub struct Outages {
    /// While there is one, a single attempt at a time probes the site.
    pub site: Option<Outage>,
    levels: HashMap<Level, Outage>,
    last_answer: Option<Instant>,
}

impl Outages {
    pub fn of_level(&self, level: Level) -> Option<&Outage> {
        self.levels.get(&level)
    }

    /// The earliest time at which `level` may be tried, if it must wait.
    pub fn next_probe(&self, level: Level) -> Option<Instant> {
        self.site.iter().chain(self.of_level(level)).map(|outage| outage.next_probe).max()
    }

    /// Lengthens the wait, and returns for how long nothing has been answered. The last probe
    /// comes when `max_outage` is over.
    pub fn add(&mut self, miss: Miss, max_outage: Duration) -> Duration {
        let level = self.levels.entry(miss.level).or_insert(Outage::new(miss.now));
        let others_answered = self.last_answer.filter(|&answer| answer > level.since);
        match others_answered {
            Some(answer) if self.site.is_none() && !miss.is_rate_limit => {
                level.extend(miss, answer, max_outage);
                miss.now - answer
            }
            _ => {
                let site = self.site.get_or_insert(Outage::new(miss.now));
                site.extend(miss, site.since, max_outage);
                level.extend(miss, site.since, max_outage);
                miss.now - site.since
            }
        }
    }

    /// Notes that an attempt got its puzzle.
    pub fn answered(&mut self, level: Level, started: Instant, now: Instant, has_verdict: bool) {
        // An attempt that was under way when an outage began does not end it.
        let ends =
            |outage: &Outage| started > outage.since && (has_verdict || !outage.needs_verdict);
        self.site.take_if(|outage| ends(outage));
        if self.site.is_none() {
            self.last_answer = Some(now);
        }
        self.levels.retain(|&down, outage| down != level || !ends(outage));
    }
}

impl Outage {
    fn new(now: Instant) -> Self {
        Self {
            since: now,
            next_probe: now,
            failed_probes: 0,
            is_rate_limit: false,
            needs_verdict: false,
        }
    }

    /// To wait as long as the outage has lasted doubles the wait each time.
    fn extend(&mut self, miss: Miss, silent_since: Instant, max_outage: Duration) {
        let left = max_outage.saturating_sub(miss.now - silent_since);
        let wait = (miss.now - self.since + FIRST_WAIT).min(LONGEST_WAIT);
        let wait = if left.is_zero() { wait } else { wait.min(left) };
        let shortest = if miss.is_rate_limit { RATE_LIMIT_WAIT } else { FIRST_WAIT };
        self.next_probe = self.next_probe.max(miss.now + wait.max(shortest));
        self.failed_probes += u32::from(miss.started > self.since);
        self.is_rate_limit |= miss.is_rate_limit;
        self.needs_verdict |= miss.needs_verdict;
    }
}
