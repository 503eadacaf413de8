//! Keeps users' text from becoming a formula in a spreadsheet.

use std::borrow::Cow;

const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\'', '\t', '\r'];

/// `text` as it goes into a CSV cell.
pub(crate) fn guard(text: &str) -> Cow<'_, str> {
    if text.starts_with(FORMULA_STARTS) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// The text that [`guard`] made `cell` from.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|text| text.starts_with(FORMULA_STARTS))
        .unwrap_or(cell)
}
