//! Shares the result of `doctor --site` with later runs.
//!
//! When a site refuses the bot with a challenge page or status 403, every run except a single game
//! without `--resume` stays away from it for a day. This is called a *block*. `doctor --site` opens
//! one page without playing, and that page starts or lifts a block just as a game's page does.

use super::agenda::Block;
use super::history::History;
use super::plan::Plan;
use crate::clock::Now;
use crate::records::Refusal;

/// Tracks the page request of `doctor --site`, from just before it is sent until its result is
/// known.
pub struct SiteCheck<'a> {
    plan: &'a Plan,
    block: Block,
    began: Now,
}

impl<'a> SiteCheck<'a> {
    /// Reads the site's current block, if there is one. Call this before the page is requested.
    pub fn begin(plan: &'a Plan) -> Self {
        let began = Now::read();
        let from_refusal_file = plan.store().and_then(|store| store.refusal(plan.key()));
        let from_results_file = History::read_refusal_only(plan).refusal;

        let mut block = Block::default();
        for refusal in [from_refusal_file, from_results_file].iter().flatten() {
            block.merge_stored(refusal, began);
        }
        Self { plan, block, began }
    }

    /// Records that the page has opened, which lifts the block for all runs.
    pub fn page_opened(mut self) {
        self.block.lift(self.began.monotonic);
        self.save();
    }

    /// Records that the site has refused the bot, which starts a block.
    pub fn record_refusal(mut self, message: &str) {
        let now = Now::read();
        self.block.begin(Refusal::new(now.wall, message), now);
        self.save();
    }

    /// Writes the block's refusal beside the results file, where other runs look for it.
    fn save(&self) {
        if let (Some(store), Some(refusal)) = (self.plan.store(), self.block.refusal()) {
            store.save_refusal(self.plan.key(), refusal);
        }
    }
}
