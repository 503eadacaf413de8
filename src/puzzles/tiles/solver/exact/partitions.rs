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

/// How the tiles are split, wherever the goal has its blank.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Grouping {
    /// One partition, into groups of up to so many tiles.
    Clumps(usize),
    /// A partition for each map, which gives each cell's group, row by row. Capitals are the second
    /// half. The blank's cell leaves its group, and the cell `*` joins that group instead.
    Maps(&'static [&'static str]),
}

/// Maps for square boards, by side and size of group, the best first. Every [view](super::view) has
/// the blank in the first half.
const CHOSEN: [(usize, usize, &[&str]); 3] = [
    (4, 5, &["*abb aabb aacb cccc"]),
    (4, 6, &["*abb aabb aabb accc"]),
    (
        5,
        6,
        &[
            "aaabb aaabb CC*bb CCDDD CCDDD",
            "aaa*b aaabb CCbbb CCCCD DDDDD",
            "aabbb aabbb CCaa* CDDDD CCCDD",
        ],
    ),
];

impl Grouping {
    /// The best that is known, in groups of up to `size` and in up to `most` partitions.
    pub(super) fn best(shape: Shape, size: usize, most: usize) -> Self {
        let suits = |side, tiles| (shape.width, shape.height, size) == (side, side, tiles);
        match CHOSEN.iter().find(|&&(side, tiles, _)| suits(side, tiles)) {
            Some((.., maps)) => Self::Maps(&maps[..maps.len().min(most)]),
            None => Self::Clumps(size),
        }
    }

    /// The number of partitions.
    pub(super) fn count(self) -> usize {
        match self {
            Self::Clumps(_) => 1,
            Self::Maps(maps) => maps.len(),
        }
    }

    /// The partitions for a goal with the blank on `hole`.
    pub(super) fn partitions(self, shape: Shape, hole: usize) -> Vec<Partition> {
        match self {
            Self::Clumps(size) => vec![clumps(shape, hole, size)],
            Self::Maps(maps) => maps.iter().map(|map| from_map(map, hole)).collect(),
        }
    }
}

fn from_map(map: &str, hole: usize) -> Partition {
    let mut names: Vec<char> = map.chars().filter(|&name| name != ' ').collect();
    let spare = names.iter().position(|&name| name == '*');
    names.swap(hole, spare.expect("a map has a spare cell"));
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
