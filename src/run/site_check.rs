//! What `doctor --site` leaves for later runs. It looks at one page without playing, and what it
//! finds there begins or lifts a block just as a game's page does.

use super::agenda::Block;
use super::history::History;
use super::plan::Plan;
use crate::clock::Now;
use crate::records::Refusal;

pub struct SiteCheck<'a> {
    plan: &'a Plan,
    block: Block,
    began: Now,
}

impl<'a> SiteCheck<'a> {
    /// Is called before the page is asked for.
    pub fn begin(plan: &'a Plan) -> Self {
        let began = Now::read();
        let mut block = Block::default();
        let stored = plan.store().and_then(|store| store.refusal(plan.key()));
        for refusal in [stored, History::of_refusals(plan).refusal].iter().flatten() {
            block.learn(refusal, began);
        }
        Self { plan, block, began }
    }

    pub fn page_opened(mut self) {
        self.block.lift(self.began.monotonic);
        self.save();
    }

    pub fn site_said_no(mut self, message: &str) {
        let now = Now::read();
        self.block.begin(Refusal::new(now.wall, message), now);
        self.save();
    }

    fn save(&self) {
        if let (Some(store), Some(refusal)) = (self.plan.store(), self.block.refusal()) {
            store.save_refusal(self.plan.key(), refusal);
        }
    }
}
