//! The tuned constants, each with its default, its range and a line on what it does.
//!
//! Every one is a parameter of `auto`, which `algos --constants` lists. None changes an answer's status
//! or its minimum. Microseconds are those of counted [`Work`], and a count is rounded to a whole number.

use crate::family::{Parameter, Request, Values};
use crate::search::Work;

/// A type that a constant may have.
trait FromNumber {
    fn from_number(number: f64) -> Self;
}

impl FromNumber for f64 {
    fn from_number(number: f64) -> Self {
        number
    }
}

impl FromNumber for bool {
    fn from_number(number: f64) -> Self {
        number >= 0.5
    }
}

impl FromNumber for Work {
    fn from_number(micros: f64) -> Self {
        Self::micros(1).scaled(micros)
    }
}

macro_rules! whole_numbers {
    ($($type:ty)*) => {$(
        impl FromNumber for $type {
            fn from_number(number: f64) -> Self {
                number.round() as Self
            }
        }
    )*};
}
whole_numbers!(u8 u16 u32 i32 u64 usize);

macro_rules! constants {
    ($($field:ident, $key:literal: $type:ty = $default:literal, $least:literal to $most:literal,
        $about:literal;)*) => {
        /// The constants as one run has them.
        #[derive(Clone, Copy, Debug)]
        pub(super) struct Tuning {
            $(#[doc = $about] pub(super) $field: $type,)*
        }

        pub(super) const CONSTANTS: &[Parameter] = &[$(Parameter {
            key: $key,
            about: $about,
            values: Values::Tuned { default: $default, least: $least, most: $most },
        },)*];

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($field: FromNumber::from_number($default),)* }
            }
        }

        impl Tuning {
            pub(super) fn of(request: &Request) -> Self {
                let mut tuning = Self::default();
                for (key, value) in &request.settings {
                    match key.as_str() {
                        $($key => tuning.$field = FromNumber::from_number(*value),)*
                        _ => {}
                    }
                }
                tuning
            }
        }
    };
}

