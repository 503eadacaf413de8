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
        let new_search = || Search::new(&model, Techniques::ALL, 0, &budget).unwrap();
        let (count, _) = new_search().list(published).unwrap().unwrap();
        assert_eq!((count, new_search().list(9)), (published, Ok(None)));
        let (mut search, mut found) = (new_search(), 0);
        while let Progress::Found(line) = search.resume(u64::MAX).unwrap() {
            assert_eq!(line.len(), side * side);
            found += 1;
        }
        assert_eq!(found, published);
        assert!(search.restarts > 10);
    }
}

/// Two searches take turns on one thread, so that the trade of clauses repeats exactly.
#[test]
fn searches_that_trade_clauses_find_every_solution_between_them() {
    let (board, budget) = (Board::full(Kind::Cycle, 6, 6), Budget::default());
    let model = Model::new(&board, [0, 0], &budget).unwrap();
    let exchange = Exchange::new(2, &mut budget.account()).unwrap();
    let [alone, together] = [None, Some(&exchange)].map(|exchange| {
        let mut searches = [0, 1].map(|member| {
            let mut search = Search::new(&model, Techniques::ALL, member as u64, &budget).unwrap();
            exchange.inspect(|exchange| search.share(exchange, member));
            search
        });
        let mut lines = std::collections::BTreeSet::new();
        for turn in (0..2).cycle() {
            let search = &mut searches[turn];
            match search.resume(search.conflicts() + 10).unwrap() {
                Progress::Found(line) => {
                    _ = lines.insert(Vec::from_iter(board.links(&line).iter(6)))
                }
                Progress::Exhausted => break,
                Progress::Paused => {}
            }
        }
        assert_eq!(lines.len(), 1072);
        searches.map(|search| search.conflicts())
    });
    assert_ne!(alone, together, "no clause was traded");
}
