//! Rows as other crates read them: from a folder, and cell by cell under the names in `runs.csv`.

use std::path::Path;
use std::str::FromStr;

use crate::api::Error;
use crate::family::by_name;
use crate::results::{COLUMNS, Row, Status, read_rows};

/// A cell of `runs.csv` that is not empty.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(u64),
    /// A time or a cost.
    Float(f64),
    /// Anything else, and `count`, which may have any number of digits.
    Text(&'a str),
}

impl Row {
    /// The columns of `runs.csv`, in their order. Later releases may add more at the end.
    pub fn columns() -> &'static [&'static str] {
        &COLUMNS
    }

    /// The rows of the results folder `dir`.
    ///
    /// # Errors
    ///
    /// If it has no `runs.csv`, or a damaged one.
    pub fn read_folder(dir: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        (read_rows(dir.as_ref()).and_then(Iterator::collect)).map_err(Error::from_internal)
    }

    /// The cell in `column`; `None` if it is empty, or if there is no such column.
    pub fn get(&self, column: &str) -> Option<Value<'_>> {
        use Value::{Bool, Float, Int};

        fn text(text: &str) -> Option<Value<'_>> {
            (!text.is_empty()).then_some(Value::Text(text))
        }
        match column {
            "file" => text(&self.file),
            "index" => Some(Int(self.index)),
            "title" => text(&self.title),
            "family" => text(&self.family),
            "fingerprint" => text(&self.fingerprint),
            "algo" => text(&self.algo),
            "goal" => text(&self.goal),
            "repeat" => Some(Int(self.repeat.into())),
            "threads" => (self.threads > 0).then_some(Int(self.threads as u64)),
            "status" => text(self.status.name()),
            "verdict" => text(self.verdict?.name()),
            "optimal" => self.optimal.map(Bool),
            "moves" => self.moves.map(Int),
            "pushes" => self.pushes.map(Int),
            "cost" => self.cost.map(Float),
            "count" => text(self.count.as_deref()?),
            "unique" => self.unique.map(Bool),
            "wall_ms" => self.wall_ms.map(Float),
            "cpu_ms" => self.cpu_ms.map(Float),
            "setup_ms" => self.setup_ms.map(Float),
            "expanded" => self.expanded.map(Int),
            "generated" => self.generated.map(Int),
            "peak_bytes" => self.peak_bytes.map(Int),
            "answer" => text(&self.answer),
            "detail" => text(&self.detail),
            "lower_bound" if self.goal == "min-cost" => self.lower_bound.map(Float),
            "lower_bound" => self.lower_bound.map(|bound| match bound.fract() {
                0.0 => Int(bound as u64),
                _ => Float(bound),
            }),
            "found_by" => text(&self.found_by),
            "seed" => self.seed.map(Int),
            "start_moves" => self.start_moves.map(Int),
            "start_pushes" => self.start_pushes.map(Int),
            _ => None,
        }
    }
}

impl FromStr for Status {
    type Err = Error;

    /// Reads a word such as `node-limit`, in any letter case.
    fn from_str(typed: &str) -> Result<Self, Error> {
        by_name(&Self::ALL, Self::name, ["status", "statuses"], typed).map_err(Error::invalid)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::header;

    /// A column that is added to the file but not to `get` fails here.
    #[test]
    fn every_column_is_there_by_name_with_the_value_in_the_file() {
        let cells = COLUMNS
            .iter()
            .enumerate()
            .map(|(place, &column)| match column {
                "status" => "solved".to_owned(),
                "verdict" => "correct".to_owned(),
                "optimal" => "true".to_owned(),
                "unique" => "false".to_owned(),
                _ => (place + 1).to_string(),
            });
        let cells: Vec<_> = cells.collect();
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(
            dir.path().join("runs.csv"),
            header() + &cells.join(",") + "\n",
        )
        .unwrap();
        let row = Row::read_folder(&dir).unwrap().remove(0);
        for (column, cell) in COLUMNS.iter().zip(cells) {
            let value = match row.get(column).expect(column) {
                Value::Bool(flag) => flag.to_string(),
                Value::Int(number) => number.to_string(),
                Value::Float(number) => number.to_string(),
                Value::Text(text) => text.to_owned(),
            };
            assert_eq!(value, cell, "{column}");
        }
    }
}
