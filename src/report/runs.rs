//! Every run in 28 bytes, so that a million can be lined up by instance.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::results::{Row, Status, Verdict};

/// The resolution of `wall_ms`. A time of zero would have no ratio or logarithm.
const SHORTEST_MS: f32 = 0.001;

/// A row's position among those of all the folders read, from 0.
pub(super) type RowNumber = u32;

/// Whether a run ended with a solution, or a proof that there is none, that nothing contradicts.
pub(super) fn is_answered(row: &Row) -> bool {
    matches!(row.status, Status::Solved | Status::Unsolvable) && row.verdict != Some(Verdict::Wrong)
}

/// Whether a variant had its chance in this row.
pub(super) fn is_attempt(row: &Row) -> bool {
    !matches!(row.status, Status::Invalid | Status::Unsupported)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    /// A hash of the fingerprint, in halves so that a run needs no padding.
    puzzle: [u32; 2],
    /// The file's number and the index in it, which tell copies of one puzzle apart.
    place: (u32, u32),
    series: u16,
    pub(super) row: RowNumber,
    pub(super) status: Status,
    pub(super) wrong: bool,
    ms: f32,
}

impl Run {
    fn is_answered(&self) -> bool {
        matches!(self.status, Status::Solved | Status::Unsolvable) && !self.wrong
    }

    pub(super) fn ms(&self) -> f64 {
        self.ms.max(SHORTEST_MS).into()
    }

    /// The status, or `wrong`.
    pub(super) fn result(&self) -> &'static str {
        if self.wrong {
            "wrong"
        } else {
            self.status.name()
        }
    }
}

/// How one series fared on one instance: its repeats, answered ones first, each kind by time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing<'a>(pub(super) &'a [Run]);

impl<'a> Standing<'a> {
    pub(super) fn series(self) -> usize {
        self.0[0].series.into()
    }

    /// The run that stands for all: a wrong one if there is any, else the median.
    pub(super) fn typical(self) -> &'a Run {
        let wrong = self.0.iter().find(|run| run.wrong);
        wrong.unwrap_or(&self.0[self.0.len() / 2])
    }

    pub(super) fn answered(self) -> impl Iterator<Item = &'a Run> {
        self.0.iter().filter(|run| run.is_answered())
    }

    /// The median time, if most repeats were answered and none was wrong.
    pub(super) fn solved_ms(self) -> Option<f64> {
        let (lower, upper) = (&self.0[(self.0.len() - 1) / 2], self.typical());
        upper.is_answered().then(|| (lower.ms() + upper.ms()) / 2.0)
    }
}

#[derive(Default)]
pub(super) struct RunsBuilder {
    runs: Vec<Run>,
    files: FxHashMap<String, u32>,
    /// For a series and a file: the shared set-up paid, and the runs that it served.
    setups: FxHashMap<(u16, u32), (f64, u32)>,
}

impl RunsBuilder {
    pub(super) fn add(&mut self, number: RowNumber, series: u16, row: &Row) {
        if !is_attempt(row) {
            return;
        }
        let file = self.files.get(&row.file).copied().unwrap_or_else(|| {
            let file = self.files.len() as u32;
            self.files.insert(row.file.clone(), file);
            file
        });
        if let Some(ms) = row.setup_ms {
            self.setups.entry((series, file)).or_default().0 += ms;
        }
        let hash = xxh3_64(row.fingerprint.as_bytes());
        self.runs.push(Run {
            puzzle: [hash as u32, (hash >> 32) as u32],
            place: (file, row.index as u32),
            series,
            row: number,
            status: row.status,
            wrong: row.verdict == Some(Verdict::Wrong),
            ms: row.wall_ms.unwrap_or(0.0) as f32,
        });
    }

    pub(super) fn finish(mut self) -> Runs {
        self.share_setups();
        self.runs.sort_unstable_by_key(|run| {
            // Times are not negative, so their bits are in the same order.
            let rank = (!run.is_answered(), run.ms.to_bits(), run.row);
            (run.puzzle, run.series, run.place, rank)
        });
        Runs(self.runs)
    }

    /// Left on the one row that paid it, set-up would vanish from a median or a geometric mean.
    fn share_setups(&mut self) {
        for run in &self.runs {
            if let Some((_, served)) = self.setups.get_mut(&(run.series, run.place.0)) {
                *served += 1;
            }
        }
        for run in &mut self.runs {
            if let Some(&(ms, served)) = self.setups.get(&(run.series, run.place.0)) {
                run.ms += (ms / f64::from(served)) as f32;
            }
        }
    }
}

pub(super) struct Runs(Vec<Run>);

impl Runs {
    /// Visits each instance with the standing of every series that attempted it, in the order of
    /// the series. Instances come in the order of a hash, so any stretch of them is a fair sample.
    /// Where a corpus holds a puzzle twice, each series' second copy meets the others' second.
    pub(super) fn each_instance<'a>(&'a self, mut visit: impl FnMut(&[Standing<'a>])) {
        let (mut copies, mut instance) = (Vec::new(), Vec::new());
        for puzzle in self.0.chunk_by(|a, b| a.puzzle == b.puzzle) {
            let by_series = puzzle.chunk_by(|a, b| a.series == b.series);
            copies.clear();
            copies.extend(by_series.map(|runs| runs.chunk_by(|a, b| a.place == b.place)));
            loop {
                instance.clear();
                instance.extend(copies.iter_mut().filter_map(Iterator::next).map(Standing));
                if instance.is_empty() {
                    break;
                }
                visit(&instance);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(index: u64, status: Status, ms: f64) -> Row {
        Row {
            index,
            status,
            wall_ms: Some(ms),
            ..Row::default()
        }
    }

    fn times(rows: &[Row]) -> Vec<Option<f64>> {
        let (mut runs, mut times) = (RunsBuilder::default(), Vec::new());
        rows.iter().for_each(|row| runs.add(0, 0, row));
        (runs.finish()).each_instance(|instance| times.push(instance[0].solved_ms()));
        times
    }

    #[test]
    fn repeats_count_by_their_median_and_a_failure_is_slowest() {
        let solved = |index, ms| row(index, Status::Solved, ms);
        let failed = |index| row(index, Status::Crashed, 1.0);
        let mut lie = solved(4, 9.0);
        lie.verdict = Some(Verdict::Wrong);
        let rows = [
            vec![solved(1, 2.0), solved(1, 4.0)],
            vec![solved(2, 2.0), failed(2), solved(2, 4.0)],
            vec![solved(3, 2.0), failed(3)],
            vec![solved(4, 2.0), solved(4, 2.0), lie],
        ];
        assert_eq!(times(&rows.concat()), [Some(3.0), Some(4.0), None, None]);
    }

    #[test]
    fn set_up_is_shared_by_the_instances_of_its_file() {
        let mut rows = [1, 2].map(|index| row(index, Status::Solved, 1.0));
        rows[0].setup_ms = Some(10.0);
        assert_eq!(times(&rows), [Some(6.0); 2]);
    }
}
