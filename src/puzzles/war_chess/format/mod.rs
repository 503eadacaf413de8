//! hihoCoder 1392 input: games that follow each other to the end of the file.

mod lines;

use super::game::{Cell, Character, Event, Game, INVALID, MAX_AMOUNT, MAX_GROUP};
use crate::family::{Entry, InputError, Sink, Source, Transcript, Words};
pub(super) use lines::event;
use lines::{fields, header};

pub(super) fn read(source: &mut Source, sink: &mut Sink) -> Result<(), InputError> {
    let mut transcript = Transcript::beside(source);
    let mut reader = Reader::new(source)?;
    while !reader.at_end() {
        let game = reader.game();
        let mut expected = None;
        match (&game, &mut transcript) {
            (Ok(game), Some(transcript)) => {
                take_share(game, transcript);
                expected = Some(transcript.end_case(reader.at_end()));
            }
            // Nothing tells how many lines a damaged game prints.
            _ => transcript = None,
        }
        let damaged = game.is_err();
        let entry = Entry {
            expected,
            ..Entry::new(String::new(), game)
        };
        // What cannot be read while looking for the next game is part of the same damage.
        if sink(entry).is_break() || (damaged && reader.skip_to_next_game().is_err()) {
            break;
        }
    }
    Ok(())
}

/// Takes the lines that `game` prints. Whether an `Action` prints one depends on who is dead, which
/// the transcript itself tells, so the game need not be played.
fn take_share(game: &Game, transcript: &mut Transcript) {
    let mut dead = vec![false; game.characters.len()];
    let mut round = None;
    for event in &game.events {
        match *event {
            Event::Round(group) => round = Some(group),
            Event::Action(actor) => {
                let group = game.characters[actor.index()].group;
                if dead[actor.index()] || round.is_some_and(|round| round != group) {
                    transcript.take_line();
                }
            }
            Event::Move(_) | Event::Attack(_) => _ = transcript.take_line(),
            Event::DriveOut(target) => {
                dead[target.index()] |= transcript.take_line().is_some_and(|line| line != INVALID);
            }
        }
    }
}

/// Between games it stands on the next game's first line.
pub(super) struct Reader<'a> {
    source: &'a mut Source,
    /// The line on which the latest game's events gave out.
    events_end: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a mut Source) -> Result<Self, InputError> {
        let mut reader = Self {
            source,
            events_end: 0,
        };
        reader.advance()?;
        Ok(reader)
    }

    pub(super) fn at_end(&self) -> bool {
        self.source.line().is_empty()
    }

    /// Moves to the next line that holds something.
    fn advance(&mut self) -> Result<(), InputError> {
        while self.source.advance()? && fields(self.source.line()).next().is_none() {}
        Ok(())
    }

    fn at_word(&self) -> bool {
        let first = fields(self.source.line()).next();
        first.is_some_and(|field| field.starts_with(char::is_alphabetic))
    }

    /// A row of a map can look like a header, but only a header follows a line of words.
    fn skip_to_next_game(&mut self) -> Result<(), InputError> {
        let mut may_open = self.events_end == self.source.line_number();
        while !(self.at_end() || may_open && header(self.source.line()).is_ok()) {
            may_open = self.at_word();
            self.advance()?;
        }
        Ok(())
    }

    pub(super) fn game(&mut self) -> Result<Game, InputError> {
        let line = self.source.line_number();
        let [height, width, characters, events] =
            header(self.source.line()).map_err(|cause| self.source.error(cause))?;
        let mut game = Game {
            height,
            width,
            costs: Vec::new(),
            characters: Vec::new(),
            events: Vec::new(),
        };
        self.set_up(&mut game, characters)?;
        self.advance()?;
        while self.at_word() && game.events.len() < events {
            let event = event(self.source.line(), characters);
            game.events
                .push(event.map_err(|cause| self.source.error(cause))?);
            self.advance()?;
        }
        self.events_end = self.source.line_number();
        let found = game.events.len();
        if found < events {
            return Err(self.source.error(format_args!(
                "line {line} promises {events} events, but they end after {found}"
            )));
        }
        if self.at_word() && event(self.source.line(), characters).is_ok() {
            return Err(self.source.error(format_args!(
                "there are more events than the {events} that line {line} promises"
            )));
        }
        Ok(game)
    }

    /// Reads the map and the characters.
    fn set_up(&mut self, game: &mut Game, characters: usize) -> Result<(), InputError> {
        let mut words = Words::new(self.source);
        for _ in 0..game.height * game.width {
            game.costs.push(words.number("a cost", 0..=MAX_AMOUNT)?);
        }
        let mut held = vec![false; game.costs.len()];
        for number in 1..=characters {
            let mut amount = |what, least| words.number(what, least..=MAX_AMOUNT);
            let character = Character {
                hp: amount("HP", 1)?,
                attack: amount("AT", 0)?,
                movement: amount("MV", 0)?,
                range: (amount("AD1", 0)?, amount("AD2", 0)?),
                cell: Cell {
                    row: words.number("a character's row", 1..=game.height as i32)?,
                    column: words.number("a character's column", 1..=game.width as i32)?,
                },
                group: words.number("a group", 0..=MAX_GROUP)?,
            };
            let at = game.index(character.cell);
            if at.is_some_and(|at| std::mem::replace(&mut held[at], true)) {
                let cause = format!("character {number} stands on another character's cell");
                return Err(words.error(cause));
            }
            game.characters.push(character);
        }
        if fields(words.rest_of_line()).next().is_some() {
            return Err(words.error("the line goes on after the map and the characters"));
        }
        Ok(())
    }
}
