//! The strategies of the portfolio, one to a file. Each is a switch of `auto` and a variant of its own.

mod backward;
mod forward;
mod middle;
mod packing;
mod parking;
mod rally;
mod reverse;

pub(crate) use self::backward::BACKWARD;
pub(crate) use self::forward::FORWARD;
pub(crate) use self::middle::MIDDLE;
pub(crate) use self::packing::PACKING;
pub(crate) use self::parking::PARKING;
pub(crate) use self::rally::RALLY;
pub(crate) use self::reverse::REVERSE;
use super::relay::{Course, Leg, Relay};
use super::schedule::{Entrant, Pace};
use super::sweep::Sweep;
use super::worker::{Shared, Work};
use crate::family::{Goal, Outcome, Parameter, Request, Variant, VariantInfo};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::board::{Board, PlayMode};
use crate::puzzles::sokoban::solver::switches::{CORRALS, FREEZE, PI_CORRALS, SHORTEN};
use crate::search::{Budget, Limit};

/// Sweeps solve most easy levels before the other strategies have built their tables.
const SWEEP_HEAD_START: Work = 10_000;
/// With fewer than two to this power ways to place the boxes, sweeps can see a fair part of all
/// positions, and their shares are multiplied.
const SMALL_BITS: f64 = 36.0;
const SMALL_BOOST: u64 = 8;

/// Among equals in work done, the earlier goes first.
pub(crate) const ALL: [&Strategy; 7] = [
    &FORWARD, &BACKWARD, &PACKING, &PARKING, &MIDDLE, &RALLY, &REVERSE,
];

#[derive(Debug)]
pub(crate) struct Strategy {
    /// Names and describes it.
    pub(crate) switch: Parameter,
    method: Method,
    /// Its part of the work, against the others'.
    share: u64,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Sweep(PlayMode),
    Relay(Course),
}

impl Strategy {
    /// This strategy by itself.
    pub(crate) const fn variant(&self) -> Variant<Level> {
        Variant {
            info: VariantInfo {
                name: self.switch.key,
                about: self.switch.about,
                goals: &[Goal::Any],
                parameters: &[FREEZE, PI_CORRALS, CORRALS, SHORTEN],
                complete: matches!(self.method, Method::Sweep(_)),
                parallel: &[],
            },
            solve: solve_alone,
        }
    }

    pub(super) fn entrant<'a, const N: usize>(&self, shared: &Shared<'a, N>) -> Entrant<'a, N> {
        let mut pace = Pace {
            head_start: 0,
            share: self.share,
        };
        match self.method {
            Method::Sweep(mode) => {
                pace.head_start = SWEEP_HEAD_START;
                if placement_bits(shared.board) < SMALL_BITS {
                    pace.share *= SMALL_BOOST;
                }
                Entrant::new(Box::new(Sweep::new(mode, shared)), pace)
            }
            Method::Relay(course) => Entrant::new(Box::new(Relay::new(course)), pace),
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
        .find(|strategy| strategy.switch.key == request.algorithm);
    super::solve(level, named.as_slice(), request, budget)
}
