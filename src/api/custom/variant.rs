//! A solver from another crate, as a variant of a family.

use std::any::{Any, type_name};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::family::downcast;
use crate::family::{
    AddedVariant, Goal, Instance, Outcome, Parameter, Registry, Request, SolveFn, Values,
    VariantInfo,
};
use crate::search::{Budget, Limit};

/// What a [`CustomVariant`] says of a puzzle. The harness replays every answer, and holds each claim
/// against known answers and against the other variants.
#[derive(Clone, Debug)]
pub struct Claim(Outcome);

impl Claim {
    /// A solution in the family's notation.
    pub fn solved(answer: impl Into<String>) -> Self {
        Self(Outcome::Solved {
            answer: answer.into(),
            optimal: false,
        })
    }

    /// A solution that is proved to be the minimum that the goal asks for.
    pub fn optimal(answer: impl Into<String>) -> Self {
        Self(Outcome::Solved {
            answer: answer.into(),
            optimal: true,
        })
    }

    /// Under [`Goal::Count`]: the number of solutions.
    pub fn counted(count: u128) -> Self {
        Self(Outcome::Counted {
            count: count.into(),
            example: None,
        })
    }

    /// Under [`Goal::Unique`]: a solution, and another unless it is proved that there is none.
    pub fn uniqueness(answer: impl Into<String>, another: Option<String>) -> Self {
        Self(Outcome::Uniqueness {
            answer: answer.into(),
            another,
        })
    }

    /// It is proved that there is no solution, for this reason.
    pub fn unsolvable(why: impl Into<String>) -> Self {
        Self(Outcome::Unsolvable(why.into()))
    }

    /// An incomplete search has nothing left to try.
    pub fn gave_up(why: impl Into<String>) -> Self {
        Self(Outcome::GaveUp(why.into()))
    }

    /// The variant does not apply to this puzzle.
    pub fn unsupported(why: impl Into<String>) -> Self {
        Self(Outcome::Unsupported(why.into()))
    }
}

/// A solver of your own, for [`Registry::with_variant`].
///
/// It is a function of the puzzle, the [`Request`] and the run's [`Budget`]. The
/// [generic searches](crate::search) obey a budget by themselves. A search of your own calls
/// [`Budget::meter`] to count its states and learn of a limit, which it returns with `?`.
pub struct CustomVariant {
    info: VariantInfo,
    parameters: Vec<Parameter>,
    solve: Box<SolveFn>,
}

impl CustomVariant {
    /// The variant `name`, for puzzles of type `P`: a Sokoban [`Level`](crate::sokoban::Level), or a
    /// [`CustomPuzzle`](crate::CustomPuzzle). It serves [`Goal::Any`] until it is given goals.
    pub fn new<P: Any>(
        name: &'static str,
        solve: impl Fn(&P, &Request, &Budget) -> Result<Claim, Limit> + Send + Sync + 'static,
    ) -> Self {
        Self::on_instances(name, move |instance, request, budget| {
            match downcast(instance) {
                Some(puzzle) => solve(puzzle, request, budget),
                None => Ok(Claim::unsupported(format!(
                    "`{name}` takes a {}",
                    type_name::<P>()
                ))),
            }
        })
    }

    /// The variant `name`, for any family. It is given each puzzle's [plain text](crate::Puzzle::plain).
    pub fn on_text(
        name: &'static str,
        solve: impl Fn(&str, &Request, &Budget) -> Result<Claim, Limit> + Send + Sync + 'static,
    ) -> Self {
        Self::on_instances(name, move |instance, request, budget| {
            solve(&instance.plain(), request, budget)
        })
    }

    fn on_instances(
        name: &'static str,
        solve: impl Fn(&dyn Instance, &Request, &Budget) -> Result<Claim, Limit> + Send + Sync + 'static,
    ) -> Self {
        Self {
            info: VariantInfo {
                name,
                about: "",
                goals: &[Goal::Any],
                parameters: &[],
                complete: true,
                parallel: &[],
            },
            parameters: Vec::new(),
            solve: Box::new(move |instance, request, budget| {
                Ok(solve(instance, request, budget)?.0)
            }),
        }
    }

    /// Describes it in a phrase, for `puzzlemill algos`.
    #[must_use]
    pub fn about(mut self, about: &'static str) -> Self {
        self.info.about = about;
        self
    }

    /// Sets the goals that it serves. Under any other, its rows are `unsupported`.
    #[must_use]
    pub fn goals(mut self, goals: &'static [Goal]) -> Self {
        self.info.goals = goals;
        self
    }

    /// Adds a number that is set as in `--algo name:key=2`, and read with [`Request::parameter`].
    #[must_use]
    pub fn parameter(
        mut self,
        key: &'static str,
        about: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
    ) -> Self {
        let (least, most) = range.into_inner();
        let values = Values::Number {
            default,
            least,
            most,
        };
        self.parameters.push(Parameter { key, about, values });
        self
    }

    /// Says that it uses [`Budget::threads`]. Otherwise it is always given one.
    #[must_use]
    pub fn parallel(mut self) -> Self {
        self.info.parallel = &Goal::ALL;
        self
    }

    /// Says that it may [give up](Claim::gave_up), for `puzzlemill algos`.
    #[must_use]
    pub fn incomplete(mut self) -> Self {
        self.info.complete = false;
        self
    }
}

impl Registry {
    /// Adds `variant` to the family called `family`. Its description stays in memory for good.
    ///
    /// # Panics
    ///
    /// If there is no such family, if the family has a variant of that name, or if `--algo` could
    /// not spell the name.
    #[must_use]
    pub fn with_variant(mut self, family: &str, variant: CustomVariant) -> Self {
        let family = self.family(family).unwrap_or_else(|why| panic!("{why}"));
        let CustomVariant {
            mut info,
            parameters,
            solve,
        } = variant;
        let name = info.name;
        assert!(
            is_name(name),
            "`{name}` cannot name a variant: use letters, digits, `-` and `_`"
        );
        let is_new = self.variants_of(family).iter().all(|it| it.name != name);
        assert!(is_new, "{} already has a variant `{name}`", family.name());
        let parameters: &'static [Parameter] = parameters.leak();
        info.parameters = parameters;
        // The variant reads a parameter by its key alone, so the request carries the defaults too.
        let with_defaults = move |instance: &dyn Instance, request: &Request, budget: &Budget| {
            let value =
                |parameter: &Parameter| (parameter.key.to_owned(), request.number(parameter));
            let settings = parameters.iter().map(value).collect();
            solve(
                instance,
                &Request {
                    settings,
                    ..request.clone()
                },
                budget,
            )
        };
        self.added.push(AddedVariant {
            family: family.name(),
            info: Box::leak(Box::new(info)),
            solve: Arc::new(with_defaults),
        });
        self
    }
}

/// Whether `text` is safe in a flag, a row and a file's name.
pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c))
}

impl Request {
    /// What the run is to find.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The seed for every random choice of the search.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The value of a [parameter](CustomVariant::parameter), or its default.
    ///
    /// # Panics
    ///
    /// If the variant has no parameter `key`.
    pub fn parameter(&self, key: &str) -> f64 {
        let setting = self.settings.iter().find(|(set, _)| set == key);
        setting
            .unwrap_or_else(|| panic!("the variant has no parameter `{key}`"))
            .1
    }
}
