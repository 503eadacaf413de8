//! Logs of random battles, in which most events can be done.

use rand::Rng;
use rand::seq::{IndexedRandom, index};
use rand_chacha::ChaCha8Rng;

use super::game::{
    Cell, Character, CharacterId, Event, Game, MAX_AMOUNT, MAX_CHARACTERS, MAX_EVENTS, MAX_SIDE,
};
use super::solver::Battle;
use crate::family::OptionKind::Integer;
use crate::family::{Built, Generator, GeneratorInfo, GeneratorOption, OptionValues, Rules};

/// The share of choices made blindly, which is where `INVALID` lines come from.
const BLUNDERS: f64 = 0.1;

pub(super) static GENERATOR: GeneratorInfo = GeneratorInfo {
    about: "Print a .warchess file",
    options: &[
        GeneratorOption::new("width", Integer(1, MAX_SIDE as u64), "Columns of the map")
            .default("12"),
        GeneratorOption::new("height", Integer(1, MAX_SIDE as u64), "Rows of the map")
            .default("10"),
        GeneratorOption::new(
            "characters",
            Integer(2, MAX_CHARACTERS as u64),
            "Characters, shared between two groups",
        )
        .default("8"),
        GeneratorOption::new("events", Integer(0, MAX_EVENTS as u64), "Events in a game")
            .default("100"),
        GeneratorOption::new(
            "mv",
            Integer(0, MAX_AMOUNT as u64 / 2),
            "Each character's MV is within a fifth of this",
        )
        .default("10"),
        GeneratorOption::new(
            "min-cost",
            Integer(0, u32::MAX as u64),
            "The least cost of a cell",
        )
        .default("1"),
        GeneratorOption::new(
            "max-cost",
            Integer(0, MAX_AMOUNT as u64),
            "The greatest cost of a cell",
        )
        .default("4"),
    ],
    build,
};

fn build(values: &OptionValues, _: &Rules) -> Built {
    let options = Options {
        width: values.get("width"),
        height: values.get("height"),
        characters: values.get("characters"),
        events: values.get("events"),
        mv: values.get("mv"),
        min_cost: values.get("min-cost"),
        max_cost: values.get("max-cost"),
    };
    Ok(Box::new(options.checked()?))
}

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) characters: u32,
    pub(super) events: u32,
    pub(super) mv: u32,
    pub(super) min_cost: u32,
    pub(super) max_cost: u32,
}

impl Options {
    pub(super) fn checked(self) -> Result<Self, String> {
        let (characters, cells) = (self.characters, self.width * self.height);
        if characters > cells {
            Err(format!(
                "{characters} characters do not fit on {cells} cells"
            ))
        } else if self.min_cost > self.max_cost {
            Err("--min-cost is greater than --max-cost".to_owned())
        } else {
            Ok(self)
        }
    }

    pub(super) fn game(&self, random: &mut ChaCha8Rng) -> Game {
        let mut game = self.set_up(random);
        let mut battle = Battle::new(&game);
        let wanted = self.events as usize;
        while game.events.len() < wanted {
            for group in 0..2 {
                record(Event::Round(group), &mut battle, &mut game.events);
                for actor in (u32::from(group)..self.characters).step_by(2) {
                    if game.events.len() < wanted {
                        self.act(CharacterId(actor), &mut battle, &mut game.events, random);
                    }
                }
            }
        }
        game.events.truncate(wanted);
        game
    }

    fn set_up(&self, random: &mut ChaCha8Rng) -> Game {
        let (width, cells) = (self.width as usize, (self.width * self.height) as usize);
        let costs = (0..cells).map(|_| random.random_range(self.min_cost..=self.max_cost));
        let costs = costs.collect();
        // Enough that the armies last through a long log.
        let most_hp = (2 * self.events / self.characters).max(20);
        let places = index::sample(random, cells, self.characters as usize);
        let characters = places.into_iter().enumerate().map(|(id, at)| {
            let nearest = random.random_range(1..=2);
            Character {
                hp: random.random_range(1..=most_hp),
                attack: random.random_range(1..=10),
                movement: random.random_range(self.mv - self.mv / 5..=self.mv + self.mv / 5),
                range: (nearest, nearest + random.random_range(0..=4)),
                cell: Cell {
                    row: (at / width + 1) as i32,
                    column: (at % width + 1) as i32,
                },
                group: (id % 2) as u8,
            }
        });
        Game {
            height: self.height as usize,
            width,
            costs,
            characters: characters.collect(),
            events: Vec::new(),
        }
    }

    /// One character's action: a move, and a blow if an enemy is then in range.
    fn act(
        &self,
        id: CharacterId,
        battle: &mut Battle,
        log: &mut Vec<Event>,
        random: &mut ChaCha8Rng,
    ) {
        let actor = battle.characters()[id.index()];
        if actor.is_some() || random.random_bool(BLUNDERS) {
            record(Event::Action(id), battle, log);
        }
        let Some(actor) = actor else { return };
        let range = battle.moving_range(id).unwrap_or_default();
        let mut cell = range.choose(random).map_or(actor.cell, |&(cell, _)| cell);
        if random.random_bool(BLUNDERS) {
            cell.row += random.random_range(-3..=3);
            cell.column += random.random_range(-3..=3);
        }
        record(Event::Move(cell), battle, log);
        let in_range = |one: &Character| {
            let distance = cell.row.abs_diff(one.cell.row) + cell.column.abs_diff(one.cell.column);
            one.group != actor.group && (actor.range.0..=actor.range.1).contains(&distance)
        };
        let mut everyone = (0..).map(CharacterId).zip(battle.characters());
        let target = everyone.find_map(|(id, one)| Some((id, one.filter(in_range)?.hp)));
        let blow = if random.random_bool(BLUNDERS) {
            let target = CharacterId(random.random_range(0..self.characters));
            Some((target, random.random()))
        } else {
            target.map(|(target, hp)| (target, hp <= actor.attack))
        };
        match blow {
            Some((target, true)) => record(Event::DriveOut(target), battle, log),
            Some((target, false)) => record(Event::Attack(target), battle, log),
            None => {}
        }
    }
}

fn record(event: Event, battle: &mut Battle, log: &mut Vec<Event>) {
    battle.play(event);
    log.push(event);
}

impl Generator for Options {
    fn instance(&self, _number: u64, random: &mut ChaCha8Rng) -> Result<String, String> {
        Ok(self.game(random).to_string())
    }
}
