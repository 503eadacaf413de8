//! Puts the clues of a Zip on a planted path.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom, index};
use rand_chacha::ChaCha8Rng;

use crate::puzzles::ring::board::{Board, Cell};
use crate::puzzles::ring::links::{Link, LinkSet};
use crate::puzzles::ring::solver;
use crate::search::{Budget, Limit};

/// The expansions that one search for a second solution may take, which is some seconds.
const PROOF_NODES: u64 = 2_000_000;
/// While clues are being added, a search that takes more than this is answered with another clue.
const QUICK_NODES: u64 = 20_000;

/// How many clues a Zip starts with.
#[derive(Clone, Copy)]
pub(crate) struct Clues {
    /// Both ends count, so there are at least two.
    pub(crate) waypoints: usize,
    pub(crate) walls: usize,
}

/// A board, and the path that its clues are taken from.
pub(super) struct Zip {
    pub(super) board: Board,
    path: Vec<Cell>,
    /// Whether each cell of the path, in its order, is a waypoint.
    chosen: Vec<bool>,
}

impl Zip {
    /// Draws the waypoints from the cells of `path`, which fills `board`, and the walls from the links
    /// that it does not take. There are fewer than `clues` asks for only if these run out.
    pub(super) fn new(
        board: Board,
        path: Vec<Cell>,
        clues: Clues,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let inner = path.len() - 2;
        let mut chosen = vec![true; path.len()];
        chosen[1..=inner].fill(false);
        for at in index::sample(random, inner, (clues.waypoints - 2).min(inner)) {
            chosen[at + 1] = true;
        }
        let taken = LinkSet::along(&path);
        let links = (board.open_cells()).flat_map(|a| board.neighbours(a).map(move |b| [a, b]));
        let spare: Vec<Link> = links
            .filter(|&link| link[0] < link[1] && !taken.contains(link))
            .collect();
        let walls = spare
            .choose_multiple(random, clues.walls)
            .copied()
            .collect();
        let mut zip = Self {
            board: Board { walls, ..board },
            path,
            chosen,
        };
        zip.set_waypoint(0, true);
        zip
    }

    fn set_waypoint(&mut self, at: usize, chosen: bool) {
        self.chosen[at] = chosen;
        let cells = self.path.iter().zip(&self.chosen);
        let waypoints = cells.filter_map(|(&cell, &chosen)| chosen.then_some(cell));
        self.board.number(waypoints.collect());
    }

    fn rival(&self, nodes: u64) -> Result<Option<Vec<Cell>>, Limit> {
        let budget = Budget::default().with_node_limit(nodes);
        solver::another(&self.board, &self.path, &budget)
    }

    /// Adds waypoints until the path is the only solution, and then takes away every clue that can be
    /// spared. It fails if some proof is too long.
    pub(super) fn make_unique(&mut self, random: &mut ChaCha8Rng) -> Result<(), Limit> {
        while let Some(rival) = self.rival(QUICK_NODES).transpose() {
            let at = match rival {
                Ok(rival) => self.waypoint_against(&rival, random),
                Err(_) => random.random_range(0..self.path.len()),
            };
            self.set_waypoint(at, true);
        }
        // A clue that is needed stays needed when others go, so one pass over them is enough.
        let mut waypoints: Vec<usize> = (1..self.path.len() - 1).collect();
        waypoints.retain(|&at| self.chosen[at]);
        waypoints.shuffle(random);
        for at in waypoints {
            self.set_waypoint(at, false);
            if self.rival(PROOF_NODES)?.is_some() {
                self.set_waypoint(at, true);
            }
        }
        let mut walls: Vec<Link> = self.board.walls.iter(self.board.width).collect();
        walls.shuffle(random);
        for wall in walls {
            self.board.walls.remove(wall);
            if self.rival(PROOF_NODES)?.is_some() {
                self.board.walls.insert(wall);
            }
        }
        Ok(())
    }

    /// The position on the path of a new waypoint. It is one that `rival` passes between other
    /// waypoints than the path does, which rules `rival` out, or else one that it passes at another time.
    fn waypoint_against(&self, rival: &[Cell], random: &mut ChaCha8Rng) -> usize {
        let mut positions = vec![0; self.board.open.len()];
        for (at, &cell) in self.path.iter().enumerate() {
            positions[cell] = at;
        }
        let mut waypoints_before = Vec::with_capacity(self.path.len());
        let mut count = 0;
        for &chosen in &self.chosen {
            count += usize::from(chosen);
            waypoints_before.push(count);
        }
        let (mut decisive, mut moved, mut met) = (Vec::new(), Vec::new(), 0);
        for (time, &cell) in rival.iter().enumerate() {
            let at = positions[cell];
            if self.chosen[at] {
                met += 1;
            } else if met != waypoints_before[at] {
                decisive.push(at);
            } else if time != at {
                moved.push(at);
            }
        }
        let choice = decisive.choose(random).or_else(|| moved.choose(random));
        *choice.expect("two paths differ at a cell that is no waypoint")
    }
}
