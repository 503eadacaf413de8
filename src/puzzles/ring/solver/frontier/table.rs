//! Counts of any length, and the loops that fill a table of them from a plan.

use num_bigint::BigUint;

use super::plan::{Band, Fill, NO_TERM, Plan};
use crate::search::{Account, Budget, Limit, discard_vec};

/// The limbs that are first written between two looks at the clock.
const LIMBS_PER_CHECK: usize = 1 << 18;

/// Counts of `limbs` words each, the least significant first.
pub(super) struct Table<'a> {
    /// Never shrinks, so only a prefix may be in use.
    words: Vec<u64>,
    entries: usize,
    pub(super) limbs: usize,
    account: Account<'a>,
    budget: &'a Budget,
}

impl<'a> Table<'a> {
    /// The table that holds a single 1.
    pub(super) fn unit(budget: &'a Budget) -> Result<Self, Limit> {
        let mut account = budget.account();
        Ok(Self {
            words: account.filled(1, 1)?,
            entries: 1,
            limbs: 1,
            account,
            budget,
        })
    }

    /// Makes room for new contents, which the caller is to write in full.
    pub(super) fn reshape(&mut self, entries: usize, limbs: usize) -> Result<&mut [u64], Limit> {
        let needed = entries.saturating_mul(limbs);
        let more = needed.saturating_sub(self.words.len());
        self.account.reserve(&mut self.words, more)?;
        while self.words.len() < needed {
            self.budget.check()?;
            self.words
                .resize(needed.min(self.words.len() + LIMBS_PER_CHECK), 0);
        }
        (self.entries, self.limbs) = (entries, limbs);
        Ok(&mut self.words[..needed])
    }

    fn counts(&self) -> impl Iterator<Item = &[u64]> {
        self.words.chunks_exact(self.limbs).take(self.entries)
    }

    /// Becomes a copy of `narrow` with one more limb.
    pub(super) fn widen_from(&mut self, narrow: &Self) -> Result<(), Limit> {
        let (budget, limbs) = (self.budget, narrow.limbs);
        let wide = self
            .reshape(narrow.entries, limbs + 1)?
            .chunks_exact_mut(limbs + 1);
        for (at, (wide, count)) in wide.zip(narrow.counts()).enumerate() {
            for (at, limb) in wide.iter_mut().enumerate() {
                *limb = count.get(at).copied().unwrap_or(0);
            }
            if at.is_multiple_of(LIMBS_PER_CHECK) {
                budget.check()?;
            }
        }
        Ok(())
    }

    pub(super) fn sum(&self) -> BigUint {
        let value =
            |count: &[u64]| (count.iter()).rfold(BigUint::ZERO, |high, &limb| (high << 64) + limb);
        self.counts().map(value).sum()
    }

    /// Computes `band` of the table that follows this one, and says whether a count overflowed.
    pub(super) fn fill(&self, plan: &Plan, band: &Band, out: &mut [u64]) -> bool {
        // A constant length lets the compiler unroll the chain of carries.
        match self.limbs {
            1 => fill(&self.words, plan, band, out, 1),
            2 => fill(&self.words, plan, band, out, 2),
            3 => fill(&self.words, plan, band, out, 3),
            limbs => fill(&self.words, plan, band, out, limbs),
        }
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        let bytes = size_of_val(&self.words[..]);
        discard_vec(std::mem::take(&mut self.words), bytes);
    }
}

#[inline(always)]
fn fill(old: &[u64], plan: &Plan, band: &Band, out: &mut [u64], limbs: usize) -> bool {
    let mut overflow = false;
    match band.fill {
        Fill::Sums { first_chain } => {
            let rows = out.chunks_exact_mut(band.width * limbs);
            for (row, &chain) in rows.zip(&plan.chains[first_chain..]) {
                overflow |= sum_chain(old, plan, chain, row, limbs);
            }
        }
        Fill::Turn { tile, first_column } => {
            if plan.tiles[tile].len() < band.width {
                out.fill(0);
            }
            for &(column, offset) in &plan.tiles[tile] {
                for row in 0..band.rows {
                    let count = &old[(offset + first_column + row) * limbs..][..limbs];
                    let at = (row * band.width + column as usize) * limbs;
                    out[at..at + limbs].copy_from_slice(count);
                }
            }
        }
    }
    overflow
}

#[inline(always)]
fn sum_chain(old: &[u64], plan: &Plan, mut chain: u32, row: &mut [u64], limbs: usize) -> bool {
    let (mut blank, mut overflow) = (true, false);
    while chain != NO_TERM {
        let term = &plan.terms[chain as usize];
        chain = term.next;
        let width = term.width as usize;
        let source = &old[term.offset * limbs..][..width * limbs];
        if std::mem::take(&mut blank) {
            if term.map.is_none() {
                let (copied, rest) = row.split_at_mut(source.len());
                copied.copy_from_slice(source);
                rest.fill(0);
                continue;
            }
            row.fill(0);
        }
        let mut add_column = |from: usize, to: usize| {
            overflow |= add(
                &mut row[to * limbs..][..limbs],
                &source[from * limbs..][..limbs],
            );
        };
        match term.map.map(|map| &plan.maps[map as usize][..width]) {
            Some(map) => (0..width).for_each(|column| add_column(column, map[column] as usize)),
            None => (0..width).for_each(|column| add_column(column, column)),
        }
    }
    overflow
}

/// Returns the carry out of the last limb.
#[inline(always)]
fn add(sum: &mut [u64], count: &[u64]) -> bool {
    let mut carry = false;
    for at in 0..count.len() {
        let (partial, first) = sum[at].overflowing_add(count[at]);
        let (total, second) = partial.overflowing_add(u64::from(carry));
        (sum[at], carry) = (total, first | second);
    }
    carry
}
