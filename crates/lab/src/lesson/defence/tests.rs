//! Tests of the search that the demo picks for the solver `thesis`. A wolf is one guess, which
//! moves when the three best wolves (the leaders) pull it. Epoch 0 is the random start, before any
//! move.

use lightup_core::trace::Move;
use lightup_core::{Solution, practice_board, solve};

use super::*;
use crate::lesson::scene::{Panel, Phase};
use crate::lesson::{Depth, Story, Talk};

fn thesis() -> SolveOptions {
    SolveOptions { solver: Solver::Thesis, ..SolveOptions::default() }
}

fn board(level: &str, id: u64) -> Board {
    practice_board(level.parse().unwrap(), id).unwrap()
}

/// Solves the board as `play --demo` does, and returns the solution and what the audience is shown.
fn demo(board: &Board, given: &SolveOptions) -> (Solution, Talk) {
    Talk::with_demo_settings(String::new(), board, given, Depth::Brief)
}

/// One wolf, as the solver scored it.
struct Scored {
    stage: Stage,
    epoch: usize,
    fitness: f64,
    /// How many leaders pulled the wolf.
    leaders: usize,
    /// Whether the pull changed at least one of the wolf's coordinates.
    has_changed: bool,
}

impl Scored {
    fn was_moved_by_three_leaders(&self) -> bool {
        self.epoch > 0 && self.leaders == 3 && self.has_changed
    }
}

/// Records every wolf that a search scores.
#[derive(Default)]
struct Trace {
    wolves: Vec<Scored>,
}

impl Tracer for Trace {
    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        let changes_coordinate = |step: &Move| match *step {
            Move::Published { from, to, .. } => from != f32::from(to),
            _ => false,
        };
        self.wolves.push(Scored {
            stage: evaluation.stage,
            epoch: evaluation.epoch,
            fitness: evaluation.fitness,
            leaders: evaluation.followed.iter().flatten().count(),
            has_changed: (evaluation.candidate)().moves.iter().any(changes_coordinate),
        });
    }

    fn event(&mut self, _: &dyn Fn() -> Event) {}

    fn wants_moves(&self) -> bool {
        true
    }
}

#[test]
fn most_small_boards_get_a_search_in_which_the_leaders_improve_the_pack_and_a_move_wins() {
    let mut boards_with_pack_at_work = 0;
    for level in ["7x7-easy", "7x7-normal"] {
        for id in 1..=10 {
            let board = board(level, id);
            let (solution, talk) = demo(&board, &thesis());
            if talk.showing == Some(Showing::PackAtWork) {
                boards_with_pack_at_work += 1;
                assert_eq!(solution.solved_by, Some(SolvedBy::Thesis));
                assert_moves_improve_and_win(&board, &talk.options);
                assert_story_shows_the_moves(talk.story);
            }
        }
    }
    assert!(boards_with_pack_at_work >= 12, "only {boards_with_pack_at_work} of 20 boards");
}

/// Repeats a search, and checks that moves produced both the best wolf of stage one and the answer.
fn assert_moves_improve_and_win(board: &Board, options: &SolveOptions) {
    let mut trace = Trace::default();
    solve_traced(board, options, &mut trace);

    let stage_one = trace.wolves.iter().filter(|wolf| wolf.stage == Stage::One);
    let best = stage_one.min_by(|one, other| one.fitness.total_cmp(&other.fitness)).unwrap();
    assert!(best.was_moved_by_three_leaders(), "{board}");

    let winner = trace.wolves.last().unwrap();
    assert_eq!(winner.fitness, 0.0, "{board}");
    assert!(winner.was_moved_by_three_leaders(), "{board}");
}

/// Checks that the story explains the leaders' pulls, shows the winning move just before the
/// answer, and spends at least 30 of its 45 seconds on the search.
fn assert_story_shows_the_moves(mut story: Story) {
    story.fit_into(45.0);
    let scenes = &story.scenes;
    assert!(scenes[0].title.contains("Grey Wolf Optimizer"));
    assert!(scenes.iter().any(|scene| matches!(scene.panel, Panel::Pulls { .. })));
    assert!(scenes[scenes.len() - 2].title.ends_with("wins"));

    let search_scenes = scenes.iter().filter(|scene| scene.phase == Phase::Search);
    let search_seconds: f32 = search_scenes.map(|scene| scene.seconds).sum();
    assert!((30.0..45.0).contains(&search_seconds), "{search_seconds}");
}

#[test]
fn the_explanation_gives_the_true_number_of_winning_seeds() {
    let board = board("7x7-normal", 2);
    let picked = PickedSearch::new(&board, &thesis());
    assert_eq!(picked.options.population(), 10);
    assert_eq!(picked.options.epochs(), 10);

    // The wolves have won if the solver did not fall back on `exact`.
    let is_win =
        |&seed: &u64| !solve(&board, &SolveOptions { seed, ..picked.options.clone() }).fell_back;
    let wins = (1..=1_000).filter(is_win).count();
    assert!(wins > 0);
    assert!(picked.explanation().contains(&format!("won by {wins} of 1,000 seeds")));
}

#[test]
fn a_large_easy_puzzle_is_won_rule_by_rule() {
    let (solution, talk) = demo(&board("25x25-easy", 1), &thesis());
    assert_eq!(solution.solved_by, Some(SolvedBy::Rules));
    assert_eq!(talk.showing, Some(Showing::Rules));

    let scenes = &talk.story.scenes;
    for rule in ["rule 1", "rule 2", "rule 3"] {
        assert!(scenes.iter().any(|scene| scene.title.ends_with(rule)), "{rule}");
    }

    // Together, the scenes place every lamp of the answer.
    let forced = scenes.iter().flat_map(|scene| &scene.forced);
    let lamps_shown: usize = forced.map(|moves| moves.lamps.len()).sum();
    assert_eq!(lamps_shown, solution.lamps.len());
}

#[test]
fn the_demo_picks_nothing_if_the_user_sets_a_seed_a_population_or_epochs() {
    let board = board("7x7-normal", 2);
    for given in [
        SolveOptions { seed: 5, ..thesis() },
        SolveOptions { population: Some(20), ..thesis() },
        SolveOptions { epochs: Some(3), ..thesis() },
    ] {
        let (_, talk) = demo(&board, &given);
        assert_eq!(talk.options, given);
    }
}
