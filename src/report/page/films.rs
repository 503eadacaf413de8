//! The solutions that the viewer can play, packed as JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::selection::Shown;
use crate::family::{Film, Instance, Look, Registry, Tile};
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

/// A film as `viewer.js` reads it. Tiles are positions in `palette`.
#[derive(Serialize)]
struct Packed<'a> {
    width: usize,
    /// A tile, how often it repeats, a tile...
    board: Vec<usize>,
    labels: Vec<&'a str>,
    /// For each step: a square, its new tile, a square...
    changes: Vec<Vec<usize>>,
    palette: Vec<(Look, &'a str)>,
}

fn pack(film: &Film) -> String {
    let mut palette = Palette::default();
    let stretches = film.tiles.chunk_by(Tile::eq);
    let board = stretches
        .flat_map(|same| [palette.number(&same[0]), same.len()])
        .collect();
    let mut changes = Vec::new();
    for frame in &film.frames {
        let changed = frame.changes.iter();
        changes.push(
            changed
                .flat_map(|(at, tile)| [*at, palette.number(tile)])
                .collect(),
        );
    }
    let packed = Packed {
        width: film.width,
        board,
        labels: film
            .frames
            .iter()
            .map(|frame| frame.label.as_str())
            .collect(),
        changes,
        palette: palette.tiles,
    };
    let json = serde_json::to_string(&packed).expect("numbers and strings");
    // Without a `<`, no tile's name can close the element that holds it.
    json.replace('<', "\\u003c")
}

#[derive(Default)]
struct Palette<'a> {
    tiles: Vec<(Look, &'a str)>,
    numbers: BTreeMap<(u8, &'a str), usize>,
}

impl<'a> Palette<'a> {
    fn number(&mut self, tile: &'a Tile) -> usize {
        *self
            .numbers
            .entry((tile.look as u8, &tile.text))
            .or_insert_with(|| {
                self.tiles.push((tile.look, &tile.text));
                self.tiles.len() - 1
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::family::Frame;

    #[test]
    fn a_film_is_packed_in_stretches_and_cannot_close_its_element() {
        let piece = Tile {
            look: Look::Piece,
            text: "</script>".into(),
        };
        let film = Film {
            width: 3,
            tiles: vec![Look::Wall.into(), Look::Wall.into(), piece],
            frames: vec![Frame {
                label: "r".into(),
                changes: vec![(2, Look::Wall.into())],
            }],
        };
        let expected = concat!(
            r#"{"width":3,"board":[0,2,1,1],"labels":["r"],"changes":[[2,0]],"#,
            r#""palette":[["Wall",""],["Piece","\u003c/script>"]]}"#
        );
        assert_eq!(pack(&film), expected);
    }
}
