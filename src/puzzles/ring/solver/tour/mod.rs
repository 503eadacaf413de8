//! The exact search behind `auto`: clause learning, steered by a 2-factor.
//!
//! The search always holds a 2-factor that agrees with the edges it has decided. It merges the
//! factor's cycles across squares wherever it can, which settles most of a board without a decision.
//! A subtour that resists must be left by some edge, so one is decided, and the factor is repaired
//! along an alternating cycle. A failure is analysed as in a SAT solver. Backjumps and restarts keep
//! the factor, so trouble in one corner never undoes the work done elsewhere.
//!
//! Walls are missing edges and joins are required ones, so neither costs the search anything. The
//! order of waypoints is kept by [`fragments`] and [`reach`], and changes how it decides ([`order`]).

mod clauses;
mod exchange;
mod factor;
mod fragments;
mod graph;
mod learn;
mod listing;
mod marks;
mod order;
mod queue;
mod reach;
mod subtours;
#[cfg(test)]
mod tests;
mod trail;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::refute::FreeEnds;
use crate::puzzles::ring::board::{Board, Cell};
use crate::search::{Account, Budget, Limit, Meter, luby};
use clauses::Clauses;
pub(super) use exchange::Exchange;
use factor::Factor;
use graph::{Graph, Vertex};
use learn::Learner;
use listing::Assumption;
use order::Order;
use subtours::Subtours;
use trail::{Clause, Literal, Trail};

/// What the graph, and a search's fixed tables, hold for an open cell, at most.
const GRAPH_BYTES_PER_CELL: usize = 80;
const SEARCH_BYTES_PER_CELL: usize = 128;
/// What a search holds besides for an open cell of a board with ordered waypoints.
const ORDER_BYTES_PER_CELL: usize = 128;
/// The conflicts in the shortest run between restarts. Runs grow as in Luby, Sinclair and Zuckerman (1993).
const RESTART_UNIT: u64 = 32;
/// How many edges of a cut are tried for a short repair, and how many vertices each try may search.
const PROBES: usize = 8;
const PROBE_REACH: usize = 200;

/// The techniques that can be switched off without loss of completeness.
#[derive(Clone, Copy)]
pub(super) struct Techniques {
    pub(super) merge: bool,
    pub(super) probe: bool,
}

impl Techniques {
    pub(super) const ALL: Self = Self {
        merge: true,
        probe: true,
    };
    pub(super) const NONE: Self = Self {
        merge: false,
        probe: false,
    };
}

pub(super) enum Progress {
    /// A solution that no earlier call gave.
    Found(Vec<Cell>),
    /// There is no other.
    Exhausted,
    Paused,
}

/// A board's graph, which a [`Search`] borrows.
pub(super) struct Model<'a> {
    graph: Graph,
    _account: Account<'a>,
}

impl<'a> Model<'a> {
    pub(super) fn new(board: &Board, ends: FreeEnds, budget: &'a Budget) -> Result<Self, Limit> {
        let mut account = budget.account();
        account.take(board.open_cells().count() * GRAPH_BYTES_PER_CELL)?;
        budget.check()?;
        Ok(Self {
            graph: Graph::new(board, ends),
            _account: account,
        })
    }
}

