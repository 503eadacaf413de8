//! Scores every move of a position. What does not depend on where a box ends up is worked out once
//! when it is lifted, so each of its stops costs a few look-ups.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::plan::StagePlan;
use super::score::{Feature, FeatureOrder, Score, ScoreLayout};
use crate::bitboard::{Bitboard, Cell};
use crate::puzzles::sokoban::solver::board::{Board, Stop};
use crate::puzzles::sokoban::solver::bounds::distances::Distances;
use crate::puzzles::sokoban::solver::bounds::matching::Matcher;
use crate::puzzles::sokoban::solver::portfolio::remoteness::Remoteness;
use crate::puzzles::sokoban::solver::portfolio::worker::{Origin, Worker};
use crate::search::{Account, Limit, Work};

/// How the boxes cut up the free floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) regions: u32,
    clumps: u32,
}

impl Shape {
    /// The shape once the box on `stop` is lifted.
    pub(super) fn without(self, stop: &Stop) -> Self {
        Self {
            regions: self.regions + 1 - u32::from(stop.regions),
            clumps: self.clumps - u32::from(stop.contacts),
        }
    }
}

/// What a box adds to the features that are sums over the boxes' cells.
#[derive(Clone, Copy, Debug, Default)]
struct CellValues {
    /// All of them as a part of a score.
    packed: u64,
    crowding: u16,
    unmoved: u8,
    penalty: u8,
}

/// The features of all the boxes but the lifted one.
#[derive(Debug)]
struct Rest<const N: usize> {
    boxes: Bitboard<N>,
    /// As a part of a score, all but the plan's two features and the distance.
    packed: u64,
    /// The same for the plan's two features.
    packed_plan: u64,
    undone: u32,
    /// Where a box would be endangered.
    danger: Bitboard<N>,
    /// Where a box would leave less of the plan to do: one step less, unless it is in `gains`.
    gainful: Bitboard<N>,
    gains: Vec<(Cell, u32)>,
}

pub(super) struct Evaluator<'a, const N: usize> {
    board: &'a Board<N>,
    remoteness: &'a Remoteness,
    pub(super) layout: ScoreLayout,
    /// The first board of the plan, or else the targets.
    pub(super) aim: Bitboard<N>,
    plan: Option<StagePlan<'a, N>>,
    matching: Option<(Distances<'a>, Matcher<N>)>,
    cells: Vec<CellValues>,
    boxes: Bitboard<N>,
    count: u32,
    /// [`CellValues::FEATURES`], summed over `boxes`.
    sums: [u32; 3],
    rest: Rest<N>,
}

impl CellValues {
    const FEATURES: [Feature; 3] = [Feature::Crowding, Feature::Unmoved, Feature::Penalty];

    /// In the order of [`Self::FEATURES`].
    #[inline(always)]
    fn values(self) -> [u32; 3] {
        [
            self.crowding.into(),
            self.unmoved.into(),
            self.penalty.into(),
        ]
    }
}

impl<'a, const N: usize> Evaluator<'a, N> {
    pub(super) fn new(
        worker: &mut Worker<'a, N>,
        Origin {
            mode,
            seed,
            penalties,
            ..
        }: Origin<N>,
        order: &FeatureOrder,
        mut plan: Option<StagePlan<'a, N>>,
        memory: &mut Account,
    ) -> Result<Self, Limit> {
        let shared = worker.shared;
        let (board, layout, remoteness) = (
            shared.board,
            ScoreLayout::new(order, &shared.tuning),
            worker.remoteness()?,
        );
        let mut matching = None;
        let aim = plan
            .as_ref()
            .map_or(board.targets(mode), |plan| *plan.first());
        if layout.uses(Feature::Distance) && aim.len() == board.boxes.len() {
            let distances = worker.distances(mode, &aim)?;
            let matcher = Matcher::new(&distances);
            matching = Some((distances, matcher));
        }
        let origins = board.targets(mode.reversed());
        if let Some(plan) = &mut plan
            && layout.uses(Feature::Endangered)
        {
            let searches = plan.find_dangers(board, mode, &mut worker.router, shared.budget)?;
            worker.charge(Work::ticks(searches * board.layout.floor.len()));
        }
        // Remoteness is blurred by the seed, so that attempts leave boxes in different places.
        let blur = 1 + shared.tuning.blur * (seed % 3);
        let blurred = |cell: Cell| {
            let noise = FxBuildHasher.hash_one((seed, cell.index(), seed)) % blur;
            u32::from(remoteness.of(cell)) + noise as u32
        };
        let farthest = board
            .layout
            .floor
            .iter()
            .map(|&cell| blurred(cell))
            .max()
            .unwrap_or(0);
        let farthest = farthest.min(Feature::Crowding.most_for_a_box());
        let mut cells = memory.filled(CellValues::default(), board.cells())?;
        for &cell in &board.layout.floor {
            let mut own = CellValues {
                packed: 0,
                crowding: farthest.saturating_sub(blurred(cell)) as u16,
                unmoved: origins.contains(cell).into(),
                penalty: penalties.of_box(cell, aim.contains(cell)),
            };
            for (feature, value) in CellValues::FEATURES.into_iter().zip(own.values()) {
                own.packed += layout.unit(feature) * u64::from(value);
            }
            cells[cell.index()] = own;
        }
        let empty = Bitboard::EMPTY;
        Ok(Self {
            board,
            remoteness,
            layout,
            aim,
            plan,
            matching,
            cells,
            boxes: empty,
            count: 0,
            sums: [0; 3],
            rest: Rest {
                boxes: empty,
                packed: 0,
                packed_plan: 0,
                undone: 0,
                danger: empty,
                gainful: empty,
                gains: Vec::new(),
            },
        })
    }

