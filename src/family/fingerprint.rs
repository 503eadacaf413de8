//! An instance's identity across files, formats, machines and releases.

use std::fmt;

use xxhash_rust::xxh3::xxh3_128;

/// A hash of all that decides an instance's answer. Stored results depend on it, so what a family
/// feeds it must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Fingerprint(pub(crate) u128);

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Lays out an instance's parts the same way on every machine.
pub(crate) struct Fingerprinter(Vec<u8>);

impl Fingerprinter {
    pub(crate) fn new(family: &str) -> Self {
        Self(Vec::with_capacity(256)).bytes(family.as_bytes())
    }

    pub(crate) fn number(mut self, number: u64) -> Self {
        self.0.extend(number.to_le_bytes());
        self
    }

    pub(crate) fn numbers(self, numbers: impl ExactSizeIterator<Item = u64>) -> Self {
        let counted = self.number(numbers.len() as u64);
        numbers.fold(counted, Self::number)
    }

    pub(crate) fn bytes(mut self, bytes: &[u8]) -> Self {
        self = self.number(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
        self
    }

    pub(crate) fn finish(self) -> Fingerprint {
        Fingerprint(xxh3_128(&self.0))
    }
}
