//! Finds the final answer in a language model's reply. Only text that the reply itself marks as an
//! answer is taken, so moves are never picked out of prose. The time is linear in the reply.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr2_iter, memchr3_iter, memmem, memrchr_iter};

use super::chat;

/// How a reply marks an answer, the least explicit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    /// `<answer>` that is never closed, as when its end was the stop sequence.
    OpenTag,
    Fence,
    /// A line that opens with `Answer:` or `Solution:`.
    Label,
    /// A field of JSON such as `"moves"`.
    MovesField,
    /// `the final answer is`, which may also open a mere remark.
    FinalAnswerIs,
    FinalAnswer,
    /// A field of JSON such as `"answer"`.
    AnswerField,
    Boxed,
    Tag,
}

const ANSWER_FIELDS: [&str; 4] = ["answer", "final_answer", "final answer", "solution"];
const MOVES_FIELDS: [&str; 9] = [
    "moves",
    "actions",
    "steps",
    "path",
    "route",
    "plan",
    "directions",
    "sequence",
    "result",
];
/// What Markdown puts round a label.
const EMPHASIS: [char; 5] = [' ', '*', '_', '#', '\t'];
/// Stands for a value that never ends. It is no answer in any notation.
const CUT_OFF: &str = "…";
const FENCE: &str = "```";

/// The texts that may be the answer, in the order in which to try them. An empty list means that
/// the reply never got past its reasoning.
///
/// The first is the marked text that begins last, which is also the innermost. The others count
/// only if it cannot be read, so each is marked more explicitly than those before it: a drawing
/// in a fence does not hide an `<answer>`, but a draft in a fence does not stand in for one.
pub(super) fn candidates(reply: &str) -> Vec<Cow<'_, str>> {
    match chat::last_reply(reply) {
        Some(reply) => Vec::from_iter(marked(&reply).iter().map(|it| it.to_string().into())),
        None => marked(reply),
    }
}

fn marked(reply: &str) -> Vec<Cow<'_, str>> {
    let Some(text) = without_reasoning(reply) else {
        return Vec::new();
    };
    let mut found = tags(text);
    // No mark is more explicit than a closed tag, so none that begins before it counts.
    let closed = found.iter().find(|(mark, _)| *mark == Mark::Tag);
    let from = closed.map_or(0, |(_, at)| at.start);
    let (rest, mut later) = (&text[from..], Vec::new());
    later.extend(boxed(rest).map(|at| (Mark::Boxed, at)));
    add_final_answers(rest, &mut later);
    add_labelled(rest, &mut later);
    drop_moves_beside_answer(rest, &mut later);
    found.extend((later.into_iter()).map(|(mark, at)| (mark, from + at.start..from + at.end)));
    // Only the fences before it tell whether a fence opens or closes.
    found.extend(fence(text).map(|at| (Mark::Fence, at)));
    if found.is_empty() {
        return vec![without_latex(text.into())];
    }
    tiny_sort::stable::sort_by_key(&mut found, |(mark, at)| {
        std::cmp::Reverse((at.start, *mark))
    });
    let mut most_explicit = None;
    found.retain(|&(mark, _)| {
        let is_more_explicit = Some(mark) > most_explicit;
        most_explicit = most_explicit.max(Some(mark));
        is_more_explicit
    });
    let content = |(mark, at): (Mark, Range<usize>)| match mark {
        Mark::AnswerField | Mark::MovesField => json_value(&text[at]),
        _ => text[at].into(),
    };
    found.into_iter().map(content).map(without_latex).collect()
}

/// What follows the last `</think>`. `None` if the reply ends inside its reasoning.
fn without_reasoning(reply: &str) -> Option<&str> {
    for at in memrchr_iter(b'<', reply.as_bytes()) {
        let after = |tags: [&str; 2]| tags.iter().find_map(|tag| strip(&reply[at..], tag));
        if let Some(rest) = after(["</think>", "</thinking>"]) {
            return Some(rest);
        }
        if after(["<think>", "<thinking>"]).is_some() {
            // A reply may forget to close its reasoning before it answers.
            let has_answer = tags(&reply[at..])
                .iter()
                .any(|(mark, _)| *mark == Mark::Tag);
            return has_answer.then_some(&reply[at..]);
        }
    }
    Some(reply)
}

/// `text` without `prefix`, in any letter case.
fn strip<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// `text` without `suffix`, in any letter case.
fn strip_end<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

