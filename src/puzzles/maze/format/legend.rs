//! What the symbols of a maze of one layer mean: by the rule `symbols`, or by a usual legend.

use std::collections::BTreeSet;

use crate::family::{Line, Rule};

pub(crate) const SYMBOLS: Rule = Rule::text("symbols", "WALL+FLOOR+START+END", |typed| {
    match (
        typed.chars().count(),
        BTreeSet::from_iter(typed.chars()).len(),
    ) {
        (4, 4) => Ok(()),
        _ => Err(format!(
            "a maze's `symbols` is four different characters (wall, floor, start, end), not `{typed:.40}`"
        )),
    }
});

/// The symbols of wall, floor, start and end in the legends that need no rule. Beside a start and an
/// end, nothing else of a maze could be meant by them.
const USUAL: [[&str; 4]; 6] = [
    ["#█", " .-_", "S", "E"],
    ["#█", " .-_", "S", "G"],
    ["#█", " .-_", "A", "B"],
    ["#█", " .-_", "@", "G"],
    // One layer of the contest's.
    ["*", ".", "S", "P"],
    // Berkeley's Pacman, whose capsules and ghosts are in nobody's way in a search for a path.
    ["%", " OG1234", "P", "."],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Wall,
    Floor,
    Start,
    End,
}

impl Meaning {
    pub(super) const ALL: [Self; 4] = [Self::Wall, Self::Floor, Self::Start, Self::End];
}

#[derive(Clone)]
pub(super) struct Legend(Vec<(char, Meaning)>);

impl Legend {
    /// The legend of a value of [`SYMBOLS`].
    pub(super) fn stated(symbols: &str) -> Self {
        Self(symbols.chars().zip(Meaning::ALL).collect())
    }

    /// The usual legend that has every symbol of `rows`.
    pub(super) fn usual(rows: &[Line]) -> Result<Self, String> {
        let mut used = BTreeSet::new();
        for row in rows {
            used.extend(row.text.chars().filter(|&it| !is_separator(it)));
        }
        let legends = USUAL.iter().map(|kinds| {
            let meanings = kinds.iter().zip(Meaning::ALL);
            Self(Vec::from_iter(
                meanings.flat_map(|(all, is)| all.chars().map(move |it| (it, is))),
            ))
        });
        let mut fitting = legends.filter(|it| used.iter().all(|&used| it.meaning(used).is_ok()));
        let mut legend = fitting.next().ok_or_else(|| {
            format!(
                "the symbols `{:.20}` are no usual legend; give `--rule symbols=` the four characters \
                 for wall, floor, start and end",
                String::from_iter(&used)
            )
        })?;
        // Where the floor has a mark, a space is floor only if it cannot be a mere separator.
        let is_marked = used
            .iter()
            .any(|&it| "._-".contains(it) && legend.meaning(it) == Ok(Meaning::Floor));
        let is_separated = |row: &Line| row.fields().all(|field| field.chars().count() == 1);
        if is_marked
            && (rows.iter().all(|row| !row.text.contains(' ')) || rows.iter().all(is_separated))
        {
            legend.0.retain(|&(symbol, _)| symbol != ' ');
        }
        Ok(legend)
    }

    /// Letter case counts only where it tells two symbols apart.
    pub(super) fn meaning(&self, symbol: char) -> Result<Meaning, String> {
        let exact = self.0.iter().find(|it| it.0 == symbol);
        let found = exact.or_else(|| self.0.iter().find(|it| it.0.eq_ignore_ascii_case(&symbol)));
        found
            .map(|it| it.1)
            .ok_or_else(|| format!("{symbol:?} is none of the maze's `symbols`"))
    }

    fn has(&self, symbol: char) -> bool {
        self.0.iter().any(|it| it.0 == symbol)
    }

    pub(super) fn has_blank_floor(&self) -> bool {
        self.0.contains(&(' ', Meaning::Floor))
    }

    /// Whether `text` could be a row.
    pub(super) fn spells(&self, text: &str) -> bool {
        text.chars().all(|it| self.has(it) || is_separator(it))
    }

    /// The squares of each row, without the rows' common indent and without separators.
    pub(super) fn symbols_of(&self, rows: &[Line]) -> Vec<Vec<char>> {
        if let Some(cells) = self.spreadsheet_cells(rows) {
            return cells;
        }
        let indents = rows
            .iter()
            .map(|row| row.raw.len() - row.raw.trim_start_matches(' ').len());
        let indent = indents.min().unwrap_or(0);
        let is_square = |&symbol: &char| !is_separator(symbol) || self.has(symbol);
        let symbols = |row: &Line| Vec::from_iter(row.raw[indent..].chars().filter(is_square));
        let mut rows = Vec::from_iter(rows.iter().map(symbols));
        // With a space after every square, each second column would be an open corridor.
        let is_spaced = |row: &Vec<char>| row.iter().skip(1).step_by(2).all(|&it| it == ' ');
        if self.has(' ') && rows.len() > 1 && rows.iter().all(is_spaced) {
            for row in &mut rows {
                *row = row.iter().copied().step_by(2).collect();
            }
        }
        rows
    }

    /// The squares of a spreadsheet, in which an empty cell is floor. Empty columns round the maze
    /// are no part of it.
    fn spreadsheet_cells(&self, rows: &[Line]) -> Option<Vec<Vec<char>>> {
        let is_used = |&it: &char| !self.has(it) && rows.iter().any(|row| row.text.contains(it));
        let separator = [',', ';', '\t'].into_iter().find(is_used)?;
        let square = |cell: &str| match cell.trim() {
            "" => self.has_blank_floor().then_some(' '),
            symbol => symbol.parse().ok(),
        };
        let cells = |row: &Line| {
            row.raw
                .trim_end_matches([separator, ' '])
                .split(separator)
                .map(square)
                .collect()
        };
        let mut rows: Vec<Vec<char>> = rows.iter().map(cells).collect::<Option<_>>()?;
        let indents = rows
            .iter()
            .filter_map(|row| row.iter().position(|&it| it != ' '));
        let indent = indents.min()?;
        rows.iter_mut()
            .for_each(|row| drop(row.drain(..indent.min(row.len()))));
        Some(rows)
    }
}

/// Whether a line of spaces beside the last of `rows` may be a row of floor: a usual legend fits
/// them in which the floor has no mark, and that row is no closed wall.
pub(super) fn may_have_blank_row(rows: &[Line]) -> bool {
    const WALLS: [char; 2] = ['#', '█'];
    let is_usual = |it: char| WALLS.contains(&it) || " SEGAB@".contains(it.to_ascii_uppercase());
    let is_open = |row: &Line| !row.raw.trim_matches(WALLS).is_empty();
    // A run of blank rows is not read again for each of them.
    rows.last().is_some_and(|last| {
        last.text.is_empty()
            || is_open(last) && rows.iter().all(|row| row.raw.chars().all(is_usual))
    })
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == ',' || symbol == ';'
}
