//! Scores every move of a position. What does not depend on where a box ends up is worked out once
//! when it is lifted, so each of its stops costs a few look-ups.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::plan::Plan;
use super::score::{Compass, Feature, Scale, Score};
use super::terrain::Terrain;
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, PlayMode, Stop};
use crate::puzzles::sokoban::solver::matching::{Distances, Matcher};
use crate::puzzles::sokoban::solver::portfolio::worker::{Work, Worker};
use crate::search::Limit;

/// The pushes by which a seed may blur remoteness: none, this many or twice as many.
const BLUR: u64 = 6;
const NO_GAIN: u32 = u32::MAX;

/// How the boxes cut up the free floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) regions: u32,
    clumps: u32,
}

impl Shape {
    pub(super) fn without(self, stop: &Stop) -> Self {
        Self {
            regions: self.regions + 1 - u32::from(stop.regions),
            clumps: self.clumps - u32::from(stop.contacts),
        }
    }

    #[inline]
    pub(super) fn with(self, stop: &Stop) -> Self {
        Self {
            regions: self.regions + u32::from(stop.regions) - 1,
            clumps: self.clumps + u32::from(stop.contacts),
        }
    }
}

/// The features of all the boxes but the lifted one.
#[derive(Debug)]
struct Rest<const N: usize> {
    boxes: Bitboard<N>,
    undone: u32,
    endangered: u32,
    doors: u32,
    hotspots: u32,
    /// Where a box would make a new hotspot of another.
    shaded: Bitboard<N>,
    unmoved: u32,
    remoteness: u32,
    traffic: u32,
    count: u32,
}

pub(super) struct Appraiser<'a, const N: usize> {
    board: &'a Board<N>,
    terrain: &'a Terrain<N>,
    pub(super) scale: Scale,
    plan: Option<Plan<'a, N>>,
    matching: Option<(Distances<'a>, Matcher<N>)>,
    /// Each cell's remoteness, blurred by the seed so that attempts leave boxes in different places.
    distant: Vec<u16>,
    farthest: u16,
    origins: Bitboard<N>,
    doors: Bitboard<N>,
    boxes: Bitboard<N>,
    /// Sums over `boxes`.
    remoteness: u32,
    traffic: u32,
    rest: Rest<N>,
    /// For each cell, the steps of the plan left if the lifted box goes there, where that is a gain.
    gains: Vec<u32>,
    gainful: Vec<Cell>,
}

impl<'a, const N: usize> Appraiser<'a, N> {
    pub(super) fn new(
        worker: &mut Worker<'a, N>,
        mode: PlayMode,
        compass: &Compass,
        plan: Option<Plan<'a, N>>,
        seed: u64,
    ) -> Result<Self, Limit> {
        let shared = worker.shared;
        let (board, scale, terrain) = (shared.board, Scale::new(compass), worker.terrain()?);
        let mut matching = None;
        let aim = plan
            .as_ref()
            .map_or(board.targets(mode), |plan| *plan.first());
        if scale.uses(Feature::Distance) && aim.len() == board.boxes.len() {
            let distances = Distances::new(board, mode, &aim, shared.budget)?;
            let matcher = Matcher::new(&distances);
            matching = Some((distances, matcher));
        }
        let empty = Bitboard::EMPTY;
        let blur = |(at, &pushes): (usize, &u16)| {
            pushes + (FxBuildHasher.hash_one((seed, at, seed)) % (1 + BLUR * (seed % 3))) as u16
        };
        let distant: Vec<u16> = terrain.remoteness.iter().enumerate().map(blur).collect();
        Ok(Self {
            board,
            terrain,
            scale,
            doors: if plan.is_some() {
                terrain.doors - board.targets(mode)
            } else {
                terrain.doors
            },
            plan,
            matching,
            farthest: distant.iter().copied().max().unwrap_or(0),
            distant,
            origins: board.targets(mode.reversed()),
            boxes: empty,
            remoteness: 0,
            traffic: 0,
            rest: Rest {
                boxes: empty,
                undone: 0,
                endangered: 0,
                doors: 0,
                hotspots: 0,
                shaded: empty,
                unmoved: 0,
                remoteness: 0,
                traffic: 0,
                count: 0,
            },
            gains: vec![NO_GAIN; board.cells()],
            gainful: Vec::new(),
        })
    }

    /// The Euler number of the free floor, which is its regions less its loops, shifted above zero.
    fn clumps(&self, boxes: &Bitboard<N>) -> u32 {
        use crate::bitboard::Direction::{Left, Up};
        if !self.scale.uses(Feature::Clumps) {
            return 8;
        }
        let free = self.board.floor - *boxes;
        let (across, down) = (
            free & self.board.shift(&free, Left),
            free & self.board.shift(&free, Up),
        );
        let squares = across & self.board.shift(&across, Up);
        (400 + free.len() + squares.len())
            .saturating_sub(across.len() + down.len())
            .max(8) as u32
    }

