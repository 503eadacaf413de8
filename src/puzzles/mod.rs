//! One folder a family, and the table that registers them.

pub(crate) mod generic;
pub(crate) mod grid;
mod jugs;
pub(crate) mod link;
pub(crate) mod maze;
pub(crate) mod ring;
mod river;
pub(crate) mod sokoban;
mod tiles;
pub(crate) mod war_chess;

use crate::family::Family;

/// Every family. This feeds `--family`, `--algo`, `algos`, the help and the tests of all variants.
pub(crate) static FAMILIES: &[&dyn Family] = &[
    &sokoban::Sokoban,
    &ring::Ring,
    &maze::Maze,
    &grid::Grid,
    &link::Link,
    &war_chess::WarChess,
    &jugs::Jugs,
    &river::River,
    &tiles::Tiles,
];

/// The family called `name`.
pub(crate) fn family(name: &str) -> Option<&'static dyn Family> {
    FAMILIES
        .iter()
        .copied()
        .find(|family| family.name() == name)
}
