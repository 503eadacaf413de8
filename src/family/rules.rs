//! Rules that `--rule` sets for boards that do not state them.

use std::collections::BTreeMap;

/// A rule of a family.
#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) key: &'static str,
    /// In lower case, the default first.
    pub(crate) values: &'static [&'static str],
}

impl Rule {
    /// The value that `typed` spells, in any letter case, or a message that lists the right ones.
    pub(crate) fn parse(&self, typed: &str) -> Result<&'static str, String> {
        let known = self
            .values
            .iter()
            .find(|value| value.eq_ignore_ascii_case(typed));
        known.copied().ok_or_else(|| {
            format!(
                "`{}` is {}, not `{typed}`",
                self.key,
                self.values.join(" or ")
            )
        })
    }
}

/// The rules given on the command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules(pub(crate) BTreeMap<&'static str, &'static str>);

impl Rules {
    pub(crate) fn get(&self, rule: &Rule) -> &'static str {
        self.0.get(rule.key).copied().unwrap_or(rule.values[0])
    }
}
