//! Half of the frontier: the edges that cross from finished cells to unfinished ones.

/// The plugs that a word holds.
pub(super) const MAX_PLUGS: usize = 64;

/// What crosses the frontier at one place. Pieces of the line cannot cross each other, so the two
/// plugs of each pair up like brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Plug {
    Empty,
    Open,
    Close,
    /// A piece whose other end is an end of the path.
    Loose,
}

/// Plugs from left to right, two bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Word(u128);

/// All that one half needs to know of the other. Halves pair up class by class, so a table of such
/// pairs is dense.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Class {
    unmatched: i8,
    loose: u8,
    /// Plugs on one colour less those on the other. The finished cells fix the whole frontier's.
    charge: i8,
}

/// A change to the partner of a bracket, which lies in the other half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Rewrite {
    bracket: Plug,
    /// How deeply the bracket is nested where the halves meet.
    depth: u8,
    partner_becomes: Plug,
}

impl Word {
    #[inline]
    pub(super) fn get(self, at: usize) -> Plug {
        [Plug::Empty, Plug::Open, Plug::Close, Plug::Loose][(self.0 >> (2 * at)) as usize & 3]
    }

    #[inline]
    pub(super) fn with(self, at: usize, plug: Plug) -> Self {
        Self(self.0 & !(3 << (2 * at)) | (plug as u128) << (2 * at))
    }

    pub(super) fn prepended(self, plug: Plug) -> Self {
        Self(self.0 << 2 | plug as u128)
    }

    fn len(self) -> usize {
        (u128::BITS - self.0.leading_zeros()).div_ceil(2) as usize
    }

    pub(super) fn class(self) -> Class {
        const LOW_BITS: u128 = u128::MAX / 3;
        const EVEN_PLUGS: u128 = u128::MAX / 15;
        let (low, high) = (self.0 & LOW_BITS, self.0 >> 1 & LOW_BITS);
        let count = |bits: u128| bits.count_ones() as i8;
        Class {
            unmatched: count(low) - count(high),
            loose: count(low & high) as u8,
            charge: count((low | high) & EVEN_PLUGS) - count((low | high) & !EVEN_PLUGS),
        }
    }

    /// Changes the partner of a `bracket` that stood at `at`, or says how the other half must.
    pub(super) fn relink(self, at: usize, bracket: Plug, becomes: Plug) -> (Self, Option<Rewrite>) {
        let found = match bracket {
            Plug::Open => self.partner(at + 1..self.len(), bracket, 1),
            _ => self.partner((0..at).rev(), bracket, 1),
        };
        let rewrite = |depth| Rewrite {
            bracket,
            depth,
            partner_becomes: becomes,
        };
        match found {
            Ok(partner) => (self.with(partner, becomes), None),
            Err(depth) => (self, Some(rewrite(depth))),
        }
    }

    pub(super) fn rewritten(self, rewrite: Rewrite) -> Self {
        let Rewrite { bracket, depth, .. } = rewrite;
        let partner = match bracket {
            Plug::Open => self.partner(0..self.len(), bracket, depth),
            _ => self.partner((0..self.len()).rev(), bracket, depth),
        };
        let partner = partner.expect("the halves' brackets match");
        self.with(partner, rewrite.partner_becomes)
    }

    /// The place at which `depth` unmatched `bracket`s are all closed, or how many remain.
    fn partner(
        self,
        places: impl Iterator<Item = usize>,
        bracket: Plug,
        mut depth: u8,
    ) -> Result<usize, u8> {
        for at in places {
            match self.get(at) {
                Plug::Empty | Plug::Loose => {}
                plug if plug == bracket => depth += 1,
                _ if depth == 1 => return Ok(at),
                _ => depth -= 1,
            }
        }
        Err(depth)
    }
}
