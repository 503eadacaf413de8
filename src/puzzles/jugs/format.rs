//! `.jugs` files: an instance is a few `key: value` lines.

use super::puzzle::{Amount, MAX_AMOUNT, MAX_JUGS, Puzzle};
use crate::family::{Block, InputError, Line, Rule, Rules};

pub(super) const KEYS: &[&str] = &["capacities", "start", "goal", "tap"];

pub(super) const TAP: Rule = Rule::choice("tap", &["no", "yes"]);
pub(super) const RULES: &[Rule] = &[TAP];

pub(super) fn parse(block: &Block, rules: &Rules) -> Result<Puzzle, InputError> {
    if let Some(row) = block.rows.first() {
        let text = &row.text;
        return Err(row.error(format_args!("`{text:.40}` is not a `key: value` line")));
    }
    let needed =
        |key| (block.header(key)).ok_or_else(|| block.error(format_args!("`{key}` is missing")));
    let line = needed("capacities")?;
    let jugs = line.fields().count();
    if !(1..=MAX_JUGS).contains(&jugs) {
        return Err(line.error(format_args!(
            "there are {jugs} jugs; a puzzle has 1 to {MAX_JUGS}"
        )));
    }
    let capacities = amounts(line, &vec![MAX_AMOUNT; jugs], None)?;
    let tap = block.rule(&TAP, rules)? == "yes";
    let start = match block.header("start") {
        None if tap => vec![0; jugs],
        _ => amounts(needed("start")?, &capacities, None)?,
    };
    let goal = amounts(needed("goal")?, &capacities, Some(None))?;
    Ok(Puzzle {
        capacities,
        start,
        goal,
        tap,
    })
}

/// One amount for each jug, up to its entry in `limits`. `*` stands for `any`, if there is that.
fn amounts<T: From<Amount> + Copy>(
    line: &Line,
    limits: &[Amount],
    any: Option<T>,
) -> Result<Vec<T>, InputError> {
    let (found, jugs) = (line.fields().count(), limits.len());
    if found != jugs {
        return Err(line.error(format_args!(
            "there are {jugs} jugs, but {found} amounts here"
        )));
    }
    let amount = |(jug, (field, &limit)): (usize, (&str, &Amount))| {
        let amount = field.parse().ok().filter(|&amount| amount <= limit);
        let amount = amount.map(T::from).or(any.filter(|_| field == "*"));
        amount.ok_or_else(|| {
            line.error(format_args!(
                "jug {jug} holds a whole number from 0 to {limit}, not `{field:.40}`"
            ))
        })
    };
    (1..).zip(line.fields().zip(limits)).map(amount).collect()
}

pub(super) fn print(puzzle: &Puzzle) -> String {
    let list = |amounts: &[Amount]| amounts.iter().map(Amount::to_string).collect::<Vec<_>>();
    format!(
        "capacities: {}\nstart: {}\ngoal: {}\ntap: {}\n",
        list(&puzzle.capacities).join(" "),
        list(&puzzle.start).join(" "),
        goal(puzzle).join(" "),
        TAP.values[usize::from(puzzle.tap)],
    )
}

pub(super) fn goal(puzzle: &Puzzle) -> Vec<String> {
    let text = |amount: &Option<Amount>| amount.map_or("*".to_owned(), |a| a.to_string());
    puzzle.goal.iter().map(text).collect()
}
