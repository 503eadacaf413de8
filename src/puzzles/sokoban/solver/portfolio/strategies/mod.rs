//! The strategies of the portfolio, one to a file. Each is a parameter of `auto` and a variant of its own.

mod backward;
mod deep;
mod forward;
mod middle;
mod packing;
mod parking;
mod rally;
mod reverse;

use std::sync::Arc;

pub(crate) use self::backward::BACKWARD;
pub(crate) use self::deep::DEEP;
pub(crate) use self::forward::FORWARD;
pub(crate) use self::middle::MIDDLE;
pub(crate) use self::packing::PACKING;
pub(crate) use self::parking::PARKING;
pub(crate) use self::rally::RALLY;
pub(crate) use self::reverse::REVERSE;
use super::exhaustive::Exhaustive;
use super::profile::Chances;
use super::restarts::Restarts;
use super::round::{Outline, Scout};
use super::schedule::Member;
use crate::family::{Goal, Outcome, Parameter, Request, Variant, VariantInfo};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::solver::board::PlayMode;
use crate::puzzles::sokoban::solver::switches::{CORRALS, FREEZE, GROWTH, PI_CORRALS, SHORTEN};
use crate::puzzles::sokoban::solver::tuning::Tuning;
use crate::search::{Budget, Limit, Share, Work};

/// Among equals in work done, the earlier goes first.
pub(crate) const ALL: [&Strategy; 8] = [
    &FORWARD, &BACKWARD, &PACKING, &PARKING, &MIDDLE, &RALLY, &REVERSE, &DEEP,
];

#[derive(Debug)]
pub(crate) struct Strategy {
    /// Names and describes it, and multiplies its share.
    pub(crate) parameter: Parameter,
    method: Method,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Exhaustive(PlayMode),
    Rounds(fn(&Tuning) -> Outline),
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
        chances: &Chances,
        request: &Request,
    ) -> Member<'a, N> {
        let (name, seed, tuning) = (self.parameter.key, request.seed, Tuning::of(request));
        let weight = chances.share(name, &tuning) * request.number(&self.parameter);
        let share = |head_start, is_divisible| Share {
            weight,
            head_start,
            is_divisible,
        };
        match self.method {
            Method::Exhaustive(mode) => Member {
                name,
                share: share(tuning.head_start, false),
                begin: Box::new(move || Box::new(Exhaustive::new(mode, seed))),
            },
            Method::Rounds(outline) => {
                let (outline, growth) = (outline(&tuning), request.number(&GROWTH) / 100.0);
                let begun = Arc::default();
                Member {
                    name,
                    share: share(Work::ZERO, true),
                    begin: Box::new(move || {
                        Box::new(Restarts::new(
                            outline,
                            name,
                            seed,
                            growth,
                            Arc::clone(&begun),
                        ))
                    }),
                }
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
