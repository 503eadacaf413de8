//! Rules that `--rule` sets for boards that do not state them.

use std::collections::BTreeMap;

use crate::family::Registry;

/// Says what is wrong with the value of a rule that takes free text.
type Check = fn(&str) -> Result<(), String>;

/// A rule of a family.
#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) key: &'static str,
    /// In lower case, the default first. A rule that takes free text has none.
    pub(crate) values: &'static [&'static str],
    /// For free text: its form as the help shows it, and its check.
    text: Option<(&'static str, Check)>,
}

impl Rule {
    /// A rule that is one of `values`, which are in lower case with the default first.
    pub(crate) const fn choice(key: &'static str, values: &'static [&'static str]) -> Self {
        Self {
            key,
            values,
            text: None,
        }
    }

    /// A rule that takes any text that passes `check`, with its spaces and letter case as typed.
    pub(crate) const fn text(key: &'static str, form: &'static str, check: Check) -> Self {
        Self {
            key,
            values: &[],
            text: Some((form, check)),
        }
    }

    /// The choice that `typed` spells, in any letter case, or a message that lists the right ones.
    pub(crate) fn parse(&self, typed: &str) -> Result<&'static str, String> {
        let known = (self.values.iter()).find(|value| value.eq_ignore_ascii_case(typed.trim()));
        known.copied().ok_or_else(|| {
            let (key, values) = (self.key, self.values.join(" or "));
            format!("`{key}` is {values}, not `{typed:.40}`")
        })
    }

    /// `typed` as it is stored, if it is a value of this rule.
    pub(crate) fn accept<'a>(&self, typed: &'a str) -> Result<&'a str, String> {
        match self.text {
            Some((_, check)) => check(typed).map(|()| typed),
            None => self.parse(typed),
        }
    }

    fn usage(&self) -> String {
        match self.text {
            Some((form, _)) => format!("{}={form}", self.key),
            None => format!("{}={}", self.key, self.values.join("|")),
        }
    }
}

/// The rules given on the command line.
///
/// Two families may have a rule of one key, as Sokoban and ring have `symbols`. A value then holds
/// for those of them whose rule it fits, so that one run can still read both families.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules(BTreeMap<&'static str, String>);

impl Rules {
    /// Checks each key and value against the families of `registry`. The last of a key counts.
    pub(crate) fn from_pairs(
        registry: &Registry,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, String> {
        let mut rules = Self::default();
        for (key, value) in pairs {
            rules.set(registry, key.as_ref().trim(), value.as_ref())?;
        }
        Ok(rules)
    }

    /// The keys and values of `KEY=VALUE` or `KEY=VALUE,KEY=VALUE`. A comma that no key follows is
    /// part of a value, because it may be a board's symbol.
    pub(crate) fn split(typed: &str) -> Vec<(String, String)> {
        let is_key = |key: &str| {
            key.len() > 2 && key.bytes().all(|it| it.is_ascii_alphabetic() || it == b'-')
        };
        let mut pairs: Vec<(String, String)> = Vec::new();
        for part in typed.split(',') {
            match (part.split_once('='), pairs.last_mut()) {
                (Some((key, value)), last) if last.is_none() || is_key(key.trim()) => {
                    pairs.push((key.trim().to_owned(), value.to_owned()));
                }
                (_, Some((_, value))) => value.extend([",", part]),
                (_, None) => pairs.push((part.to_owned(), String::new())),
            }
        }
        pairs
    }

    fn set(&mut self, registry: &Registry, key: &str, typed: &str) -> Result<(), String> {
        let mut faults = Vec::new();
        for rule in (registry.rules()).filter(|rule| rule.key.eq_ignore_ascii_case(key)) {
            match rule.accept(typed) {
                Ok(value) => {
                    self.0.insert(rule.key, value.to_owned());
                    return Ok(());
                }
                Err(fault) => faults.push(fault),
            }
        }
        if faults.is_empty() {
            let known: Vec<_> = registry.rules().map(Rule::usage).collect();
            return Err(format!("the rules are {}", known.join(", ")));
        }
        Err(faults.join("; "))
    }

    /// These rules, and those of `defaults` whose keys are not among them.
    pub(crate) fn or(self, mut defaults: Self) -> Self {
        defaults.0.extend(self.0);
        defaults
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|(&key, value)| (key, value.as_str()))
    }

    /// The value of a [`Rule::choice`].
    pub(crate) fn get(&self, rule: &Rule) -> &'static str {
        self.stated(rule).unwrap_or(rule.values[0])
    }

    /// The value of a [`Rule::choice`], if one was given.
    pub(crate) fn stated(&self, rule: &Rule) -> Option<&'static str> {
        rule.parse(self.0.get(rule.key)?).ok()
    }

    /// The value of a [`Rule::text`], if one was given that fits it.
    pub(crate) fn text(&self, rule: &Rule) -> Option<&str> {
        rule.accept(self.0.get(rule.key)?).ok()
    }
}

#[cfg(test)]
impl Rules {
    /// What `--rule typed` gives.
    pub(crate) fn typed(typed: &str) -> Self {
        let pairs = Self::split(typed).into_iter();
        let pairs = pairs.filter(|(key, _)| !key.is_empty());
        Self::from_pairs(&Registry::built_in(), pairs).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_text_keeps_its_spaces_commas_and_case() {
        let rules = Rules::typed("Border= NO ,symbols= ,.B=&%,gravity=down");
        assert_eq!(
            Vec::from_iter(rules.iter()),
            [
                ("border", "no"),
                ("gravity", "down"),
                ("symbols", " ,.B=&%")
            ]
        );
    }

    #[test]
    fn a_bad_rule_says_what_to_write() {
        for (typed, words) in [
            ("border=no,gravty=down", "gravity=none|down"),
            ("border", "yes or no"),
            ("symbols=#@$", "seven"),
            ("symbols=##.$*@+", "twice"),
        ] {
            let fault = Rules::from_pairs(&Registry::built_in(), Rules::split(typed)).unwrap_err();
            assert!(fault.contains(words), "{typed}: {fault}");
        }
    }
}
