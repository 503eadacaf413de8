//! Every search against exhaustive answers, on seeded graphs with cycles and unruly bounds.

use std::collections::HashSet;
use std::sync::Mutex;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// A directed graph searched from node 0. A move is the position of an edge among its node's.
struct Graph {
    edges: Vec<Vec<(usize, Cost)>>,
    goals: Vec<usize>,
    bounds: Vec<Option<Cost>>,
    reversible: bool,
    expanders: Mutex<HashSet<std::thread::ThreadId>>,
}

impl Graph {
    fn random(seed: u64, nodes: usize, goals: usize) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let reversible = seed.is_multiple_of(3);
        let mut edges = vec![Vec::new(); nodes];
        for from in 0..nodes {
            let least = if nodes > 1000 && from < 1 { 4 } else { 0 };
            for _ in 0..random.random_range(least..5) {
                let (to, cost) = (random.random_range(0..nodes), random.random_range(0..9));
                edges[from].push((to, cost));
                if reversible {
                    edges[to].push((from, cost));
                }
            }
        }
        let mut graph = Self {
            edges,
            goals: (0..goals).map(|_| random.random_range(0..nodes)).collect(),
            bounds: Vec::new(),
            reversible,
            expanders: Mutex::default(),
        };
        // Admissible but far from consistent, and blind to most dead ends.
        let bounds = graph.distances(|cost| cost).into_iter().enumerate();
        let bound = |(node, exact)| match exact {
            Some(exact) => Some(random.random_range(0..=exact)),
            None => (node % 8 != 7).then(|| random.random_range(0..50)),
        };
        graph.bounds = bounds.map(bound).collect();
        graph
    }

    /// From each node to the nearest goal, by relaxing edges until nothing changes.
    fn distances(&self, price: impl Fn(Cost) -> Cost) -> Vec<Option<Cost>> {
        let mut distances = vec![None; self.edges.len()];
        self.goals
            .iter()
            .for_each(|&goal| distances[goal] = Some(0));
        loop {
            let before = distances.clone();
            for (from, edges) in self.edges.iter().enumerate() {
                let through = |&(to, cost): &(usize, Cost)| Some(distances[to]? + price(cost));
                distances[from] = edges.iter().filter_map(through).chain(before[from]).min();
            }
            if distances == before {
                return distances;
            }
        }
    }

    fn layers(&self) -> Vec<u64> {
        let (mut seen, mut layer, mut sizes) = (HashSet::from([0]), vec![0], Vec::new());
        while !layer.is_empty() {
            sizes.push(layer.len() as u64);
            let reached = layer.iter().flat_map(|&from: &usize| &self.edges[from]);
            layer = reached
                .map(|edge| edge.0)
                .filter(|&to| seen.insert(to))
                .collect();
        }
        sizes
    }

    /// The length and cost of what a search found, after replaying it.
    fn replay(&self, found: Found<usize>) -> Option<(Cost, Cost)> {
        let path = found.unwrap()?;
        let (end, cost) = path.moves.iter().fold((0, 0), |(from, sum), &edge| {
            let (to, cost) = self.edges[from][edge];
            (to, sum + cost)
        });
        assert!(self.goals.contains(&end) && u64::from(cost) == path.cost);
        Some((path.moves.len() as Cost, cost))
    }
}

impl Problem for Graph {
    /// Boxed, because states need not be `Copy`.
    type State = Box<usize>;
    type Move = usize;

    fn start(&self) -> Box<usize> {
        Box::new(0)
    }
    fn is_goal(&self, node: &Box<usize>) -> bool {
        self.goals.contains(node)
    }
    fn successors(&self, node: &Box<usize>, mut emit: impl FnMut(usize, Box<usize>, Cost)) {
        if node.is_multiple_of(64) {
            let thread = std::thread::current().id();
            self.expanders.lock().unwrap().insert(thread);
        }
        for (edge, &(to, cost)) in self.edges[**node].iter().enumerate() {
            emit(edge, Box::new(to), cost);
        }
    }
    fn bound(&self, node: &Box<usize>) -> Option<Cost> {
        self.bounds[**node]
    }
    fn heap_bytes(&self, _: &Box<usize>) -> usize {
        size_of::<usize>()
    }
}

/// Ranks are spaced out to span many blocks.
const RANK_STEP: u64 = 37;

impl Ranked for Graph {
    fn ranks(&self) -> Option<u64> {
        Some(self.edges.len() as u64 * RANK_STEP)
    }
    fn rank(&self, node: &Box<usize>) -> u64 {
        **node as u64 * RANK_STEP
    }
    fn unrank(&self, rank: u64) -> Box<usize> {
        Box::new((rank / RANK_STEP) as usize)
    }
    fn is_reversible(&self) -> bool {
        self.reversible
    }
}

