//! The lines that stand on their own: a game's header, and an event.

use std::num::IntErrorKind;
use std::ops::RangeInclusive;

use crate::puzzles::war_chess::game::{
    Cell, CharacterId, Event, MAX_CHARACTERS, MAX_EVENTS, MAX_GROUP, MAX_SIDE,
};

pub(super) fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', '(', ')'])
        .filter(|field| !field.is_empty())
}

fn number(field: &str, what: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let (least, most) = (range.start(), range.end());
    let number = field.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("{what} must be a whole number from {least} to {most}, not `{field:.40}`")
    })
}

pub(super) fn header(line: &str) -> Result<[usize; 4], String> {
    match fields(line).take(5).collect::<Vec<_>>()[..] {
        [height, width, characters, events] => Ok([
            number(height, "N", 1..=MAX_SIDE)?,
            number(width, "M", 1..=MAX_SIDE)?,
            number(characters, "C", 0..=MAX_CHARACTERS)?,
            number(events, "E", 0..=MAX_EVENTS)?,
        ]),
        _ => Err(format!("a game opens with `N M C E`, not `{line:.40}`")),
    }
}

/// A number too large to keep is as far off the map as any other.
fn coordinate(field: &str) -> Result<i32, String> {
    field.parse::<i32>().or_else(|error| match error.kind() {
        IntErrorKind::PosOverflow => Ok(i32::MAX),
        IntErrorKind::NegOverflow => Ok(i32::MIN),
        _ => Err(format!("`{field:.40}` is not a row or a column")),
    })
}

fn character(field: &str, characters: usize) -> Result<CharacterId, String> {
    match field.parse::<usize>() {
        Ok(number) if (1..=characters).contains(&number) => Ok(CharacterId(number as u32 - 1)),
        _ => Err(format!(
            "there is no character `{field:.40}`; the game has {characters}, numbered from 1"
        )),
    }
}

pub(in crate::puzzles::war_chess) fn event(line: &str, characters: usize) -> Result<Event, String> {
    let mut fields = fields(line);
    let words: [&str; 5] = std::array::from_fn(|_| fields.next().unwrap_or_default());
    let is = |phrase: &[&str], numbers: usize| {
        let end = phrase.len() + numbers;
        let same = |(wanted, word): (&&str, &str)| word.eq_ignore_ascii_case(wanted);
        phrase.iter().zip(words).all(same) && !words[end - 1].is_empty() && words[end].is_empty()
    };
    Ok(if is(&["move", "to"], 2) {
        Event::Move(Cell {
            row: coordinate(words[2])?,
            column: coordinate(words[3])?,
        })
    } else if is(&["action", "of", "character"], 1) {
        Event::Action(character(words[3], characters)?)
    } else if is(&["attack"], 1) {
        Event::Attack(character(words[1], characters)?)
    } else if is(&["drive", "out"], 1) {
        Event::DriveOut(character(words[2], characters)?)
    } else if is(&["round", "of"], 1) {
        Event::Round(number(words[2], "a group", 0..=MAX_GROUP.into())? as u8)
    } else {
        return Err(format!(
            "unknown event `{line:.40}`; the events are `Round of g`, `Action of character i`, \
             `Move to (x,y)`, `Attack i` and `Drive out i`"
        ));
    })
}
