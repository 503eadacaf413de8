//! Every variant of every family, with a limit that ends at each point of a small run.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::corpus::{Corpus, Reader};
use crate::family::{Family, Goal, Instance, Outcome, Registry, Request, Rules, Sizes};
use crate::puzzles::generic::checks::one;
use crate::search::{Budget, Limit, Usage};

/// A run of up to this many steps is cut at each of them, and a longer one at about as many.
const POINTS: u64 = 100;
/// A run with fewer readings of the clock is taken only if no instance gives a longer one.
const FEW_READINGS: u64 = 8;
/// The instances that are tried from the top of each built-in file.
const TRIED: u64 = 2;

type Ending = Result<Outcome, Limit>;

/// A variant and a goal on an instance, and how it ends without a limit.
struct SmallRun<'a> {
    instance: &'a dyn Instance,
    request: Request,
    outcome: Outcome,
    readings: u64,
    budget: Budget,
}

impl<'a> SmallRun<'a> {
    /// `None` if the run reads the clock more often than `most_readings`.
    fn new(instance: &'a dyn Instance, request: &Request, most_readings: u64) -> Option<Self> {
        instance.prepare(request);
        let budget = Budget::default().with_stepped_clock(most_readings);
        let outcome = instance.solve(request, &budget).ok()?;
        Some(Self {
            instance,
            request: request.clone(),
            outcome,
            readings: most_readings - budget.readings_left(),
            budget,
        })
    }

    /// The size of a solution in the goal's measure, after it has been verified.
    fn size(&self, answer: &str) -> Option<f64> {
        let Sizes {
            moves,
            pushes,
            cost,
        } = self.instance.verify(answer).unwrap();
        match self.request.goal {
            Goal::MinMoves => moves.map(|moves| moves as f64),
            Goal::MinPushes => pushes.map(|pushes| pushes as f64),
            Goal::MinCost => cost,
            _ => None,
        }
    }

    /// Whether `ending`, and what was reported on the way to it, agree with the whole run.
    fn agrees(&self, ending: &Ending, budget: &Budget) -> bool {
        let (progress, whole) = (budget.progress(), &self.outcome);
        let (size, is_least) = match whole {
            Outcome::Solved { answer, optimal } => (self.size(answer), *optimal),
            _ => (None, false),
        };
        let best = progress.incumbent.and_then(|best| self.size(&best.answer));
        let bound = progress.lower_bound.unwrap_or(0) as f64;
        let is_sound = [size, best].into_iter().flatten().all(|size| bound <= size);
        is_sound
            && match (ending, whole) {
                (Ok(Outcome::Solved { answer, optimal }), Outcome::Solved { .. }) => {
                    let found = self.size(answer);
                    found == size || !(*optimal && is_least)
                }
                (Ok(Outcome::Counted { count, .. }), Outcome::Counted { count: all, .. }) => {
                    count == all
                }
                (
                    Ok(Outcome::Uniqueness { another, .. }),
                    Outcome::Uniqueness { another: b, .. },
                ) => another.is_some() == b.is_some(),
                (Ok(outcome), _) => {
                    std::mem::discriminant(outcome) == std::mem::discriminant(whole)
                }
                (Err(_), _) => true,
            }
    }

    /// Cuts the run by each kind of limit, and returns how many of those runs ended at it.
    fn cut_everywhere(&self) -> usize {
        let (usage, new) = (self.budget.usage(), Budget::default);
        let by_time = points(self.readings).map(|at| (Limit::Time, new().with_stepped_clock(at)));
        let by_nodes = points(usage.expanded).step_by(10);
        let by_nodes = by_nodes.map(|at| (Limit::Nodes, new().with_node_limit(at)));
        let by_memory = (0..8).map(|eighths| usage.peak_bytes * eighths / 8);
        let by_memory = by_memory.map(|at| (Limit::Memory, new().with_memory_limit(at)));
        let was_cut = |(limit, budget): &(Limit, Budget)| {
            let ending = self.instance.solve(&self.request, budget);
            assert!(
                self.agrees(&ending, budget) && ending.as_ref().err().is_none_or(|it| it == limit),
                "{:?} ends in {ending:?}, not {:?}, under {budget:?} on\n{}",
                self.request,
                self.outcome,
                self.instance.plain()
            );
            ending.is_err()
        };
        let budgets = by_time.chain(by_nodes).chain(by_memory);
        budgets.filter(was_cut).count()
    }
}

