//! The `sokoban` family.

#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;

use super::frame::{Family, InputError, Rules, Sink, Source, VariantInfo};

pub(crate) struct Sokoban;

impl Family for Sokoban {
    fn name(&self) -> &'static str {
        "sokoban"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }
    fn variants(&self) -> Vec<&'static VariantInfo> {
        Vec::new()
    }
    fn read(&self, _: &mut Source, _: &Rules, _: &mut Sink) -> Result<(), InputError> {
        Ok(())
    }
}
