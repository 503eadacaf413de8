//! Written by `examples/fit_shares.rs`.

use super::profile::TRAITS;

/// For each strategy, the weight of each of a level's traits in its log-odds.
pub(super) const WEIGHTS: [(&str, [f64; TRAITS]); 8] = [
    ("forward", [-1.14, -2.70, -2.02, 0.01, -0.51]),
    ("backward", [-1.40, -3.39, -0.37, 0.83, 0.09]),
    ("packing", [1.82, 1.74, -0.30, 0.02, 0.59]),
    ("parking", [-1.09, 2.26, -0.47, 0.72, 2.76]),
    ("middle", [1.99, 0.43, 0.99, -0.77, -0.69]),
    ("rally", [0.00, 1.26, 0.64, -0.13, -0.64]),
    ("reverse", [0.35, 0.19, 1.47, -0.30, -0.63]),
    ("deep", [-0.54, 0.21, 0.06, -0.39, -0.96]),
];
