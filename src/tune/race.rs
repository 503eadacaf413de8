//! One race: settings run on case after case, and each drops out once it is clearly behind the
//! leader. This is F-Race (Birattari and others, 2002) with a paired t-test, the protected elites
//! of irace, and the adaptive capping of ParamILS.

use anyhow::Result;

use super::cost::{Ending, Observation};
use super::space::Setting;

/// A setting drops out when it is this many standard errors behind. A mistake costs little, since
/// a setting near the leaders can be drawn again.
const STANDARD_ERRORS: f64 = 2.0;
/// The spread of the differences in cost that is assumed at first, and as how many cases it counts.
const PRIOR_DEVIATION: f64 = 0.5;
const PRIOR_CASES: f64 = 2.0;
/// No run is capped below this multiple of the leader's on the same case.
const LEAST_CAP_FACTOR: f64 = 4.0;
/// The cases between two tests grow to this share of those before, which keeps the workers busy.
const BLOCK_SHARE: usize = 4;

/// Numbers a pair of an instance and a seed.
pub(super) type Case = usize;

/// A run that a race asks for.
pub(super) struct Trial<'a> {
    pub(super) setting: &'a str,
    pub(super) case: Case,
    /// The measure at which the run may be stopped.
    pub(super) cap: Option<f64>,
}

/// Does the runs of races.
pub(super) trait Evaluator {
    /// How many runs can go at once.
    fn jobs(&self) -> usize;

    /// What each of `trials` showed, or `None` if the tuning has to stop before all have ended.
    /// `leader` is the best setting so far.
    fn observe(&mut self, trials: &[Trial], leader: &str) -> Result<Option<Vec<Observation>>>;
}

struct Entrant {
    setting: Setting,
    is_elite: bool,
    /// On each case so far.
    costs: Vec<f64>,
}

impl Entrant {
    fn total(&self) -> f64 {
        self.costs.iter().sum()
    }

    /// How much more it may lose to `leader` before it drops out.
    fn slack(&self, leader: &Self) -> f64 {
        let cases = self.costs.len() as f64;
        let behind = self.total() - leader.total();
        let differences = self.costs.iter().zip(&leader.costs).map(|(a, b)| a - b);
        let squares: f64 = differences.map(|it| (it - behind / cases).powi(2)).sum();
        let variance = (PRIOR_CASES * PRIOR_DEVIATION.powi(2) + squares)
            / (PRIOR_CASES + (cases - 1.0).max(0.0));
        STANDARD_ERRORS * (variance * cases).sqrt() - behind
    }
}

pub(super) struct Race {
    /// Those that have not dropped out, the best first.
    entrants: Vec<Entrant>,
    /// The elites won earlier races on this many cases, and stay in for as many.
    elite_cases: usize,
    /// The cases that all entrants have run.
    done: usize,
    /// The settings that gave a wrong answer.
    pub(super) wrong: Vec<Setting>,
}

impl Race {
    pub(super) fn new(elites: &[Setting], elite_cases: usize, challengers: Vec<Setting>) -> Self {
        let elites = elites.iter().map(|setting| (setting.clone(), true));
        let all = elites.chain(challengers.into_iter().map(|setting| (setting, false)));
        let entrants = all.map(|(setting, is_elite)| Entrant {
            setting,
            is_elite,
            costs: Vec::new(),
        });
        Self {
            entrants: entrants.collect(),
            elite_cases,
            done: 0,
            wrong: Vec::new(),
        }
    }

    /// Races on `cases` in their order. Returns `false` if the evaluator stopped it.
    pub(super) fn run(&mut self, cases: &[Case], evaluator: &mut dyn Evaluator) -> Result<bool> {
        while self.done < cases.len() && !self.entrants.is_empty() {
            let size = evaluator.jobs().max(self.done / BLOCK_SHARE);
            let block = &cases[self.done..cases.len().min(self.done + size)];
            let Some(observed) = self.observe(block, evaluator)? else {
                return Ok(false);
            };
            self.done += block.len();
            self.drop_losers(&observed, block.len());
        }
        Ok(true)
    }

    /// Those that are still in, the best first. A challenger counts only once it has run as many
    /// cases as the elites had.
    pub(super) fn standing(&self) -> Option<Vec<Setting>> {
        let settings = self.entrants.iter().map(|it| it.setting.clone());
        (self.done >= self.elite_cases.max(1)).then(|| settings.collect())
    }

    fn is_protected(&self, entrant: &Entrant) -> bool {
        entrant.is_elite && self.done < self.elite_cases
    }

    /// Runs the leader on `block`, and then the others under the caps that follow from its runs.
    /// The observations are by entrant, and then by case.
    fn observe(
        &self,
        block: &[Case],
        evaluator: &mut dyn Evaluator,
    ) -> Result<Option<Vec<Observation>>> {
        let leader = &self.entrants[0];
        let trials = Vec::from_iter(block.iter().map(|&case| Trial {
            setting: &leader.setting,
            case,
            cap: None,
        }));
        let Some(leading) = evaluator.observe(&trials, &leader.setting)? else {
            return Ok(None);
        };
        let trials = Vec::from_iter(self.entrants[1..].iter().flat_map(|entrant| {
            let factor = entrant.slack(leader).exp().max(LEAST_CAP_FACTOR);
            block.iter().zip(&leading).map(move |(&case, lead)| Trial {
                setting: &entrant.setting,
                case,
                cap: (lead.is_decided() && !self.is_protected(entrant))
                    .then_some(lead.measure * factor),
            })
        }));
        let others = evaluator.observe(&trials, &leader.setting)?;
        Ok(others.map(|others| [leading, others].concat()))
    }

    fn drop_losers(&mut self, observed: &[Observation], cases: usize) {
        let mut is_out = vec![false; self.entrants.len()];
        for case in 0..cases {
            let all = Vec::from_iter(observed[case..].iter().step_by(cases).copied());
            for ((entrant, run), is_out) in self.entrants.iter_mut().zip(&all).zip(&mut is_out) {
                entrant.costs.push(run.cost_among(&all));
                let is_wrong = run.is_wrong_beside(&all);
                if is_wrong && !self.wrong.contains(&entrant.setting) {
                    self.wrong.push(entrant.setting.clone());
                }
                *is_out |= is_wrong || run.ending == Ending::Capped;
            }
        }
        let mut is_out = is_out.into_iter();
        self.entrants.retain(|_| is_out.next() == Some(false));
        tiny_sort::stable::sort_by(&mut self.entrants, |a, b| a.total().total_cmp(&b.total()));
        let stays = |it: &Entrant| self.is_protected(it) || it.slack(&self.entrants[0]) >= 0.0;
        let mut stays = Vec::from_iter(self.entrants.iter().map(stays)).into_iter();
        self.entrants.retain(|_| stays.next() == Some(true));
    }
}
