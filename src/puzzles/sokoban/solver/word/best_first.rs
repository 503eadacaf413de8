//! A* and greedy search over pushes, in one word.
//!
//! A child costs only its bound. Whether it is new, its flood fill and the freeze test wait until it
//! is taken from the queue, which most never are. The bound is consistent, so A* expands each
//! position first by its fewest pushes.

use super::board::{WordBoard, cells};
use super::bound::Bound;
use super::distances::{FAR, Place, Places};
use crate::bitboard::{Cell, Direction};
use crate::puzzles::sokoban::solver::board::{PlayMode, Push};
use crate::puzzles::sokoban::solver::fewest_moves::BoxSets;
use crate::puzzles::sokoban::solver::tables::Arena;
use crate::search::{Budget, Limit};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Node {
    boxes: u64,
    places: Places,
    parent: u32,
    /// The next older node of the same priority.
    below: u32,
    /// The player stands where the pushed box stood.
    push: Push,
    bound: u8,
}

pub(super) struct SearchOptions {
    /// Order by pushes made plus bound, not by the bound alone.
    pub(super) optimal: bool,
    pub(super) freeze: bool,
    pub(super) max_expansions: u32,
}

pub(super) enum SearchEnd {
    Solved(Vec<Push>),
    Exhausted,
    TooHard,
}

pub(super) fn search<B: Bound>(
    board: &WordBoard,
    (mut bound, places): (B, Places),
    (box_sets, nodes): (&mut BoxSets<u64>, &mut Arena<Node>),
    options: SearchOptions,
    budget: &Budget,
) -> Result<SearchEnd, Limit> {
    let (mut meter, mut memory) = (budget.meter(), budget.account());
    bound.load(places);
    let push = Push {
        from: Cell(board.player.trailing_zeros() as u16),
        direction: Direction::Up,
    };
    let root = Node {
        boxes: board.boxes,
        places,
        parent: NONE,
        below: NONE,
        push,
        bound: bound.moved(0, places.get(0)),
    };
    if root.bound == FAR {
        return Ok(SearchEnd::Exhausted);
    }
    if options.optimal {
        budget.report_lower_bound(root.bound.into());
    }
    nodes.push(root, &mut memory)?;
    // A stack for each priority. Those in the queue differ by less than 256, so they may wrap.
    let (mut tops, mut priority) = ([NONE; 256], root.bound);
    tops[usize::from(priority)] = 0;
    let slots_in_use = ((1 << board.boxes.count_ones()) - 1) * 0x0101_0101;
    let mut expansions = 0;
    for popped in 0.. {
        if popped == nodes.len() {
            break;
        }
        while tops[usize::from(priority)] == NONE {
            priority = priority.wrapping_add(1);
        }
        let parent = tops[usize::from(priority)];
        let node = nodes[parent as usize];
        tops[usize::from(priority)] = node.below;

        let number = box_sets.number(node.boxes, [0; 2], &mut memory, budget)?;
        let (visited, player) = (&mut box_sets.entries[number].1[0], 1 << node.push.from.0);
        if *visited & player != 0 {
            continue;
        }
        if options.freeze && board.is_frozen(node.boxes) {
            *visited = !0;
            continue;
        }
        let reach = board.flood(player, board.floor ^ node.boxes);
        *visited |= reach;
        if expansions == options.max_expansions {
            return Ok(SearchEnd::TooHard);
        }
        expansions += 1;
        meter.expand()?;

        bound.load(node.places);
        let base = if options.optimal {
            priority.wrapping_sub(node.bound).wrapping_add(1)
        } else {
            0
        };
        for code in cells(pushes::<B>(board, &node, reach) & slots_in_use) {
            let (slot, direction) = (code % 8, Direction::ALL[code / 8 % 4]);
            let from = node.places.get(slot).cell();
            let to = board.next(from, direction);
            let place = Place::new(to, direction.opposite());
            let push = Push {
                from: Cell(from as u16),
                direction,
            };
            meter.generate(1);
            let bound = match bound.moved(slot, place) {
                FAR => continue,
                0 => return Ok(SearchEnd::Solved(trace(nodes, parent, push))),
                bound => bound,
            };
            let rank = base.wrapping_add(bound);
            let below = std::mem::replace(&mut tops[usize::from(rank)], nodes.len() as u32);
            let boxes = node.boxes ^ 1 << from ^ 1 << to;
            nodes.push(
                Node {
                    boxes,
                    places: node.places.with(slot, place),
                    parent,
                    below,
                    push,
                    bound,
                },
                &mut memory,
            )?;
            priority = if options.optimal {
                priority
            } else {
                priority.min(rank)
            };
        }
    }
    Ok(SearchEnd::Exhausted)
}

/// A bit for each push: a byte a direction, and in it a bit a slot.
#[inline(always)]
fn pushes<B: Bound>(board: &WordBoard, node: &Node, reach: u64) -> u64 {
    let movable = board.movable(PlayMode::Push, node.boxes, reach);
    let mut codes = 0;
    for slot in 0..B::SLOTS {
        for (direction, boxes) in movable.iter().enumerate() {
            codes |= (boxes >> node.places.get(slot).cell() & 1) << (direction * 8 + slot);
        }
    }
    codes
}

fn trace(nodes: &[Node], mut parent: u32, last: Push) -> Vec<Push> {
    let mut pushes = Vec::with_capacity(64);
    pushes.push(last);
    while parent != 0 {
        pushes.push(nodes[parent as usize].push);
        parent = nodes[parent as usize].parent;
    }
    pushes.reverse();
    pushes
}
