//! Solves a board: `cargo run --example solve -- 3x3:d2cB`.

use lightup_bot::{Board, SolveOptions, solve};

fn main() -> anyhow::Result<()> {
    let game_id = std::env::args().nth(1).unwrap_or_else(|| "3x3:d2cB".to_owned());
    let board: Board = game_id.parse()?;
    let solution = solve(&board, &SolveOptions::default());

    print!("{board}");
    match solution.solved_by {
        Some(solver) => println!("Solved by {solver}, with lamps at:"),
        None => println!("No answer: {:?}", solution.status),
    }
    for lamp in &solution.lamps {
        println!("  {lamp}");
    }
    Ok(())
}
