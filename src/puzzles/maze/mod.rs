//! The `maze` family.

#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;

use super::frame::{Family, InputError, Rules, Sink, Source, VariantInfo};

pub(crate) struct Maze;

impl Family for Maze {
    fn name(&self) -> &'static str {
        "maze"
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
