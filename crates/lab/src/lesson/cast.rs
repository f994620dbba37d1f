//! Collects the wolves and the packs that a story's scenes show.
//!
//! A wolf is one guess at the answer, and a pack is all the solver's wolves at one moment. The same
//! wolf appears in many packs, so each wolf is stored once, and packs refer to it by its index.

use std::collections::HashMap;
use std::rc::Rc;

use super::scene::{Leader, Pack, Wolf};
use super::snapshot::{ScoredWolf, Snapshot};
use super::wolf::Describer;

/// All the wolves and packs of one story, in the form that is sent to the browser.
#[derive(Default)]
pub struct Cast {
    pub wolves: Vec<Wolf>,
    pub packs: Vec<Pack>,
    /// Maps the memory address of each logged wolf to its index in `wolves`. The solver's log owns
    /// those wolves and outlives the cast, so an address is never reused.
    indices: HashMap<*const ScoredWolf, usize>,
}

impl Cast {
    /// Stores a pack, and returns its index.
    pub fn add_pack(&mut self, describer: Describer<'_>, pack: &Snapshot) -> usize {
        let mut leaders = Vec::new();
        for (rank, wolf) in pack.leaders.iter().enumerate() {
            leaders.push(Leader {
                name: describer.leader_name(rank),
                wolf: self.add_wolf(describer, wolf),
                age: pack.ages[rank],
            });
        }
        let mut wolves = Vec::new();
        for wolf in &pack.wolves {
            wolves.push(self.add_wolf(describer, wolf));
        }
        self.packs.push(Pack {
            stage: pack.stage as usize,
            epoch: pack.epoch,
            epochs: pack.epochs,
            evaluations: pack.evaluations,
            status: describer.status(pack),
            a: describer.a_to_show(pack),
            size: pack.size,
            leaders,
            wolves,
        });
        self.packs.len() - 1
    }

    /// Stores a wolf unless it is stored already, and returns its index.
    fn add_wolf(&mut self, describer: Describer<'_>, wolf: &Rc<ScoredWolf>) -> usize {
        let address = Rc::as_ptr(wolf);
        if let Some(&index) = self.indices.get(&address) {
            return index;
        }
        let index = self.wolves.len();
        self.wolves.push(describer.wolf(wolf));
        self.indices.insert(address, index);
        index
    }
}
