//! Training and test sets that share no room.

use std::collections::BTreeMap;

use crate::api::{Error, Puzzle};
use crate::family::Fingerprinter;

/// How far from 1 the shares may add up, for the rounding of numbers such as thirds.
const TOLERANCE: f64 = 1e-3;

/// Deals `puzzles` into parts of about these shares, and gives the places of each part in order.
///
/// No room is in two parts. A Sokoban room is the floor with its goals, however it is turned or
/// mirrored and wherever the boxes and the player stand. A maze's is its walls. In other families
/// it is the [shape](Puzzle::shape), or else the puzzle itself. The parts depend on the seed and on
/// which puzzles there are, and not on their order.
///
/// # Errors
///
/// If a share is negative, or if they do not add up to 1.
pub fn split(puzzles: &[Puzzle], shares: &[f64], seed: u64) -> Result<Vec<Vec<usize>>, Error> {
    let total: f64 = shares.iter().sum();
    if !(shares.iter().all(|&share| share >= 0.0) && (total - 1.0).abs() <= TOLERANCE) {
        return Err(Error::invalid(format_args!(
            "the shares are numbers from 0 that add up to 1, such as [0.9, 0.1], not {shares:?}"
        )));
    }
    // Keying the rooms by a hash with the seed shuffles them.
    let mut rooms: BTreeMap<u128, Vec<usize>> = BTreeMap::new();
    for (place, puzzle) in puzzles.iter().enumerate() {
        let room = puzzle.instance().room().0.to_le_bytes();
        let key = Fingerprinter::new("split").number(seed).bytes(&room);
        rooms.entry(key.finish().0).or_default().push(place);
    }
    let mut parts = vec![Vec::new(); shares.len()];
    let (mut part, mut end, mut dealt) = (0, shares[0], 0);
    for room in rooms.into_values() {
        // The rooms lie in a row that is cut at the shares, and each goes where its middle is.
        let middle = (dealt as f64 + room.len() as f64 / 2.0) / puzzles.len() as f64;
        while middle * total > end && part + 1 < shares.len() {
            part += 1;
            end += shares[part];
        }
        dealt += room.len();
        parts[part].extend(room);
    }
    parts.iter_mut().for_each(|part| part.sort_unstable());
    Ok(parts)
}
