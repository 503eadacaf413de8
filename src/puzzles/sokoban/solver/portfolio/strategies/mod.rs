//! The strategies of the portfolio, one to a file. Each is a parameter of `auto` and a variant of its own.

mod backward;
mod deep;
mod forward;
mod middle;
mod packing;
mod parking;
mod rally;
mod reverse;

pub(crate) use self::backward::BACKWARD;
pub(crate) use self::deep::DEEP;
pub(crate) use self::forward::FORWARD;
pub(crate) use self::middle::MIDDLE;
pub(crate) use self::packing::PACKING;
pub(crate) use self::parking::PARKING;
pub(crate) use self::rally::RALLY;
pub(crate) use self::reverse::REVERSE;
use super::exhaustive::Exhaustive;
use super::restarts::Restarts;
use super::round::{Outline, Scout};
use super::schedule::Member;
use super::worker::{Shared, Work};
use crate::family::{Goal, Outcome, Parameter, Request, Variant, VariantInfo};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode};
use crate::puzzles::sokoban::solver::switches::{CORRALS, FREEZE, GROWTH, PI_CORRALS, SHORTEN};
use crate::search::{Budget, Limit};

/// The exhaustive searches solve most easy levels before the other strategies have built their tables.
const HEAD_START: Work = 10_000;
/// With fewer than two to this power ways to place the boxes, they can see a fair part of all
/// positions, and their shares are multiplied.
const SMALL_BITS: f64 = 36.0;
const SMALL_BOOST: f64 = 8.0;

/// Among equals in work done, the earlier goes first.
pub(crate) const ALL: [&Strategy; 8] = [
    &FORWARD, &BACKWARD, &PACKING, &PARKING, &MIDDLE, &RALLY, &REVERSE, &DEEP,
];

#[derive(Debug)]
pub(crate) struct Strategy {
    /// Names and describes it, and multiplies its share.
    pub(crate) parameter: Parameter,
    method: Method,
    /// Its part of the work, against the others'.
    share: f64,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Exhaustive(PlayMode),
    Rounds(Outline),
}

impl Strategy {
    /// This strategy by itself.
    pub(crate) const fn variant(&self) -> Variant<Level> {
        let complete = matches!(self.method, Method::Exhaustive(_));
        Variant {
            info: VariantInfo {
                name: self.parameter.key,
                about: self.parameter.about,
                goals: &[Goal::Any],
                parameters: match complete {
                    true => &[FREEZE, PI_CORRALS, CORRALS, SHORTEN],
                    false => &[FREEZE, PI_CORRALS, CORRALS, SHORTEN, GROWTH],
                },
                complete,
                parallel: if complete { &[] } else { &[Goal::Any] },
            },
            solve: solve_alone,
        }
    }

    pub(super) fn member<'a, const N: usize>(
        &self,
        shared: &Shared<'a, N>,
        request: &Request,
    ) -> Member<'a, N> {
        let (name, mut share) = (
            self.parameter.key,
            self.share * request.number(&self.parameter),
        );
        match self.method {
            Method::Exhaustive(mode) => {
                if placement_bits(shared.board) < SMALL_BITS {
                    share *= SMALL_BOOST;
                }
                Member::new(
                    name,
                    Box::new(Exhaustive::new(mode, request.seed)),
                    share,
                    HEAD_START,
                )
            }
            Method::Rounds(outline) => {
                let growth = request.number(&GROWTH) / 100.0;
                Member::new(
                    name,
                    Box::new(Restarts::new(outline, name, request.seed, growth)),
                    share,
                    0,
                )
            }
        }
    }
}

/// The logarithm of the number of ways to put the boxes on live cells.
fn placement_bits<const N: usize>(board: &Board<N>) -> f64 {
    let cells = board.live(PlayMode::Push).len();
    let factor = |placed: usize| cells.saturating_sub(placed) as f64 / (placed + 1) as f64;
    (0..board.boxes.len())
        .map(|placed| factor(placed).log2())
        .sum()
}

fn solve_alone(level: &Level, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    let named = ALL
        .into_iter()
        .find(|strategy| strategy.parameter.key == request.algorithm);
    super::solve(level, named.as_slice(), request, budget)
}
