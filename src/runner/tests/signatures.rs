//! How many nodes each search expands on the built-in corpus.
//!
//! A commit that is only meant to be quicker must leave these numbers alone. One that changes them
//! changes a search, and should say so. The test prints the table as it now is, ready to paste.

use std::ops::ControlFlow;
use std::path::Path;

use crate::family::{Registry, Request, Rules, Source};
use crate::search::Budget;

/// A file under `corpora/`, how many instances are taken from its top, the variant, the goal, and
/// the expansions in all.
const SIGNATURES: &str = "\
sokoban/rooms.xsb       20  auto      any         364
sokoban/halls.xsb       10  auto      any         15126
sokoban/warehouses.xsb  4   auto      any         2186
sokoban/halls.xsb       4   middle    any         287
sokoban/halls.xsb       4   deep      any         704
sokoban/rooms.xsb       20  auto      min-moves   87917
sokoban/rooms.xsb       20  auto      min-pushes  372
sokoban/rooms.xsb       5   astar     min-moves   16615
sokoban/rooms.xsb       5   astar     min-pushes  67
sokoban/rooms.xsb       5   memo-dfs  any         202
sokoban/halls.xsb       2   auto      min-moves   200000
sokoban/halls.xsb       4   auto      min-pushes  10048
sokoban/warehouses.xsb  1   auto      min-pushes  41
link/deals.link         8   auto      any         2695
link/gravity.link       6   auto      any         56730
link/small.link         4   memo-dfs  any         7
";

/// Ends a search that has gone astray, which shows as a wrong count.
const NODE_LIMIT: u64 = 100_000;

fn expansions(file: &str, count: usize, request: &Request) -> u64 {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpora")
        .join(file);
    let family = Registry::built_in().owner(&path).unwrap();
    let (mut source, mut each) = (Source::open(&path).unwrap(), Vec::new());
    let read = family.read(&mut source, &Rules::default(), &mut |entry| {
        let budget = Budget::default().with_node_limit(NODE_LIMIT);
        _ = entry.instance.unwrap().solve(request, &budget);
        each.push(budget.usage().expanded);
        match each.len() < count {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    assert_eq!((read, each.len()), (Ok(()), count), "{file}");
    each.into_iter().sum()
}

#[test]
fn node_signatures() {
    let measure = |line: &str| {
        let [file, count, variant, goal, _] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            panic!("`{line}` does not have five fields");
        };
        let request = Request::new(variant, goal.parse().unwrap());
        let expanded = expansions(file, count.parse().unwrap(), &request);
        format!("{}{expanded}\n", line.trim_end_matches(char::is_numeric))
    };
    let table: String = SIGNATURES.lines().map(measure).collect();
    assert!(table == SIGNATURES, "the table is now:\n{table}");
}
