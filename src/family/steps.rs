//! Answers that are steps up, down, left and right, as programs and as people write them.

use super::Rejection;
use crate::bitboard::Direction;

/// The words for a step. gym-sokoban calls its actions `push up` and `move up`.
const WORDS: [(&str, &str); 6] = [
    ("up", "U"),
    ("down", "D"),
    ("left", "L"),
    ("right", "R"),
    ("push", ""),
    ("move", ""),
];

/// What may stand between steps: the punctuation of lists, of JSON, and RAGEN's `||`.
const PUNCTUATION: &str = ",;.|[]\"'`->";

/// The steps that `answer` spells in the letters `UDLR`, of either case and with any white space.
/// All of it is read before a step is made, so that text in another notation is never called illegal.
pub(crate) fn read_steps(answer: &str) -> Result<impl Iterator<Item = Direction>, Rejection> {
    let letters = answer.chars().filter(|letter| !letter.is_whitespace());
    let mut numbered = (1u64..).zip(letters.clone());
    match numbered.find(|&(_, letter)| Direction::from_letter(letter).is_none()) {
        Some((number, letter)) => Err(Rejection::unreadable(format!(
            "step {number}: {letter:?} is not one of UDLR"
        ))),
        None => Ok(letters.filter_map(Direction::from_letter)),
    }
}

/// Turns `U,L`, `up left`, `Up, Left` or `["up", "left"]` into letters.
///
/// A count that touches its step, as in `3r`, and round brackets are kept for a family that reads
/// run lengths. Any other number is refused: it may be an action's number or a list item's.
pub(crate) fn loose_steps(answer: &str) -> Result<String, Rejection> {
    let (mut letters, mut rest) = (String::new(), answer);
    while let Some(first) = rest.chars().next() {
        let opens_with = |word: &str| {
            let start = rest.get(..word.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let after_count = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let length = if let Some((word, letter)) = WORDS.iter().find(|(it, _)| opens_with(it)) {
            letters.push_str(letter);
            word.len()
        } else if first.is_whitespace() || PUNCTUATION.contains(first) {
            first.len_utf8()
        } else if Direction::from_letter(first).is_some() || "()".contains(first) {
            letters.push(first);
            1
        } else if first.is_ascii_digit() && after_count.starts_with(|c| "lurdLURD(".contains(c)) {
            let count = &rest[..rest.len() - after_count.len()];
            letters.push_str(count);
            count.len()
        } else {
            let start = answer[..answer.len() - rest.len()].trim_end_matches(char::is_alphabetic);
            let word = answer[start.len()..].split_whitespace().next();
            return Err(Rejection::unreadable(format!(
                "`{:.20}` is not up, down, left or right",
                word.unwrap_or_default()
            )));
        };
        rest = &rest[length..];
    }
    Ok(letters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_words_and_letters_read_alike() {
        for answer in [
            "U,L,D,R",
            "up left down right",
            "Up, Left,\r\nDOWN, Right.",
            r#"["up", "L", 'D', "right"]"#,
            "push up || move left || Down -> Right",
            "UpLeftDR",
        ] {
            assert_eq!(loose_steps(answer).unwrap(), "ULDR", "{answer}");
        }
        assert_eq!(loose_steps("3r, 12(ud)").unwrap(), "3r12(ud)");
    }

    #[test]
    fn prose_and_bare_numbers_are_refused_by_their_word() {
        for (answer, word) in [
            ("up, dunno", "`dunno`"),
            ("[1, 3]", "`1,`"),
            ("1. Up 2. Left", "`1.`"),
            ("é", "`é`"),
        ] {
            let detail = loose_steps(answer).unwrap_err().detail;
            assert!(detail.starts_with(word), "{detail}");
        }
    }
}
