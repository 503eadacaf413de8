//! The boards and answers that the page can draw, packed as JSON. Each map, board and answer is
//! stored once, however many instances or runs share it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::script_json;
use super::selection::Entry;
use crate::family::{Film, Instance, Layer, Registry, Steps};
use crate::report::stats::runs::InstanceId;
use crate::report::stats::study::Study;
use crate::report::text::units::clip;
use crate::results::Row;

/// Files are read in their own order, so drawings wait for their turn in memory. Past this much,
/// those with the least claim to the page are dropped.
const WAITING_BYTES: usize = 64 << 20;
/// Of a drawing in text.
const TEXT_LINES: usize = 100;
const TEXT_CHARS: usize = 200;

/// An entry's board, and the answers of its rows.
struct Drawing {
    view: &'static str,
    layers: Vec<Layer>,
    setup: Value,
    /// By the row's position in the entry.
    answers: BTreeMap<usize, String>,
    bytes: usize,
}

/// Numbers distinct things in the order of their arrival, and keeps the JSON of each.
struct Pool<K> {
    numbers: FxHashMap<K, usize>,
    packed: Vec<String>,
}

impl<K> Default for Pool<K> {
    fn default() -> Self {
        Self {
            numbers: FxHashMap::default(),
            packed: Vec::new(),
        }
    }
}

impl<K: Hash + Eq> Pool<K> {
    /// The number of `key`, unless it is new and its JSON does not fit in `room`.
    fn add(&mut self, key: K, room: &mut usize, pack: impl FnOnce(&K) -> String) -> Option<usize> {
        if let Some(&number) = self.numbers.get(&key) {
            return Some(number);
        }
        let packed = pack(&key);
        *room = room.checked_sub(packed.len() + 1)?;
        self.numbers.insert(key, self.packed.len());
        self.packed.push(packed);
        Some(self.packed.len() - 1)
    }
}

#[derive(Default)]
pub(super) struct Films {
    layers: Pool<Layer>,
    boards: Pool<String>,
    answers: Pool<String>,
    /// For each entry: the number of its board, and then of each row's answer.
    numbers: FxHashMap<InstanceId, Vec<Option<usize>>>,
    /// The boards and the solutions that there was no room for.
    pub(super) left_out: [usize; 2],
    /// Files that are gone, or no longer hold an instance that they did.
    pub(super) lost_files: BTreeSet<String>,
}

impl Films {
    /// Spends `room` on the boards of the listed instances, then on their answers, and then on
    /// the others. `entries` come in the order of their claim to it.
    pub(super) fn new(registry: &Registry, study: &Study, entries: &[&Entry], room: usize) -> Self {
        let mut films = Self::default();
        let mut entries = entries.to_vec();
        tiny_sort::stable::sort_by_key(&mut entries, |entry| entry.group.is_none());
        let drawings = films.read(registry, study, &entries);
        // Each number takes at most this much, with its comma.
        let number_bytes = entries.iter().map(|it| 8 + 6 * it.rows.len()).sum();
        let mut room = room.saturating_sub(number_bytes);
        let listed = entries.partition_point(|entry| entry.group.is_some());
        for (_, drawing) in drawings.range(..listed) {
            films.add_board(drawing, &mut room);
        }
        for (place, drawing) in drawings {
            let board = films.add_board(&drawing, &mut room);
            let mut numbers = vec![None; 1 + entries[place].rows.len()];
            numbers[0] = board;
            films.left_out[0] += usize::from(board.is_none());
            for (row, answer) in drawing.answers {
                numbers[1 + row] =
                    board.and_then(|_| films.answers.add(answer, &mut room, String::clone));
                films.left_out[1] += usize::from(numbers[1 + row].is_none());
            }
            films.numbers.insert(entries[place].id, numbers);
        }
        films
    }

