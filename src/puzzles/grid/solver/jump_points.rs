//! Jump point search (Harabor and Grastien), on land.
//!
//! Of all the equally short ways round the same obstacles, it is enough to follow the one that takes
//! its diagonal steps earliest. That one leaves a straight run only just past an obstacle's corner:
//!
//! ```text
//!   @@@ ↑ ↗
//!   →→→ J →      J is a jump point: only from there are ↑ and ↗ worth trying
//! ```

use super::super::map::Point;
use super::best_first;
use super::bitmap::Bitmap;
use super::metric::{Metric, elbow};
use super::problem::{Found, PathProblem};
use super::scan_lines::{Heading, ScanLines, may_cross};
use crate::search::{Budget, Limit};

/// One expansion can sweep most of a huge empty map, so a diagonal reads the clock this often.
const STEPS_PER_CHECK: u32 = 256;

pub(super) struct JumpPoints {
    obstacles: Bitmap,
    /// Obstacles, and each heading's jump points.
    stops: ScanLines,
}

impl JumpPoints {
    pub(super) fn new(obstacles: Bitmap) -> Self {
        let stops = ScanLines::new(&obstacles, |turned| {
            turned.convolve(|[above, here, below]| {
                here[1] | (above[0] & !above[1]) | (below[0] & !below[1])
            })
        });
        Self { obstacles, stops }
    }

    pub(super) fn search(&self, problem: &PathProblem, budget: &Budget) -> Found {
        let mut metric = Metric::wide(problem.neighbours);
        // The pruning needs a diagonal to beat two steps. No path has enough of them for the
        // difference to add up to a step.
        metric.diagonal = metric.diagonal.min(2 * metric.straight - 1);
        let goal = problem.goal;
        let successors = |point: Point, parent: Point, next: &mut Vec<Point>| {
            let arrival = (point - elbow(parent, point)).signum();
            let Some(ahead) = Heading::ALL.into_iter().find(|way| way.step() == arrival) else {
                return Heading::ALL.into_iter().try_for_each(|heading| {
                    self.jump(point, heading, goal, next);
                    self.sweep(point, [heading, heading.right()], goal, next, budget)
                });
            };
            self.jump(point, ahead, goal, next);
            for side in [ahead.left(), ahead.right()] {
                if self.obstacles.has(point - arrival + side.step()) {
                    self.jump(point, side, goal, next);
                    self.sweep(point, [ahead, side], goal, next, budget)?;
                }
            }
            Ok(())
        };
        best_first::search(
            problem,
            metric,
            budget,
            |cost, bound| cost + bound,
            successors,
        )
    }

    #[inline]
    fn jump(&self, from: Point, heading: Heading, goal: Point, next: &mut Vec<Point>) {
        let steps = self.stops.run(from, heading);
        let (stop, to_goal) = (from + heading.step() * steps, goal - from);
        if to_goal.signum() == heading.step() && to_goal.extents().1 <= steps {
            next.push(goal);
        } else if !self.obstacles.has(stop) {
            next.push(stop);
        }
    }

    /// Walks a diagonal, jumping both ways from each cell of it.
    fn sweep(
        &self,
        mut point: Point,
        [one, other]: [Heading; 2],
        goal: Point,
        next: &mut Vec<Point>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut steps = 0;
        while may_cross(&self.obstacles, point, one.step(), other.step()) {
            point = point + one.step() + other.step();
            if point == goal {
                next.push(goal);
                break;
            }
            self.jump(point, one, goal, next);
            self.jump(point, other, goal, next);
            steps += 1;
            if steps % STEPS_PER_CHECK == 0 {
                budget.check()?;
            }
        }
        Ok(())
    }
}