type Search = fn(&Graph, &Budget) -> Found<usize>;
const SEARCHES: [Search; 7] = [
    bfs,
    par_bfs,
    ranked_bfs,
    astar,
    |graph, budget| weighted_astar(graph, 2.0, budget),
    greedy,
    memo_dfs,
];
/// Enough for layers that are shared out.
const LARGE: usize = 20_000;

fn threads(count: usize) -> Budget {
    Budget::default().with_threads(count)
}

/// Many small graphs and a few large ones, with no goal, one or two.
fn graphs() -> impl Iterator<Item = Graph> {
    let nodes = |seed| if seed < 7 { LARGE } else { seed as usize / 2 };
    (0..200).map(move |seed| Graph::random(seed, nodes(seed), (seed as usize / 2) % 3))
}

#[test]
fn every_search_keeps_its_promise() {
    for graph in graphs() {
        let (fewest, cheapest) = (graph.distances(|_| 1)[0], graph.distances(|cost| cost)[0]);
        for count in [1, 3] {
            let found = SEARCHES.map(|search| graph.replay(search(&graph, &threads(count))));
            assert_eq!(found.map(|path| path.is_some()), [fewest.is_some(); 7]);
            if let [Some(a), Some(b), Some(c), Some(exact), Some(weighted), ..] = found {
                assert_eq!([a.0, b.0, c.0].map(Some), [fewest; 3]);
                assert_eq!(Some(exact.1), cheapest);
                assert!(weighted.1 <= 2 * exact.1);
            }
        }
    }
}

#[test]
fn layers_and_paths_are_the_same_at_any_thread_count() {
    for graph in graphs().take(30) {
        let (sizes, path) = (Ok(graph.layers()), par_bfs(&graph, &threads(1)));
        for count in [1, 2, 5] {
            assert_eq!(layers(&graph, &threads(count)), sizes);
            assert_eq!(ranked_layers(&graph, &threads(count)), sizes);
            assert_eq!(par_bfs(&graph, &threads(count)), path);
        }
    }
}

#[test]
fn threads_that_cannot_start_change_no_result() {
    let graph = Graph::random(3, LARGE, 0);
    let sizes = Ok(graph.layers());
    for starts in 0..4 {
        let budget = || threads(3).with_spare_threads(starts);
        assert_eq!(layers(&graph, &budget()), sizes);
        assert_eq!(memo_dfs(&graph, &budget()), Ok(None));
    }
}

#[test]
fn a_watched_search_is_told_only_true_bounds() {
    let mut raised = 0;
    for (graph, weight) in graphs().skip(7).zip([0.5, 1.0, 3.0].into_iter().cycle()) {
        let Some(cheapest) = graph.distances(|cost| cost)[0] else {
            continue;
        };
        let mut greatest = 0;
        let watch = |bound: u64, _: &mut Meter| {
            greatest = bound.max(greatest);
            Ok::<_, Limit>(())
        };
        watched_astar(&graph, weight, &threads(1), watch).unwrap();
        assert!(greatest <= cheapest.into());
        raised += usize::from(Some(greatest as Cost) > graph.bounds[0]);
    }
    assert!(raised > 20, "{raised}");
}

#[test]
fn threads_of_a_depth_first_search_expand_each_state_once() {
    let mut graph = Graph::random(3, LARGE, 0);
    graph.bounds.fill(Some(0));
    let budget = threads(4);
    assert_eq!(memo_dfs(&graph, &budget), Ok(None));
    assert_eq!(budget.usage().expanded, graph.layers().iter().sum::<u64>());
}

#[test]
fn every_search_stops_at_each_limit_and_returns_its_memory() {
    let graph = Graph::random(3, LARGE, 0);
    for (search, count) in SEARCHES.into_iter().flat_map(|s| [(s, 1), (s, 3)]) {
        let budget = threads(count).with_node_limit(5000);
        assert_eq!(search(&graph, &budget), Err(Limit::Nodes));
        assert!(count > 1 || budget.usage().expanded <= 5000);

        let budget = threads(count).with_time_limit(std::time::Duration::ZERO);
        assert_eq!(search(&graph, &budget), Err(Limit::Time));

        let budget = threads(count).with_memory_limit(200_000);
        assert_eq!(search(&graph, &budget), Err(Limit::Memory));
        assert_eq!(budget.account().take(200_000), Ok(()));
    }
}

#[test]
fn a_run_inside_another_pool_keeps_to_its_own_threads() {
    let runner = rayon::ThreadPoolBuilder::new().num_threads(4).build();
    let runner = runner.unwrap();
    let theirs = runner.broadcast(|_| std::thread::current().id());
    let (graph, budget) = (Graph::random(3, LARGE, 0), threads(2));
    assert_eq!(runner.install(|| par_bfs(&graph, &budget)), Ok(None));
    let ours = graph.expanders.into_inner().unwrap();
    let (owner, others): (Vec<&_>, Vec<_>) = ours.iter().partition(|id| theirs.contains(id));
    assert!(owner.len() == 1 && (1..=2).contains(&others.len()));
    assert!(!budget.team_cpu().is_zero());
}