    /// Takes up a position.
    pub(super) fn load(&mut self, boxes: &Bitboard<N>, reach: &Bitboard<N>) -> Shape {
        if let Some((distances, matcher)) = &mut self.matching {
            matcher.load(distances, boxes);
        }
        (self.boxes, self.remoteness, self.traffic) = (*boxes, 0, 0);
        for cell in *boxes {
            self.remoteness += u32::from(self.distant[cell.index()]);
            self.traffic += u32::from(self.terrain.traffic[cell.index()]);
        }
        let hidden = self
            .board
            .regions(self.board.floor - *boxes - *reach)
            .count();
        Shape {
            regions: 1 + hidden as u32,
            clumps: self.clumps(boxes),
        }
    }

    /// Prepares to score moves of the box on `from`, and returns the work that took.
    pub(super) fn lift(&mut self, from: Cell) -> Work {
        let (rest, boxes) = (&mut self.rest, self.boxes.without(from));
        rest.boxes = boxes;
        rest.count = boxes.len() as u32;
        rest.undone = rest.count + 1;
        for cell in self.gainful.drain(..) {
            self.gains[cell.index()] = NO_GAIN;
        }
        if let Some(plan) = &self.plan {
            rest.undone = plan.undone(&boxes, |cell, undone| {
                self.gains[cell.index()] = undone;
                self.gainful.push(cell);
            });
            rest.endangered = (boxes & *plan.danger(rest.undone)).len() as u32;
        }
        rest.doors = (boxes & self.doors).len() as u32;
        rest.unmoved = (boxes & self.origins).len() as u32;
        rest.remoteness = self.remoteness - u32::from(self.distant[from.index()]);
        rest.traffic = self.traffic - u32::from(self.terrain.traffic[from.index()]);
        (rest.hotspots, rest.shaded) = (0, Bitboard::EMPTY);
        if self.scale.uses(Feature::Hotspots) {
            for shadow in (boxes - self.board.goals)
                .into_iter()
                .filter_map(|cell| self.terrain.shadows.get(cell.index()))
            {
                if shadow.intersects(&boxes) {
                    rest.hotspots += 1;
                } else {
                    rest.shaded |= *shadow;
                }
            }
        }
        let mut work = 10 + Work::from(rest.count);
        if let Some((distances, matcher)) = &mut self.matching {
            matcher.lift_roughly(distances, from);
            work += Work::from(rest.count) / 2;
        }
        work
    }

    /// The score with the lifted box on `to`, where that leaves this shape.
    #[inline]
    pub(super) fn score(&self, to: Cell, Shape { regions, clumps }: Shape, tie: u64) -> Score {
        let (rest, terrain) = (&self.rest, self.terrain);
        let one_if = |set: &Bitboard<N>| u32::from(set.contains(to));
        let undone = rest.undone.min(self.gains[to.index()]);
        let endangered = match &self.plan {
            Some(plan) if undone == rest.undone => rest.endangered + one_if(plan.danger(undone)),
            Some(plan) => (rest.boxes & *plan.danger(undone)).len() as u32,
            None => 0,
        };
        let is_hot = self.scale.uses(Feature::Hotspots)
            && !self.board.goals.contains(to)
            && terrain
                .shadows
                .get(to.index())
                .is_some_and(|shadow| shadow.intersects(&rest.boxes));
        let distance = self
            .matching
            .as_ref()
            .and_then(|(distances, matcher)| matcher.bound_at(distances, to));
        let remoteness = rest.remoteness + u32::from(self.distant[to.index()]);
        let values = [
            (Feature::Undone, undone),
            (Feature::Regions, regions),
            (Feature::Endangered, endangered),
            (Feature::Doors, rest.doors + one_if(&self.doors)),
            (
                Feature::Hotspots,
                rest.hotspots + u32::from(is_hot) + one_if(&rest.shaded),
            ),
            (Feature::Distance, distance.unwrap_or(u32::MAX)),
            (Feature::Unmoved, rest.unmoved + one_if(&self.origins)),
            (
                Feature::Crowding,
                (rest.count + 1) * u32::from(self.farthest) - remoteness,
            ),
            (Feature::Clumps, clumps),
            (
                Feature::Traffic,
                rest.traffic + u32::from(terrain.traffic[to.index()]),
            ),
        ];
        self.scale.score(values, tie)
    }

    /// The score with the lifted box gone from the board at `stop`. Among equals, the box that is
    /// nearest to its sink goes first, and to the sink farthest from the goals.
    pub(super) fn score_vanishing(
        &self,
        stop: &Stop,
        Shape { regions, .. }: Shape,
        noise: u64,
    ) -> Score {
        let (rest, terrain) = (&self.rest, self.terrain);
        let nearness = terrain.farthest - terrain.remoteness[stop.cell.index()];
        let tie = u64::from(stop.distance) + u64::from(nearness) + noise;
        let values = [
            (Feature::Undone, rest.count),
            (Feature::Regions, regions),
            (Feature::Doors, rest.doors),
            (Feature::Unmoved, rest.unmoved),
        ];
        self.scale.score(values, tie)
    }
}
