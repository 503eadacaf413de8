//! What the effort of a run is measured in.

use std::str::FromStr;

use crate::family::by_name;
use crate::report::text::units;

/// What the ratios, the ranking and the plots of a report compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// Wall time.
    #[default]
    Wall,
    /// Processor time, which other work on the machine disturbs less.
    Cpu,
    /// Expansions, which are the same on every machine.
    Expanded,
}

impl Measure {
    pub(crate) const ALL: [Self; 3] = [Self::Wall, Self::Cpu, Self::Expanded];

    /// The word for it in `--measure`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::Cpu => "cpu",
            Self::Expanded => "expanded",
        }
    }

    /// What a sentence calls it.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Wall => "time",
            Self::Cpu => "processor time",
            Self::Expanded => "expansions",
        }
    }

    /// What the name of a CSV column of such figures ends in.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Wall | Self::Cpu => "ms",
            Self::Expanded => "expanded",
        }
    }

    /// The least effort that a row can record. An effort of zero would have no ratio or logarithm.
    pub(crate) fn resolution(self) -> f32 {
        match self {
            Self::Wall | Self::Cpu => 0.001,
            Self::Expanded => 1.0,
        }
    }

    /// The least ratio that counts as a difference. Caches, clock speed and the order of runs shift
    /// every time of one variant by a few percent, which no test over instances can see.
    pub(crate) fn least_ratio(self) -> f64 {
        match self {
            Self::Wall | Self::Cpu => 1.05,
            Self::Expanded => 1.0,
        }
    }

    /// An effort with its unit.
    pub(crate) fn amount(self, effort: f64) -> String {
        match self {
            Self::Wall | Self::Cpu => units::time(effort),
            Self::Expanded => units::counted(effort.round() as u64, "expansion"),
        }
    }
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        by_name(&Self::ALL, Self::name, ["measure", "measures"], text)
    }
}
