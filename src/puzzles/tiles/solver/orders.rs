//! The orders in which some tiles can be read off a board, row by row.
//!
//! A move takes one tile past a few others in that reading, so it maps order to order in a way that
//! does not depend on where the tiles stand. That lets a search move many states with one table.

use crate::puzzles::tiles::board::Tile;

/// The place of `item`, which must be there, in a sorted list.
pub(super) fn position<T: Ord>(sorted: &[T], item: &T) -> usize {
    sorted.binary_search(item).expect("the list is complete")
}

/// Every distinct order of some sorted tiles, sorted.
pub(super) fn orders(mut tiles: Vec<Tile>) -> Vec<Vec<Tile>> {
    let mut orders = vec![tiles.clone()];
    while let Some(pivot) = tiles.windows(2).rposition(|pair| pair[0] < pair[1]) {
        tiles[pivot + 1..].reverse();
        let next = tiles[pivot + 1..].partition_point(|&tile| tile <= tiles[pivot]);
        tiles.swap(pivot, pivot + 1 + next);
        orders.push(tiles.clone());
    }
    orders
}

/// What becomes of each of `orders` when the tile at place `old` goes to place `new`.
pub(super) fn moved(orders: &[Vec<Tile>], old: usize, new: usize) -> Vec<u16> {
    let after = |order: &Vec<Tile>| {
        let mut order = order.clone();
        let tile = order.remove(old);
        order.insert(new, tile);
        position(orders, &order) as u16
    };
    orders.iter().map(after).collect()
}
