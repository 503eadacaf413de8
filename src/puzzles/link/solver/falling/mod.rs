//! With gravity: a depth-first search over states, in random order and with restarts.
//!
//! A removal now moves other tiles, so order matters. But columns keep their order, so a state is
//! just the set of tiles removed, and no state recurs along a path. One is marked dead in the shared
//! memo once all its successors are, so marks outlive restarts and serve every thread; the start
//! being dead is the proof that a board cannot be cleared.
//!
//! Most failures are a late mistake above a large subtree, so a search that keeps meeting dead ends
//! drops the end of its path and tries again. Its patience follows Luby's sequence, which grows
//! without bound, so the search stays complete.

mod advice;

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use smallvec::{SmallVec, smallvec};

use super::Switches;
use crate::puzzles::link::board::{Board, Pair};
use crate::puzzles::link::position::{PairFinder, Position, Tile};
use crate::search::{Account, Budget, Limit, Memo, luby};

/// Dead ends before a restart, times Luby's sequence. Fewer leave traps sooner, and replay more.
const PATIENCE: u64 = 16;
/// The pairs listed at a time. A large board has thousands, of which the first nearly always does.
/// Tests take few, so that their small boards need several batches.
const BATCH: usize = if cfg!(test) { 3 } else { 32 };
/// Expansions that one thread gets before the others start, since most boards need fewer than it
/// would cost to start them.
const HEAD_START: u64 = 1_000;

/// A bit for each tile removed, by its origin. An 18×8 board needs no heap.
type Removed = SmallVec<[u64; 3]>;
type Verdict = Option<Vec<Pair>>;

pub(super) fn search(board: &Board, switches: Switches, budget: &Budget) -> Result<Verdict, Limit> {
    let memo = Memo::new(budget);
    let diver = |seed| Diver::new(board, switches, &memo, budget, seed);
    let mut expansions = 0..HEAD_START;
    let is_spent = || budget.threads() > 1 && expansions.next().is_none();
    if let Some(verdict) = diver(0)?.run(is_spent)? {
        return Ok(verdict);
    }
    let is_over = AtomicBool::new(false);
    let results = budget.team(|member| {
        let result =
            diver(member as u64 + 1).and_then(|mut diver| diver.run(|| is_over.load(Relaxed)));
        is_over.store(true, Relaxed);
        result.transpose()
    });
    let first_verdict = results.into_iter().flatten().min_by_key(Result::is_err);
    first_verdict.expect("the first thread to stop has a reason")
}

/// A state on the path.
struct Node {
    /// The removal that led here; `None` at the start.
    arrival: Option<(Pair, [Tile; 2])>,
    /// Its untried pairs lie from here to the end of [`Diver::untried`].
    first_untried: usize,
    /// Fixes the order in which its pairs are listed.
    skipped_columns: usize,
    /// How many have been listed, if there may be more.
    listed: Option<usize>,
}

/// One thread's search.
struct Diver<'a> {
    start: Position,
    position: Position,
    removed: Removed,
    path: Vec<Node>,
    untried: Vec<Pair>,
    finder: PairFinder,
    random: ChaCha8Rng,
    switches: Switches,
    /// The states that are known to be dead.
    memo: &'a Memo<'a, Removed>,
    budget: &'a Budget,
    account: Account<'a>,
}

impl<'a> Diver<'a> {
    fn new(
        board: &Board,
        switches: Switches,
        memo: &'a Memo<'a, Removed>,
        budget: &'a Budget,
        seed: u64,
    ) -> Result<Self, Limit> {
        let mut account = budget.account();
        account.take(board.kinds.len() * 2 * Position::CELL_BYTES)?;
        let start = Position::new(board);
        Ok(Self {
            position: start.clone(),
            start,
            removed: smallvec![0; board.kinds.len().div_ceil(64)],
            path: Vec::new(),
            untried: Vec::new(),
            finder: PairFinder::default(),
            random: ChaCha8Rng::seed_from_u64(seed),
            switches,
            memo,
            budget,
            account,
        })
    }

