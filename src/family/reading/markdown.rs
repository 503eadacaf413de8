//! The Markdown that stands around boards in a README, an issue or a language model's prompt.

/// Whether `line` opens or closes a block of code.
pub(crate) fn is_fence(line: &str) -> bool {
    let language = line.trim_start().strip_prefix("```");
    language.is_some_and(|rest| {
        (rest.trim_start_matches('`').trim())
            .chars()
            .all(char::is_alphanumeric)
    })
}

/// Whether `line` is a horizontal rule, such as `---`.
pub(crate) fn is_rule(line: &str) -> bool {
    let is_all = |mark| line.bytes().all(|byte| byte == mark);
    line.len() >= 3 && b"-=*_".iter().copied().any(is_all)
}

/// The text of a heading, `## Text`, or of a line in bold, `**Text**`.
pub(crate) fn heading_text(line: &str) -> Option<&str> {
    let text = match line.strip_prefix("**") {
        Some(rest) => rest.strip_suffix("**")?,
        // A line with `#` at both ends is a frame or a row.
        None if line.ends_with('#') => return None,
        None => line
            .strip_prefix('#')?
            .trim_start_matches('#')
            .strip_prefix(' ')?,
    };
    Some(text.trim())
}
