//! Listing every solution takes thousands of conflicts, so it tests restarts and the dropping of
//! clauses, which boards small enough for exhaustive search never reach.

use super::*;
use crate::puzzles::ring::board::Kind;
use crate::puzzles::ring::solver::refute;

#[test]
fn every_solution_is_listed_once() {
    for (kind, side, published) in [(Kind::Cycle, 6, 1072), (Kind::Path, 5, 4324)] {
        let (board, budget) = (Board::full(kind, side, side), Budget::default());
        let model = Model::new(&board, refute::colours(&board).unwrap(), &budget).unwrap();
        let techniques = Techniques {
            merge: true,
            probe: true,
        };
        let (mut search, mut found) = (Search::new(&model, techniques, &budget).unwrap(), 0);
        while let Progress::Found(line) = search.resume(u64::MAX).unwrap() {
            assert_eq!(line.len(), side * side);
            found += 1;
        }
        assert_eq!(found, published);
        assert!(search.restarts > 10);
    }
}
