//! Made-up maps of the four kinds in the public benchmarks, for tests and benches.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::map::{CellKind, Map};

/// Whether each cell of a square is open, row by row.
type Open = Vec<Vec<bool>>;
type Maker = fn(usize, &mut ChaCha8Rng) -> Open;

pub(super) const KINDS: [(&str, Maker); 4] = [
    ("caves", caves),
    ("maze", maze),
    ("random", |side, random| noise(side, 0.9, random)),
    ("rooms", rooms),
];

pub(super) fn to_map(open: &Open) -> Map {
    let mut map = Map::new(open.len());
    for row in open {
        let terrain = |&open| [CellKind::Blocked, CellKind::Land][usize::from(open)];
        map.push_row(&row.iter().map(terrain).collect::<Vec<_>>());
    }
    map
}

fn filled(side: usize, mut open: impl FnMut(usize, usize) -> bool) -> Open {
    (0..side)
        .map(|row| (0..side).map(|column| open(row, column)).collect())
        .collect()
}

fn noise(side: usize, share: f64, random: &mut ChaCha8Rng) -> Open {
    filled(side, |_, _| random.random_bool(share))
}

/// Coarse noise, smoothed by majority vote into the blobs of a game map.
fn caves(side: usize, random: &mut ChaCha8Rng) -> Open {
    const GRAIN: usize = 10;
    let coarse = noise(side / GRAIN + 1, 0.62, random);
    let mut open = filled(side, |row, column| coarse[row / GRAIN][column / GRAIN]);
    let near = |at: usize| at.saturating_sub(3)..(at + 4).min(side);
    for _ in 0..3 {
        open = filled(side, |row, column| {
            let votes = open[near(row)].iter().flat_map(|row| &row[near(column)]);
            votes.map(|&open| if open { 1 } else { -1 }).sum::<i32>() > 0
        });
    }
    open
}

/// Corridors one cell wide, dug depth-first.
fn maze(side: usize, random: &mut ChaCha8Rng) -> Open {
    let mut open = filled(side, |row, column| (row, column) == (0, 0));
    let mut trail = vec![(0usize, 0usize)];
    while let Some(&(row, column)) = trail.last() {
        let fresh: Vec<_> = [(0, 2), (2, 0), (0, -2), (-2, 0)]
            .map(|(down, right)| {
                (
                    row.wrapping_add_signed(down),
                    column.wrapping_add_signed(right),
                )
            })
            .into_iter()
            .filter(|&(row, column)| row < side && column < side && !open[row][column])
            .collect();
        if let Some(&next) = fresh.choose(random) {
            open[next.0][next.1] = true;
            open[(row + next.0) / 2][(column + next.1) / 2] = true;
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    open
}

/// Rooms of 7×7, with a door in four walls out of five.
fn rooms(side: usize, random: &mut ChaCha8Rng) -> Open {
    let mut open = filled(side, |row, column| row % 8 != 0 && column % 8 != 0);
    for row in (0..side - 7).step_by(8) {
        for column in (0..side - 7).step_by(8) {
            open[row][column + random.random_range(1..8)] = random.random_bool(0.8);
            open[row + random.random_range(1..8)][column] = random.random_bool(0.8);
        }
    }
    open
}
