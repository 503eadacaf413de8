//! Finds the tours of any graph, by methods that take turns.
//!
//! First come short turns on the graph as it is, which settle a loose or a small one. A narrow graph
//! is then decided by [elimination](super::elimination). What is left is reduced to its kernel, on which
//! every thread runs a clause-learning search. Between its turns, each thread rotates a path, and the
//! first also goes on with the other two methods where they apply. Turns are measured in counted work.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;

use super::elimination::{Elimination, Keep, Kernel, Verdict};
use super::graph::{Graph, Tour};
use super::learning::{Exchange, Progress, Search, Techniques};
use super::rotation::Rotation;
use super::team::{member_seed, together};
use crate::search::{Budget, FairShare, Limit, Work};

/// The first turn of the search on the whole graph: its conflicts, and if no 2-factor steers it, the
/// literals that it may propagate for each edge.
const FIRST_CONFLICTS: u64 = 100;
const FIRST_WORK_PER_EDGE: u64 = 16;
/// The steps of the first turn of rotations, for each vertex.
const FIRST_STEPS_PER_VERTEX: u64 = 8;
/// The first turn of elimination on a narrow graph: the most states of a table that it joins, and the
/// pairs of states that it may try for each edge. A later turn allows twice the states of the last.
const FIRST_STATES: usize = 1 << 15;
const FIRST_PAIRS_PER_EDGE: u64 = 5000;
/// The most states of a table that is joined on the way to a kernel.
const KERNEL_STATES: usize = 1000;
/// The literals that the kernel's search propagates in its first turn. Each turn is half as long again.
const FIRST_TURN: u64 = 1 << 20;
/// For each of those literals, elimination tries so many pairs of states; and for so many literals,
/// there is one step of rotation, and one conflict of the search by 2-factor.
const PAIRS_PER_LITERAL: u64 = 8;
const LITERALS_PER_STEP: u64 = 32;
const LITERALS_PER_CONFLICT: u64 = 8192;
/// The conflicts, and the steps of rotation, after which a thread looks whether another has ended the run.
const SLICE_CONFLICTS: u64 = 20;
const SLICE_STEPS: u64 = 1 << 14;

/// The methods that can be switched off without loss of completeness.
#[derive(Clone, Copy)]
pub(crate) struct Methods {
    pub(crate) eliminate: bool,
    pub(crate) rotate: bool,
    pub(crate) techniques: Techniques,
}

impl Methods {
    /// Neither tables nor rotations keep the order of stops.
    pub(super) fn on(self, graph: &Graph) -> Self {
        Self {
            eliminate: self.eliminate && graph.stops.is_empty(),
            rotate: self.rotate && graph.stops.is_empty(),
            ..self
        }
    }
}

/// `wanted` different tours, which is one or two, or fewer as a proof that there are no more.
pub(crate) fn find(
    graph: &Graph,
    wanted: usize,
    methods: Methods,
    seed: u64,
    budget: &Budget,
) -> Result<Vec<Tour>, Limit> {
    let mut search = Search::new(graph, methods.techniques, seed, budget)?;
    let Some(values) = search.known_values() else {
        return Ok(Vec::new());
    };
    let run = Run {
        graph,
        values: &values,
        wanted,
        methods: methods.on(graph),
        seed,
        budget,
        tours: Mutex::default(),
    };
    run.settle(search)?;
    Ok(run.tours.into_inner())
}

struct Run<'a> {
    graph: &'a Graph,
    /// Which edges are in every solution or in none.
    values: &'a [Option<bool>],
    wanted: usize,
    methods: Methods,
    seed: u64,
    budget: &'a Budget,
    /// The different tours that all threads have found.
    tours: Mutex<Vec<Tour>>,
}

/// One thread's searches.
struct Worker<'a> {
    /// On the kernel, if there is one.
    search: Search<'a>,
    rotation: Option<Rotation<'a>>,
    /// A search of the whole graph by its 2-factor, beside that of a kernel.
    by_factor: Option<Search<'a>>,
    elimination: Option<Elimination<'a>>,
}

/// What a [`Worker`] takes turns at, in the order of their first turns.
#[derive(Clone, Copy)]
enum Method {
    Learning,
    Rotation,
    /// With the most states of a table in its last turn.
    Elimination(usize),
    LearningByFactor,
}

