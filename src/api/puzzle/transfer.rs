//! A puzzle with all that is known of it as one text, to send it to another process.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::api::{Error, Puzzle, ReadOptions};
use crate::family::{Expected, Registry};

/// Users store these, so a field is never renamed, and a new one is optional.
#[derive(Serialize, Deserialize)]
struct Saved {
    family: String,
    extension: String,
    plain: String,
    origin: (String, u64, String),
    solutions: Vec<String>,
    #[serde(default)]
    known: Option<Known>,
}

/// An [`Expected`].
#[derive(Serialize, Deserialize)]
struct Known {
    solvable: Option<bool>,
    min_moves: Option<u64>,
    min_pushes: Option<u64>,
    min_cost: Option<f64>,
    count: Option<String>,
    answer: Option<String>,
}

impl Puzzle {
    /// Its text, origin, stored solutions and known answers, for [`Registry::puzzle_from_json`].
    pub fn to_json(&self) -> String {
        let known = self.item.expected.as_deref().cloned().map(|known| Known {
            solvable: known.solvable,
            min_moves: known.min_moves,
            min_pushes: known.min_pushes,
            min_cost: known.min_cost,
            count: known.count.map(|count| count.to_string()),
            answer: known.answer,
        });
        let saved = Saved {
            family: self.family().into(),
            extension: self.extension().into(),
            plain: self.plain(),
            origin: (self.file().into(), self.index(), self.title().into()),
            solutions: self.solutions().into(),
            known,
        };
        serde_json::to_string(&saved).expect("text and numbers are JSON")
    }
}

impl Registry {
    /// The puzzle that [`Puzzle::to_json`] wrote, in this or an earlier release.
    ///
    /// # Errors
    ///
    /// If the text is anything else.
    pub fn puzzle_from_json(&self, json: &str) -> Result<Puzzle, Error> {
        let saved: Saved = serde_json::from_str(json).map_err(Error::invalid)?;
        let mut options = ReadOptions::family(&saved.family);
        options.extension = Some(saved.extension);
        let mut puzzle = self.parse(&saved.plain, &options)?;
        let item = Arc::get_mut(&mut puzzle.item).expect("it has just been made");
        item.solutions = saved.solutions;
        item.expected = saved.known.map(|known| {
            Box::new(Expected {
                solvable: known.solvable,
                min_moves: known.min_moves,
                min_pushes: known.min_pushes,
                min_cost: known.min_cost,
                count: known.count.and_then(|count| count.parse().ok()),
                answer: known.answer,
            })
        });
        let (file, index, title) = saved.origin;
        Ok(puzzle.with_origin(file, index, title))
    }
}