    /// The drawing of each entry whose instance is still in its file, by its place in `entries`.
    fn read(
        &mut self,
        registry: &Registry,
        study: &Study,
        entries: &[&Entry],
    ) -> BTreeMap<usize, Drawing> {
        let (mut drawings, mut waiting, mut cut) = (BTreeMap::new(), 0, entries.len());
        let mut found = vec![false; entries.len()];
        for (number, folder) in study.folders.iter().enumerate() {
            // A row stands for all of its entry's rows. If its file is lost, another folder's may not be.
            let (mut rows, mut places) = (Vec::new(), FxHashMap::default());
            for (place, entry) in entries.iter().enumerate().filter(|it| !found[it.0]) {
                let own = entry.rows.iter().find(|it| it.folder == number);
                if let Some(shown) = own.filter(|it| !it.row.fingerprint.is_empty()) {
                    rows.push(&shown.row);
                    places.insert(&raw const shown.row, place);
                }
            }
            let mut last_layers = Vec::new();
            folder.reopener(registry).visit(rows, |row, instance| {
                let place = places[&std::ptr::from_ref::<Row>(row)];
                found[place] = true;
                if place >= cut {
                    return self.leave_out(entries[place]);
                }
                let mut drawing = draw(entries[place], instance);
                // The queries of one map come together, and share its squares.
                if drawing.layers != last_layers {
                    drawing.bytes += drawing
                        .layers
                        .iter()
                        .map(|it| it.squares.len())
                        .sum::<usize>();
                    last_layers.clone_from(&drawing.layers);
                }
                waiting += drawing.bytes;
                drawings.insert(place, drawing);
                while waiting > WAITING_BYTES
                    && let Some((place, dropped)) = drawings.pop_last()
                {
                    (waiting, cut) = (waiting - dropped.bytes, place);
                    self.leave_out(entries[place]);
                }
            });
        }
        let lost = entries.iter().zip(found).filter(|(_, found)| !found);
        let lost = lost
            .map(|(entry, _)| entry.first())
            .filter(|row| !row.fingerprint.is_empty());
        self.lost_files = lost
            .map(|row| study.roots.shown(&row.file).to_owned())
            .collect();
        drawings
    }

    fn leave_out(&mut self, entry: &Entry) {
        self.left_out[0] += 1;
        self.left_out[1] += entry
            .rows
            .iter()
            .filter(|it| !it.row.answer.is_empty())
            .count();
    }

    fn add_board(&mut self, drawing: &Drawing, room: &mut usize) -> Option<usize> {
        let pack = |it: &Layer| script_json(&(it.width, it.height, it.scale, &*it.squares));
        let layers = drawing.layers.iter();
        let layers = layers.map(|layer| self.layers.add(layer.clone(), room, pack));
        let layers = layers.collect::<Option<Vec<_>>>()?;
        let board = script_json(&(drawing.view, layers, &drawing.setup));
        self.boards.add(board, room, String::clone)
    }

    /// `ids` are those of the page's instances, in the order of its table.
    pub(super) fn json(&self, ids: impl Iterator<Item = InstanceId>) -> String {
        let numbers = |id| self.numbers.get(&id).map_or(&[][..], Vec::as_slice);
        format!(
            r#"{{"layers":[{}],"boards":[{}],"answers":[{}],"instances":{}}}"#,
            self.layers.packed.join(","),
            self.boards.packed.join(","),
            self.answers.packed.join(","),
            script_json(&ids.map(numbers).collect::<Vec<_>>())
        )
    }
}

fn draw(entry: &Entry, instance: &dyn Instance) -> Drawing {
    let (board, mut packed) = (instance.film(""), FxHashMap::default());
    let pack = |answer: &str| {
        // A wrong answer is played as far as it keeps to the rules, which text cannot show.
        let is_wrong = instance.verify(answer).is_err();
        let Steps { length, data } = match board {
            Some(_) => instance.film(answer)?.steps,
            None if is_wrong => return None,
            None => Steps {
                length: 1,
                data: text_drawing(instance, Some(answer)),
            },
        };
        let mut steps = json!({ "length": length, "data": data });
        if is_wrong {
            steps["isWrong"] = true.into();
        }
        Some(script_json(&steps))
    };
    let mut answers = BTreeMap::new();
    for (at, shown) in entry.rows.iter().enumerate() {
        let answer = shown.row.answer.as_str();
        if !answer.is_empty() {
            let steps = packed.entry(answer).or_insert_with(|| pack(answer));
            answers.extend(steps.clone().map(|steps| (at, steps)));
        }
    }
    let (view, layers, setup) = match board {
        Some(Film {
            view,
            layers,
            setup,
            ..
        }) => (view, layers, setup),
        None => ("text", Vec::new(), text_drawing(instance, None)),
    };
    Drawing {
        bytes: setup.to_string().len() + answers.values().map(String::len).sum::<usize>(),
        view,
        layers,
        setup,
        answers,
    }
}

/// For a family that has no view: its drawing for the terminal.
fn text_drawing(instance: &dyn Instance, answer: Option<&str>) -> Value {
    let drawing = instance.draw(answer);
    let lines = drawing.lines().take(TEXT_LINES);
    json!(
        lines
            .map(|line| clip(line, TEXT_CHARS) + "\n")
            .collect::<String>()
    )
}
