//! The families and variants that one program knows.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::{Family, Instance, Outcome, Request, Rule, VariantInfo};
use crate::search::{Budget, Limit};

/// The solver of a variant that was added to a family from outside it.
pub(crate) type SolveFn =
    dyn Fn(&dyn Instance, &Request, &Budget) -> Result<Outcome, Limit> + Send + Sync;

/// A variant that is not in its family's own table.
#[derive(Clone)]
pub(crate) struct AddedVariant {
    pub(crate) family: &'static str,
    pub(crate) info: &'static VariantInfo,
    pub(crate) solve: Arc<SolveFn>,
}

/// The puzzle families and variants that a program knows, and the way in to all that the
/// `puzzlemill` command does.
///
/// Start from [`Registry::built_in`]. A clone is cheap.
#[derive(Clone)]
pub struct Registry {
    pub(crate) families: Vec<&'static dyn Family>,
    pub(crate) added: Vec<AddedVariant>,
}

impl Registry {
    pub(crate) fn new(families: &[&'static dyn Family]) -> Self {
        Self {
            families: families.to_vec(),
            added: Vec::new(),
        }
    }

    /// The names of the families.
    pub fn families(&self) -> Vec<&'static str> {
        self.families.iter().map(|family| family.name()).collect()
    }

    /// The family called `name` in any letter case, or a message that lists the families.
    pub(crate) fn family(&self, name: &str) -> Result<&'static dyn Family, String> {
        let mut families = self.families.iter().copied();
        let found = families.find(|family| family.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let known = self.families().join(", ");
            format!("there is no family `{name}`; the families are {known}")
        })
    }

    /// The family of text that comes with no file name to go by: the first, which is Sokoban.
    pub(crate) fn default_family(&self) -> &'static dyn Family {
        self.families[0]
    }

    /// The family whose extension `path` has.
    pub(crate) fn owner(&self, path: &Path) -> Option<&'static dyn Family> {
        let mut families = self.families.iter().copied();
        families.find(|family| family.claims(path))
    }

    /// The variants of `family`: its own, then those that were added.
    pub(crate) fn variants_of(&self, family: &dyn Family) -> Vec<&'static VariantInfo> {
        let added = (self.added.iter()).filter(|added| added.family == family.name());
        let mut variants = family.variants();
        variants.extend(added.map(|added| added.info));
        variants
    }

    /// Every variant, with its family.
    pub(crate) fn variants(
        &self,
    ) -> impl Iterator<Item = (&'static dyn Family, &'static VariantInfo)> {
        self.families.iter().flat_map(|&family| {
            let variants = self.variants_of(family).into_iter();
            variants.map(move |info| (family, info))
        })
    }

    /// The rules of every family.
    pub(crate) fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        self.families.iter().flat_map(|family| family.rules())
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Registry").field(&self.families()).finish()
    }
}
