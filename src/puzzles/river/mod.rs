//! The `river` family.

use super::frame::{Family, InputError, Rules, Sink, Source, VariantInfo};

pub(crate) struct River;

impl Family for River {
    fn name(&self) -> &'static str {
        "river"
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
