//! What every family is built on, and all that the runner and the reports see of one.

mod answers;
mod cancel;
mod error;
mod explorable;
mod fingerprint;
mod game;
mod generator;
mod names;
mod reading;
mod registry;
mod traits;
mod variant;

pub(crate) use answers::film::{Film, Layer, Steps};
pub(crate) use answers::outcome::Outcome;
pub use answers::outcome::Sizes;
pub use answers::rejection::{Reason, Rejection};
pub(crate) use answers::steps::{
    list_items, loose_steps, plain_steps, read_directions, read_steps,
};
pub use cancel::Cancel;
pub use error::{Error, ErrorKind};
pub(crate) use explorable::{Explorable, States};
pub(crate) use fingerprint::{Fingerprint, Fingerprinter};
pub(crate) use game::{
    Bounds, Distances, Effect, Game, Knowledge, Play, PlayRules, Playable, SearchLimits,
};
pub use game::{Distance, LabelOptions};
pub(crate) use generator::{
    Built, Generator, GeneratorInfo, GeneratorOption, OptionKind, OptionValues,
};
pub(crate) use names::by_name;
pub(crate) use reading::arrays::{is_size_line, quoted_rows, size_line};
pub(crate) use reading::blocks::{Block, Dialect, Line, each_block, read_blocks};
pub(crate) use reading::entry::{Entry, Expected, Sink};
pub(crate) use reading::markdown::{heading_text, is_fence, is_rule};
pub(crate) use reading::rules::{Rule, Rules};
pub(crate) use reading::source::{InputError, Source};
pub(crate) use reading::transcript::Transcript;
pub(crate) use reading::words::Words;
pub use registry::Registry;
pub(crate) use registry::{AddedVariant, SolveFn};
pub(crate) use traits::{Export, Family, Instance, one_line};
pub use variant::{Goal, Request};
pub(crate) use variant::{Parameter, Values, Variant, VariantInfo};