    /// The Euler number of the free floor, which is its regions less its loops, shifted above zero.
    #[inline(always)]
    fn clumps(&self, boxes: &Bitboard<N>) -> u32 {
        use crate::bitboard::Direction::{Left, Up};
        if !self.layout.uses(Feature::Clumps) {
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

    /// Takes up a position. Returns its shape, and the work that took.
    #[inline(always)]
    pub(super) fn load(&mut self, boxes: &Bitboard<N>, reach: &Bitboard<N>) -> (Shape, Work) {
        (self.count, self.sums) = (0, [0; 3]);
        for cell in *boxes {
            self.count += 1;
            for (sum, value) in self.sums.iter_mut().zip(self.cells[cell.index()].values()) {
                *sum += value;
            }
        }
        let mut ticks = 2 * self.count as usize;
        if let Some((distances, matcher)) = &mut self.matching {
            matcher.load(distances, boxes);
            ticks += (*boxes - self.boxes).len() * (4 + self.count as usize / 4);
        }
        if let Some(plan) = &mut self.plan {
            plan.load(boxes);
            ticks += plan.len() / 8;
        }
        self.boxes = *boxes;
        let hidden = self
            .board
            .count_regions(&(self.board.floor - *boxes - *reach));
        let shape = Shape {
            regions: 1 + hidden as u32,
            clumps: self.clumps(boxes),
        };
        (shape, Work::ticks(ticks + hidden))
    }

    /// Prepares to score moves of the box on `from`, without which the board has `shape`. Returns the
    /// work that took.
    #[inline(always)]
    pub(super) fn lift(&mut self, from: Cell, shape: Shape) -> Work {
        let (rest, layout) = (&mut self.rest, &self.layout);
        rest.boxes = self.boxes.without(from);
        rest.undone = self.count;
        let mut endangered = 0;
        if let Some(plan) = &self.plan {
            rest.gains.clear();
            (rest.undone, rest.gainful) = plan.undone(&rest.boxes, from, &mut rest.gains);
            rest.gains
                .iter()
                .for_each(|&(cell, _)| rest.gainful.insert(cell));
            if layout.uses(Feature::Endangered) {
                rest.danger = *plan.danger(rest.undone);
                endangered = (rest.boxes & rest.danger).len() as u32;
            }
        }
        rest.packed_plan = layout.pack([
            (Feature::Undone, rest.undone),
            (Feature::Endangered, endangered),
        ]);
        let own = self.cells[from.index()].values();
        let sum = |at: usize| (CellValues::FEATURES[at], self.sums[at] - own[at]);
        rest.packed = layout.pack([
            sum(0),
            sum(1),
            sum(2),
            // Every stop counts the region that it stands in.
            (Feature::Regions, shape.regions - 1),
            (Feature::Clumps, shape.clumps),
        ]);
        let mut work = Work::ticks(6);
        if let Some((distances, matcher)) = &mut self.matching {
            matcher.lift_roughly(distances, from);
            work += Work::ticks(self.count as usize / 12);
        }
        work
    }

    /// Whether the lifted box on `cell` leaves less of the plan to do, or is where the search aims.
    #[inline(always)]
    pub(super) fn is_gainful(&self, cell: Cell) -> bool {
        self.rest.gainful.contains(cell) || self.aim.contains(cell)
    }

    /// The score with the lifted box on `stop`.
    #[inline(always)]
    pub(super) fn score(&self, stop: &Stop, tie: u64) -> Score {
        let (rest, layout, to) = (&self.rest, &self.layout, stop.cell);
        let mut packed = rest.packed
            + self.cells[to.index()].packed
            + layout.unit(Feature::Regions) * u64::from(stop.regions)
            + layout.unit(Feature::Clumps) * u64::from(stop.contacts);
        packed += if rest.gainful.contains(to) {
            self.packed_gain(to)
        } else {
            rest.packed_plan
                + layout.unit(Feature::Endangered) * u64::from(rest.danger.contains(to))
        };
        if let Some((distances, matcher)) = &self.matching {
            packed += layout.pack([(
                Feature::Distance,
                matcher.bound_at(distances, to).unwrap_or(u32::MAX),
            )]);
        }
        layout.score(packed, tie)
    }

    /// The plan's two features with the lifted box on `to`, where that is a gain.
    #[inline(always)]
    fn packed_gain(&self, to: Cell) -> u64 {
        let rest = &self.rest;
        let listed = rest.gains.iter().find(|(cell, _)| *cell == to);
        let undone = listed.map_or_else(|| rest.undone - 1, |&(_, undone)| undone);
        let endangered = match &self.plan {
            Some(plan) if self.layout.uses(Feature::Endangered) => {
                (rest.boxes & *plan.danger(undone)).len() as u32
            }
            _ => 0,
        };
        self.layout
            .pack([(Feature::Undone, undone), (Feature::Endangered, endangered)])
    }

    /// The score with the box on `from` gone from the board at `stop`, which leaves `shape`. Among
    /// equals, the box that is nearest to its sink goes first, and to the sink farthest from the goals.
    pub(super) fn score_vanishing(
        &self,
        from: Cell,
        stop: &Stop,
        shape: Shape,
        noise: u64,
    ) -> Score {
        let nearness = self.remoteness.greatest - self.remoteness.of(stop.cell);
        let tie = u64::from(stop.distance) + u64::from(nearness) + noise;
        let ([_, unmoved, _], own) = (self.sums, self.cells[from.index()]);
        let values = [
            (Feature::Undone, self.count - 1),
            (Feature::Regions, shape.regions),
            (Feature::Unmoved, unmoved - u32::from(own.unmoved)),
        ];
        self.layout.score(self.layout.pack(values), tie)
    }
}
