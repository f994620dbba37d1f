//! The improved pack: small packs that restart, one region at a time.

mod decoder;
mod step;

use decoder::{Choice, Coordinate, Decoded, Decoder};
pub use step::Step;

use super::field::Field;
use super::pack::{Leaders, population_within_memory, reach};
use super::regions::Region;
use super::trace::{Event, Observer, Stage};
use super::watch::PackWatch;
use super::{Hunted, Rng, SolveOptions};

pub const POPULATION: usize = 3;
pub const EPOCHS: usize = 8;

/// The evaluations that a region gets unless the caller says otherwise. Those of a huge region are
/// slow, so it gets fewer.
fn default_budget(cells: usize) -> u64 {
    (10_000_000 / cells.max(1) as u64).min(20_000)
}

/// What sets this pack apart from the thesis's. Experiments take the parts away one at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    /// Each region gets its own pack.
    pub regions: bool,
    /// The decoder mends a position.
    pub repair: bool,
    /// Stage two runs as soon as a wolf has no penalty, and not just when its pack ends.
    pub early_stage_two: bool,
    /// A new pack follows one that failed. Otherwise one pack lasts for the whole budget.
    pub restarts: bool,
    pub step: Step,
}

impl Design {
    pub const FULL: Self = Self {
        regions: true,
        repair: true,
        early_stage_two: true,
        restarts: true,
        step: Step::Discrete,
    };
}

/// Solves region after region on `field`, and stops at the first that outlasts its budget.
pub(super) fn hunt<O: Observer>(
    field: &mut Field,
    options: &SolveOptions,
    design: Design,
    observer: &mut O,
) -> Hunted {
    let mut regions =
        if design.regions { Region::split(field) } else { vec![Region::whole(field)] };
    regions.retain(|region| !region.cells.is_empty());
    let mut hunt = Hunt {
        field,
        observer,
        design,
        forcing: options.preprocess,
        rng: super::rng(options.seed),
        population: options.population.unwrap_or(POPULATION),
        epochs: options.epochs.unwrap_or(EPOCHS),
        evaluations: 0,
        deadline: 0,
        region_start: 0,
    };
    for (index, region) in regions.iter().enumerate() {
        if O::WATCHING {
            let cells = hunt.field.positions(region.cells.iter().copied());
            hunt.observer.see(Event::Region { number: index + 1, total: regions.len(), cells });
        }
        let budget = options.budget.unwrap_or_else(|| default_budget(region.cells.len()));
        let fitness = hunt.region(region, budget);
        if fitness > 0.0 {
            return Hunted { solved: false, fitness, evaluations: hunt.evaluations };
        }
        if O::WATCHING {
            let lamps = hunt.field.positions(hunt.field.lamps_since(hunt.region_start));
            hunt.observer.see(Event::RegionSolved { lamps });
        }
    }
    Hunted { solved: true, fitness: 0.0, evaluations: hunt.evaluations }
}

struct Hunt<'a, O> {
    field: &'a mut Field,
    observer: &'a mut O,
    design: Design,
    forcing: bool,
    rng: Rng,
    population: usize,
    epochs: usize,
    evaluations: u64,
    /// The count of evaluations at which the region in play is given up.
    deadline: u64,
    /// The field's moment before any move in the region in play.
    region_start: usize,
}

/// What a pack remembers of its wolves.
#[derive(Clone)]
struct Pack {
    leaders: Leaders<Coordinate>,
    watch: PackWatch,
}

/// How a pack ended.
#[derive(Clone, Copy)]
struct Outcome {
    /// The best fitness. At 0 the lamps stay on the field.
    fitness: f64,
    /// No other pack could do better.
    hopeless: bool,
}