pub(super) struct Search<'a> {
    graph: &'a Graph,
    techniques: Techniques,
    trail: Trail<'a>,
    /// How much of the trail has been propagated, and how much imposed on the factor.
    propagated: usize,
    imposed: usize,
    clauses: Clauses<'a>,
    learner: Learner,
    factor: Factor<'a>,
    subtours: Subtours<'a>,
    /// Only where the graph has stops.
    order: Option<Order<'a>>,
    /// The first decisions, while solutions are being listed.
    assumptions: Vec<Assumption>,
    /// Where learnt clauses are traded with other threads, and this search's place there.
    exchange: Option<(&'a Exchange, usize)>,
    /// For each solution given, the clause that rules it out.
    given: Vec<Clause>,
    /// How much of the trail holds for every solution, those given too.
    common: usize,
    exhausted: bool,
    conflicts: u64,
    restarts: u64,
    next_restart: u64,
    random: ChaCha8Rng,
    budget: &'a Budget,
    meter: Meter<'a>,
    account: Account<'a>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        model: &'a Model,
        techniques: Techniques,
        seed: u64,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let graph = &model.graph;
        budget.check()?;
        let (mut account, ordered) = (budget.account(), !graph.stops.is_empty());
        let bytes = SEARCH_BYTES_PER_CELL + usize::from(ordered) * ORDER_BYTES_PER_CELL;
        account.take(graph.cells.len() * bytes)?;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut trail = Trail::new(graph);
        let exhausted = trail.settle_all().is_err();
        let order = ordered.then(|| Order::new(graph, &mut trail));
        budget.check()?;
        Ok(Self {
            graph,
            techniques,
            // The fragments have yet to see the edges that are settled already.
            propagated: if ordered { 0 } else { trail.literals.len() },
            imposed: trail.literals.len(),
            clauses: Clauses::new(graph.edges(), budget)?,
            learner: Learner::new(graph.edges()),
            factor: Factor::greedy(graph, &trail, &mut random),
            subtours: Subtours::new(graph),
            order,
            assumptions: Vec::new(),
            exchange: None,
            trail,
            given: Vec::new(),
            common: usize::MAX,
            exhausted,
            conflicts: 0,
            restarts: 0,
            next_restart: RESTART_UNIT,
            random,
            budget,
            meter: budget.meter(),
            account,
        })
    }

    /// The links between cells that are known, without a decision, to be in every solution
    /// (`true`) or in none.
    pub(super) fn forced(&self) -> impl Iterator<Item = (Cell, Cell, bool)> {
        let literals = self.trail.literals.iter().take(self.common);
        literals
            .take_while(|&&literal| self.trail.level_of(literal) == 0)
            .filter(|literal| !self.graph.meets_hub(literal.edge()))
            .map(|literal| {
                let [a, b] = self.graph.ends[literal.edge() as usize];
                let cell = |vertex: Vertex| self.graph.cells[vertex as usize];
                (cell(a), cell(b), literal.used())
            })
    }

    pub(super) fn conflicts(&self) -> u64 {
        self.conflicts
    }

    pub(super) fn decisions(&self) -> u64 {
        self.trail.decisions
    }

    /// Rules out a solution that is known already.
    pub(super) fn exclude(&mut self, line: &[Cell]) {
        self.freeze_common();
        let denials = (self.graph.edges_along(line)).map(|edge| Literal::new(edge, false));
        self.given.push(denials.collect());
    }

    /// Marks the end of what is known of every solution. What is learnt from now on may hold only
    /// for those that have not been found.
    fn freeze_common(&mut self) {
        self.backtrack(0);
        self.common = self.common.min(self.trail.literals.len());
    }

    /// Looks for another solution until there have been `pause_at` conflicts in all.
    pub(super) fn resume(&mut self, pause_at: u64) -> Result<Progress, Limit> {
        Ok(if self.advance(pause_at)? {
            Progress::Found(self.take_solution()?)
        } else if self.exhausted {
            Progress::Exhausted
        } else {
            Progress::Paused
        })
    }

    /// Searches until the factor is a new solution (`true`), or there is none, or there have been
    /// `pause_at` conflicts in all.
    fn advance(&mut self, pause_at: u64) -> Result<bool, Limit> {
        while !self.exhausted && self.conflicts < pause_at {
            self.meter.expand()?;
            // One step can cost a pass over the board, far more than the meter expects.
            self.budget.check()?;
            if let Err(conflict) = self.propagate() {
                self.resolve(conflict)?;
                continue;
            }
            if self.assume() {
                continue;
            }
            match self.step() {
                Err(conflict) => self.resolve(conflict)?,
                Ok(true) => {}
                Ok(false) if self.subtours.find(&mut self.factor) => self.break_subtour()?,
                Ok(false) => {
                    let is_broken =
                        |clause: &&Clause| !clause.iter().any(|&l| self.factor.satisfies(l));
                    match self.given.iter().find(is_broken) {
                        Some(clause) => self.enforce(clause.clone())?,
                        None => return Ok(true),
                    }
                }
            }
        }
        Ok(false)
    }

    fn propagate(&mut self) -> Result<(), Clause> {
        while let Some(&literal) = self.trail.literals.get(self.propagated) {
            self.propagated += 1;
            self.meter.generate(1);
            for vertex in self.graph.ends[literal.edge() as usize] {
                self.trail.settle(vertex)?;
            }
            if let Some(order) = self.order.as_mut().filter(|_| literal.used()) {
                order.fragments.join(literal.edge(), &mut self.trail)?;
            }
            self.clauses.propagate(!literal, &mut self.trail)?;
        }
        for &literal in &self.trail.literals[self.imposed..] {
            self.factor.impose(literal);
        }
        self.imposed = self.propagated;
        Ok(())
    }

    fn break_subtour(&mut self) -> Result<(), Limit> {
        if self.techniques.merge
            && let Some(square) = self.subtours.square(&self.factor, &self.trail)
        {
            square.into_iter().for_each(|edge| self.factor.flip(edge));
            return Ok(());
        }
        self.enforce(self.subtours.cut(&self.trail))
    }

    /// Makes a literal of `clause` true, which the factor breaks, or learns why none can be.
    fn enforce(&mut self, mut clause: Clause) -> Result<(), Limit> {
        clause.sort_by_key(|literal| !self.trail.is_free(literal.edge()));
        match clause.partition_point(|literal| self.trail.is_free(literal.edge())) {
            0 => self.resolve(clause),
            1 => self.clauses.assert(clause, &mut self.trail),
            free => {
                let choice = self.choose(&mut clause[..free]);
                self.trail.decide(choice);
                Ok(())
            }
        }
    }

    /// Prefers an edge of recent conflicts, for a short proof, and one with a short repair, which
    /// makes few new subtours.
    fn choose(&mut self, choices: &mut [Literal]) -> Literal {
        choices.shuffle(&mut self.random);
        choices.sort_by_key(|literal| {
            let activity = self.learner.activity(literal.edge()).to_bits();
            (self.graph.meets_hub(literal.edge()), !activity)
        });
        let mut probed = choices
            .iter()
            .take(if self.techniques.probe { PROBES } else { 0 });
        let easy = probed.find(|literal| {
            literal.used() && self.factor.admits(literal.edge(), PROBE_REACH, &self.trail)
        });
        *easy.unwrap_or(&choices[0])
    }

    fn resolve(&mut self, conflict: Clause) -> Result<(), Limit> {
        let highest = |trail: &Trail, literals: &[Literal]| {
            literals
                .iter()
                .map(|&l| trail.level_of(l))
                .max()
                .unwrap_or(0)
        };
        self.backtrack(highest(&self.trail, &conflict));
        if self.trail.level() == 0 {
            self.exhausted = true;
            return Ok(());
        }
        self.conflicts += 1;
        let learnt = self.learner.learn(conflict, &self.trail, &self.clauses);
        if let Some(order) = &mut self.order {
            order.queue.promote(&mut self.learner.involved);
        }
        self.backtrack(highest(&self.trail, &learnt[1..]));
        self.clauses.assert(learnt, &mut self.trail)?;
        self.export();
        if self.conflicts >= self.next_restart {
            self.restarts += 1;
            self.next_restart = self.conflicts + RESTART_UNIT * luby(self.restarts);
            self.backtrack(0);
            self.clauses.tidy();
            self.import()?;
        }
        Ok(())
    }

    fn backtrack(&mut self, level: u32) {
        if let Some(order) = &mut self.order {
            for literal in self.trail.above(level) {
                order.queue.release(literal.edge());
            }
        }
        self.trail.backtrack(level);
        if let Some(order) = &mut self.order {
            order.fragments.backtrack(&self.trail);
        }
        self.propagated = self.propagated.min(self.trail.literals.len());
        self.imposed = self.imposed.min(self.propagated);
    }

    /// Reads the line off the factor, and rules it out from now on.
    fn take_solution(&mut self) -> Result<Vec<Cell>, Limit> {
        self.freeze_common();
        self.account
            .take(self.graph.vertices() * size_of::<Literal>())?;
        let edges = 0..self.graph.edges() as u32;
        let open = edges.filter(|&edge| self.factor.is_used(edge) && self.trail.is_free(edge));
        self.given
            .push(open.map(|edge| Literal::new(edge, false)).collect());
        Ok(self.line())
    }

    /// The cells in the order of the factor, which must be a solution.
    fn line(&self) -> Vec<Cell> {
        // A path is read from its first hub, and a cycle, which has none, from vertex 0.
        let first = (self.graph.cells.len() % self.graph.vertices()) as Vertex;
        let cell = |vertex: Vertex| self.graph.cells.get(vertex as usize).copied();
        let line: Vec<Cell> = self.factor.cycle(first).filter_map(cell).collect();
        debug_assert_eq!(line.len(), self.graph.cells.len());
        line
    }
}
