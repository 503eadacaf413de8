//! Answers that are steps up, down, left and right, as programs and as people write them.

use crate::bitboard::Direction;
use crate::family::Rejection;

/// The words for a step. gym-sokoban calls its actions `push up` and `move up`.
const WORDS: [(&str, &str); 10] = [
    ("up", "U"),
    ("down", "D"),
    ("left", "L"),
    ("right", "R"),
    ("north", "U"),
    ("south", "D"),
    ("west", "L"),
    ("east", "R"),
    ("push", ""),
    ("move", ""),
];

/// The arrows for up, down, left and right.
const ARROWS: [&str; 4] = ["↑⬆⇧⇑▲", "↓⬇⇩⇓▼", "←⬅⇦⇐◀", "→➡⇨⇒▶"];
/// They are arrows only in an answer that has nothing else.
const ASCII_ARROWS: &str = "^v<>";

/// What may stand between steps: the punctuation of lists, of JSON and of Markdown, RAGEN's `||`,
/// and the mark that makes an arrow an emoji.
const PUNCTUATION: &str = ",;.|[]\"'`->*_•，、\u{fe0f}";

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

/// The steps of an answer that has only `UDLR` and white space. Most have, and some run to
/// thousands of steps, so this is tried before any other reading.
pub(crate) fn plain_steps(answer: &str) -> Option<Vec<Direction>> {
    let (mut steps, mut rest) = (Vec::new(), answer.as_bytes().trim_ascii());
    // Whole blocks of letters are read by vector instructions.
    while let Some((block, after)) = rest.split_first_chunk::<32>()
        && (block.iter()).fold(true, |all, &byte| all & Direction::is_letter(byte))
    {
        steps.reserve(rest.len());
        let mut ways = [Direction::Up; 32];
        for (way, &letter) in ways.iter_mut().zip(block) {
            *way = Direction::of_letter(letter);
        }
        steps.extend_from_slice(&ways);
        rest = after;
    }
    for (at, &byte) in rest.iter().enumerate() {
        if Direction::is_letter(byte) {
            steps.reserve(rest.len() - at);
            steps.push(Direction::of_letter(byte));
        } else if !byte.is_ascii_whitespace() {
            return None;
        }
    }
    Some(steps)
}

/// The steps of an answer in a family that has no counts or brackets, read by [`loose_steps`] if
/// `lenient`.
pub(crate) fn read_directions(answer: &str, lenient: bool) -> Result<Vec<Direction>, Rejection> {
    if let Some(steps) = plain_steps(answer) {
        return Ok(steps);
    }
    Ok(match lenient {
        true => read_steps(&loose_steps(answer)?.replace(['(', ')'], ""))?.collect(),
        false => read_steps(answer)?.collect(),
    })
}

/// Turns `U,L`, `up left`, `↑←`, `["up", "left"]` or `1. Up 2. Left` into letters.
///
/// A count that touches its step, as in `3r`, and round brackets are kept for a family that reads
/// run lengths. Any other number but a list item's is refused: it may be an action's number.
pub(crate) fn loose_steps(answer: &str) -> Result<String, Rejection> {
    if let Some(letters) = ascii_arrows(answer) {
        return Ok(letters);
    }
    let (mut letters, mut arrows) = (String::new(), String::new());
    for mut rest in list_items(answer) {
        let item = rest;
        while let Some(first) = rest.chars().next() {
            let word = WORDS.iter().find(|(word, _)| opens_with(rest, word));
            let after_count = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let length = if let Some((word, letter)) = word {
                letters.push_str(letter);
                word.len()
            } else if first.is_whitespace() || PUNCTUATION.contains(first) {
                first.len_utf8()
            } else if Direction::from_letter(first).is_some() || "()".contains(first) {
                letters.push(first);
                1
            } else if let Some(way) = ARROWS.iter().position(|all| all.contains(first)) {
                arrows.push(Direction::ALL[way].letter());
                first.len_utf8()
            } else if first.is_ascii_digit() && after_count.starts_with(|c| "lurdLURD(".contains(c))
            {
                let count = &rest[..rest.len() - after_count.len()];
                letters.push_str(count);
                count.len()
            } else {
                let start = item[..item.len() - rest.len()].trim_end_matches(char::is_alphabetic);
                let word = item[start.len()..].split_whitespace().next();
                return Err(Rejection::unreadable(format!(
                    "`{:.20}` is not up, down, left or right",
                    word.unwrap_or_default()
                )));
            };
            rest = &rest[length..];
        }
    }
    if !arrows.is_empty() && letters.chars().all(|letter| "()".contains(letter)) {
        return Ok(arrows);
    }
    // Between words an arrow to the right means "and then", and beside its word it repeats it.
    let spelled = letters.chars().filter(char::is_ascii_alphabetic);
    let repeats = (spelled.map(|letter| letter.to_ascii_uppercase())).eq(arrows.chars());
    match repeats || arrows.bytes().all(|arrow| arrow == b'R') {
        true => Ok(letters),
        false => Err(Rejection::unreadable("arrows and words are mixed")),
    }
}

