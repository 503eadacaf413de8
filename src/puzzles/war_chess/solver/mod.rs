//! Plays a game's events in order.

mod battle;
mod field;
mod frontier;

use std::convert::Infallible;
use std::fmt::Write;

pub(super) use battle::Battle;
pub use battle::Reply;

use super::game::Game;
use crate::family::{Goal, Outcome, Request, Variant, VariantInfo};
use crate::search::{Budget, Limit};

/// A sign, ten digits and a separator.
const MAX_LINE_BYTES: usize = 12;

pub(super) static VARIANTS: &[Variant<Game>] = &[Variant {
    info: VariantInfo {
        name: "auto",
        about: "Replays the log; a move is an A* search that goes no further than MV reaches",
        goals: &[Goal::Any],
        parameters: &[],
        complete: true,
        parallel: &[],
    },
    solve,
}];

fn solve(game: &Game, _: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    let mut account = budget.account();
    account.take(Battle::bytes(game) + game.events.len() * MAX_LINE_BYTES)?;
    let mut meter = budget.meter();
    let mut answer = replay(game, ' ', || meter.expand())?;
    answer.pop();
    Ok(Outcome::Solved {
        answer,
        optimal: false,
    })
}

/// The contest's output.
pub(super) fn judge(game: &Game) -> String {
    let Ok(output) = replay(game, '\n', unlimited);
    output
}

fn unlimited() -> Result<(), Infallible> {
    Ok(())
}

/// What the events print, each line followed by `end`. `tick` counts events and expanded squares.
fn replay<E>(game: &Game, end: char, mut tick: impl FnMut() -> Result<(), E>) -> Result<String, E> {
    let mut battle = Battle::new(game);
    let mut output = String::new();
    for &event in &game.events {
        tick()?;
        let reply = battle.play_within(event, &mut tick)?;
        if reply != Reply::Silent {
            _ = write!(output, "{reply}");
            output.push(end);
        }
    }
    Ok(output)
}
