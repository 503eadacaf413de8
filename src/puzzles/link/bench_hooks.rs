//! What benches/ measures.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::api::Board;
use super::generate::{Deal, Dealer, Options};
use crate::family::Rules;

/// The first `count` of a fixed series of uniform shuffles, with a border and no gravity.
pub fn shuffles(width: u16, height: u16, kinds: u32, count: usize) -> Vec<Board> {
    let options = Options {
        width,
        height,
        kinds: Some(kinds),
        deal: Deal::Unchecked,
    };
    let dealer = Dealer::new(&options, &Rules::default()).expect("the kinds fit");
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let shuffle = |_| {
        let board = dealer.board(&mut random).expect("any shuffle will do");
        let rows: Vec<_> = board.kinds.chunks(board.width).collect();
        Board::new(&rows).expect("the rows are even")
    };
    (0..count).map(shuffle).collect()
}