impl<O: Observer> Hunt<'_, O> {
    /// Sends pack after pack into a region. Returns the best fitness.
    fn region(&mut self, region: &Region, budget: u64) -> f64 {
        self.deadline = self.evaluations.saturating_add(budget);
        self.region_start = self.field.now();
        let stage = if region.clues.is_empty() { Stage::Two } else { Stage::One };
        let mut decoder = self.decoder(stage, region);
        let lifelong = usize::try_from(budget).unwrap_or(usize::MAX) / self.population.max(1);
        let epochs = if self.design.restarts { self.epochs } else { lifelong };
        let mut best = f64::INFINITY;
        while best > 0.0 && self.evaluations < self.deadline {
            let outcome = self.pack(stage, region, &mut decoder, epochs);
            best = best.min(outcome.fitness);
            if outcome.hopeless {
                break;
            }
        }
        best
    }

    fn decoder(&self, stage: Stage, region: &Region) -> Decoder {
        let field = &*self.field;
        let choices = match stage {
            Stage::One => region.clues.iter().map(|&it| Choice::around_clue(field, it)).collect(),
            Stage::Two => {
                let open = region.cells.iter().filter(|&&cell| field.is_open(cell));
                open.map(|&cell| Choice::on_cell(cell)).collect()
            }
        };
        Decoder::new(choices, self.design.repair, self.forcing)
    }

    /// Runs one pack from a random start.
    fn pack(
        &mut self,
        stage: Stage,
        region: &Region,
        decoder: &mut Decoder,
        epochs: usize,
    ) -> Outcome {
        let (start, coordinates) = (self.field.now(), decoder.coordinates());
        let population = population_within_memory(self.population, coordinates);
        let mut positions = vec![Coordinate::default(); population * coordinates];
        let mut pack = Pack { leaders: Leaders::new(), watch: PackWatch::new(stage) };
        let mut outcome = Outcome { fitness: f64::INFINITY, hopeless: false };

        for epoch in 0..=epochs {
            let step = if epoch == 0 { Step::Random } else { self.design.step };
            for position in positions.chunks_mut(coordinates) {
                step.take(position, &pack.leaders, reach(epoch, epochs), &mut self.rng);
                self.evaluations += 1;
                let Decoded { penalty, hopeless } = decoder.decode(self.field, position);
                let mut fitness = penalty as f64;

                if penalty == 0 && stage == Stage::One {
                    let mut rest = self.decoder(Stage::Two, region);
                    fitness = below_one(rest.coordinates() as f64);
                    let is_time = self.design.early_stage_two || epoch == epochs;
                    if fitness > 0.0 && is_time && self.evaluations < self.deadline {
                        self.preview(&pack, position, fitness, epoch);
                        let second = self.pack(Stage::Two, region, &mut rest, self.epochs);
                        if second.fitness == 0.0 {
                            return second;
                        }
                        fitness = below_one(second.fitness);
                    }
                }

                self.rank(&mut pack, position, fitness);
                if fitness > 0.0 {
                    self.field.undo_to(start);
                }
                outcome = Outcome { fitness: outcome.fitness.min(fitness), hopeless };
                if fitness == 0.0 || hopeless || self.evaluations >= self.deadline {
                    self.end_epoch(&mut pack, epoch);
                    return outcome;
                }
            }
            self.end_epoch(&mut pack, epoch);
        }
        outcome
    }

    /// Ranks the wolf whose lamps are on the field.
    fn rank(&self, pack: &mut Pack, position: &[Coordinate], fitness: f64) {
        let is_alpha = pack.leaders.offer(position, fitness);
        if O::WATCHING {
            pack.watch.wolf(self.field.lamps_since(self.region_start), is_alpha);
        }
    }

    fn end_epoch(&mut self, pack: &mut Pack, epoch: usize) {
        pack.watch.end_epoch(self.observer, self.field, &pack.leaders, epoch, self.evaluations);
    }

    /// Shows the observer a stage-one wolf before the stage-two pack that it sets off.
    fn preview(&mut self, pack: &Pack, position: &[Coordinate], fitness: f64, epoch: usize) {
        if O::WATCHING {
            let mut pack = pack.clone();
            self.rank(&mut pack, position, fitness);
            self.end_epoch(&mut pack, epoch);
        }
    }
}

/// The fitness of a stage-one wolf that has no penalty, but leaves so much undone in stage two.
fn below_one(undone: f64) -> f64 {
    undone / (undone + 1.0)
}
