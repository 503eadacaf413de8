//! `--index`: which instances of each file a run takes.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The end of a range that is written without one, as in `10-`.
const OPEN_END: u64 = u64::MAX;

/// Positions in a file, from 1. The ranges are sorted and apart, so equal sets are spelt alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Indices(Vec<RangeInclusive<u64>>);

impl Indices {
    pub(crate) fn contains(&self, index: u64) -> bool {
        let next = self.0.partition_point(|range| *range.end() < index);
        self.0.get(next).is_some_and(|range| range.contains(&index))
    }

    /// Whether no position from `index` on is among these.
    pub(crate) fn ends_before(&self, index: u64) -> bool {
        self.0.last().is_none_or(|range| *range.end() < index)
    }

    /// The greatest position that is written out.
    pub(crate) fn last_named(&self) -> u64 {
        self.0.last().map_or(0, |range| match *range.end() {
            OPEN_END => *range.start(),
            end => end,
        })
    }
}

impl FromStr for Indices {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let first: u64 = first.trim().parse().ok()?;
            let last = match last.trim() {
                "" => OPEN_END,
                last => last.parse().ok()?,
            };
            (1..=last).contains(&first).then_some(first..=last)
        };
        let typed: Option<Vec<_>> = text.split(',').map(range).collect();
        let mut typed =
            typed.ok_or("expected positions from 1 and rising ranges, as in 3,10-20")?;
        tiny_sort::stable::sort_by_key(&mut typed, |range| *range.start());
        typed.dedup_by(|next, kept| {
            let touches = *next.start() <= kept.end().saturating_add(1);
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Ok(Self(typed))
    }
}

impl Display for Indices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |range: &RangeInclusive<u64>| match (*range.start(), *range.end()) {
            (first, OPEN_END) => format!("{first}-"),
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(spell)).join(","))
    }
}

impl TryFrom<String> for Indices {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Indices> for String {
    fn from(indices: Indices) -> Self {
        indices.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_sets_are_spelt_alike_and_nonsense_is_refused() {
        let indices: Indices = "30-, 10 - 20,3,12-14,21,3".parse().unwrap();
        assert_eq!(indices.to_string(), "3,10-21,30-");
        let members = [2, 3, 4, 10, 21, 22, 99].map(|index| indices.contains(index));
        assert_eq!(members, [false, true, false, true, true, false, true]);
        for typed in ["", "0", "5-3", "-3", "1,,2", "a", "1-2-3"] {
            assert!(typed.parse::<Indices>().is_err(), "{typed}");
        }
    }
}
