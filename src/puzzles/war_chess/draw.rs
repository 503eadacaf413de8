//! A game for the terminal and for the viewer.

use std::fmt::Write;

use super::game::{Character, CharacterId, Event, Game};
use super::solver::{Battle, Reply};
use crate::family::{Film, Frame, Look, Tile};

/// A longer log is cut short in the terminal, where `judge` prints all of it.
const MAX_LISTED_EVENTS: usize = 500;
/// A larger game has no film: nobody could follow it, and it would swamp the page.
const MAX_FILMED: usize = 20_000;

/// `A3` is character 3, of group 0.
fn badge(id: usize, character: &Character) -> String {
    format!("{}{}", char::from(b'A' + character.group), id + 1)
}

fn map(game: &Game, battle: &Battle) -> String {
    let mut cells: Vec<String> = game.costs.iter().map(u32::to_string).collect();
    let mut legend = String::new();
    for (id, one) in battle.characters().iter().enumerate() {
        let Some(one) = one else { continue };
        let (name, (near, far)) = (badge(id, one), one.range);
        _ = writeln!(
            legend,
            "{name:>4}: group {}, HP {}, AT {}, MV {}, range {near} to {far}",
            one.group, one.hp, one.attack, one.movement
        );
        if let Some(at) = game.index(one.cell) {
            cells[at] = name;
        }
    }
    let width = cells.iter().map(String::len).max().unwrap_or(0) + 1;
    let mut text = String::new();
    for row in cells.chunks(game.width) {
        row.iter()
            .for_each(|cell| _ = write!(text, "{cell:>width$}"));
        text.push('\n');
    }
    text + "\n" + &legend
}

/// The map; once `played`, also what each event printed and the map at the end.
pub(super) fn draw(game: &Game, played: bool) -> String {
    let mut battle = Battle::new(game);
    let mut text = map(game, &battle);
    if !played {
        return text;
    }
    text.push('\n');
    for (at, &event) in game.events.iter().enumerate() {
        let reply = battle.play(event);
        if at < MAX_LISTED_EVENTS {
            let indent = match event {
                Event::Round(_) => "",
                Event::Action(_) => "  ",
                _ => "    ",
            };
            _ = writeln!(text, "{indent}{}", label(event, reply));
        }
    }
    if let Some(rest @ 1..) = game.events.len().checked_sub(MAX_LISTED_EVENTS) {
        _ = writeln!(text, "... and {rest} more events");
    }
    text + "\n" + &map(game, &battle)
}

fn label(event: Event, reply: Reply) -> String {
    match reply {
        Reply::Silent => event.to_string(),
        Reply::Moved(left) => format!("{event}: MV {left}"),
        Reply::Hit(hp) => format!("{event}: HP {hp}"),
        Reply::Invalid => format!("{event}: {reply}"),
    }
}

pub(super) fn film(game: &Game) -> Option<Film> {
    if game.costs.len().max(game.events.len()) > MAX_FILMED {
        return None;
    }
    let ground = |at: usize| Tile {
        look: Look::Floor,
        text: game.costs[at].to_string(),
    };
    let figure = |id: usize, one: &Character| Tile {
        look: [Look::Actor, Look::Piece][usize::from(one.group % 2)],
        text: badge(id, one),
    };
    let mut tiles: Vec<Tile> = (0..game.costs.len()).map(ground).collect();
    for (id, one) in game.characters.iter().enumerate() {
        tiles[game.index(one.cell)?] = figure(id, one);
    }
    let (mut battle, mut frames) = (Battle::new(game), Vec::new());
    let mut actor = CharacterId(0);
    for &event in &game.events {
        if let Event::Action(named) = event {
            actor = named;
        }
        let affected = match event {
            Event::DriveOut(target) => target.index(),
            _ => actor.index(),
        };
        let look_up = |battle: &Battle| battle.characters().get(affected).copied().flatten();
        let before = look_up(&battle);
        let label = label(event, battle.play(event));
        let (after, mut changes) = (look_up(&battle), Vec::new());
        if before != after {
            changes.extend(
                before
                    .and_then(|one| game.index(one.cell))
                    .map(|at| (at, ground(at))),
            );
            if let Some(one) = after {
                changes.push((game.index(one.cell)?, figure(affected, &one)));
            }
        }
        frames.push(Frame { label, changes });
    }
    Some(Film {
        width: game.width,
        tiles,
        frames,
    })
}
