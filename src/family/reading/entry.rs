//! What a reader yields for each instance of a file.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::family::{InputError, Instance};

/// Takes a file's entries in order. `Break` asks the reader to stop.
pub(crate) type Sink<'a> = dyn FnMut(Entry) -> ControlFlow<()> + 'a;

/// An instance, or why it is invalid, with what its file says about it.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) title: String,
    pub(crate) instance: Result<Arc<dyn Instance>, InputError>,
    /// Answers that the format itself carries: a published length, a contest's `.out` file.
    pub(crate) expected: Option<Box<Expected>>,
    /// Solutions stored with the instance, for `verify`.
    pub(crate) solutions: Vec<String>,
}

impl Entry {
    pub(crate) fn new(
        title: String,
        instance: Result<impl Instance + 'static, InputError>,
    ) -> Self {
        Self {
            title,
            instance: instance.map(|instance| Arc::new(instance) as Arc<dyn Instance>),
            expected: None,
            solutions: Vec::new(),
        }
    }

    pub(crate) fn invalid(fault: InputError) -> Self {
        Self {
            title: String::new(),
            instance: Err(fault),
            expected: None,
            solutions: Vec::new(),
        }
    }
}

/// What is known of an instance's answer beforehand.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Expected {
    pub(crate) solvable: Option<bool>,
    pub(crate) min_moves: Option<u64>,
    pub(crate) min_pushes: Option<u64>,
    /// Published costs are rounded, so this holds to within 0.01.
    pub(crate) min_cost: Option<f64>,
    pub(crate) count: Option<BigUint>,
    /// The one right answer, in the family's notation.
    pub(crate) answer: Option<String>,
}