/// The letters of an answer such as `^^>v`.
fn ascii_arrows(answer: &str) -> Option<String> {
    let symbols = (answer.chars()).filter(|&symbol| !symbol.is_whitespace() && symbol != ',');
    let letter = |symbol| Some(Direction::ALL[ASCII_ARROWS.find(symbol)?].letter());
    symbols.map(letter).collect()
}

fn opens_with(text: &str, word: &str) -> bool {
    (text.get(..word.len())).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

/// The pieces of `answer` between the labels of a numbered list: `1.`, `2)`, `Step 3:`. The numbers
/// count up from 1, or are all 1 as Markdown allows. A text that opens with no label is one piece.
pub(crate) fn list_items(answer: &str) -> Vec<&str> {
    let (mut items, mut start, mut at) = (Vec::new(), 0, 0);
    let bytes = answer.as_bytes();
    while at < bytes.len() {
        let digits = bytes[at..].iter().take_while(|it| it.is_ascii_digit());
        let end = at + digits.count();
        let is_next = |number: usize| number == 1 || number == items.len() + 1;
        if end > at && matches!(bytes.get(end), Some(b'.' | b')' | b':')) {
            let mut before = answer[start..at].trim_end_matches(' ');
            for word in ["step", "move"] {
                let cut = before.len().saturating_sub(word.len());
                if (before.get(cut..)).is_some_and(|last| opens_with(last, word)) {
                    before = &before[..cut];
                }
            }
            let is_first = items.is_empty();
            if is_first && before.contains(char::is_alphanumeric) {
                break;
            }
            // A label has its item behind it. In a line that ends `fill 2.` the number is a jug's.
            let rest_of_line = answer[end + 1..].trim_start_matches([' ', '\t', '\r']);
            if answer[at..end].parse().is_ok_and(is_next)
                && !rest_of_line.is_empty()
                && !rest_of_line.starts_with('\n')
            {
                items.push(before);
                start = end + 1;
            } else if is_first {
                break;
            }
        }
        at = end + 1;
    }
    items.push(&answer[start..]);
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_words_letters_and_arrows_read_alike() {
        for answer in [
            "U,L,D,R",
            "up left down right",
            "Up, Left,\r\nDOWN, Right.",
            r#"["up", "L", 'D', "right"]"#,
            "push up || move left || Down -> Right",
            "UpLeftDR",
            "north, west, south, east",
            "↑←↓→",
            "⬆️ ⬅️ ⬇️ ➡️",
            "^<v>",
            "Up → Left → Down → Right",
            "Up ↑, Left ←, Down ↓, Right →",
            "1. Up 2. Left 3. Down 4. Right",
            "**Step 1:** up\n**Step 2:** left\nStep 3: down\nMove 4: right",
            "1) U\n1) L\n1) Move down.\n1) R",
            "- **U**\n- L\n* D\n• R",
        ] {
            assert_eq!(loose_steps(answer).unwrap(), "ULDR", "{answer}");
        }
        assert_eq!(loose_steps("3r, 12(ud)").unwrap(), "3r12(ud)");
        assert_eq!(loose_steps("→ →").unwrap(), "RR");
    }

    #[test]
    fn plain_steps_of_any_length_are_those_of_the_letters() {
        let letters = "UdlRuDLr".repeat(10);
        for at in 0..letters.len() {
            let with = |other| format!("{}{other}{}", &letters[..at], &letters[at..]);
            let steps = plain_steps(&with(" \n")).unwrap();
            let spelled = String::from_iter(steps.into_iter().map(Direction::letter));
            assert_eq!(spelled, letters.to_uppercase());
            assert_eq!(plain_steps(&with("5")), None);
        }
    }

    #[test]
    fn prose_and_bare_numbers_are_refused_by_their_word() {
        for (answer, word) in [
            ("up, dunno", "`dunno`"),
            ("[1, 3]", "`1,`"),
            ("1. Up 3. Left", "`3.`"),
            ("Up 1. Left", "`1.`"),
            ("é", "`é`"),
            ("Up ←", "arrows and words"),
        ] {
            let detail = loose_steps(answer).unwrap_err().detail;
            assert!(detail.starts_with(word), "{detail}");
        }
    }
}
