//! What each series had achieved at any moment of its runs, from the rows and `trace.csv`.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::measure::Measure;
use super::runs::{RowNumber, Run, Runs, Standing, solution_size};
use super::study::Study;
use crate::results::{self, Status};

/// An answer that a run found on its way.
#[derive(Clone, Copy)]
struct Step {
    ms: f32,
    /// Not a number for a solver that does not count them.
    expanded: f32,
    size: f32,
}

/// A hash of what identifies a run in its folder.
type RunKey = u128;

fn run_key(file: &str, index: u64, algo: &str, repeat: u32) -> RunKey {
    xxh3_128(format!("{file}\0{index}\0{algo}\0{repeat}").as_bytes())
}

fn read_trace(folder: &Path) -> Result<FxHashMap<RunKey, Vec<Step>>> {
    let mut steps = FxHashMap::<_, Vec<_>>::default();
    results::read_trace(folder, |run, point| {
        let key = run_key(&run.file, run.index, &run.algo, run.repeat);
        let step = point.size.map(|size| Step {
            ms: point.ms as f32,
            expanded: point.expanded.map_or(f32::NAN, |count| count as f32),
            size: size as f32,
        });
        steps.entry(key).or_default().extend(step);
        Ok(())
    })?;
    Ok(steps)
}

/// How one series stood at a limit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stand {
    pub(crate) solved: u64,
    pub(crate) proved: u64,
    pub(crate) score: f64,
}

/// The answers of each run that has a solution, ending with that of its row.
#[derive(Default)]
pub(crate) struct Timeline(FxHashMap<RowNumber, Vec<Step>>);

impl Timeline {
    pub(crate) fn load(study: &Study) -> Result<Self> {
        let traces = study.folders.iter().map(|folder| read_trace(&folder.path));
        let mut traces = traces.collect::<Result<Vec<_>>>()?;
        let mut timeline = Self::default();
        study.reread(|number, folder, row| {
            let Some(size) = solution_size(row) else {
                return Ok(());
            };
            // A time-out is noticed a little late, but its answer was there at the limit.
            let limit = study.folders[folder].time_limit_ms();
            let limit = limit.filter(|_| row.status == Status::Timeout);
            let last = Step {
                ms: row.wall_ms.unwrap_or(0.0).min(limit.unwrap_or(f64::MAX)) as f32,
                expanded: row.expanded.map_or(f32::NAN, |count| count as f32),
                size: size as f32,
            };
            let key = run_key(&row.file, row.index, &row.algo, row.repeat);
            let mut steps = traces[folder].remove(&key).unwrap_or_default();
            // Only the row's answer has been kept, so a better one is of a run that was cut short.
            steps.retain(|step| step.size >= last.size);
            steps.push(last);
            timeline.0.insert(number, steps);
            Ok(())
        })?;
        Ok(timeline)
    }

    /// When a run found each answer, and its size. A trace has no processor times, so wall time
    /// stands in for them.
    fn answers(&self, run: &Run, measure: Measure) -> impl Iterator<Item = (f32, f32)> {
        let setup_ms = run.setup_ms;
        let steps = self.0.get(&run.row).into_iter().flatten();
        let timed = steps.map(move |step| match measure {
            Measure::Expanded => (step.expanded, step.size),
            _ => (step.ms + setup_ms, step.size),
        });
        timed.filter(|(moment, _)| !moment.is_nan())
    }

    fn score_at(&self, standing: Standing, best: f32, measure: Measure, moment: f32) -> f64 {
        standing.score(best, |run| {
            let found = self.answers(run, measure).filter(|it| it.0 <= moment);
            found.map(|(_, size)| size).reduce(f32::min)
        })
    }

    /// How each series stood when its runs had had `limit` of wall time.
    pub(crate) fn at(&self, study: &Study, runs: &Runs, limit: Duration) -> Vec<Stand> {
        let limit = (limit.as_secs_f64() * 1e3) as f32;
        let has_ended = |run: &Run| run.wall_ms + run.setup_ms <= limit;
        let mut stands = vec![Stand::default(); study.series.len()];
        runs.each_instance(|instance| {
            let best = Standing::best_size(instance);
            for &standing in instance {
                let stand = &mut stands[standing.series()];
                let solves = standing.mostly(|run| run.status == Status::Solved && has_ended(run));
                stand.solved += u64::from(solves);
                stand.proved += u64::from(standing.mostly(|run| run.is_proof() && has_ended(run)));
                stand.score += self.score_at(standing, best, Measure::Wall, limit);
            }
        });
        stands
    }

    /// For each series, the moments at which its score rose, with the score from then on.
    pub(crate) fn curves(
        &self,
        study: &Study,
        runs: &Runs,
        measure: Measure,
    ) -> Vec<Vec<(f32, f64)>> {
        let (mut curves, mut moments) = (vec![Vec::new(); study.series.len()], Vec::new());
        runs.each_instance(|instance| {
            let best = Standing::best_size(instance);
            for &standing in instance {
                let answers = standing.0.iter().flat_map(|run| self.answers(run, measure));
                moments.extend(answers.map(|(moment, _)| moment.max(measure.resolution())));
                moments.sort_unstable_by(f32::total_cmp);
                let mut before = 0.0;
                for moment in moments.drain(..) {
                    let score = self.score_at(standing, best, measure, moment);
                    if score > before {
                        curves[standing.series()].push((moment, score - before));
                        before = score;
                    }
                }
            }
        });
        for curve in &mut curves {
            tiny_sort::stable::sort_by(curve, |a, b| a.0.total_cmp(&b.0));
            let mut score = 0.0;
            let moments = curve.chunk_by(|a, b| a.0 == b.0).map(|gains| {
                score += gains.iter().map(|gain| gain.1).sum::<f64>();
                (gains[0].0, score)
            });
            *curve = moments.collect();
        }
        curves
    }
}
