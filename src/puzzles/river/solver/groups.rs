//! A group of travellers in one word: a field for each kind's count, with a spare bit above it.
//! Groups add and subtract as numbers. The limit on shares keeps the fields within 80 bits.

use crate::puzzles::river::puzzle::{Kinds, Puzzle, Relation};

pub(super) type Group = u128;

/// A ban whose kinds are masks of their fields.
struct Ban {
    these: Group,
    those: Group,
    unless: Group,
    counted: bool,
}

pub(super) struct Groups {
    pub(super) everyone: Group,
    /// By kind: where its field starts, and the field's mask once it is shifted down.
    fields: Vec<(u32, u32)>,
    spare_bits: Group,
    bans: Vec<Ban>,
}

impl Groups {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let (mut fields, mut everyone, mut spare_bits, mut shift) = (Vec::new(), 0, 0, 0);
        for kind in &puzzle.kinds {
            let bits = kind.count.ilog2() + 1;
            fields.push((shift, (1 << bits) - 1));
            everyone |= Group::from(kind.count) << shift;
            spare_bits |= 1 << (shift + bits);
            shift += bits + 1;
        }
        let mask = |kinds: Kinds| -> Group {
            let chosen = (0..fields.len()).filter(|&kind| kinds.contains(kind));
            chosen
                .map(|kind| Group::from(fields[kind].1) << fields[kind].0)
                .sum()
        };
        let bans = puzzle.bans.iter().map(|ban| Ban {
            these: mask(ban.these),
            those: mask(ban.those),
            unless: mask(ban.unless),
            counted: ban.relation == Relation::Outnumber,
        });
        Self {
            everyone,
            spare_bits,
            bans: bans.collect(),
            fields,
        }
    }

    pub(super) fn of(&self, kind: usize, count: u32) -> Group {
        Group::from(count) << self.fields[kind].0
    }

    pub(super) fn count(&self, group: Group, kind: usize) -> u32 {
        let (shift, mask) = self.fields[kind];
        (group >> shift) as u32 & mask
    }

    pub(super) fn counts(&self, group: Group) -> impl Iterator<Item = u32> {
        (0..self.fields.len()).map(move |kind| self.count(group, kind))
    }

    /// A field that is short of `part` borrows its spare bit.
    #[inline]
    pub(super) fn includes(&self, group: Group, part: Group) -> bool {
        ((group | self.spare_bits) - part) & self.spare_bits == self.spare_bits
    }

    #[inline]
    pub(super) fn is_peaceful(&self, group: Group) -> bool {
        let size = |group| self.counts(group).sum::<u32>();
        !self.bans.iter().any(|ban| {
            let (these, those) = (group & ban.these, group & ban.those);
            let exposed = these != 0 && those != 0 && group & ban.unless == 0;
            exposed && (!ban.counted || size(these) > size(those))
        })
    }
}
