//! The cells at the convex corners of obstacles, and which of them a cell sees.
//!
//! ```text
//!   C . . C
//!   . @ @ .
//!   C . . C
//! ```
//!
//! A cell sees a corner if no obstacle and no other corner lies in the parallelogram that the
//! shortest paths between them fill on an empty map. Any of those paths is then clear, both ways.

use super::super::super::map::Point;
use super::super::bitmap::Bitmap;
use super::super::lanes::{Heading, Lanes, may_cross};
use super::super::route::elbow;

/// Preparation runs outside a run's limits, so these hold it to about a second and 200 MiB. A map of
/// 1,024×1,024 with obstacles strewn at random has half as many corners and legs.
const MAX_CORNERS: u32 = 600_000;
const MAX_LEGS: usize = 3_000_000;
const MAX_DIAGONAL_STEPS: usize = 30_000_000;

/// A corner's position in row-by-row order.
pub(super) type Rank = u32;

pub(super) struct Corners {
    obstacles: Bitmap,
    corners: Bitmap,
    /// The corners before each word of `corners`.
    before: Vec<Rank>,
    /// Obstacles and corners.
    stops: Lanes,
}

impl Corners {
    pub(super) fn new(obstacles: &Bitmap) -> Option<Self> {
        let corners = obstacles.convolve(|[above, here, below]| {
            let beside = |row: [u64; 3]| !row[1] & (row[0] & !here[0] | row[2] & !here[2]);
            !here[1] & (beside(above) | beside(below))
        });
        let (mut stops, mut before, mut count) = (obstacles.clone(), Vec::new(), 0);
        for (stop, word) in stops.words.iter_mut().zip(&corners.words) {
            *stop |= word;
            before.push(count);
            count += word.count_ones();
        }
        (count <= MAX_CORNERS).then(|| Self {
            obstacles: obstacles.clone(),
            corners,
            before,
            stops: Lanes::new(&stops, |turned| turned),
        })
    }

    /// In order of rank.
    pub(super) fn points(&self) -> Vec<Point> {
        self.corners.points()
    }

    #[inline]
    pub(super) fn rank(&self, point: Point) -> Option<Rank> {
        let (at, bit) = self.corners.locate(point);
        let word = self.corners.words[at];
        (word & bit != 0).then(|| self.before[at] + (word & (bit - 1)).count_ones())
    }

    /// Each pair of corners that see each other, once.
    pub(super) fn legs(&self, points: &[Point]) -> Option<Vec<[Rank; 2]>> {
        let (mut legs, mut steps) = (Vec::with_capacity(4 * points.len()), 0);
        for (from, &point) in (0..).zip(points) {
            for heading in [Heading::East, Heading::South] {
                steps += self.look(point, heading, |to| legs.push([from, to]));
            }
            if legs.len() > MAX_LEGS || steps > MAX_DIAGONAL_STEPS {
                return None;
            }
        }
        Some(legs)
    }

    /// Reports the corners that `point` sees from `heading` clockwise up to, but not along, the next
    /// heading. Returns the diagonal steps that it took.
    #[inline]
    pub(super) fn look(
        &self,
        mut point: Point,
        heading: Heading,
        mut see: impl FnMut(Rank),
    ) -> usize {
        let sides = [heading, heading.right()];
        let [one, other] = sides.map(Heading::step);
        // A stop hides whatever lies as far along its side, or farther, from later diagonal cells.
        let mut limits = sides.map(|side| self.stops.run(point, side));
        self.rank(point + one * limits[0]).map(&mut see);
        let mut steps = 0;
        while may_cross(&self.obstacles, point, one, other) {
            (point, steps) = (point + one + other, steps + 1);
            if let Some(corner) = self.rank(point) {
                see(corner);
                break;
            }
            for (side, limit) in sides.into_iter().zip(&mut limits) {
                let run = self.stops.run(point, side);
                if run < *limit {
                    *limit = run;
                    self.rank(point + side.step() * run).map(&mut see);
                }
            }
        }
        steps
    }

    /// Whether the one leg between two cells is clear.
    pub(super) fn is_clear(&self, from: Point, to: Point) -> bool {
        let turn = elbow(from, to);
        let (slant, step) = ((turn - from).signum(), (to - turn).signum());
        let (down, across) = (Point::new(slant.row, 0), Point::new(0, slant.column));
        let (short, long) = (to - from).extents();
        (0..short).all(|count| may_cross(&self.obstacles, from + slant * count, down, across))
            && (1..=long - short).all(|count| !self.obstacles.has(turn + step * count))
    }
}
