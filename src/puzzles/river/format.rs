//! `.river` files: `key: value` lines, then a line for each ban.

use super::puzzle::{
    Ban, Kind, Kinds, MAX_BANS, MAX_BOATLOADS, MAX_CHECKS, MAX_COUNT, MAX_SHARES, MAX_VALUE,
    Puzzle, Relation, name_and_count,
};
use crate::family::{Block, InputError, Line};

pub(super) const KEYS: &[&str] = &[
    "travellers",
    "travelers",
    "boat",
    "rowers",
    "times",
    "weights",
    "load",
];
const RESERVED: [&str; 5] = ["never", "with", "outnumber", "outnumbers", "unless"];
const MAX_NAME_BYTES: usize = 64;

pub(super) fn parse(block: &Block) -> Result<Puzzle, InputError> {
    if let Some(row) = block.rows.iter().find(|row| !starts_ban(row)) {
        let text = &row.text;
        return Err(row.error(format_args!(
            "`{text:.40}` is no ban; `key: value` lines come first, then lines that open with `never`"
        )));
    }
    let missing = |key| block.error(format_args!("`{key}` is missing"));
    let travellers = match (block.header("travellers"), block.header("travelers")) {
        (Some(_), Some(line)) => return Err(line.error("the travellers are given twice")),
        (british, american) => british.or(american).ok_or_else(|| missing("travellers"))?,
    };
    let boat = block.header("boat").ok_or_else(|| missing("boat"))?;
    let mut puzzle = Puzzle {
        kinds: Vec::new(),
        seats: numbers(boat, 1, MAX_COUNT)?[0],
        load: None,
        bans: Vec::new(),
    };
    add_kinds(&mut puzzle, travellers).map_err(|cause| travellers.error(cause))?;
    if let Some(line) = block.header("rowers") {
        let rowers = kinds(&puzzle, line.fields()).map_err(|cause| line.error(cause))?;
        (puzzle.kinds.iter_mut().enumerate())
            .for_each(|(at, kind)| kind.rows = rowers.contains(at));
    }
    if let Some(line) = block.header("times") {
        let times = numbers(line, puzzle.kinds.len(), MAX_VALUE)?;
        (puzzle.kinds.iter_mut().zip(times)).for_each(|(kind, time)| kind.time = time);
    }
    match (block.header("weights"), block.header("load")) {
        (Some(weights), Some(load)) => {
            let weights = numbers(weights, puzzle.kinds.len(), MAX_VALUE)?;
            (puzzle.kinds.iter_mut().zip(weights)).for_each(|(kind, weight)| kind.weight = weight);
            puzzle.load = Some(numbers(load, 1, MAX_VALUE)?[0]);
        }
        (None, None) => {}
        (Some(line), _) | (_, Some(line)) => {
            return Err(line.error("`weights` and `load` go together"));
        }
    }
    if let Some(row) = block.rows.get(MAX_BANS) {
        return Err(row.error(format_args!("there are more than {MAX_BANS} bans")));
    }
    let boatloads = puzzle.boatloads();
    let most = MAX_BOATLOADS.min(MAX_CHECKS / block.rows.len().max(1) as u64);
    if boatloads > most {
        return Err(boat.error(format_args!(
            "the boat can be filled in {boatloads} ways; the most is {most}"
        )));
    }
    for row in &block.rows {
        let ban = ban(&puzzle, row).map_err(|cause| row.error(cause))?;
        puzzle.bans.push(ban);
    }
    Ok(puzzle)
}

fn add_kinds(puzzle: &mut Puzzle, line: &Line) -> Result<(), String> {
    let mut shares = 1;
    for word in line.fields() {
        let (name, count) = name_and_count(word)?;
        let is_word = name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-".contains(c));
        if !is_word || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
            return Err(format!(
                "a name is up to {MAX_NAME_BYTES} bytes of letters, digits, `_` and `-`, not `{name:.40}`"
            ));
        }
        if RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name)) {
            return Err(format!(
                "`{name}` is a word of the bans, and cannot be a name"
            ));
        }
        if puzzle.kind(name).is_some() {
            return Err(format!(
                "`{name}` is listed twice; two alike are `{name}*2`"
            ));
        }
        shares *= u64::from(count) + 1;
        if shares > MAX_SHARES {
            return Err("the travellers can stand on the banks in more than 2^40 ways".to_owned());
        }
        let name = name.to_owned();
        puzzle.kinds.push(Kind {
            name,
            count,
            rows: true,
            time: 1,
            weight: 1,
        });
    }
    if puzzle.kinds.is_empty() {
        return Err("there are no travellers".to_owned());
    }
    Ok(())
}