/// The last `<answer>` that is closed, and one after it that is not.
fn tags(text: &str) -> Vec<(Mark, Range<usize>)> {
    let (mut found, mut close) = (Vec::new(), None);
    for at in memrchr_iter(b'<', text.as_bytes()) {
        if strip(&text[at..], "</answer>").is_some() {
            close = Some(at);
        } else if let Some(rest) = strip(&text[at..], "<answer>") {
            let start = text.len() - rest.len();
            match close {
                Some(end) => {
                    found.push((Mark::Tag, start..end));
                    break;
                }
                None if found.is_empty() => found.push((Mark::OpenTag, start..text.len())),
                None => {}
            }
        }
    }
    found
}

/// The inside of the last `\boxed{}`.
fn boxed(text: &str) -> Option<Range<usize>> {
    let mut commands = memrchr_iter(b'\\', text.as_bytes());
    let rest = commands.find_map(|at| text[at..].strip_prefix("\\boxed{"))?;
    let start = text.len() - rest.len();
    Some(start..start + closing(rest, b'{', b'}')?)
}

/// Where in `text` the bracket closes that opened just before it.
fn closing(text: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 1usize;
    memchr2_iter(open, close, text.as_bytes()).find(|&at| {
        depth = if text.as_bytes()[at] == open {
            depth + 1
        } else {
            depth - 1
        };
        depth == 0
    })
}

/// The inside of the last closed code fence, without the name of its language.
fn fence(text: &str) -> Option<Range<usize>> {
    let first = memchr::memchr(b'`', text.as_bytes())?;
    let mut marks = memmem::find_iter(&text.as_bytes()[first..], FENCE).map(|at| first + at);
    let pairs = std::iter::from_fn(|| Some(marks.next()? + FENCE.len()..marks.next()?));
    let mut inside = pairs.last()?;
    if let Some((name, rest)) = text[inside.clone()].split_once('\n')
        && is_language(name.trim_matches(['`', '\r', ' ']))
        && !rest.trim().is_empty()
    {
        inside.start += name.len();
    }
    Some(inside)
}

/// Whether the word that opens a fence could name a language, and is not its first moves.
fn is_language(word: &str) -> bool {
    let is_step = (["up", "down", "left", "right"].iter()).any(|it| it.eq_ignore_ascii_case(word));
    let is_letters = !word.is_empty() && word.chars().all(|it| "UDLR".contains(it));
    word.chars().all(char::is_alphanumeric) && !is_step && !is_letters
}

/// Adds what follows the last `Final answer:` or heading `Final answer`, and the last
/// `final answer is` after that.
fn add_final_answers(text: &str, found: &mut Vec<(Mark, Range<usize>)>) {
    // Of the phrase's letters, `w` is the rarest in prose.
    let ends = memchr2_iter(b'w', b'W', text.as_bytes()).rev();
    let phrases = ends.filter_map(|at| {
        strip_end(&text[..at], "final ans")?;
        let rest = strip(&text[at..], "wer")?.trim_start_matches(EMPHASIS);
        let after_verb = strip(rest, "is").filter(|it| !it.starts_with(char::is_alphanumeric));
        let rest = after_verb.unwrap_or(rest).trim_start_matches(EMPHASIS);
        match rest.strip_prefix([':', '：']) {
            Some(after_colon) => Some((Mark::FinalAnswer, after_colon)),
            None if rest.starts_with(['\r', '\n']) => Some((Mark::FinalAnswer, rest)),
            None => after_verb.map(|_| (Mark::FinalAnswerIs, rest)),
        }
    });
    for (mark, rest) in phrases {
        if found.iter().all(|(other, _)| *other != mark) {
            found.push((mark, after_label(text, rest)));
        }
        if mark == Mark::FinalAnswer {
            break;
        }
    }
}

/// In an object that has a field such as `"answer"`, one such as `"plan"` is no later answer.
fn drop_moves_beside_answer(text: &str, found: &mut Vec<(Mark, Range<usize>)>) {
    let answer = found.iter().find(|(mark, _)| *mark == Mark::AnswerField);
    let Some(answer) = answer.map(|(_, at)| at.start) else {
        return;
    };
    let is_beside = |start| {
        text.get(answer..start)
            .is_some_and(|it| closing(it, b'{', b'}').is_none())
    };
    found.retain(|(mark, at)| *mark != Mark::MovesField || !is_beside(at.start));
}

/// Whether `line` opens with a number or a bullet.
fn is_list_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|it: char| it.is_ascii_digit());
    match after_number.len() < line.len() {
        true => after_number.starts_with(['.', ')']),
        false => ["- ", "* ", "• "].iter().any(|it| line.starts_with(it)),
    }
}

