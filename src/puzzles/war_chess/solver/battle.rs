//! A game in progress.

use std::fmt;

use super::field::Field;
use crate::puzzles::war_chess::game::{Cell, Character, CharacterId, Event, Game, INVALID};

/// What an event prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// A round or an action has begun, which prints nothing.
    Silent,
    /// The character has moved, and had at best this much MV left.
    Moved(u32),
    /// The target's new HP. At 0 or below it has been driven out.
    Hit(i64),
    /// The event cannot be done, and has changed nothing.
    Invalid,
}

/// The contest's line, without its end.
impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Silent => Ok(()),
            Self::Moved(left) => left.fmt(f),
            Self::Hit(hp) => hp.fmt(f),
            Self::Invalid => f.write_str(INVALID),
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::puzzles::war_chess) struct Battle {
    field: Field,
    /// `None` once driven out.
    characters: Vec<Option<Character>>,
    /// Before the first round either group may act.
    round: Option<u8>,
    actor: Option<CharacterId>,
}

impl Battle {
    pub(super) fn bytes(game: &Game) -> usize {
        Field::bytes(game) + game.characters.len() * size_of::<Option<Character>>()
    }

    pub fn new(game: &Game) -> Self {
        Self {
            field: Field::new(game),
            characters: game.characters.iter().copied().map(Some).collect(),
            round: None,
            actor: None,
        }
    }

    /// Everyone as they now stand; `None` for those driven out.
    pub fn characters(&self) -> &[Option<Character>] {
        &self.characters
    }

    /// Every cell that a living character can move to, row by row, with the most MV left there.
    pub fn moving_range(&mut self, mover: CharacterId) -> Option<Vec<(Cell, u32)>> {
        Some(
            self.field
                .range(self.characters.get(mover.index())?.as_ref()?),
        )
    }

    pub fn play(&mut self, event: Event) -> Reply {
        let Ok(reply) = self.play_within(event, super::unlimited);
        reply
    }

    /// Plays `event`, and calls `tick` for each square that it expands.
    pub(super) fn play_within<E>(
        &mut self,
        event: Event,
        tick: impl FnMut() -> Result<(), E>,
    ) -> Result<Reply, E> {
        let reply = match event {
            Event::Round(group) => {
                (self.round, self.actor) = (Some(group), None);
                Some(Reply::Silent)
            }
            Event::Action(actor) => {
                let in_turn = |one: Character| self.round.is_none_or(|group| group == one.group);
                self.actor = self.characters[actor.index()]
                    .is_some_and(in_turn)
                    .then_some(actor);
                self.actor.map(|_| Reply::Silent)
            }
            Event::Move(target) => self.walk(target, tick)?.map(Reply::Moved),
            Event::Attack(target) => self.strike(target, false).map(Reply::Hit),
            Event::DriveOut(target) => self.strike(target, true).map(Reply::Hit),
        };
        Ok(reply.unwrap_or(Reply::Invalid))
    }

    fn walk<E>(
        &mut self,
        target: Cell,
        tick: impl FnMut() -> Result<(), E>,
    ) -> Result<Option<u32>, E> {
        let mover = self.actor.map(|actor| &mut self.characters[actor.index()]);
        let Some(Some(mover)) = mover else {
            return Ok(None);
        };
        let left = self.field.left_at(mover, target, tick)?;
        if left.is_some() {
            self.field.lift(mover);
            mover.cell = target;
            self.field.place(mover);
        }
        Ok(left)
    }

    fn strike(&mut self, target: CharacterId, fatal: bool) -> Option<i64> {
        let actor = self.characters[self.actor?.index()]?;
        let place = &mut self.characters[target.index()];
        let target = place.as_mut().filter(|one| one.group != actor.group)?;
        let distance = actor.cell.row.abs_diff(target.cell.row)
            + actor.cell.column.abs_diff(target.cell.column);
        let hp = i64::from(target.hp) - i64::from(actor.attack);
        if !(actor.range.0..=actor.range.1).contains(&distance) || (hp <= 0) != fatal {
            return None;
        }
        if fatal {
            self.field.lift(target);
            *place = None;
        } else {
            target.hp -= actor.attack;
        }
        Some(hp)
    }
}