/// A method's turn says whether it has settled the goal.
type Turn = Result<bool, Limit>;

/// Lets the run go on without a method for whose tables there is no room.
pub(crate) fn unless_too_large<T>(made: Result<T, Limit>) -> Result<Option<T>, Limit> {
    match made {
        Err(Limit::Memory) => Ok(None),
        other => other.map(Some),
    }
}

impl<'a> Run<'a> {
    fn settle(&self, mut search: Search<'a>) -> Result<(), Limit> {
        let (never, edges) = (AtomicBool::new(false), self.graph.edges() as u64);
        let has_factor = search.has_factor();
        let mut rotation = self.rotation(0)?;
        let steps = FIRST_STEPS_PER_VERTEX * self.graph.vertices() as u64;
        let goes_on = |search: &Search| {
            search.conflicts() < FIRST_CONFLICTS
                && (has_factor || search.work() < FIRST_WORK_PER_EDGE * edges)
        };
        if !has_factor && self.rotate(&mut rotation, steps, &never)?
            || self.learn(&mut search, None, goes_on, &never)?
        {
            return Ok(());
        }
        let mut narrow = self.elimination()?;
        let mut wide = narrow.take_if(|elimination| !elimination.can_finish());
        if self.eliminate(
            &mut narrow,
            FIRST_STATES,
            FIRST_PAIRS_PER_EDGE * edges,
            &never,
        )? {
            return Ok(());
        }
        if narrow.is_some() {
            // A kernel keeps the tables that it was made from, so it needs its own.
            wide = self.elimination()?;
        }
        if self.eliminate(&mut wide, KERNEL_STATES, u64::MAX, &never)? {
            return Ok(());
        }
        let kernel = wide.map(Elimination::into_kernel);
        let kernel = unless_too_large(kernel.transpose())?.flatten();
        let (search, by_factor) = match &kernel {
            Some(kernel) => {
                let by_factor = has_factor.then_some(search);
                (self.search(Some(kernel), 0)?, by_factor)
            }
            None => (search, None),
        };
        let first = Worker {
            search,
            rotation,
            by_factor,
            elimination: narrow,
        };
        self.team_up(first, kernel.as_ref())
    }

    /// Runs `first` and a worker on each other thread until the goal is settled.
    fn team_up(&self, first: Worker, kernel: Option<&Kernel>) -> Result<(), Limit> {
        let (threads, mut account) = (self.budget.threads(), self.budget.account());
        let exchange = (threads > 1)
            .then(|| Exchange::new(threads, &mut account).ok())
            .flatten();
        let mut workers = vec![first];
        if let Some(exchange) = &exchange {
            // Threads for whose tables there is no room stay idle.
            workers.extend((1..threads).map_while(|member| {
                Some(Worker {
                    search: self.search(kernel, member).ok()?,
                    rotation: self.rotation(member).ok()?,
                    by_factor: None,
                    elimination: None,
                })
            }));
            for (member, worker) in workers.iter_mut().enumerate() {
                worker.search.share(exchange, member);
            }
        }
        together(&mut workers, self.budget, |worker, stop| {
            self.take_turns(worker, kernel, stop)
        })
        .map(drop)
    }

    fn take_turns(&self, worker: &mut Worker, kernel: Option<&Kernel>, stop: &AtomicBool) -> Turn {
        let methods = [
            Method::Learning,
            Method::Rotation,
            Method::Elimination(FIRST_STATES),
            Method::LearningByFactor,
        ];
        let mut schedule = FairShare::equal(methods.map(|method| (method, FIRST_TURN)));
        while !stop.load(Relaxed)
            && let Some(mut turn) = schedule.take(Work::ZERO)
            && let Some((method, literals)) = &mut turn.search
        {
            if self.take_turn(worker, kernel, method, *literals, stop)? {
                return Ok(true);
            }
            // Propagating a literal takes about a tick.
            let spent = Work::ticks(*literals as usize);
            *literals = literals.saturating_add(*literals / 2);
            schedule.give_back(turn, spent);
        }
        Ok(false)
    }

