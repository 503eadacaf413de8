//! Replays solutions that are stored with instances or in a `runs.csv`.

use anyhow::Result;

use super::stored::Stored;
use super::{Feed, map_in_order};
use crate::corpus::{Corpus, Item, Reader, catch_panic};
use crate::family::{Rules, Sizes};
use crate::os;
use crate::results::{Status, Verdict};

/// One solution replayed, or why there was no instance to replay it on.
pub(crate) struct Replayed {
    pub(crate) file: String,
    pub(crate) index: u64,
    pub(crate) status: Status,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) sizes: Sizes,
    pub(crate) detail: String,
}

impl Replayed {
    fn unplayed(file: &str, index: u64, (status, detail): (Status, String)) -> Self {
        Self {
            file: file.to_owned(),
            index,
            status,
            verdict: None,
            sizes: Sizes::default(),
            detail,
        }
    }
}

/// Gives `report` each replay in the corpus's order, and returns how many instances had no solution.
pub(crate) fn replay_all(
    corpus: &Corpus,
    rules: &Rules,
    mut stored: Option<Stored>,
    mut report: impl FnMut(Replayed) -> Result<()> + Send,
) -> Result<u64> {
    let mut bare = 0;
    if let Some(stored) = &mut stored {
        stored.match_files(corpus);
    }
    let read = |feed: &mut Feed<Item>| {
        let mut reader = Reader::new(rules);
        let _ = corpus.files.iter().try_for_each(|file| {
            reader.read(file, &mut |mut item| {
                if let Some(stored) = &mut stored {
                    item.solutions = stored.claim(&item);
                }
                bare += u64::from(item.solutions.is_empty() && item.instance.is_ok());
                let bytes = item.bytes;
                feed(item, bytes)
            })
        });
    };
    map_in_order(os::cores(), read, replay, |replays| {
        replays.into_iter().try_for_each(&mut report)
    })?;
    for (file, index) in stored.iter().flat_map(Stored::strays) {
        let why = format!("{file}: there is no instance {index}");
        report(Replayed::unplayed(file, index, (Status::Invalid, why)))?;
    }
    Ok(bare)
}

fn replay(item: Item) -> Vec<Replayed> {
    let unplayed = |why| Replayed::unplayed(&item.file.label, item.index, why);
    let instance = match item.instance() {
        Ok(instance) => instance,
        Err(why) => return vec![unplayed(why)],
    };
    let judged = |verdict, sizes, detail| Replayed {
        verdict: Some(verdict),
        sizes,
        ..unplayed((Status::Solved, detail))
    };
    let replays =
        item.solutions
            .iter()
            .map(|answer| match catch_panic(|| instance.verify(answer)) {
                Ok(Ok(sizes)) => judged(Verdict::Correct, sizes, String::new()),
                Ok(Err(why)) => judged(Verdict::Wrong, Sizes::default(), why.detail),
                Err(panic) => unplayed((Status::Crashed, format!("the verifier {panic}"))),
            });
    replays.collect()
}
