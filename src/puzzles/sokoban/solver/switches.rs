//! The parameters of the variants, for ablations and for tuning. None changes an answer's status or
//! its minimum.

use crate::family::{Parameter, Values};

pub(super) const fn switch(key: &'static str, about: &'static str) -> Parameter {
    Parameter {
        key,
        about,
        values: Values::Switch,
    }
}

pub(super) const fn factor(key: &'static str, about: &'static str) -> Parameter {
    Parameter {
        key,
        about,
        values: Values::Factor,
    }
}

pub(super) const GROWTH: Parameter = Parameter {
    key: "growth",
    about: "the percentage of the first round's patience that each restart adds",
    values: Values::Number {
        default: 20.0,
        least: 0.0,
        most: 1000.0,
    },
};
pub(super) const DEAD_SQUARES: Parameter = switch(
    "dead-squares",
    "never push a box where it could reach no goal",
);
pub(super) const FREEZE: Parameter = switch(
    "freeze",
    "drop positions in which stuck boxes leave a goal without a box",
);
pub(super) const PI_CORRALS: Parameter = switch(
    "pi-corrals",
    "push into a closed area first; never under min-moves",
);
pub(super) const CORRALS: Parameter = switch(
    "corrals",
    "prove closed areas dead by a small search, and learn from it",
);
pub(super) const WORD: Parameter = switch(
    "word",
    "try the one-word search first on levels of up to 64 squares",
);
pub(super) const RELAXATION: Parameter = switch(
    "relaxation",
    "raise the bound on pushes by solving a level whose boxes vanish",
);
pub(super) const DIVE: Parameter = switch(
    "dive",
    "look for a solution that meets the bound on pushes, a box at a time",
);
pub(super) const SPLIT: Parameter = switch(
    "split",
    "raise the bound on pushes by adding the waste near the start to that near the goals",
);
pub(super) const SHORTEN: Parameter = switch(
    "shorten",
    "take needless pushes out of a solution under goal any",
);
pub(super) const ANYTIME: Parameter = switch(
    "anytime",
    "under a minimum, find and shorten some solution beside the exact search",
);
