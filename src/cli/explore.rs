//! `explore`: the size of each layer of a state space.

use anyhow::{Result, bail};

use super::output::{Output, complain};
pub(super) use super::pick::Pick as Arguments;
use crate::corpus::catch_panic;
use crate::family::Registry;

pub(super) fn execute(registry: &Registry, arguments: Arguments) -> Result<u8> {
    let contenders = arguments.search.contenders(registry)?;
    let (item, limits) = (arguments.item(registry)?, arguments.limits()?);
    let instance = match item.instance() {
        Ok(instance) => instance,
        Err((status, why)) => {
            complain(status.name(), why);
            return Ok(super::INVALID_INPUT);
        }
    };
    let budget = limits.budget(limits.threads);
    let layers = match catch_panic(|| instance.explore(&contenders[0].request, &budget)) {
        Ok(Some(Ok(layers))) => layers,
        Ok(Some(Err(limit))) => match limits.interrupt.exit_status() {
            Some(status) => return Ok(status),
            None => bail!(
                "{limit} after {} expansions, before the walk was complete",
                budget.usage().expanded
            ),
        },
        Ok(None) => bail!(
            "{}: this kind of instance has no state space to explore",
            item.file.label
        ),
        Err(panic) => {
            complain("crashed", format_args!("the search {panic}"));
            return Ok(super::FAILED);
        }
    };
    Output::with(|output| {
        output.write("depth,states\n")?;
        layers
            .iter()
            .enumerate()
            .try_for_each(|(depth, states)| output.write(format!("{depth},{states}\n")))
    })?;
    Ok(0)
}
