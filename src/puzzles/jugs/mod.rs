//! The `jugs` family.

use super::frame::{Family, InputError, Rules, Sink, Source, VariantInfo};

pub(crate) struct Jugs;

impl Family for Jugs {
    fn name(&self) -> &'static str {
        "jugs"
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
