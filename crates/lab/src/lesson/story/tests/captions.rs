//! Tests that the captions of a story, which is a list of scenes, are true to the solver's search.
//!
//! A wolf is one guess, scoring it is an evaluation, and its fitness counts its faults. A pack is
//! all the wolves that the solver has at one time, and epoch 0 is its random start.

use std::collections::BTreeSet;

use lightup_core::{
    Board, Difficulty, Evaluation, Solution, SolveOptions, Solver, Status, generate, solve_observed,
};

use super::{demo_searches, number_after};
use crate::lesson::{Depth, Story};

/// The result of one evaluation.
struct Score {
    fitness: f64,
    /// The best fitness that the pack has had, up to and including this evaluation.
    best: f64,
}

/// Solves a board without making a story, and returns the solution and the score of each
/// evaluation.
fn solve_with_scores(board: &Board, options: &SolveOptions) -> (Solution, Vec<Score>) {
    let mut scores = Vec::new();
    let mut best = f64::INFINITY;
    let solution = solve_observed(board, options, &mut |scored: &Evaluation<'_>| {
        let starts_a_pack = scored.epoch == 0 && scored.member == 0;
        best = if starts_a_pack { scored.fitness } else { best.min(scored.fitness) };
        scores.push(Score { fitness: scored.fitness, best });
    });
    (solution, scores)
}

#[test]
fn each_number_in_a_caption_matches_the_search() {
    let mut phrases_checked = BTreeSet::new();
    for (board, options) in demo_searches() {
        for depth in [Depth::Full, Depth::Brief] {
            let (_, story) = Story::of_solving(&board, &options, depth);
            phrases_checked.extend(check_numbers_in_captions(&board, &options, &story));
        }
    }
    assert_eq!(phrases_checked.len(), 8, "every phrase should occur: {phrases_checked:?}");
}

/// Solves the board again, and compares the numbers in the story's captions with that search. Each
/// number is found by the phrase in front of it. Returns the phrases that occurred.
fn check_numbers_in_captions(
    board: &Board,
    options: &SolveOptions,
    story: &Story,
) -> Vec<&'static str> {
    let (solution, scores) = solve_with_scores(board, options);
    // A scene counts only the evaluations of the story's region, and other regions may come first.
    let first_wolf = story.scenes.iter().find_map(|scene| scene.wolf.as_ref()).unwrap();
    let earlier_evaluations = first_wolf.evaluation - 1;
    let shown_evaluations = story.curve.len();

    let mut phrases_checked = Vec::new();
    for scene in &story.scenes {
        let wolf = scene.wolf.as_ref();
        let score = |evaluation: u64| scores.get(evaluation.checked_sub(1)? as usize);
        let fitness = wolf.and_then(|wolf| score(wolf.evaluation)).map(|score| score.fitness);
        let best = score(earlier_evaluations + scene.evaluations).map(|score| score.best);

        let say = scene.say.as_str();
        let mut expectations = vec![
            (wolf.map_or("", |wolf| &wolf.account), "Fitness ", fitness),
            (say, "Its fitness is now ", fitness),
            (say, "is still ", best),
            (say, "A pack of ", Some(options.population() as f64)),
            (say, "the answer in ", Some(solution.evaluations as f64)),
            (say, "shown took ", Some(shown_evaluations as f64)),
            (say, "parts took ", Some((scores.len() - shown_evaluations) as f64)),
        ];
        if scene.title.ends_with("a new best") {
            expectations.push((say, " to ", best));
            assert_eq!(fitness.unwrap(), best.unwrap(), "the board should show the new best wolf");
        }
        for (text, phrase, expected) in expectations {
            if let Some(number) = number_after(text, phrase) {
                assert_eq!(Some(number), expected, "{text}");
                phrases_checked.push(phrase);
            }
        }
    }
    phrases_checked
}

#[test]
fn a_story_ends_on_unsolvable_only_if_the_board_has_no_answer() {
    for (board, options) in demo_searches() {
        for depth in [Depth::Full, Depth::Brief] {
            let (solution, story) = Story::of_solving(&board, &options, depth);
            let says_unsolvable = story.scenes.last().unwrap().title == "Unsolvable";
            assert_eq!(says_unsolvable, solution.status == Status::Unsolvable);
        }
    }
}

/// Returns all the captions of a brief story, joined together.
fn captions(board: &Board, options: &SolveOptions) -> String {
    let (_, story) = Story::of_solving(board, options, Depth::Brief);
    story.scenes.into_iter().map(|scene| scene.say).collect()
}

#[test]
fn a_story_ends_by_saying_that_the_rules_lead_to_a_contradiction() {
    let options = SolveOptions { fallback: false, ..SolveOptions::default() };
    let text = captions(&".0.".parse().unwrap(), &options);
    assert!(text.ends_with("lead to a contradiction."), "{text}");
}

#[test]
fn a_wolf_with_fitness_0_is_not_called_the_answer_if_it_has_faults() {
    // The third weight is that of a dark cell, so dark cells add nothing to the fitness.
    let weights = [5.0, 20.0, 0.0, 100.0, 100.0, 100.0];
    let options =
        SolveOptions { solver: Solver::Thesis, weights, fallback: false, ..Default::default() };
    let text = captions(&generate(10, 10, Difficulty::Hard, 1).unwrap(), &options);
    assert!(text.contains("gave up") && !text.contains("has the answer"), "{text}");
}

#[test]
fn the_advice_names_the_limit_that_stopped_the_search() {
    let board = generate(14, 14, Difficulty::Hard, 1).unwrap();
    let advice = |options| {
        let (_, mut story) = Story::of_solving(&board, &options, Depth::Full);
        story.scenes.pop().unwrap().note
    };
    let short = SolveOptions { preprocess: false, epochs: Some(2), ..SolveOptions::default() };

    let out_of_epochs = advice(SolveOptions { solver: Solver::Thesis, ..short.clone() });
    assert!(out_of_epochs.contains("epochs"), "{out_of_epochs}");
    assert!(!out_of_epochs.contains("--budget"), "{out_of_epochs}");

    let out_of_budget = advice(SolveOptions { budget: Some(1), ..short });
    assert!(out_of_budget.contains("--budget"), "{out_of_budget}");
}
