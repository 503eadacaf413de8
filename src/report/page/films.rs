//! The solutions that the viewer can play, packed as JSON.

use std::collections::{BTreeMap, BTreeSet};

use super::selection::Shown;
use crate::family::{Film, Instance, Registry};
use crate::report::runs::is_answered;
use crate::report::study::Study;
use crate::results::Row;

/// A family is passed over once this many of its films have not fitted: one of a large map is dear
/// to make only to be thrown away.
const MOST_MISFITS: usize = 8;

/// Rows with the same fingerprint and answer share a film.
type Key<'a> = (&'a str, &'a str);

fn key(row: &Row) -> Key<'_> {
    (&row.fingerprint, &row.answer)
}

#[derive(Default)]
pub(super) struct Films<'a> {
    numbers: BTreeMap<Key<'a>, usize>,
    packed: Vec<String>,
    /// Solutions that there was no room for.
    pub(super) left_out: usize,
    /// Files that are gone, or no longer hold an instance that they did.
    pub(super) lost_files: BTreeSet<&'a str>,
}

/// What one family has left of its equal share of the page.
struct Share {
    bytes: usize,
    misfits: usize,
}

impl<'a> Films<'a> {
    pub(super) fn new(registry: &Registry, study: &Study, rows: &'a [Shown], bytes: usize) -> Self {
        let solutions = || {
            rows.iter()
                .filter(|it| is_answered(&it.row) && !it.row.answer.is_empty())
        };
        let families: BTreeSet<_> = solutions().map(|it| &it.row.family).collect();
        let bytes = bytes / families.len().max(1);
        let mut shares = BTreeMap::new();
        let (mut films, mut found) = (Self::default(), BTreeSet::new());
        for (number, folder) in study.folders.iter().enumerate() {
            let own = solutions().filter(|it| it.folder == number);
            folder
                .reopener(registry)
                .visit(own.map(|it| &it.row), |row, instance| {
                    if found.insert(key(row)) {
                        let share = shares
                            .entry(&row.family)
                            .or_insert(Share { bytes, misfits: 0 });
                        films.add(row, instance, share);
                    }
                });
        }
        let lost = solutions().filter(|it| !found.contains(&key(&it.row)));
        films.lost_files = lost.map(|it| it.row.file.as_str()).collect();
        films
    }

    fn add(&mut self, row: &'a Row, instance: &dyn Instance, share: &mut Share) {
        if share.misfits == MOST_MISFITS {
            self.left_out += 1;
            return;
        }
        // The rows may have been edited since the run, and a film needs a true solution.
        let film = instance
            .verify(&row.answer)
            .ok()
            .and_then(|_| instance.film(&row.answer));
        let Some(packed) = film.as_ref().map(pack) else {
            return;
        };
        if let Some(left) = share.bytes.checked_sub(packed.len() + 1) {
            share.bytes = left;
            self.numbers.insert(key(row), self.packed.len());
            self.packed.push(packed);
        } else {
            share.misfits += 1;
            self.left_out += 1;
        }
    }

    pub(super) fn number(&self, row: &Row) -> Option<usize> {
        self.numbers
            .get(&key(row))
            .copied()
            .filter(|_| is_answered(row))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.packed.is_empty()
    }

    /// An array that is safe inside a `<script>` element.
    pub(super) fn json(&self) -> String {
        format!("[{}]", self.packed.join(","))
    }
}

fn pack(film: &Film) -> String {
    let layers = film.layers.iter();
    let layers: Vec<_> = (layers.map(|it| (it.width, it.height, it.scale, &*it.squares))).collect();
    let json = serde_json::json!([film.view, layers, film.setup, film.steps]).to_string();
    // Without a `<`, no tile's name can close the element that holds it.
    json.replace('<', "\\u003c")
}