/// The points at which to cut a run of `length` steps. A short run is cut at all of them.
fn points(length: u64) -> impl Iterator<Item = u64> {
    // Paths are traced and answers polished in the last steps.
    let stride = length.div_ceil(POINTS);
    (0..length).filter(move |&at| at % stride == 0 || length - at <= POINTS / 4)
}

fn requests(family: &dyn Family) -> impl Iterator<Item = Request> {
    let variants = family.variants().into_iter();
    variants.flat_map(|info| info.goals.iter().map(|&goal| Request::new(info.name, goal)))
}

/// The instances of the built-in corpus, each with its index in its file.
fn built_in(family: &'static dyn Family) -> Vec<(u64, Arc<dyn Instance>)> {
    let corpus = Corpus::find(&Registry::built_in(), &[], Some(family)).unwrap();
    let mut instances = Vec::new();
    for file in &corpus.files {
        _ = Reader::new(&Rules::default()).read(file, &mut |item| {
            instances.extend(item.instance.ok().map(|instance| (item.index, instance)));
            ControlFlow::Continue(())
        });
    }
    instances
}

#[test]
fn a_limit_at_any_point_leaves_only_true_claims() {
    let registry = Registry::built_in();
    for name in registry.families() {
        let family = registry.family(name).unwrap();
        let first = built_in(family).into_iter().filter(|&(at, _)| at <= TRIED);
        let mut instances: Vec<_> = first.map(|(_, instance)| instance).collect();
        if name == "tiles" {
            instances.push(one(family, "4 5 0\n1 2 3\n"));
        }
        let mut cut = 0;
        for request in requests(family) {
            let longest = |most| {
                let runs = (instances.iter()).filter_map(|it| SmallRun::new(&**it, &request, most));
                let longest = runs.max_by_key(|run| run.readings);
                longest.filter(|run| run.readings >= FEW_READINGS || most > 10 * POINTS)
            };
            let run = [1, 4, 16]
                .into_iter()
                .find_map(|times| longest(times * POINTS));
            let run = run.unwrap_or_else(|| panic!("{name} has no small run of {request:?}"));
            cut += run.cut_everywhere();
        }
        assert!(cut > 0, "{name}");
    }
}

/// On a board this large, Sokoban's expansions watch the clock themselves, even while a search
/// repeats them to trace its path.
#[test]
fn a_limit_that_cuts_an_expansion_short_proves_nothing() {
    let family = Registry::built_in().family("sokoban").unwrap();
    let level = one(family, "30#|#-@---23-#|#-$$-23###|#-..-#|#-4#|24(#-#|)3#");
    for name in ["greedy", "astar", "memo-dfs", "bfs", "par-bfs"] {
        let run = SmallRun::new(&*level, &Request::new(name, Goal::Any), 1000).unwrap();
        assert!(run.cut_everywhere() > 10, "{name}");
    }
}

/// A stepped clock is read at every node, as on a very slow machine, and a real one seldom.
#[test]
fn a_node_limit_stops_at_the_same_place_however_often_the_clock_is_read() {
    let registry = Registry::built_in();
    for name in registry.families() {
        let family = registry.family(name).unwrap();
        for (_, instance) in built_in(family).iter().step_by(3) {
            for request in requests(family).filter(|request| request.algorithm == "auto") {
                let end = |budget: Budget| {
                    let budget = budget.with_node_limit(1000);
                    let ending = instance.solve(&request, &budget);
                    let Usage {
                        expanded,
                        generated,
                        ..
                    } = budget.usage();
                    format!("{ending:?} after {expanded} and {generated}")
                };
                instance.prepare(&request);
                assert_eq!(
                    end(Budget::default()),
                    end(Budget::default().with_stepped_clock(u64::MAX)),
                    "{request:?} on\n{}",
                    instance.plain()
                );
            }
        }
    }
}
