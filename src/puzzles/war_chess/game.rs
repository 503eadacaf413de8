//! A game as its log gives it: the map, the characters and the events.

use std::fmt;

use crate::family::{Fingerprint, Fingerprinter};

pub(super) const MAX_SIDE: usize = 1_000;
pub(super) const MAX_CHARACTERS: usize = 100_000;
pub(super) const MAX_EVENTS: usize = 10_000_000;
/// The greatest cost, HP, AT, MV or distance.
pub(super) const MAX_AMOUNT: u32 = 1_000_000_000;
/// A set of groups fits in 16 bits.
pub(super) const MAX_GROUP: u8 = 15;

/// What a contest prints for an event that cannot be done.
pub(super) const INVALID: &str = "INVALID";

/// A row and a column, from 1. An event may name a cell that is off the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Cell {
    pub(super) row: i32,
    pub(super) column: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Character {
    pub(super) hp: u32,
    pub(super) attack: u32,
    pub(super) movement: u32,
    /// The least and the greatest distance of a target.
    pub(super) range: (u32, u32),
    pub(super) cell: Cell,
    pub(super) group: u8,
}

/// A character's place in [`Game::characters`]. Logs count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CharacterId(pub(super) u32);

impl CharacterId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for CharacterId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 + 1).fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Round(u8),
    Action(CharacterId),
    Move(Cell),
    Attack(CharacterId),
    DriveOut(CharacterId),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Round(group) => write!(f, "Round of {group}"),
            Self::Action(actor) => write!(f, "Action of character {actor}"),
            Self::Move(Cell { row, column }) => write!(f, "Move to ({row},{column})"),
            Self::Attack(target) => write!(f, "Attack {target}"),
            Self::DriveOut(target) => write!(f, "Drive out {target}"),
        }
    }
}

/// Every character stands on a cell of its own, and every event names a character that exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Game {
    pub(super) height: usize,
    pub(super) width: usize,
    /// The cost of entering each cell, row by row.
    pub(super) costs: Vec<u32>,
    pub(super) characters: Vec<Character>,
    pub(super) events: Vec<Event>,
}

impl Game {
    /// The cell's place in [`Self::costs`], if it is on the map.
    pub(super) fn index(&self, cell: Cell) -> Option<usize> {
        let (row, column) = (cell.row as usize, cell.column as usize);
        ((1..=self.height).contains(&row) && (1..=self.width).contains(&column))
            .then(|| (row - 1) * self.width + column - 1)
    }

    pub(super) fn identity(&self) -> Fingerprint {
        let mut print = Fingerprinter::new("war-chess")
            .number(self.width as u64)
            .numbers(self.costs.iter().map(|&cost| cost.into()))
            .number(self.characters.len() as u64);
        for character in &self.characters {
            print = print.numbers(character.fields().into_iter().map(u64::from));
        }
        let events = self.events.iter().map(|event| match *event {
            Event::Round(group) => u64::from(group) << 3,
            Event::Action(actor) => u64::from(actor.0) << 3 | 1,
            // Cells off the map all give the same answer.
            Event::Move(cell) => self.index(cell).map_or(0, |at| at as u64 + 1) << 3 | 2,
            Event::Attack(target) => u64::from(target.0) << 3 | 3,
            Event::DriveOut(target) => u64::from(target.0) << 3 | 4,
        });
        print.numbers(events).finish()
    }
}

impl Character {
    /// In the order of a log.
    fn fields(&self) -> [u32; 8] {
        [
            self.hp,
            self.attack,
            self.movement,
            self.range.0,
            self.range.1,
            self.cell.row as u32,
            self.cell.column as u32,
            self.group.into(),
        ]
    }
}

/// The game as contest input.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn line(f: &mut fmt::Formatter<'_>, numbers: &[impl fmt::Display]) -> fmt::Result {
            for (at, number) in numbers.iter().enumerate() {
                write!(f, "{}{number}", if at == 0 { "" } else { " " })?;
            }
            writeln!(f)
        }
        let (characters, events) = (self.characters.len(), self.events.len());
        line(f, &[self.height, self.width, characters, events])?;
        for row in self.costs.chunks(self.width) {
            line(f, row)?;
        }
        for character in &self.characters {
            line(f, &character.fields())?;
        }
        self.events.iter().try_for_each(|e| writeln!(f, "{e}"))
    }
}