    /// Works by `method` for about as long as it takes to propagate so many `literals`.
    fn take_turn(
        &self,
        worker: &mut Worker,
        kernel: Option<&Kernel>,
        method: &mut Method,
        literals: u64,
        stop: &AtomicBool,
    ) -> Turn {
        match (method, &mut worker.by_factor) {
            (Method::Learning, _) => {
                let before = worker.search.work();
                let goes_on = |search: &Search| search.work() - before < literals;
                self.learn(&mut worker.search, kernel, goes_on, stop)
            }
            (Method::Rotation, _) => {
                self.rotate(&mut worker.rotation, literals / LITERALS_PER_STEP, stop)
            }
            (Method::Elimination(states), _) => {
                *states = states.saturating_mul(2);
                let pairs = literals.saturating_mul(PAIRS_PER_LITERAL);
                self.eliminate(&mut worker.elimination, *states, pairs, stop)
            }
            (Method::LearningByFactor, Some(search)) => {
                let end = search.conflicts() + literals / LITERALS_PER_CONFLICT;
                self.learn(search, None, |search| search.conflicts() < end, stop)
            }
            (Method::LearningByFactor, None) => Ok(false),
        }
    }

    fn search<'k>(
        &'k self,
        kernel: Option<&'k Kernel>,
        member: usize,
    ) -> Result<Search<'k>, Limit> {
        let graph = kernel.map_or(self.graph, |kernel| &kernel.graph);
        Search::new(
            graph,
            self.methods.techniques,
            member_seed(self.seed, member),
            self.budget,
        )
    }

    fn rotation(&self, member: usize) -> Result<Option<Rotation<'a>>, Limit> {
        let seed = member_seed(self.seed, member);
        let make = || Rotation::new(self.graph, self.values, seed, self.budget);
        self.methods.rotate.then(make).transpose()
    }

    fn elimination(&self) -> Result<Option<Elimination<'a>>, Limit> {
        if !self.methods.eliminate {
            return Ok(None);
        }
        let keep = if self.wanted == 1 {
            Keep::One
        } else {
            Keep::Two
        };
        unless_too_large(Elimination::new(self.graph, self.values, keep, self.budget))
            .map(Option::flatten)
    }

    /// Keeps those of `found` that are new, and says whether the goal has all that it needs.
    fn record(&self, found: Vec<Tour>, method: &'static str) -> bool {
        let mut tours = self.tours.lock();
        for tour in found {
            if tours.is_empty() {
                self.budget.report_found_by(method);
            }
            if tours.len() < self.wanted && !tours.contains(&tour) {
                tours.push(tour);
            }
        }
        tours.len() == self.wanted
    }

    /// `search` is on `kernel`, or else on the whole graph.
    fn learn(
        &self,
        search: &mut Search,
        kernel: Option<&Kernel>,
        goes_on: impl Fn(&Search) -> bool,
        stop: &AtomicBool,
    ) -> Turn {
        while goes_on(search) && !stop.load(Relaxed) {
            match search.resume(search.conflicts() + SLICE_CONFLICTS)? {
                Progress::Found(tour) => {
                    let found = match kernel {
                        Some(kernel) => kernel.expand(&tour),
                        None => vec![tour],
                    };
                    if self.record(found, "clause-learning") {
                        return Ok(true);
                    }
                }
                Progress::Exhausted => return Ok(true),
                Progress::Paused => {}
            }
        }
        Ok(false)
    }

    fn rotate(&self, rotation: &mut Option<Rotation>, mut steps: u64, stop: &AtomicBool) -> Turn {
        while let Some(rotation) = rotation
            .as_mut()
            .filter(|_| steps > 0 && !stop.load(Relaxed))
        {
            let mut slice = steps.min(SLICE_STEPS);
            steps -= slice;
            while let Some(tour) = rotation.resume(&mut slice)? {
                if self.record(vec![tour], "rotation") {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// An elimination that runs out of memory is dropped.
    fn eliminate(
        &self,
        slot: &mut Option<Elimination>,
        states: usize,
        pairs: u64,
        stop: &AtomicBool,
    ) -> Turn {
        let Some(elimination) = slot else {
            return Ok(false);
        };
        match unless_too_large(elimination.advance(states, pairs, stop))? {
            Some(Verdict::Decided(tours, _)) => {
                self.record(tours, "elimination");
                return Ok(true);
            }
            Some(Verdict::Open) => {}
            None => *slot = None,
        }
        Ok(false)
    }
}
