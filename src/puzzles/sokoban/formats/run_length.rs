//! The run-length form of boards and solutions: `3#` is `###`, and `2(3(dr)R)` nests.

const MAX_NESTING: usize = 64;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("a count or a bracket is out of place")]
    Malformed,
    #[error("the counts expand to more than {0} characters")]
    TooLong(usize),
    #[error("brackets are nested more than {MAX_NESTING} deep")]
    TooDeep,
}

/// Spells `text` out, in no more than `limit` bytes.
pub(crate) fn expand(text: &str, limit: usize) -> Result<String, Fault> {
    let mut expanded = String::new();
    // For each open bracket: where its group starts, and its count.
    let mut groups = Vec::new();
    let mut count: Option<usize> = None;
    for symbol in text.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            count = Some(
                count
                    .unwrap_or(0)
                    .saturating_mul(10)
                    .saturating_add(digit as usize),
            );
            continue;
        }
        let (start, times) = match (symbol, count.take()) {
            (_, Some(0)) | (')', Some(_)) => return Err(Fault::Malformed),
            ('(', _) if groups.len() == MAX_NESTING => return Err(Fault::TooDeep),
            ('(', count) => {
                groups.push((expanded.len(), count.unwrap_or(1)));
                continue;
            }
            (')', None) => groups.pop().ok_or(Fault::Malformed)?,
            (_, count) => {
                expanded.push(symbol);
                (expanded.len() - symbol.len_utf8(), count.unwrap_or(1))
            }
        };
        if (expanded.len() - start).saturating_mul(times) > limit - start {
            return Err(Fault::TooLong(limit));
        }
        if times > 1 {
            let repeats = expanded[start..].repeat(times - 1);
            expanded.push_str(&repeats);
        }
    }
    if count.is_some() || !groups.is_empty() {
        return Err(Fault::Malformed);
    }
    Ok(expanded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_nest_and_their_product_is_capped() {
        assert_eq!(expand("2(3(#-)#)", 14).unwrap(), "#-#-#-##-#-#-#");
        assert_eq!(expand("2(3(#-)#)", 13), Err(Fault::TooLong(13)));
        assert_eq!(expand("99999999999999999999999()", 9).unwrap(), "");
        assert_eq!(expand(&"(".repeat(99), 9), Err(Fault::TooDeep));
        for text in ["3", "(r", "r)", "(r2)", "0r"] {
            assert_eq!(expand(text, 99), Err(Fault::Malformed), "{text}");
        }
    }
}
