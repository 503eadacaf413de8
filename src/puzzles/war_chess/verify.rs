//! Plays the log again by the letter of the rules, and compares what it prints.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::game::{Cell, Character, CharacterId, Event, Game, INVALID};
use crate::bitboard::Direction;

pub(super) fn verify(game: &Game, answer: &str) -> Result<(), String> {
    let mut referee = Referee::new(game);
    let mut lines = answer.split_whitespace();
    let (mut round, mut actor) = (None, None);
    for (number, &event) in (1..).zip(&game.events) {
        let printed = match event {
            Event::Round(group) => {
                (round, actor) = (Some(group), None);
                continue;
            }
            Event::Action(named) => {
                let group = referee.living(named).map(|one| one.group);
                actor = (group.is_some() && (round.is_none() || round == group)).then_some(named);
                if actor.is_some() {
                    continue;
                }
                None
            }
            Event::Move(cell) => actor.and_then(|actor| referee.walk(actor, cell)),
            Event::Attack(target) => actor.and_then(|actor| referee.hit(actor, target, false)),
            Event::DriveOut(target) => actor.and_then(|actor| referee.hit(actor, target, true)),
        };
        let printed = printed.map_or(INVALID.to_owned(), |number| number.to_string());
        let given = lines.next().unwrap_or("nothing");
        if given != printed {
            return Err(format!(
                "event {number}, `{event}`, prints {printed}, not {given:.40}"
            ));
        }
    }
    match lines.next() {
        Some(extra) => Err(format!("`{extra:.40}` follows the last event's line")),
        None => Ok(()),
    }
}

struct Referee<'a> {
    game: &'a Game,
    characters: Vec<Character>,
    /// The group of the character on each cell.
    holders: Vec<Option<u8>>,
}

fn neighbours(cell: Cell) -> [Cell; 4] {
    Direction::ALL.map(|step| Cell {
        row: cell.row + step.delta().0 as i32,
        column: cell.column + step.delta().1 as i32,
    })
}

impl<'a> Referee<'a> {
    fn new(game: &'a Game) -> Self {
        let mut referee = Self {
            game,
            characters: game.characters.clone(),
            holders: vec![None; game.costs.len()],
        };
        for one in &game.characters {
            referee.set_holder(one.cell, Some(one.group));
        }
        referee
    }

    fn living(&self, id: CharacterId) -> Option<Character> {
        Some(self.characters[id.index()]).filter(|one| one.hp > 0)
    }

    fn holder(&self, cell: Cell) -> Option<u8> {
        self.holders[self.game.index(cell)?]
    }

    fn set_holder(&mut self, cell: Cell, group: Option<u8>) {
        if let Some(at) = self.game.index(cell) {
            self.holders[at] = group;
        }
    }

    fn walk(&mut self, actor: CharacterId, target: Cell) -> Option<i64> {
        let mover = self.living(actor)?;
        let left = self.most_left(&mover, target)?;
        self.set_holder(mover.cell, None);
        self.set_holder(target, Some(mover.group));
        self.characters[actor.index()].cell = target;
        Some(left.into())
    }

    /// Dijkstra's algorithm, most MV first.
    fn most_left(&self, mover: &Character, target: Cell) -> Option<u32> {
        self.game.index(target)?;
        let mut best = FxHashMap::with_capacity_and_hasher(100, Default::default());
        let mut queue = BinaryHeap::from([(mover.movement, mover.cell)]);
        while let Some((left, cell)) = queue.pop() {
            if cell == target {
                return Some(left);
            }
            for next in neighbours(cell) {
                let free = self
                    .game
                    .index(next)
                    .filter(|&at| self.holders[at].is_none());
                let Some(paid) = free.and_then(|at| left.checked_sub(self.game.costs[at])) else {
                    continue;
                };
                if best.get(&next).is_some_and(|&known| known >= paid) {
                    continue;
                }
                best.insert(next, paid);
                let is_enemy = |cell| self.holder(cell).is_some_and(|group| group != mover.group);
                let stopped = neighbours(next).into_iter().any(is_enemy);
                queue.push((if stopped { 0 } else { paid }, next));
            }
        }
        None
    }

    fn hit(&mut self, actor: CharacterId, target: CharacterId, drive_out: bool) -> Option<i64> {
        let (attacker, victim) = (self.living(actor)?, self.living(target)?);
        let (from, to) = (attacker.cell, victim.cell);
        let distance = ((from.row - to.row).abs() + (from.column - to.column).abs()) as u32;
        let hp = i64::from(victim.hp) - i64::from(attacker.attack);
        let allowed = attacker.group != victim.group
            && attacker.range.0 <= distance
            && distance <= attacker.range.1
            && if drive_out { hp <= 0 } else { hp > 0 };
        if !allowed {
            return None;
        }
        self.characters[target.index()].hp = hp.max(0) as u32;
        if drive_out {
            self.set_holder(to, None);
        }
        Some(hp)
    }
}
