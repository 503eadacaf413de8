//! The strategies of the portfolio, one to a file. Each is a switch of `auto` and a variant of its own.

mod backward;
mod forward;
mod middle;
mod packing;
mod reverse;

pub(crate) use self::backward::BACKWARD;
pub(crate) use self::forward::FORWARD;
pub(crate) use self::middle::MIDDLE;
pub(crate) use self::packing::PACKING;
pub(crate) use self::reverse::REVERSE;
use super::relay::{Course, Relay};
use super::schedule::{Entrant, Pace};
use super::sweep::Sweep;
use super::worker::Shared;
use crate::puzzles::frame::{Goal, Outcome, Parameter, Request, Variant, VariantInfo};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::board::Sense;
use crate::puzzles::sokoban::solver::switches::{CORRALS, FREEZE, PI_CORRALS, SHORTEN};
use crate::search::{Budget, Limit};

/// Among equals in work done, the earlier goes first.
pub(crate) const ALL: [&Strategy; 5] = [&FORWARD, &BACKWARD, &PACKING, &MIDDLE, &REVERSE];

#[derive(Debug)]
pub(crate) struct Strategy {
    /// Names and describes it.
    pub(crate) switch: Parameter,
    method: Method,
    pace: Pace,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Sweep(Sense),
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
                parallel: false,
            },
            solve: solve_alone,
        }
    }

    pub(super) fn entrant<'a, const N: usize>(&self, shared: &Shared<'a, N>) -> Entrant<'a, N> {
        match self.method {
            Method::Sweep(sense) => Entrant::new(Box::new(Sweep::new(sense, shared)), self.pace),
            Method::Relay(course) => Entrant::new(Box::new(Relay::new(course)), self.pace),
        }
    }
}

fn solve_alone(level: &Level, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    let named = ALL
        .into_iter()
        .find(|strategy| strategy.switch.key == request.algorithm);
    super::solve(level, named.as_slice(), request, budget)
}
