//! Ways to split the tiles into groups. A tile is known here by its home cell.
//!
//! Where there are several partitions, the tiles are first split into two *halves*, and each
//! partition splits both halves further. The groups of one partition in one half then go with those
//! of any other in the other half. So `n` partitions give `n` × `n` sums, for `n` lookups a move.

use crate::puzzles::tiles::board::Shape;

/// The most partitions that a search looks up.
pub(crate) const MAX_PARTITIONS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// In rising order.
    pub(super) homes: Vec<usize>,
    /// 0 or 1.
    pub(super) half: usize,
}

pub(crate) type Partition = Vec<Group>;

/// Partitions for square boards whose goal has the blank at the top left, by side and size of group,
/// the best first. A map gives each cell's group, row by row. Capitals are the second half.
const CHOSEN: [(usize, usize, &[&str]); 3] = [
    (4, 5, &["_abb aabb aacb cccc"]),
    (4, 6, &["_abb aabb aabb accc"]),
    (
        5,
        6,
        &[
            "_aabb aaabb CCabb CCDDD CCDDD",
            "_aaab aaabb CCbbb CCCCD DDDDD",
            "_abbb aabbb CCaaa CDDDD CCCDD",
        ],
    ),
];

/// The partitions into groups of up to `size`, for a goal with the blank on `hole`.
pub(super) fn partitions(shape: Shape, hole: usize, size: usize) -> Vec<Partition> {
    let suits = |side, tiles| (shape.width, shape.height, hole, size) == (side, side, 0, tiles);
    match CHOSEN.iter().find(|&&(side, tiles, _)| suits(side, tiles)) {
        Some((.., maps)) => maps.iter().copied().map(from_map).collect(),
        None => vec![clumps(shape, hole, size)],
    }
}

pub(super) fn from_map(map: &str) -> Partition {
    let names: Vec<char> = map.chars().filter(|&name| name != ' ').collect();
    let group = |name: char| Group {
        homes: (0..names.len())
            .filter(|&cell| names[cell] == name)
            .collect(),
        half: usize::from(name.is_uppercase()),
    };
    let groups = ('a'..='d').chain('A'..='D').map(group);
    groups.filter(|group| !group.homes.is_empty()).collect()
}

/// Tiles that end close together hinder each other most, so each group grows as a clump, from the
/// cell that is farthest from the blank's.
fn clumps(shape: Shape, hole: usize, size: usize) -> Partition {
    let mut left: Vec<usize> = (0..shape.cells()).filter(|&cell| cell != hole).collect();
    tiny_sort::stable::sort_by_key(&mut left, |&cell| {
        std::cmp::Reverse(shape.distance(cell, hole))
    });
    let mut groups = Vec::new();
    while !left.is_empty() {
        let mut homes = vec![left.remove(0)];
        let spread = |cell, homes: &[usize]| -> usize {
            homes
                .iter()
                .map(|&member| shape.distance(cell, member))
                .sum()
        };
        while homes.len() < size
            && let Some(at) = (0..left.len()).min_by_key(|&at| spread(left[at], &homes))
        {
            homes.push(left.remove(at));
        }
        homes.sort_unstable();
        groups.push(Group { homes, half: 0 });
    }
    groups
}