fn numbers(line: &Line, wanted: usize, most: u32) -> Result<Vec<u32>, InputError> {
    let found = line.fields().count();
    if found != wanted {
        return Err(line.error(format_args!(
            "this line has {found} values, and needs {wanted}"
        )));
    }
    let number = |field: &str| {
        let number = field.parse().ok().filter(|n| (1..=most).contains(n));
        number.ok_or_else(|| {
            line.error(format_args!(
                "`{field:.40}` is not a whole number from 1 to {most}"
            ))
        })
    };
    line.fields().map(number).collect()
}

fn kinds<'a>(puzzle: &Puzzle, names: impl IntoIterator<Item = &'a str>) -> Result<Kinds, String> {
    let mut kinds = 0;
    for name in names {
        let kind = puzzle.kind(name);
        kinds |= 1 << kind.ok_or_else(|| format!("`{name:.40}` is not among the travellers"))?;
    }
    if kinds == 0 {
        return Err("a traveller's name is missing".to_owned());
    }
    Ok(Kinds(kinds))
}

fn starts_ban(line: &Line) -> bool {
    (line.fields().next()).is_some_and(|word| word.eq_ignore_ascii_case("never"))
}

/// `never A with B unless C`, or `never A outnumber B`.
fn ban(puzzle: &Puzzle, line: &Line) -> Result<Ban, String> {
    let words: Vec<&str> = line.fields().skip(1).collect();
    let find = |words: &[&str], wanted| words.iter().position(|w| w.eq_ignore_ascii_case(wanted));
    let (words, unless) = match find(&words, "unless") {
        Some(at) => (
            &words[..at],
            kinds(puzzle, words[at + 1..].iter().copied())?,
        ),
        None => (&words[..], Kinds::default()),
    };
    let outnumber = find(words, "outnumber").or(find(words, "outnumbers"));
    let (at, relation) = match (find(words, "with"), outnumber) {
        (Some(at), None) => (at, Relation::With),
        (None, Some(at)) => (at, Relation::Outnumber),
        _ => return Err("a ban has either `with` or `outnumber`".to_owned()),
    };
    let these = kinds(puzzle, words[..at].iter().copied())?;
    let those = kinds(puzzle, words[at + 1..].iter().copied())?;
    if these.0 & those.0 != 0 {
        return Err("the same traveller is on both sides of the ban".to_owned());
    }
    Ok(Ban {
        these,
        relation,
        those,
        unless,
    })
}

pub(super) fn print(puzzle: &Puzzle) -> String {
    let travellers = puzzle.names(puzzle.everyone()).join(" ");
    let mut text = format!("travellers: {travellers}\nboat: {}\n", puzzle.seats);
    let list = |item: fn(&Kind) -> Option<String>| {
        puzzle
            .kinds
            .iter()
            .filter_map(item)
            .collect::<Vec<_>>()
            .join(" ")
    };
    if puzzle.kinds.iter().any(|kind| !kind.rows) {
        text += &format!(
            "rowers: {}\n",
            list(|kind| kind.rows.then(|| kind.name.clone()))
        );
    }
    if puzzle.kinds.iter().any(|kind| kind.time != 1) {
        text += &format!("times: {}\n", list(|kind| Some(kind.time.to_string())));
    }
    if let Some(load) = puzzle.load {
        text += &format!(
            "weights: {}\nload: {load}\n",
            list(|kind| Some(kind.weight.to_string()))
        );
    }
    (puzzle.bans.iter()).fold(text, |text, ban| text + &print_ban(puzzle, ban) + "\n")
}

pub(super) fn print_ban(puzzle: &Puzzle, ban: &Ban) -> String {
    let names = |kinds: Kinds| {
        let counts = (0..puzzle.kinds.len()).map(|kind| kinds.contains(kind).into());
        puzzle.names(counts).join(" ")
    };
    let relation = match ban.relation {
        Relation::With => "with",
        Relation::Outnumber => "outnumber",
    };
    let text = format!("never {} {relation} {}", names(ban.these), names(ban.those));
    match ban.unless {
        Kinds(0) => text,
        unless => format!("{text} unless {}", names(unless)),
    }
}
