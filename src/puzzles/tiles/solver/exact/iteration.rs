//! One iteration of iterative deepening, on all of a run's threads.
//!
//! Each thread has a depth-first search of its own, and they go in rounds of equal work. Between
//! two rounds, a thread that has run out takes half of the nodes of the one that has most. So the
//! threads share nothing while they search, and a run repeats whatever their speeds.

use std::ops::ControlFlow;

use super::automaton::Automaton;
use super::depth_first::{Context, DepthFirst};
use super::lookups::{self, Node};
use super::patterns::Patterns;
use super::view::View;
use crate::bitboard::Direction;
use crate::puzzles::tiles::board::{Board, Shape};
use crate::search::{Budget, Limit};

/// The expansions of a round on one thread. An iteration is shared once it has had a few of these.
const SHORT_ROUND: u64 = 1 << 10;
const SHARED_FROM: u64 = 1 << 15;
/// A shared round is a part of what the iteration has had so far, up to a most for each thread.
/// Longer rounds start threads less often, but leave one that has run out idle for longer.
const ROUNDS: u64 = 16;
const LONGEST_ROUND: u64 = 1 << 20;

/// A search whose size of node is hidden.
pub(super) trait Iteration {
    /// A length that no solution is below.
    fn bound(&self) -> usize;

    /// Starts again from the board's start. It goes on from a node only while the node's depth
    /// plus `weight` times its bound is at most `weight` times `length`.
    fn restart(&mut self, length: usize, weight: f64);

    fn advance(&mut self, budget: &Budget) -> Result<Advance, Limit>;
}

pub(super) enum Advance {
    /// So many nodes were expanded.
    Expanded(u64),
    Solved(Vec<Direction>),
    /// No solution is as short as the length.
    Exhausted,
}

/// The search of `board` on the smallest nodes that hold it. It takes the best bound of `views`.
pub(super) fn iteration<'a>(
    board: &Board,
    patterns: &'a Patterns,
    automaton: &'a Automaton,
    views: &[View],
) -> Box<dyn Iteration + 'a> {
    macro_rules! sized {
        ($cells:literal, $groups:literal, $sums:literal) => {
            Box::new(Rounds::<$cells, $groups, $sums>::new(
                board, patterns, automaton, views,
            ))
        };
    }
    let partitions = patterns.partitions(views[0]);
    let groups = views.len() * partitions.iter().map(Vec::len).sum::<usize>();
    match (board.shape.cells(), groups, partitions.len()) {
        (_, _, 2..) => sized!(32, 24, 6),
        (..=16, ..=8, _) => sized!(16, 8, 2),
        (..=32, ..=16, _) => sized!(32, 16, 2),
        _ => sized!(64, 64, 2),
    }
}

struct Rounds<'a, const CELLS: usize, const GROUPS: usize, const SUMS: usize> {
    shape: Shape,
    context: Context<'a, CELLS>,
    root: Node<CELLS, GROUPS, SUMS>,
    searches: Vec<DepthFirst<CELLS, GROUPS, SUMS>>,
    /// The expansions since the last restart.
    expanded: u64,
}

impl<'a, const CELLS: usize, const GROUPS: usize, const SUMS: usize>
    Rounds<'a, CELLS, GROUPS, SUMS>
{
    fn new(
        board: &Board,
        patterns: &'a Patterns,
        automaton: &'a Automaton,
        views: &[View],
    ) -> Self {
        let (sums, root) = lookups::start(board, patterns, views);
        let offset =
            |(down, right): (isize, isize)| (down * board.shape.width as isize + right) as u8;
        Self {
            shape: board.shape,
            context: Context {
                sums,
                automaton,
                offsets: Direction::ALL.map(|step| offset(step.delta())),
                most: Vec::new(),
            },
            root,
            searches: vec![DepthFirst::new()],
            expanded: 0,
        }
    }

    /// Gives each of `threads` some nodes, as far as there are any.
    fn balance(&mut self, threads: usize) {
        self.searches.resize_with(threads, DepthFirst::new);
        for idle in 0..threads {
            let busiest = (0..threads).max_by_key(|&at| self.searches[at].stack.len());
            if let Ok([idle, busiest]) =
                self.searches.get_disjoint_mut([idle, busiest.unwrap_or(0)])
                && idle.stack.is_empty()
            {
                busiest.share_with(idle);
            }
        }
    }
}

impl<const CELLS: usize, const GROUPS: usize, const SUMS: usize> Iteration
    for Rounds<'_, CELLS, GROUPS, SUMS>
{
    fn bound(&self) -> usize {
        let bounds = self.root.best.iter().map(|halves| halves[0] + halves[1]);
        bounds.max().unwrap_or(0).into()
    }

    fn restart(&mut self, length: usize, weight: f64) {
        let deepest = (length as f64 * weight) as usize;
        let most = |depth: usize| (length as f64 - depth as f64 / weight).floor() as i16;
        self.context.most = (0..=deepest + 1).map(most).collect();
        self.searches
            .iter_mut()
            .for_each(|search| search.stack.clear());
        self.searches[0].stack.push(self.root);
        self.expanded = 0;
    }

    fn advance(&mut self, budget: &Budget) -> Result<Advance, Limit> {
        let threads = if self.expanded < SHARED_FROM {
            1
        } else {
            budget.threads()
        };
        let mut quota = SHORT_ROUND;
        if threads > 1 {
            self.balance(threads);
            quota = (self.expanded / ROUNDS / threads as u64).clamp(SHORT_ROUND, LONGEST_ROUND);
        }
        let busy = self
            .searches
            .iter_mut()
            .filter(|search| !search.stack.is_empty());
        let rounds = budget.share_out(threads > 1, busy, Vec::new, |rounds, search| {
            rounds.push(search.advance(&self.context, quota, &mut budget.meter())?);
            Ok(())
        })?;
        let (mut expanded, mut solutions) = (0, Vec::new());
        for round in rounds.into_iter().flatten() {
            match round {
                ControlFlow::Continue(nodes) => expanded += nodes,
                ControlFlow::Break(cells) => solutions.push(cells),
            }
        }
        if let Some(cells) = solutions.into_iter().min() {
            let step = |pair: &[u8]| self.shape.step_between(pair[1].into(), pair[0].into());
            return Ok(Advance::Solved(cells.windows(2).rev().map(step).collect()));
        }
        self.expanded += expanded;
        Ok(match expanded {
            0 => Advance::Exhausted,
            nodes => Advance::Expanded(nodes),
        })
    }
}