    /// `None` if told to stop first.
    fn run(&mut self, mut stop: impl FnMut() -> bool) -> Result<Option<Verdict>, Limit> {
        let mut meter = self.budget.meter();
        let (mut restarts, mut patience) = (0, PATIENCE);
        self.enter(None)?;
        while let Some(node) = self.path.last() {
            if self.position.remaining() == 0 {
                let pairs = self.path.iter().filter_map(|node| Some(node.arrival?.0));
                return Ok(Some(Some(pairs.collect())));
            }
            if self.untried.len() > node.first_untried {
                self.try_next()?;
            } else if node.listed.is_some() {
                if stop() {
                    return Ok(None);
                }
                meter.expand()?;
                meter.generate(self.list());
            } else {
                let heap_bytes = if self.removed.spilled() {
                    size_of_val(&*self.removed)
                } else {
                    0
                };
                self.memo.insert(&self.removed, heap_bytes)?;
                self.retreat();
                patience = patience.saturating_sub(1);
                if patience == 0 && self.switches.restarts && !self.path.is_empty() {
                    restarts += 1;
                    patience = PATIENCE * luby(restarts);
                    self.restart();
                }
            }
        }
        Ok(Some(None))
    }

    fn toggle(&mut self, tiles: [Tile; 2]) {
        for Tile { origin, .. } in tiles {
            self.removed[origin as usize / 64] ^= 1 << (origin % 64);
        }
    }

    fn try_next(&mut self) -> Result<(), Limit> {
        let Some(pair) = self.untried.pop() else {
            return Ok(());
        };
        let tiles = pair.map(|cell| self.position.tile(cell));
        self.toggle(tiles);
        if self.memo.contains(&self.removed) {
            self.toggle(tiles);
            return Ok(());
        }
        let tiles = self.position.remove(pair);
        self.enter(Some((pair, tiles)))
    }

    fn enter(&mut self, arrival: Option<(Pair, [Tile; 2])>) -> Result<(), Limit> {
        let node = Node {
            arrival,
            first_untried: self.untried.len(),
            skipped_columns: self.random.random_range(0..self.position.width()),
            listed: Some(0),
        };
        self.account.reserve(&mut self.untried, BATCH)?;
        self.account.push(&mut self.path, node)
    }

    /// Lists the current state's next batch of pairs, and returns its size.
    fn list(&mut self) -> usize {
        let may_be_safe = self.switches.safe_moves && self.path.len() > 1;
        let (position, untried) = (&self.position, &mut self.untried);
        let Some(node) = self.path.last_mut() else {
            return 0;
        };
        let (before, mut seen) = (node.listed.take().unwrap_or(0), 0);
        _ = self
            .finder
            .for_each(position, node.skipped_columns, |pair| {
                seen += 1;
                if seen <= before {
                    return ControlFlow::Continue(());
                }
                if may_be_safe && advice::is_safe(position, pair) {
                    untried.truncate(node.first_untried);
                    untried.push(pair);
                    return ControlFlow::Break(());
                }
                untried.push(pair);
                if seen < before + BATCH {
                    return ControlFlow::Continue(());
                }
                node.listed = Some(seen);
                ControlFlow::Break(())
            });
        let batch = &mut untried[node.first_untried..];
        advice::arrange(batch, position, self.switches.ordering, &mut self.random);
        batch.len()
    }

    /// Steps back from the current state.
    fn retreat(&mut self) {
        let Some(node) = self.path.pop() else { return };
        self.untried.truncate(node.first_untried);
        let Some((pair, tiles)) = node.arrival else {
            return;
        };
        self.toggle(tiles);
        if self.path.len() == 1 {
            self.position.clone_from(&self.start);
        } else {
            self.position.put_back(pair, tiles);
        }
    }

    /// Keeps a random part of the path, since its start may be the one way through a tight opening.
    fn restart(&mut self) {
        let most = self.random.random_range(1..=self.path.len());
        let kept = self.random.random_range(1..=most);
        while self.path.len() > kept {
            self.retreat();
        }
        // The pair just dropped is not known to fail, so the list starts afresh.
        let node = &mut self.path[kept - 1];
        self.untried.truncate(node.first_untried);
        node.listed = Some(0);
    }
}
