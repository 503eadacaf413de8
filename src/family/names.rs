//! Choices that are typed by name, such as a goal or a format.

/// The one of `all` whose `name` is `typed`, in any letter case. `kind` is what one of them is
/// called in the error, and what several are.
pub(crate) fn by_name<T: Copy>(
    all: &[T],
    name: fn(T) -> &'static str,
    [kind, kinds]: [&str; 2],
    typed: &str,
) -> Result<T, String> {
    let is_named = |one: &T| name(*one).eq_ignore_ascii_case(typed);
    all.iter().copied().find(is_named).ok_or_else(|| {
        let known = Vec::from_iter(all.iter().copied().map(name)).join(", ");
        format!("there is no {kind} `{typed}`; the {kinds} are {known}")
    })
}
