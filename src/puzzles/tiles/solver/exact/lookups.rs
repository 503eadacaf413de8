//! The nodes of the depth-first search, and how a move on a board finds its entries in the tables.

use super::automaton::Automaton;
use super::database;
use super::layouts::{Layouts, Places, Placing, Reorderings};
use super::patterns::Patterns;
use super::view::View;
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::{Board, blank, places};

/// A board has at most itself and its reflection.
pub(super) const MAX_VIEWS: usize = 2;
/// The end of a trail.
pub(super) const NO_LINK: u32 = u32::MAX;

/// A state, on a board of up to `CELLS` cells, with up to `GROUPS` groups in all of up to `SUMS`
/// sums. A *sum* is one partition in one view.
#[derive(Clone, Copy)]
pub(super) struct Node<const CELLS: usize, const GROUPS: usize, const SUMS: usize> {
    pub(super) tiles: [u8; CELLS],
    pub(super) placings: [Placing; GROUPS],
    /// For each sum, the distances of its groups in each half.
    pub(super) sums: [[u16; 2]; SUMS],
    /// For each view, the greatest of those in each half. The two add up to a lower bound.
    pub(super) best: [[u16; 2]; MAX_VIEWS],
    /// Its state in the automaton.
    pub(super) history: u32,
    /// Where the trail has its parent.
    pub(super) parent: u32,
    /// Moves from the start.
    pub(super) depth: u16,
    pub(super) blank: u8,
}

/// All that one sum needs to know of one tile, in one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookup<'a> {
    pub(super) transitions: &'a [u32],
    pub(super) places: &'a [Places],
    pub(super) reorderings: &'a [Reorderings],
    pub(super) table: &'a [u8],
    /// The transitions of a layout, and its bytes in the table.
    pub(super) row: u8,
    pub(super) row_bytes: u8,
    /// Which of a node's groups the tile is in, which of that group's tiles it is, and its half.
    pub(super) group: u8,
    pub(super) member: u8,
    pub(super) half: u8,
}

/// One partition in one view.
pub(super) struct Sum<'a, const CELLS: usize> {
    pub(super) view: usize,
    /// The index that each step has in the view.
    pub(super) steps: [u8; 4],
    pub(super) lookups: [Lookup<'a>; CELLS],
}

/// The sums of `board`, and its start as a node.
pub(super) fn start<'a, const CELLS: usize, const GROUPS: usize, const SUMS: usize>(
    board: &Board,
    patterns: &'a Patterns,
    views: &[View],
) -> (Vec<Sum<'a, CELLS>>, Node<CELLS, GROUPS, SUMS>) {
    let (shape, blank, cells) = (board.shape, blank(&board.start), places(&board.start));
    let mut root = Node {
        tiles: std::array::from_fn(|cell| board.start.get(cell).map_or(0, |&tile| tile as u8)),
        placings: [Placing::default(); GROUPS],
        sums: [[0; 2]; SUMS],
        best: [[0; 2]; MAX_VIEWS],
        history: Automaton::start(blank),
        parent: NO_LINK,
        depth: 0,
        blank: blank as u8,
    };
    let (mut sums, mut number) = (Vec::new(), 0);
    // The views take turns, since two partitions in one view tend to reject the same moves.
    let in_each_view = |partition| views.iter().enumerate().map(move |it| (partition, it));
    let partitions = 0..patterns.partitions(views[0]).len();
    for (partition, (view_number, &view)) in partitions.flat_map(in_each_view) {
        let mut owners = vec![0; shape.cells()];
        for (cell, &tile) in board.goal.iter().enumerate() {
            owners[view.cell(cell)] = usize::from(tile);
        }
        let mut lookups = [Lookup::default(); CELLS];
        for group in &patterns.partitions(view)[partition] {
            let (table, layouts) = patterns.database(group, view);
            for (member, &home) in (0..).zip(&group.homes) {
                lookups[owners[home]] = Lookup {
                    transitions: &layouts.transitions,
                    places: &layouts.places,
                    reorderings: &layouts.reorderings,
                    table,
                    row: (Direction::ALL.len() * layouts.size) as u8,
                    row_bytes: (Layouts::words(layouts.size) * size_of::<u64>()) as u8,
                    group: number as u8,
                    member,
                    half: group.half as u8,
                };
            }
            let now: Vec<_> = (group.homes.iter())
                .map(|&home| view.cell(cells[owners[home]]))
                .collect();
            let steps: usize = now
                .iter()
                .zip(&group.homes)
                .map(|(&at, &home)| shape.distance(at, home))
                .sum();
            let start = layouts.placing(&now, view.cell(blank));
            let goal = layouts.placing(&group.homes, view.hole);
            let distance = database::distance(table, layouts, start, goal, steps % 2 == 1);
            root.placings[number] = Placing::new(start.layout(), start.order(), distance.into());
            root.sums[sums.len()][group.half] += distance;
            number += 1;
        }
        for (best, sum) in root.best[view_number].iter_mut().zip(root.sums[sums.len()]) {
            *best = sum.max(*best);
        }
        sums.push(Sum {
            view: view_number,
            steps: Direction::ALL.map(|step| view.step(step) as u8),
            lookups,
        });
    }
    (sums, root)
}
