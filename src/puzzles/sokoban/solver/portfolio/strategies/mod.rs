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
use super::profile::Profile;
use super::restarts::Restarts;
use super::round::{Outline, Scout};
use super::schedule::Member;
use super::worker::Work;
use crate::family::{Goal, Outcome, Parameter, Request, Variant, VariantInfo};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::{CORRALS, FREEZE, GROWTH, PI_CORRALS, SHORTEN};
use crate::search::{Budget, Limit};

/// The exhaustive searches solve most easy levels before the other strategies have built their tables.
const HEAD_START: Work = 10_000;

/// Among equals in work done, the earlier goes first.
pub(crate) const ALL: [&Strategy; 8] = [
    &FORWARD, &BACKWARD, &PACKING, &PARKING, &MIDDLE, &RALLY, &REVERSE, &DEEP,
];

#[derive(Debug)]
pub(crate) struct Strategy {
    /// Names and describes it, and multiplies its share.
    pub(crate) parameter: Parameter,
    method: Method,
    /// Its part of the work on a level, against the others'.
    share: fn(&Profile) -> f64,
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
        profile: &Profile,
        request: &Request,
    ) -> Member<'a, N> {
        let name = self.parameter.key;
        let share = (self.share)(profile) * request.number(&self.parameter);
        match self.method {
            Method::Exhaustive(mode) => Member::new(
                name,
                Box::new(Exhaustive::new(mode, request.seed)),
                share,
                HEAD_START,
            ),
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

fn solve_alone(level: &Level, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
    let named = ALL
        .into_iter()
        .find(|strategy| strategy.parameter.key == request.algorithm);
    super::solve(level, named.as_slice(), request, budget)
}
