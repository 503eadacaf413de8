//! The runs that a folder lacks, in the order in which they start.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::File;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::planned_file::PlannedFile;
use crate::corpus::{CorpusFile, Fault, Item, Reader, catch_panic};
use crate::family::Rules;
use crate::os::Interrupt;
use crate::results::{RunSet, Shard};

/// One run to do.
pub(super) struct Task {
    pub(super) item: Arc<Item>,
    /// Numbers the pairs of repeat and variant, by repeat first.
    pub(super) series: usize,
}

pub(super) struct PendingRuns {
    pub(super) files: Vec<Arc<CorpusFile>>,
    /// The plan's digest of each file, by its label.
    pub(super) digests: BTreeMap<String, String>,
    pub(super) rules: Rules,
    pub(super) variants: usize,
    pub(super) repeats: usize,
    pub(super) shard: Option<Shard>,
    pub(super) done: RunSet,
    pub(super) interrupt: Interrupt,
}

/// What reading the whole corpus showed.
#[derive(Default)]
pub(super) struct CorpusScan {
    /// Instances, good or bad, in any shard.
    pub(super) instances: u64,
    pub(super) skipped_files: u64,
    pub(super) warnings: Vec<String>,
    /// Files that were not read to their end, because they are no longer those of the plan.
    pub(super) changed_files: Vec<String>,
}

/// How far the reader has come, from which the progress bar estimates the whole.
#[derive(Default)]
pub(super) struct ReaderProgress {
    pub(super) bytes: AtomicU64,
    pub(super) tasks: AtomicU64,
}

impl PendingRuns {
    /// Gives `start` each task, and with an instance's last one the bytes that it was read from.
    pub(super) fn stream(
        &self,
        progress: &ReaderProgress,
        mut start: impl FnMut(Task, u64) -> ControlFlow<()>,
    ) -> CorpusScan {
        let mut reader = Reader::new(&self.rules).with_expected();
        let (mut instances, mut tasks, mut bytes) = (0, 0, 0);
        let mut changed_files = Vec::new();
        let _ = self.files.iter().try_for_each(|file| {
            let end = bytes + file.bytes;
            self.read_as_planned(&mut reader, file, &mut changed_files, &mut |item| {
                if self.interrupt.is_set() {
                    return ControlFlow::Break(());
                }
                instances += u64::from(!matches!(item.instance, Err(Fault::Empty)));
                bytes = end.min(bytes + item.bytes);
                progress.bytes.store(bytes, Relaxed);
                let item = Arc::new(item);
                let mut lacking = self.lacking(&item, instances as usize).peekable();
                while let Some(series) = lacking.next() {
                    tasks += 1;
                    progress.tasks.store(tasks, Relaxed);
                    if lacking.peek().is_none() {
                        drop(lacking);
                        let bytes = item.bytes;
                        return start(Task { item, series }, bytes);
                    }
                    if self.interrupt.is_set() {
                        break;
                    }
                    start(
                        Task {
                            item: item.clone(),
                            series,
                        },
                        0,
                    )?;
                }
                ControlFlow::Continue(())
            })?;
            bytes = end;
            progress.bytes.store(bytes, Relaxed);
            ControlFlow::Continue(())
        });
        CorpusScan {
            instances,
            skipped_files: reader.skipped,
            warnings: reader.warnings,
            changed_files,
        }
    }

    /// Gives `sink` the items of `file` for as long as the file is the one that was planned. If it
    /// is not, its label is added to `changed_files`.
    fn read_as_planned(
        &self,
        reader: &mut Reader,
        file: &Arc<CorpusFile>,
        changed_files: &mut Vec<String>,
        sink: &mut dyn FnMut(Item) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let is_as_planned = {
            let planned = self.digests.get(&file.label).cloned();
            let (file, rules) = (file.clone(), self.rules.clone());
            move || planned.as_ref() == Some(&file.digest(&rules))
        };
        let changed = Rc::new(Cell::new(false));
        let mut sink = |item| match changed.get() {
            true => ControlFlow::Break(()),
            false => sink(item),
        };
        let opened = (file.family).and_then(|family| Some((family, File::open(&file.path).ok()?)));
        let flow = match opened {
            Some((family, input)) => {
                let input = PlannedFile::new(input, is_as_planned, changed.clone());
                reader.read_stream(file, family, input, |source| source, &mut sink)
            }
            // A file that could not be read when the plan was made gets its `invalid` row.
            None => {
                changed.set(!is_as_planned());
                reader.read(file, &mut sink)
            }
        };
        if !changed.get() {
            return flow;
        }
        changed_files.push(file.label.clone());
        ControlFlow::Continue(())
    }

    /// The number of runs to do, or `most` if there are that many.
    pub(super) fn count_up_to(&self, most: usize) -> usize {
        let mut runs = 0;
        self.stream(&ReaderProgress::default(), |task, _| {
            runs += usize::from(task.item.instance.is_ok());
            if runs < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        runs
    }

    /// The series that `item` lacks. Variants take turns at going first, by `turn` and by repeat,
    /// so that neither drift nor a cache warmed by a rival favours one.
    fn lacking(&self, item: &Item, turn: usize) -> impl Iterator<Item = usize> {
        let (variants, repeats) = match self.shard {
            Some(shard) if !shard.holds(shard_hash(item)) => (0, 0),
            _ if item.instance.is_err() => (1, 1),
            _ => (self.variants, self.repeats),
        };
        let series = (0..variants * repeats).map(move |place| {
            let repeat = place / variants;
            repeat * variants + (place + repeat + turn) % variants
        });
        series.filter(move |&series| {
            let (variant, repeat) = (series % variants, (series / variants) as u32 + 1);
            !(self.done).contains(&item.file.label, item.index, variant, repeat)
        })
    }
}

/// The same on every machine and wherever the corpus lies. The index spreads copies of an instance.
fn shard_hash(item: &Item) -> u64 {
    let instance = item.instance.as_ref().ok();
    let fingerprint = instance.and_then(|instance| catch_panic(|| instance.fingerprint().0).ok());
    xxh3_64_with_seed(&fingerprint.unwrap_or(0).to_le_bytes(), item.index)
}
