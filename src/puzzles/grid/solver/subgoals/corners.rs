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
use super::super::metric::elbow;
use super::super::scan_lines::{Heading, ScanLines, may_cross};

/// Preparation runs outside a run's limits, so these hold it to about a second and 250 MiB. A map of
/// 1,024×1,024 with obstacles strewn at random has under half as many corners and legs.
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
    stops: ScanLines,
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
            stops: ScanLines::new(&stops, |turned| turned),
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
        let (one, other) = (heading.step(), heading.right().step());
        let slant = one + other;
        let mut probes = [
            self.stops.probe(point, heading, slant),
            self.stops.probe(point, heading.right(), slant),
        ];
        let mut runs = [
            self.stops.run(point, heading),
            self.stops.run(point, heading.right()),
        ];
        self.rank(point + one * runs[0]).map(&mut see);
        // A stop hides whatever lies as far along its side, or farther, from later diagonal cells.
        let (mut limits, mut steps) = (runs, 0);
        while runs[0].min(runs[1]) > 1 || may_cross(&self.obstacles, point, one, other) {
            (point, steps) = (point + slant, steps + 1);
            probes = [probes[0].moved(), probes[1].moved()];
            runs = [probes[0].run(), probes[1].run()];
            if runs[0] == 0 {
                self.rank(point).map(&mut see);
                break;
            }
            for (side, step) in [(0, one), (1, other)] {
                if runs[side] < limits[side] {
                    limits[side] = runs[side];
                    self.rank(point + step * runs[side]).map(&mut see);
                }
            }
        }
        steps
    }

    /// Whether the one leg between two cells is clear.
    #[inline]
    pub(super) fn is_clear(&self, from: Point, to: Point) -> bool {
        let (turn, (short, long)) = (elbow(from, to), (to - from).extents());
        let (slant, obstacles) = ((turn - from).signum(), &self.obstacles);
        obstacles.is_free(turn, (to - turn).signum(), long - short + 1)
            && obstacles.is_free(from, slant, short)
            && obstacles.is_free(from + Point::new(slant.row, 0), slant, short)
            && obstacles.is_free(from + Point::new(0, slant.column), slant, short)
    }
}
