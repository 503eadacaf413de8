//! One folder a family, and the table that registers them.

pub(crate) mod frame;
pub(crate) mod generic;
mod jugs;
pub(crate) mod link;
pub(crate) mod maze;
pub(crate) mod ring;
mod river;
pub(crate) mod scenario;
pub(crate) mod sokoban;
mod tiles;
pub(crate) mod war_chess;

/// Every family. This feeds `--family`, `--algo`, `algos`, the help and the tests of all variants.
pub(crate) static FAMILIES: &[&dyn frame::Family] = &[
    &sokoban::Sokoban,
    &ring::Ring,
    &maze::Maze,
    &scenario::Grid,
    &link::Link,
    &war_chess::WarChess,
    &jugs::Jugs,
    &river::River,
    &tiles::Tiles,
];

/// The family called `name`.
pub(crate) fn family(name: &str) -> Option<&'static dyn frame::Family> {
    FAMILIES
        .iter()
        .copied()
        .find(|family| family.name() == name)
}
