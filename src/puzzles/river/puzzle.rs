//! Who is to cross, in what boat, and who may not be left with whom.

/// The most of one kind, and the most seats.
pub(super) const MAX_COUNT: u32 = 10_000;
/// The most that a time, a weight or a load may be.
pub(super) const MAX_VALUE: u32 = 100_000;
/// The most ways to share the travellers between the banks, which allows 40 different ones.
pub(super) const MAX_SHARES: u64 = 1 << 40;
pub(super) const MAX_BANS: usize = 2000;
/// The most boatloads, and the most boatloads times bans. All are tried from every state, and more
/// would make one expansion outlast the slack in a time limit.
pub(super) const MAX_BOATLOADS: u64 = 100_000;
pub(super) const MAX_CHECKS: u64 = 2_000_000;

/// Travellers who are all alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Kind {
    pub(super) name: String,
    pub(super) count: u32,
    pub(super) rows: bool,
    /// A crossing takes as long as its slowest traveller.
    pub(super) time: u32,
    pub(super) weight: u32,
}

/// A bit for each kind, by its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Kinds(pub(super) u64);

impl Kinds {
    pub(super) fn contains(self, kind: usize) -> bool {
        self.0 >> kind & 1 == 1
    }
}

/// The numbers are part of fingerprints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    /// Some of each are there.
    With = 0,
    /// Some of each are there, and more of the first.
    Outnumber = 1,
}

/// What may not happen on either bank or in the boat, unless one of some kinds is there too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ban {
    pub(super) these: Kinds,
    pub(super) relation: Relation,
    pub(super) those: Kinds,
    pub(super) unless: Kinds,
}

/// Everyone starts on the near bank with the boat, and is to end on the far one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Puzzle {
    pub(super) kinds: Vec<Kind>,
    pub(super) seats: u32,
    /// The most weight that the boat bears.
    pub(super) load: Option<u32>,
    pub(super) bans: Vec<Ban>,
}

impl Puzzle {
    /// The position of the kind called `name`, in any letter case.
    pub(super) fn kind(&self, name: &str) -> Option<usize> {
        let fold = |name| str::chars(name).flat_map(char::to_lowercase);
        self.kinds
            .iter()
            .position(|kind| fold(&kind.name).eq(fold(name)))
    }

    /// How many there are of each kind.
    pub(super) fn everyone(&self) -> Vec<u32> {
        self.kinds.iter().map(|kind| kind.count).collect()
    }

    /// In how many ways the boat's seats can be filled, lawful or not.
    pub(super) fn boatloads(&self) -> u64 {
        let lightest = self.kinds.iter().map(|kind| kind.weight).min().unwrap_or(1);
        let seats = self.seats.min(self.load.unwrap_or(u32::MAX) / lightest);
        // The ways to take up to each number of seats with the kinds so far.
        let mut ways = vec![1u64; seats as usize + 1];
        for kind in &self.kinds {
            let (before, mut window) = (ways.clone(), 0);
            for taken in 0..ways.len() {
                let too_many = taken.checked_sub(kind.count as usize + 1);
                window = window + before[taken] - too_many.map_or(0, |at| before[at]);
                ways[taken] = window;
            }
        }
        ways[seats as usize]
    }

    /// So many of each kind as `goat` and `cannibal*2`.
    pub(super) fn names(&self, counts: impl IntoIterator<Item = u32>) -> Vec<String> {
        let name = |(kind, count): (&Kind, u32)| match count {
            0 => None,
            1 => Some(kind.name.clone()),
            _ => Some(format!("{}*{count}", kind.name)),
        };
        self.kinds.iter().zip(counts).filter_map(name).collect()
    }
}

/// Reads `goat` or `cannibal*2`.
pub(super) fn name_and_count(word: &str) -> Result<(&str, u32), String> {
    let (name, count) = word.split_once('*').unwrap_or((word, "1"));
    match count.parse() {
        Ok(count @ 1..=MAX_COUNT) => Ok((name, count)),
        _ => Err(format!(
            "in `{word:.40}` the count must be from 1 to {MAX_COUNT}"
        )),
    }
}
