//! A variant as `--algo` names it: one of our algorithms with its parameters, or an outside solver.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use super::external::{Solver, Solvers};
use crate::family::{AddedVariant, Family, Goal, Instance, Outcome, Parameter, Registry, Request};
use crate::search::{Budget, Limit};

#[derive(Clone)]
pub(crate) struct Contender {
    /// The `algo` of its rows.
    pub(crate) label: String,
    pub(crate) request: Request,
    /// The families in which it uses more than one thread under its goal.
    parallel_in: Vec<&'static str>,
    /// The variants of its name that were added to families from outside them.
    added: Vec<AddedVariant>,
    solvers: Arc<Solvers>,
}

impl Contender {
    /// Reads each `name` or `name:key=value:key=value`. A variant that is compared with itself is
    /// `name#2` the second time, because rows are told apart by it.
    pub(crate) fn parse_all(
        registry: &Registry,
        typed: &[String],
        goal: Goal,
        solvers: Solvers,
    ) -> Result<Vec<Self>> {
        let solvers = Arc::new(solvers);
        let typed: Vec<_> = typed.iter().map(|text| text.trim()).collect();
        let contenders = typed.iter().enumerate().map(|(at, text)| {
            let mut contender = Self::parse(registry, text, goal, &solvers)?;
            match typed[..at]
                .iter()
                .filter(|earlier| *earlier == text)
                .count()
            {
                0 => {}
                earlier => contender.label = format!("{text}#{}", earlier + 1),
            }
            Ok(contender)
        });
        contenders.collect()
    }

    fn parse(registry: &Registry, typed: &str, goal: Goal, solvers: &Arc<Solvers>) -> Result<Self> {
        let mut parts = typed.split(':');
        let name = parts.next().unwrap_or_default();
        let namesakes: Vec<_> = registry
            .variants()
            .filter(|(_, info)| info.name == name)
            .collect();
        if let Some(solver) = solvers.get(name) {
            ensure!(
                name == typed,
                "the outside solver `{name}` takes no parameters"
            );
            solver.check_program()?;
        } else if namesakes.is_empty() {
            let ours = registry.variants().map(|(_, info)| info.name);
            let names = list(ours.chain(solvers.names().map(|name| -> &str { name })));
            bail!("there is no algorithm `{name}`; the algorithms are {names}");
        }
        let parameters: Vec<_> = namesakes
            .iter()
            .flat_map(|(_, info)| info.parameters)
            .collect();
        let mut request = Request::new(name, goal);
        for part in parts {
            let (key, value) =
                parse_setting(part, &parameters).map_err(|cause| anyhow!("`{typed}`: {cause}"))?;
            ensure!(
                request.settings.iter().all(|(set, _)| *set != key),
                "`{typed}` sets `{key}` twice"
            );
            request.settings.push((key, value));
        }
        let parallel = namesakes
            .iter()
            .filter(|(_, info)| info.parallel.contains(&goal));
        Ok(Self {
            label: typed.to_owned(),
            request,
            parallel_in: parallel.map(|(family, _)| family.name()).collect(),
            added: (registry.added.iter())
                .filter(|added| added.info.name == name)
                .cloned()
                .collect(),
            solvers: solvers.clone(),
        })
    }

    /// Searches `instance`, which is one of `family`, in this process.
    pub(crate) fn solve(
        &self,
        family: &dyn Family,
        instance: &dyn Instance,
        budget: &Budget,
    ) -> Result<Outcome, Limit> {
        let request = &self.request;
        let Some(added) = self
            .added
            .iter()
            .find(|added| added.family == family.name())
        else {
            return instance.solve(request, budget);
        };
        match added.info.decline(request) {
            Some(declined) => Ok(declined),
            None => (added.solve)(instance, request, budget),
        }
    }

    /// The outside solver that this is, if it is one.
    pub(crate) fn solver(&self) -> Option<&Solver> {
        self.solvers.get(&self.request.algorithm)
    }

    /// How many of `offered` threads it uses on an instance of `family`.
    pub(crate) fn threads(&self, family: &dyn Family, offered: usize) -> usize {
        let is_parallel = || self.solver().is_some() || self.parallel_in.contains(&family.name());
        if offered > 1 && is_parallel() {
            offered
        } else {
            1
        }
    }
}

/// Families may each have a parameter of one name, so a value has to suit all of them.
fn parse_setting(typed: &str, parameters: &[&Parameter]) -> Result<(String, f64), String> {
    let Some((key, value)) = typed.split_once('=') else {
        return Err(format!("a parameter is written `key=value`, not `{typed}`"));
    };
    let namesakes = parameters.iter().filter(|parameter| parameter.key == key);
    let values = namesakes
        .map(|parameter| parameter.parse(value))
        .collect::<Result<Vec<_>, _>>()?;
    match values.first() {
        Some(&value) => Ok((key.to_owned(), value)),
        None if parameters.is_empty() => Err("this algorithm has no parameters".into()),
        None => {
            let keys = list(parameters.iter().map(|parameter| parameter.key));
            Err(format!(
                "there is no parameter `{key}`; the parameters are {keys}"
            ))
        }
    }
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(BTreeSet::from_iter(names)).join(", ")
}
