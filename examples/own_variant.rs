//! The whole `puzzlemill` command, with one more Sokoban variant: `mine`, which is A* with a bound
//! of its own. Compare it with the built-in `astar`:
//!
//! ```sh
//! cargo run --release --example own_variant -- run --family sokoban --goal min-pushes --algo mine,astar
//! ```

use std::process::ExitCode;

use puzzlemill::search::{Budget, Cost, Limit, weighted_astar};
use puzzlemill::sokoban::{Level, Point, PushProblem};
use puzzlemill::{Claim, CustomVariant, Goal, Registry, Request};

fn solve(level: &Level, request: &Request, budget: &Budget) -> Result<Claim, Limit> {
    // Every box needs at least as many pushes as its distance to the nearest goal, and a push is a
    // move, so the sum is a lower bound under both optimal goals.
    let goals: Vec<Point> = level.goals().collect();
    let nearest = |at: Point| goals.iter().map(|&goal| at.distance(goal) as Cost).min();
    let problem = match request.goal() {
        Goal::MinMoves => PushProblem::priced_in_moves(level, budget)?,
        _ => PushProblem::new(level, budget)?,
    };
    let problem = problem.with_bound(|position| position.boxes().map(nearest).sum());

    // The search obeys the run's limits and fills in its counters. `?` passes a limit on.
    let weight = request.parameter("weight");
    let Some(path) = weighted_astar(&problem, weight, budget)? else {
        return Ok(Claim::unsolvable(
            "no position that can be reached is solved",
        ));
    };
    let answer = problem.answer(&path.moves);
    Ok(if weight == 1.0 && request.goal() != Goal::Any {
        Claim::optimal(answer)
    } else {
        Claim::solved(answer)
    })
}

fn main() -> ExitCode {
    let mine = CustomVariant::new("mine", solve)
        .about("A* by each box's distance to the nearest goal")
        .goals(&[Goal::Any, Goal::MinPushes, Goal::MinMoves])
        .parameter("weight", "multiplies the bound", 1.0, 1.0..=1000.0);
    Registry::built_in().with_variant("sokoban", mine).main()
}
