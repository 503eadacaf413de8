//! Searches for penalties among a few boxes at a time, where the search of all is slow.
//!
//! A failure of the whole position only shows that its boxes waste more than the allowance, and each
//! larger allowance costs several times as much. A *probe* takes some boxes that stand together and
//! searches them alone. It needs only their own part of the waste, so it is far cheaper, and it leaves
//! penalties that add up with those of other boxes.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::super::POSITION;
use super::{Aim, VanishingRelaxation};
use crate::bitboard::Bitboard;
use crate::puzzles::sokoban::solver::board::Position;
use crate::puzzles::sokoban::solver::tuning::Tuning;
use crate::search::{Limit, Meter};

/// The fewest boxes in a probe, since smaller groups are learnt on the way. It is also the most that a
/// probe adds to a known group.
const FEW_BOXES: usize = 3;

/// One thread's probes. Their work is counted in generated positions.
pub(super) struct Probes {
    granted: u64,
    spent: u64,
    /// The number of the position that is being probed, and the work that it may still take.
    open: Option<(u32, u64)>,
    /// The path on which the last long search paused.
    path: Vec<u32>,
    random: ChaCha8Rng,
}

impl Probes {
    /// `parts` counts the threads in one level, each of which makes other probes.
    pub(super) fn new(seed: u64, parts: &AtomicU64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(parts.fetch_add(1, Relaxed));
        Self {
            granted: 0,
            spent: 0,
            open: None,
            path: Vec::new(),
            random,
        }
    }

    pub(super) fn note_pause(&mut self, path: impl Iterator<Item = u32>) {
        self.path.clear();
        self.path.extend(path);
    }

    /// Gives them their share of a search that has paused after `generated` positions.
    pub(super) fn grant(&mut self, generated: u64, tuning: &Tuning) {
        self.granted += (generated as f64 * tuning.probe_share) as u64;
    }

    /// Whether they come before any more search of position `root`.
    pub(super) fn are_due_in(&self, root: u32) -> bool {
        self.spent < self.granted && self.path.first() == Some(&root)
    }

    /// The root or another position of the path, more often a shallow one.
    fn draw_host(&mut self, tuning: &Tuning) -> u32 {
        let (is_deep, part) = (
            self.random.random_bool(tuning.deep_probes),
            self.random.random::<f64>(),
        );
        let depth = (part * part * self.path.len() as f64) as usize;
        self.path[if is_deep { depth } else { 0 }]
    }
}

impl<const N: usize> VanishingRelaxation<'_, N> {
    /// Goes on with a probe, or begins one. It stops once `until` positions have been generated.
    pub(super) fn probe(&mut self, until: u64, meter: &mut Meter) -> Result<(), Limit> {
        let (tuning, before) = (&self.tables.tuning, self.generated);
        let (number, left) = match self.probes.open.take() {
            Some(open) => open,
            None => {
                let host = self.probes.draw_host(tuning);
                let left =
                    tuning.probe_patience / POSITION + self.probes.spent / tuning.probe_growth;
                (self.some_boxes_of(host)?, left)
            }
        };
        let known = self.known(number);
        if known.least < known.enough {
            let pause = until.min(before + left);
            self.search(number, known.least, pause, Aim::Probe, meter)?;
            let left = left.saturating_sub(self.generated - before);
            self.probes.open = (left > 0).then_some((number, left));
        }
        self.probes.spent += self.generated - before;
        meter.pulse()
    }

    /// The number of a position that has only some neighbouring boxes of position `host`.
    fn some_boxes_of(&mut self, host: u32) -> Result<u32, Limit> {
        let (board, tuning) = (self.tables.board(), &self.tables.tuning);
        let Position { boxes, player } = self.level.memo.get(host).0;
        let groups = self.penalties.groups(&boxes, player);
        let random = &mut self.probes.random;
        let most = ((boxes.len() as f64 * tuning.probe_size) as usize).max(FEW_BOXES);
        let (mut area, count) = match groups.choose(random) {
            Some(group) if random.random_bool(tuning.grown_probes) => (
                group.boxes,
                group.boxes.len() + random.random_range(0..=FEW_BOXES),
            ),
            _ => (
                boxes.into_iter().choose(random).into_iter().collect(),
                random.random_range(FEW_BOXES..=most),
            ),
        };
        // The area grows unevenly, so that the same start gives other boxes each time.
        while (area & boxes).len() < count.min(boxes.len()) {
            let edge = board.widened(area, 1) - area;
            if edge.is_empty() {
                break;
            }
            area |= edge
                .into_iter()
                .filter(|_| random.random())
                .collect::<Bitboard<N>>();
            self.generated += 1;
        }
        let some = area & boxes;
        Ok(self.reduce(some, board.reach(&some, player))?.0)
    }
}
