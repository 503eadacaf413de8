//! War Chess (hihoCoder 1392): characters of two groups move over a map of costs and attack each
//! other. Cells are `(row, column)`, and cells and characters count from 1.
//!
//! ```
//! use puzzlemill::war_chess::{Battle, Reply};
//!
//! let mut battle: Battle = "
//!     1 5 2 0
//!     1 1 1 1 1
//!     10 4 6 1 1 1 1 0
//!     10 4 6 1 1 1 5 1
//! "
//! .parse()?;
//!
//! // The fourth cell is beside an enemy, so nothing is left there.
//! let range = battle.moving_range(1).unwrap();
//! assert_eq!(range, [((1, 1), 6), ((1, 2), 5), ((1, 3), 4), ((1, 4), 0)]);
//!
//! battle.play("Round of 0")?;
//! battle.play("Action of character 1")?;
//! assert_eq!(battle.play("Attack 2")?, Reply::Invalid);
//! assert_eq!(battle.play("Move to (1,4)")?, Reply::Moved(0));
//! assert_eq!(battle.play("Attack 2")?, Reply::Hit(6));
//! assert_eq!((battle.cell(1), battle.hp(2)), (Some((1, 4)), Some(6)));
//! # Ok::<(), puzzlemill::war_chess::Error>(())
//! ```

use std::io::Cursor;
use std::str::FromStr;

use super::format::{self, Reader};
use super::game::{Cell, Character, CharacterId};
use super::solver;
pub use super::solver::Reply;
use crate::family::{InputError, Source};

/// Why some text is not a game or an event.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A game in progress. Parsing one game of contest input gives the battle after its events.
#[derive(Clone, Debug)]
pub struct Battle(solver::Battle);

impl Battle {
    /// Plays one event, written as in a log.
    ///
    /// # Errors
    ///
    /// If the event or its character is unknown. One that the rules forbid is [`Reply::Invalid`].
    pub fn play(&mut self, event: &str) -> Result<Reply, Error> {
        let event = format::event(event.trim(), self.0.characters().len()).map_err(Error)?;
        Ok(self.0.play(event))
    }

    /// Every cell that a character could move to, its own included, row by row, each with the most
    /// MV that can be left there. `None` if the character is dead or unknown.
    ///
    /// It changes nothing but the search's buffers, and takes time in proportion to the range.
    pub fn moving_range(&mut self, character: usize) -> Option<Vec<((usize, usize), u32)>> {
        let id = CharacterId(character.checked_sub(1)?.try_into().ok()?);
        let range = self.0.moving_range(id)?.into_iter();
        Some(range.map(|(cell, left)| (outward(cell), left)).collect())
    }

    /// Where a character stands; `None` if it is dead or unknown.
    pub fn cell(&self, character: usize) -> Option<(usize, usize)> {
        self.living(character).map(|one| outward(one.cell))
    }

    /// A character's HP; `None` if it is dead or unknown.
    pub fn hp(&self, character: usize) -> Option<u32> {
        self.living(character).map(|one| one.hp)
    }

    fn living(&self, character: usize) -> Option<Character> {
        *self.0.characters().get(character.checked_sub(1)?)?
    }
}

fn outward(cell: Cell) -> (usize, usize) {
    (cell.row as usize, cell.column as usize)
}

impl FromStr for Battle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let located = |error: InputError| Error(format!("line {error}"));
        let mut source = Source::new("", Cursor::new(text.to_owned()));
        let mut reader = Reader::new(&mut source).map_err(located)?;
        let game = reader.game().map_err(located)?;
        if !reader.at_end() {
            return Err(located(source.error("the text goes on after the game")));
        }
        let mut battle = solver::Battle::new(&game);
        game.events.iter().for_each(|&event| _ = battle.play(event));
        Ok(Self(battle))
    }
}
