//! A local search for a line through ordered waypoints. It finds lines on large, loose boards, where
//! clause learning loses its way, and it proves nothing.
//!
//! It first routes a short line through the waypoints ([`router`]), which settles on which side of
//! each other the segments pass. It then stretches that line over the cells that are still vacant
//! ([`cover`]). Where some stay vacant, the segments beside them are routed anew.

mod cover;
mod graph;
mod router;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::puzzles::ring::board::{Board, Cell};
use crate::search::{Account, Budget, Limit, Meter};
use cover::Cover;
use graph::{Graph, Vertex};
use router::Router;

/// What the graph, the router and the cover hold for a cell or a join, at most.
const BYTES_PER_VERTEX: usize = 160;
/// Segments are routed anew after so many moves without a new low in vacancies, or after so many for
/// each vertex if that is more.
const PATIENCE: u64 = 4000;
const MOVES_PER_VERTEX: u64 = 8;
/// The router searches about so many states in the time of one move.
const STATES_PER_STEP: u64 = 16;

enum Phase {
    Routing,
    /// `patience` counts down the moves that may pass without a new low in vacancies.
    Covering {
        fewest: usize,
        patience: u64,
    },
    /// Some stop has no route to the next.
    Failed,
}

pub(super) struct LocalSearch<'a> {
    graph: Graph,
    router: Router,
    cover: Cover,
    phase: Phase,
    /// The longest line that the search was stuck with, since one was last taken.
    longest: Vec<Cell>,
    /// For each segment, its vertices in the last cover, unless it is to start from its route.
    stretched: Vec<Option<Vec<Vertex>>>,
    random: ChaCha8Rng,
    meter: Meter<'a>,
    _account: Account<'a>,
}

impl<'a> LocalSearch<'a> {
    /// `forced` lists links that every solution has (`true`) or lacks. The board must be ordered.
    pub(super) fn new(
        board: &Board,
        forced: impl Iterator<Item = (Cell, Cell, bool)>,
        seed: u64,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let mut account = budget.account();
        let vertices = board.open.len() + board.joins.iter(board.width).count();
        account.take(vertices * BYTES_PER_VERTEX)?;
        let graph = Graph::new(board, forced);
        Ok(Self {
            router: Router::new(&graph),
            cover: Cover::new(&graph),
            stretched: vec![None; graph.stops.len() - 1],
            longest: Vec::new(),
            graph,
            phase: Phase::Routing,
            random: ChaCha8Rng::seed_from_u64(seed),
            meter: budget.meter(),
            _account: account,
        })
    }

    /// The longest line so far that keeps the order but misses some cells, if there is a new one.
    pub(super) fn take_longest(&mut self) -> Option<Vec<Cell>> {
        Some(std::mem::take(&mut self.longest)).filter(|line| !line.is_empty())
    }

    /// Works until it has a solution, which may have been given before, or until `steps` are used up
    /// or `stop` is set.
    pub(super) fn resume(
        &mut self,
        steps: &mut u64,
        stop: &AtomicBool,
    ) -> Result<Option<Vec<Cell>>, Limit> {
        let Self {
            graph,
            router,
            cover,
            random,
            ..
        } = self;
        while *steps > 0 && !stop.load(Relaxed) {
            self.meter.expand()?;
            *steps -= 1;
            match &mut self.phase {
                Phase::Failed => break,
                Phase::Routing if router.is_done() => {
                    cover.reset(graph, &router.line(graph, &mut self.stretched));
                    self.phase = Phase::Covering {
                        fewest: usize::MAX,
                        patience: 1,
                    };
                }
                Phase::Routing => match router.route_next(graph, random, &mut self.meter)? {
                    Some(searched) => *steps = steps.saturating_sub(searched / STATES_PER_STEP),
                    None => self.phase = Phase::Failed,
                },
                Phase::Covering { patience: 0, .. } => {
                    let line = cover.line(graph);
                    if line.len() > self.longest.len() {
                        self.longest = line;
                    }
                    self.stretched = cover.segments(graph).into_iter().map(Some).collect();
                    for segment in cover.segments_beside_vacancies(graph) {
                        router.discourage(segment, random);
                        self.stretched[segment] = None;
                    }
                    self.phase = Phase::Routing;
                }
                Phase::Covering { fewest, patience } => {
                    let changed = cover.rearrange(graph, random);
                    *patience -= 1;
                    if cover.vacancies() < *fewest {
                        *fewest = cover.vacancies();
                        *patience = PATIENCE.max(MOVES_PER_VERTEX * graph.len() as u64);
                    }
                    if cover.vacancies() == 0 && changed {
                        return Ok(Some(cover.line(graph)));
                    }
                }
            }
        }
        Ok(None)
    }
}