constants! {
    // How the portfolio shares its work.
    shortest_turn, "shortest-turn": Work = 156.25, 10.0 to 1000.0,
        "the first turns of a strategy, in µs; short ones find an easy level's strategy soon";
    longest_turn, "longest-turn": Work = 7812.5, 1000.0 to 100_000.0,
        "a strategy's later turns, in µs; long ones keep its tables in the cache";
    head_start, "head-start": Work = 312.5, 0.0 to 100_000.0,
        "what the exhaustive strategies do before the others build their tables, in µs";
    leader_boost, "leader-boost": f64 = 3.0, 1.0 to 20.0,
        "the factor for the share of the strategy that has left the smallest gap";
    least_share, "least-share": f64 = 3.0, 1.0 to 100.0,
        "no strategy's share is less, in percent, since the model that sets them is often wrong";

    // The portfolio's rounds.
    patience, "patience": Work = 1250.0, 50.0 to 100_000.0,
        "what a search of the first round may do without progress, in µs";
    deep_patience, "deep-patience": Work = 14_000.0, 50.0 to 1_000_000.0,
        "patience, for deep";
    scout_patience, "scout-patience": f64 = 0.5, 0.01 to 100.0,
        "the factor for a scout's patience; all that follows can improve on a scout";
    follower_patience, "follower-patience": f64 = 2.0, 0.01 to 100.0,
        "the factor for the patience of a search that follows a packing order";
    closing_patience, "closing-patience": f64 = 0.65, 0.01 to 100.0,
        "the factor for the patience of a closing feature-space search";
    middling_size, "middling-size": u64 = 4000.0, 100.0 to 100_000.0,
        "patience is as given where boxes times floor come to this, and grows with them";
    closings, "closings": u32 = 12.0, 1.0 to 100.0,
        "the most searches that try to close the gap between two repairs";
    single_steps, "single-steps": f64 = 0.55, 0.0 to 1.0,
        "the share of closing searches that go by single pushes or pulls";
    deep_single_steps, "deep-single-steps": f64 = 0.85, 0.0 to 1.0,
        "single-steps, for deep";
    relevance_cuts, "relevance-cuts": f64 = 0.4, 0.0 to 1.0,
        "the share of closing searches that move only boxes near the gap";
    greedy_closings, "greedy-closings": f64 = 0.7, 0.0 to 1.0,
        "the share of closing feature-space searches in which a cell always plays its best move";
    stalls, "stalls": u32 = 3.0, 1.0 to 20.0,
        "the closing searches in a row that may leave the gap as it was, before a repair";
    flaw_pushes, "flaw-pushes": u32 = 2.0, 0.0 to 20.0,
        "the pushes that a misplaced box or a region counts as in the size of a gap";
    decay, "decay": f64 = 0.7, 0.0 to 1.0,
        "the chance that the cells' penalties decay after a search";
    repairs, "repairs": u32 = 3.0, 0.0 to 100.0,
        "the repairs in a row that may fail to give a round its smallest gap";
    packing_repairs, "packing-repairs": u32 = 2.0, 0.0 to 100.0,
        "repairs, for packing";
    rally_repairs, "rally-repairs": u32 = 10.0, 0.0 to 100.0,
        "repairs, for rally";
    slack, "slack": u32 = 4.0, 0.0 to 50.0,
        "by how much a repair may widen the gap and still be built on";
    local_repairs, "local-repairs": f64 = 0.7, 0.0 to 1.0,
        "the share of repairs that take back moves around one wrong cell, not the lines' ends";
    repair_radius, "repair-radius": u32 = 5.0, 2.0 to 30.0,
        "the most steps from the wrong cell within which a first local repair takes back moves";
    focused_repairs, "focused-repairs": f64 = 0.6, 0.0 to 1.0,
        "the share of local repairs after which the boxes elsewhere count as walls";
    focus_margin, "focus-margin": u32 = 2.0, 0.0 to 20.0,
        "the steps round the repaired area within which boxes may still move";

    // The portfolio's two searches.
    age_penalty, "age-penalty": i32 = 10.0, 0.0 to 200.0,
        "how much longer a push waits for each radius at which it is not novel; twice that if exhaustive";
    unrelated_penalty, "unrelated-penalty": i32 = 6.0, 0.0 to 200.0,
        "how much longer a push waits if the last one has done nothing for its box";
    most_misplaced, "most-misplaced": i32 = 24.0, 0.0 to 200.0,
        "the most pushes that a closing width search counts a misplaced box as";
    exhaustive_misplaced, "exhaustive-misplaced": i32 = 6.0, 0.0 to 200.0,
        "the pushes that an exhaustive search counts a misplaced box as";
    most_regions, "most-regions": i32 = 10.0, 0.0 to 200.0,
        "the most pushes that a closing width search counts a region as";
    most_farther, "most-farther": i32 = 16.0, 1.0 to 200.0,
        "the most that a waiting push seems to add to the matching bound, as one toward no target does";
    progress_bits, "progress-bits": u32 = 2.0, 0.0 to 8.0,
        "a width search has made progress if its best value has changed above so many low bits";
    near_steps, "near-steps": u32 = 3.0, 0.0 to 20.0,
        "after a push that gained next to nothing, the boxes within so many steps of it may still move";
    test_allowance, "allowance-a-position": u32 = 1.0, 0.0 to 1000.0,
        "the positions for the dear deadlock tests, for each of a width search; twice that if exhaustive";
    saved_allowance, "saved-allowance": u32 = 1024.0, 1.0 to 100_000.0,
        "the most of that allowance that a width search can save up";
    thorough_closings, "thorough-closings": f64 = 0.3, 0.0 to 1.0,
        "the share of closing width searches whose deadlock tests have no such allowance";
    far_stop, "far-stop": u16 = 3.0, 1.0 to 1000.0,
        "a feature-space search tries only some of the moves of more pushes than this";
    long_patience, "long-patience": Work = 6250.0, 0.0 to 1_000_000.0,
        "a width search with more patience gets a larger novelty table, in µs";
    first_batch, "first-batch": usize = 10.0, 1.0 to 64.0,
        "the unadvised moves that a new position files; more save listing them again";
    later_batch, "later-batch": usize = 32.0, 1.0 to 256.0,
        "the unadvised moves that a position files each time that its last have been played";
    cell_tries, "cell-tries": usize = 16.0, 1.0 to 256.0,
        "the dead or known moves that a cell may offer before its turn is over";
    advisor_tries, "advisor-tries": usize = 6.0, 1.0 to 64.0,
        "the plainly dead moves that an advisor may name before it gives up";
    blur, "blur": u64 = 6.0, 0.0 to 50.0,
        "the pushes by which a seed may blur how remote a cell is: none, this or twice this";

    // Deadlocks.
    corral_allowance, "corral-allowance": u32 = 48.0, 1.0 to 1000.0,
        "the positions that the first search of a corral may look at";

    // Switches for ablations: 1 is on and 0 off.
    has_regions, "feature-regions": bool = 1.0, 0.0 to 1.0,
        "whether the regions feature is used";
    has_endangered, "feature-endangered": bool = 1.0, 0.0 to 1.0,
        "whether the endangered feature is used";
    has_distance, "feature-distance": bool = 1.0, 0.0 to 1.0,
        "whether the distance feature is used";
    has_unmoved, "feature-unmoved": bool = 1.0, 0.0 to 1.0,
        "whether the unmoved feature is used";
    has_crowding, "feature-crowding": bool = 1.0, 0.0 to 1.0,
        "whether the crowding feature is used";
    has_clumps, "feature-clumps": bool = 1.0, 0.0 to 1.0,
        "whether the clumps feature is used";
    has_penalty, "feature-penalty": bool = 1.0, 0.0 to 1.0,
        "whether the penalty feature is used";
    has_walled_in, "test-walled-in": bool = 1.0, 0.0 to 1.0,
        "whether the walled-in test is used";
    has_matching, "test-matching": bool = 1.0, 0.0 to 1.0,
        "whether the matching test is used";
    has_patterns, "test-patterns": bool = 1.0, 0.0 to 1.0,
        "whether the patterns test is used";

    // The fewest pushes.
    word_expansions, "word-expansions": u32 = 20_000.0, 0.0 to 1_000_000.0,
        "the one-word search gives up after so many, halved for each box beyond four";
    shortest_slice, "shortest-slice": Work = 1000.0, 10.0 to 5000.0,
        "the first turns of a search for the fewest pushes, in µs";
    longest_slice, "longest-slice": Work = 10_000.0, 5000.0 to 200_000.0,
        "the later turns of a search for the fewest pushes, in µs";
    bound_leader_boost, "bound-leader-boost": f64 = 5.0, 1.0 to 20.0,
        "the factor for the share of the search that raised the bound last";
    dive_patience, "dive-patience": u32 = 16.0, 1.0 to 100_000.0,
        "the expansions with one set of filled goals after which its moves fall behind";
    learning_threshold, "learning-threshold": u64 = 10.0, 1.0 to 100_000.0,
        "a failure that took so many positions is learnt from; fewer learn more that is useless";
    trial_factor, "trial-factor": u64 = 2.0, 1.0 to 20.0,
        "each trial of the learning may take this many times what the failure did";
    least_trial, "least-trial": u64 = 100.0, 0.0 to 100_000.0,
        "each trial may take so many positions more; more make the groups smaller";
    cover_margin, "cover-margin": u8 = 6.0, 0.0 to 200.0,
        "overlapping penalties are combined where their plain sum is this near to being enough";
    cover_branches, "cover-branches": u64 = 200.0, 0.0 to 100_000.0,
        "the branches that one such combining may take";
    cover_share, "cover-share": f64 = 0.25, 0.0 to 100.0,
        "the branches that all such combining may take, for each position generated";
    extra_waste, "extra-waste": u8 = 20.0, 0.0 to 200.0,
        "how much more waste than the failure showed the learning goes on to prove";
    probe_delay, "probe-delay": Work = 2000.0, 10.0 to 1_000_000.0,
        "a search of the relaxed level that takes longer, in µs, takes turns with probes";
    probe_share, "probe-share": f64 = 1.5, 0.0 to 100.0,
        "the work on probes, for each unit of such a search";
    probe_patience, "probe-patience": Work = 5000.0, 10.0 to 10_000_000.0,
        "what a first probe may take, in µs";
    probe_growth, "probe-growth": u64 = 30.0, 1.0 to 10_000.0,
        "a probe may also take one part in so many of the work on those before it";
    probe_size, "probe-size": f64 = 0.55, 0.0 to 1.0,
        "the largest part of a position's boxes that a new probe takes";
    deep_probes, "deep-probes": f64 = 0.6, 0.0 to 1.0,
        "the share of probes that take their boxes from a position within the search";
    grown_probes, "grown-probes": f64 = 0.6, 0.0 to 1.0,
        "the share of probes that add a few boxes to a group that has a penalty";
    split_delay, "split-delay": Work = 2000.0, 0.0 to 10_000_000.0,
        "what the complete searches do before the splits begin, in µs";
    first_cut, "first-cut": Work = 400_000.0, 0.0 to 60_000_000.0,
        "after this many µs, the first cut counts for what it has proved";
    cutting, "cutting": Work = 3_000_000.0, 0.0 to 60_000_000.0,
        "after this many µs, the cut moves no farther";
    split_share, "split-share": f64 = 1.0, 0.01 to 10.0,
        "the share of the split at each of its cuts, where a complete search has 1";
    forward_patience, "forward-patience": Work = 50_000.0, 0.0 to 60_000_000.0,
        "after this many µs, a forward half waits until the backward half has set the prices";
    price_step, "price-step": i32 = 32.0, 1.0 to 200.0,
        "the most pushes by which one change of the prices is meant to raise the bound";
    stitch_patience, "stitch-patience": Work = 100_000.0, 0.0 to 60_000_000.0,
        "the least that a stitch may take, in µs, if its halves meet the bound";
    wandering, "wandering": Work = 3_000_000.0, 0.0 to 600_000_000.0,
        "for so many µs, halves at random prices near the best ones are solved and stitched";
    stitch_judging, "stitch-judging": Work = 2000.0, 0.0 to 1_000_000.0,
        "what the forward half may take to judge one position of a stitch, in µs";

    // Short solutions beside a proof.
    proof_head_start, "proof-head-start": Work = 20_000.0, 1.0 to 10_000_000.0,
        "what the exact search does alone, in µs, so that easy levels pay for nothing else";
    portfolio_sprint, "portfolio-sprint": Work = 1_500_000.0, 0.0 to 60_000_000.0,
        "for so many µs the portfolio gets three times the exact search's work, then a third";
    shortest_round, "shortest-round": Work = 2000.0, 100.0 to 10_000.0,
        "the first turns of the optimiser and the exact search together, in µs";
    longest_round, "longest-round": Work = 100_000.0, 10_000.0 to 1_000_000.0,
        "the later turns of the optimiser and the exact search together, in µs";
    gaining_share, "gaining-share": f64 = 0.5, 0.01 to 0.99,
        "the optimiser's share of a proof's work while it gains";
    stalled_share, "stalled-share": f64 = 0.4, 0.01 to 0.99,
        "the optimiser's share of a proof's work once it has stalled";
    stretch_share, "stretch-share": f64 = 0.75, 0.0 to 0.99,
        "the part of a stalled optimiser's share that goes to solving stretches afresh";
    stretch_delay, "stretch-delay": Work = 2_000_000.0, 0.0 to 60_000_000.0,
        "after so many µs, stretches get half that part even while the optimiser gains";
    guided_stretches, "guided-stretches": f64 = 0.5, 0.0 to 1.0,
        "the share of stretches that begin or end on a line of the exact search";
    exact_stretches, "exact-stretches": f64 = 0.5, 0.0 to 1.0,
        "the share of stretches that go to the exact search, where the gap is small";
    small_gap, "small-gap": f64 = 0.06, 0.0 to 1.0,
        "the gap is small if the bound is within this part of the solution";
    least_stretch, "least-stretch": f64 = 0.25, 0.0 to 1.0,
        "the least part of a solution that a stretch takes";
    stretch_patience, "stretch-patience": Work = 100_000.0, 100.0 to 10_000_000.0,
        "what a search may take for one stretch at first, in µs";
    stretch_positions, "stretch-positions": u64 = 1000.0, 1.0 to 100_000.0,
        "the positions for each push of a stretch in which the optimiser has to gain";
    stretch_hope, "stretch-hope": usize = 4.0, 0.0 to 100.0,
        "a stretch is given up if so many more gains like the last would not be enough";
    stall_passes, "stall-passes": u32 = 4.0, 1.0 to 100.0,
        "the optimiser has not stalled until so many passes in a row have failed";
    first_width, "first-width": u32 = 64.0, 1.0 to 10_000.0,
        "the width of a first pass; a narrower one drops most of what leads to a gain";
    polish_price, "polish-price": Work = 6.25, 1.0 to 10_000.0,
        "under goal any, the optimiser gets one position for so many µs of the search";
    least_polish, "least-polish": u64 = 1500.0, 1.0 to 1_000_000.0,
        "if that comes to fewer positions, they gain too little to pay for the optimiser's tables";
}
