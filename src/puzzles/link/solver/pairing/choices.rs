//! The couples chosen so far, and the nogoods: sets of couples that no clearance holds together.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::table::{Couple, Pack, TileId};
use crate::search::{Account, Budget, Limit};

const SINGLE: TileId = TileId::MAX;

/// A couple that occurs in some nogood.
#[derive(Default)]
struct Member {
    kind: usize,
    nogoods: Vec<u32>,
    /// The nogoods that lack only this couple.
    bans: u32,
}

struct Nogood {
    /// How many of its members are not chosen: never 0.
    missing: u32,
    /// The XOR of their numbers, which names the last of them.
    missing_sum: u32,
}

pub(super) struct Choices<'a> {
    pack: &'a Pack,
    partners: Vec<TileId>,
    numbers: HashMap<Couple, u32, FxBuildHasher>,
    members: Vec<Member>,
    nogoods: Vec<Nogood>,
    account: Account<'a>,
}

impl<'a> Choices<'a> {
    pub(super) fn new(pack: &'a Pack, budget: &'a Budget) -> Self {
        Self {
            pack,
            partners: vec![SINGLE; pack.cells.len()],
            numbers: HashMap::default(),
            members: Vec::new(),
            nogoods: Vec::new(),
            account: budget.account(),
        }
    }

    /// In a kind of four, to choose a couple is to choose the other two as well.
    #[inline]
    fn twin(&self, [a, b]: Couple) -> Option<Couple> {
        let tiles = self.pack.tiles(self.pack.kind(a));
        (tiles.len() == 4).then(|| {
            let others = 0b1111u32 ^ (1 << (a - tiles.start)) ^ (1 << (b - tiles.start));
            [others.trailing_zeros(), others.ilog2()].map(|offset| tiles.start + offset)
        })
    }

    /// Twins go by one name, so that what is learnt of either holds for both.
    #[inline]
    fn name(&self, couple: Couple) -> Couple {
        self.twin(couple).map_or(couple, |twin| twin.min(couple))
    }

    #[inline]
    fn member(&self, couple: Couple) -> Option<u32> {
        if self.members.is_empty() {
            return None;
        }
        self.numbers.get(&self.name(couple)).copied()
    }

    /// Whether there is nothing to choose: the two are partners already, or alone of their kind.
    #[inline]
    pub(super) fn is_settled(&self, [a, b]: Couple) -> bool {
        self.partners[a as usize] == b || self.pack.tiles(self.pack.kind(a)).len() == 2
    }

    #[inline]
    pub(super) fn allows(&self, couple: Couple) -> bool {
        let is_free = || {
            couple
                .iter()
                .all(|&tile| self.partners[tile as usize] == SINGLE)
        };
        let is_banned = |member: u32| self.members[member as usize].bans > 0;
        self.is_settled(couple) || (is_free() && !self.member(couple).is_some_and(is_banned))
    }

    /// `couple` is allowed and not settled.
    pub(super) fn choose(&mut self, couple: Couple) {
        for [a, b] in [couple].into_iter().chain(self.twin(couple)) {
            (self.partners[a as usize], self.partners[b as usize]) = (b, a);
        }
        let Some(member) = self.member(couple) else {
            return;
        };
        for at in 0..self.members[member as usize].nogoods.len() {
            let nogood = &mut self.nogoods[self.members[member as usize].nogoods[at] as usize];
            nogood.missing -= 1;
            nogood.missing_sum ^= member;
            if nogood.missing == 1 {
                self.members[nogood.missing_sum as usize].bans += 1;
            }
        }
    }

    /// Takes a choice back, and names each kind in which more couples are now allowed.
    pub(super) fn release(&mut self, couple: Couple, mut widened: impl FnMut(usize)) {
        for tile in [couple].into_iter().chain(self.twin(couple)).flatten() {
            self.partners[tile as usize] = SINGLE;
        }
        widened(self.pack.kind(couple[0]));
        let Some(member) = self.member(couple) else {
            return;
        };
        for at in 0..self.members[member as usize].nogoods.len() {
            let nogood = &mut self.nogoods[self.members[member as usize].nogoods[at] as usize];
            if nogood.missing == 1 {
                let banned = &mut self.members[nogood.missing_sum as usize];
                banned.bans -= 1;
                if banned.bans == 0 {
                    widened(banned.kind);
                }
            }
            nogood.missing += 1;
            nogood.missing_sum ^= member;
        }
    }

    /// Records a nogood, none of whose couples is chosen at present.
    pub(super) fn forbid(&mut self, couples: &[Couple]) -> Result<(), Limit> {
        let (id, mut missing_sum) = (self.nogoods.len() as u32, 0);
        for &couple in couples {
            let (name, next) = (self.name(couple), self.members.len() as u32);
            self.account.reserve_entry(&mut self.numbers)?;
            let number = *self.numbers.entry(name).or_insert(next);
            if number == next {
                let kind = self.pack.kind(couple[0]);
                let member = Member {
                    kind,
                    ..Member::default()
                };
                self.account.push(&mut self.members, member)?;
            }
            let member = &mut self.members[number as usize];
            member.bans += u32::from(couples.len() == 1);
            self.account.push(&mut member.nogoods, id)?;
            missing_sum ^= number;
        }
        let missing = couples.len() as u32;
        self.account.push(
            &mut self.nogoods,
            Nogood {
                missing,
                missing_sum,
            },
        )
    }
}
