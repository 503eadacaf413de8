//! The `war-chess` family.

pub mod api;
#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;

use super::frame::{Family, InputError, Rules, Sink, Source, VariantInfo};

pub(crate) struct WarChess;

impl Family for WarChess {
    fn name(&self) -> &'static str {
        "war-chess"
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
