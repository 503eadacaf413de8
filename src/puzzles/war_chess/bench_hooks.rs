//! What benches/ measures.

use std::io::Cursor;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::format::Reader;
use super::game::Game;
use super::generate::Options;
use crate::family::Source;

/// A generated game.
pub struct Log {
    game: Game,
    text: String,
}

impl Log {
    /// 100 characters with MV near 10 on a square map whose cells cost from 1 to `max_cost`.
    pub fn new(side: u32, max_cost: u32, events: u32) -> Self {
        let options = Options {
            width: side,
            height: side,
            characters: 100,
            events,
            mv: 10,
            min_cost: 1,
            max_cost,
        };
        let game = options.game(&mut ChaCha8Rng::seed_from_u64(1));
        let text = game.to_string();
        Self { game, text }
    }

    /// Plays the events, and returns the contest's output.
    pub fn judge(&self) -> String {
        super::solver::judge(&self.game)
    }

    /// Reads the game from its text, and says whether that went well.
    pub fn parse(&self) -> bool {
        let mut source = Source::new("", Cursor::new(self.text.clone()));
        Reader::new(&mut source).is_ok_and(|mut reader| reader.game().is_ok())
    }
}