/// The answer with which `rest`, the end of `text`, opens: the rest of the line, or if that is
/// empty or opens a list, the next paragraph. Blank lines between the items of a list do not end it.
fn after_label(text: &str, rest: &str) -> Range<usize> {
    let on_line = rest.trim_start_matches(EMPHASIS);
    let answer = on_line.trim_start();
    let is_paragraph = answer.len() < on_line.len() || answer.starts_with(['[', '1']);
    let lines = answer.split_inclusive('\n');
    let lines = lines.take(if is_paragraph { usize::MAX } else { 1 });
    let (mut length, mut blank) = (0, 0);
    for line in lines {
        if line.trim().is_empty() {
            blank += line.len();
        } else if blank == 0 || is_list_item(answer) && is_list_item(line) {
            length += std::mem::take(&mut blank) + line.len();
        } else {
            break;
        }
    }
    // The label may itself stand inside a tag or a fence.
    let ends = ["</", FENCE].map(|end| answer[..length].find(end).filter(|&at| at > 0));
    let start = text.len() - answer.len();
    start..start + ends.into_iter().flatten().min().unwrap_or(length)
}

/// Adds the last of each mark that ends with a colon: a label, and the two kinds of field.
fn add_labelled(text: &str, found: &mut Vec<(Mark, Range<usize>)>) {
    for at in memrchr_iter(b':', text.as_bytes()) {
        let (name, rest) = (text[..at].trim_end_matches(EMPHASIS), &text[at + 1..]);
        let is_new = |mark| found.iter().all(|(other, _)| *other != mark);
        if let Some(name) = name.strip_suffix(['"', '\'']) {
            let is_key =
                |key: &&str| strip_end(name, key).is_some_and(|it| it.ends_with(['"', '\'']));
            let value = rest.trim_start();
            let mark = match () {
                () if !value.starts_with(['"', '\'', '[']) => continue,
                () if ANSWER_FIELDS.iter().any(is_key) => Mark::AnswerField,
                () if MOVES_FIELDS.iter().any(is_key) => Mark::MovesField,
                () => continue,
            };
            if is_new(mark) {
                found.push((mark, text.len() - value.len()..text.len()));
            }
        } else if let Some(before) = strip_end(name, "answer").or(strip_end(name, "solution"))
            && (before.trim_end_matches(EMPHASIS).chars().next_back())
                .is_none_or(|it| "\n>".contains(it))
            && is_new(Mark::Label)
        {
            found.push((Mark::Label, after_label(text, rest)));
        }
    }
}

/// The string or list with which `text` opens. The object round it need not be valid JSON.
fn json_value(text: &str) -> Cow<'_, str> {
    let (first, rest) = (text.as_bytes()[0], &text[1..]);
    if first == b'[' {
        return closing(rest, b'[', b']').map_or(CUT_OFF.into(), |end| text[..end + 2].into());
    }
    match serde_json::Deserializer::from_str(text)
        .into_iter::<String>()
        .next()
    {
        Some(Ok(string)) => string.into(),
        _ => {
            (rest.split_once(char::from(first))).map_or(CUT_OFF.into(), |(inside, _)| inside.into())
        }
    }
}

/// `text` with LaTeX's arrows as characters, and without its fonts, spaces and dollars.
fn without_latex(text: Cow<'_, str>) -> Cow<'_, str> {
    if memchr::memchr2(b'\\', b'$', text.as_bytes()).is_none() {
        return text;
    }
    let mut pieces = text.split('\\');
    let mut plain = String::with_capacity(text.len());
    push_without_brackets(&mut plain, pieces.next().unwrap_or_default());
    for piece in pieces {
        let rest = piece.trim_start_matches(|it: char| it.is_ascii_alphabetic());
        let command = piece[..piece.len() - rest.len()].to_ascii_lowercase();
        plain.push_str(match command.as_str() {
            "uparrow" => "↑",
            "downarrow" => "↓",
            "leftarrow" => "←",
            "rightarrow" | "to" => "→",
            "" | "quad" | "qquad" | "left" | "right" => " ",
            font if font.starts_with("text") || font.starts_with("math") => " ",
            _ => "\\",
        });
        // `\(`, `\[` and their ends only say that this is mathematics.
        let delimited = rest
            .strip_prefix(['(', ')', '[', ']'])
            .filter(|_| command.is_empty());
        push_without_brackets(&mut plain, delimited.unwrap_or(rest));
    }
    plain.into()
}

/// Adds `text` to `plain`, with a space for each dollar and brace.
fn push_without_brackets(plain: &mut String, text: &str) {
    let mut start = 0;
    for at in memchr3_iter(b'$', b'{', b'}', text.as_bytes()) {
        plain.extend([&text[start..at], " "]);
        start = at + 1;
    }
    plain.push_str(&text[start..]);
}
