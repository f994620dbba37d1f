//! Solves a board: `cargo run --example solve -- 3x3:d2cB`.

use lightup_bot::{Board, SolveOptions, solve};

fn main() -> anyhow::Result<()> {
    let board: Board = std::env::args().nth(1).as_deref().unwrap_or("3x3:d2cB").parse()?;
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
