//! Follows a dotted name such as `results.question` through a line or row of a data set.
//!
//! A name goes into an object by its key. At a list, or at a map whose values are all records, it
//! goes on in each of them, so one line may hold many records. A number picks one item of a list,
//! from 0, or from -1 at its end.

use std::borrow::Cow;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::node::Node;
use super::{Columns, Reply};
use crate::bitboard::Direction;

/// An object that a name has led through.
#[derive(Clone, Copy)]
struct Step<'a> {
    /// The part of the name that led to it, with its dot: `results.`.
    prefix: &'a str,
    node: &'a Node,
    /// Whether it is one of the records of a list or map.
    is_item: bool,
}

type Trail<'a> = SmallVec<[Step<'a>; 4]>;
/// Names and their values.
type PlainFields<'a> = [(Cow<'a, str>, &'a Node)];
type Found<'a, 'b> = dyn FnMut(&Trail<'a>, Option<&'a Node>) -> ControlFlow<()> + 'b;

/// The value of the key with which `name` starts, and the rest of the name. A key may hold dots.
/// Letter case counts only where it tells two keys apart.
fn field<'a>(fields: &'a [(String, Node)], name: &'a str) -> Option<(&'a Node, &'a str)> {
    let find = |is_same: fn(&str, &str) -> bool| {
        let matches = fields.iter().filter_map(|(key, value)| {
            let (start, rest) = name.split_at_checked(key.len())?;
            let rest = rest.strip_prefix('.').or(rest.is_empty().then_some(""))?;
            is_same(start, key).then_some((value, rest))
        });
        matches.min_by_key(|(_, rest)| rest.len())
    };
    find(|one, other| one == other).or_else(|| find(str::eq_ignore_ascii_case))
}

/// The item of `items` whose number starts `name`, and the rest of the name.
fn item<'a>(items: &'a [Node], name: &'a str) -> Option<(Option<&'a Node>, &'a str)> {
    let (number, rest) = name.split_once('.').unwrap_or((name, ""));
    let number: isize = number.parse().ok()?;
    let at = usize::try_from(number).ok();
    let at = at.or(items.len().checked_add_signed(number));
    Some((at.and_then(|at| items.get(at)), rest))
}

/// Shows `found` each value that `rest`, the end of `name`, leads to from `node`, and `None` for
/// each record that lacks it.
fn follow<'a>(
    node: &'a Node,
    (name, rest): (&'a str, &'a str),
    is_item: bool,
    trail: &mut Trail<'a>,
    found: &mut Found<'a, '_>,
) -> ControlFlow<()> {
    match node {
        _ if rest.is_empty() => found(trail, Some(node)),
        Node::List(items) => match item(items, rest) {
            Some((Some(item), rest)) => follow(item, (name, rest), is_item, trail, found),
            Some((None, _)) => found(trail, None),
            None => (items.iter()).try_for_each(|it| follow(it, (name, rest), true, trail, found)),
        },
        Node::Object(fields) => {
            let next = field(fields, rest);
            let is_inside = || fields.iter().any(|(_, record)| has_field(record, rest));
            if next.is_none() && !is_item && is_map_of_records(fields) && is_inside() {
                let mut records = fields.iter().map(|(_, record)| record);
                return records.try_for_each(|it| follow(it, (name, rest), true, trail, found));
            }
            trail.push(Step {
                prefix: &name[..name.len() - rest.len()],
                node,
                is_item,
            });
            let flow = match next {
                Some((value, rest)) => follow(value, (name, rest), false, trail, found),
                None => found(trail, None),
            };
            trail.pop();
            flow
        }
        _ => found(trail, None),
    }
}

/// Whether `node`, or an item of it, has the key or number with which `name` starts.
fn has_field(node: &Node, name: &str) -> bool {
    match node {
        Node::Object(fields) => field(fields, name).is_some(),
        Node::List(items) => {
            item(items, name).is_some() || items.iter().any(|it| has_field(it, name))
        }
        _ => false,
    }
}

/// Whether the keys are the records' names, as in `{"first": {...}, "second": {...}}`.
pub(super) fn is_map_of_records(fields: &[(String, Node)]) -> bool {
    let is_record = |node: &Node| match node {
        Node::List(items) => matches!(items.first(), Some(Node::Object(_))),
        _ => matches!(node, Node::Object(_)),
    };
    !fields.is_empty() && fields.iter().all(|(_, value)| is_record(value))
}

/// The names of [`Columns`], ready to be followed.
pub(super) struct Selector<'a> {
    instance: &'a str,
    title: Option<&'a str>,
    answer: Option<&'a str>,
}

impl<'a> Selector<'a> {
    pub(super) fn new(columns: &'a Columns) -> Self {
        // As in jq, a name may start with a dot, and a dot alone is the whole record.
        let name = |name: &'a Option<String>| Some(name.as_ref()?.trim().trim_start_matches('.'));
        Self {
            instance: name(&columns.instance).unwrap_or_default(),
            title: name(&columns.title),
            answer: name(&columns.answer),
        }
    }

    /// Shows `visit` each record of a line or row.
    pub(super) fn each_record(
        &self,
        row: &Node,
        visit: &mut dyn FnMut(&Record) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let name = (self.instance, self.instance);
        follow(row, name, false, &mut Trail::new(), &mut |trail, value| {
            visit(&Record {
                selector: self,
                trail,
                value,
            })
        })
    }
}

/// One record: the value that holds its instance, and the objects around that.
pub(super) struct Record<'a> {
    selector: &'a Selector<'a>,
    trail: &'a [Step<'a>],
    value: Option<&'a Node>,
}

impl<'a> Record<'a> {
    pub(super) fn instance(&self) -> Result<&'a Node, String> {
        let missing = || format!("there is no field `{}`", self.selector.instance);
        self.value.ok_or_else(missing)
    }

    /// Whether its line holds other records too.
    pub(super) fn is_one_of_many(&self) -> bool {
        self.trail.iter().any(|step| step.is_item)
    }

    /// Shows `found` each value of another field of this record. `name` starts at the top of the
    /// line, as the instance's does, or at any object on the way down.
    fn each_value(&self, name: &'a str, found: &mut Found<'a, '_>) {
        let steps = || self.trail.iter().rev();
        let shared = steps().find_map(|step| {
            let rest = name.strip_prefix(step.prefix)?;
            (!step.prefix.is_empty()).then_some((step, rest))
        });
        let has_key = |step: &&Step| matches!(step.node, Node::Object(fields) if field(fields, name).is_some());
        if let Some((step, rest)) = shared.or_else(|| Some((steps().find(has_key)?, name))) {
            let _ = follow(step.node, (rest, rest), true, &mut Trail::new(), found);
        }
    }

    /// Whether the record has the fields for the title and for the answer.
    pub(super) fn has_title_and_answer(&self) -> [bool; 2] {
        [self.selector.title, self.selector.answer]
            .map(|name| name.is_some_and(|name| self.first_value(name).is_some()))
    }

    fn first_value(&self, name: &'a str) -> Option<&'a Node> {
        let mut first = None;
        self.each_value(name, &mut |_, value| {
            first = first.or(value);
            ControlFlow::Continue(())
        });
        first
    }

    pub(super) fn title(&self) -> String {
        let value = self.selector.title.and_then(|name| self.first_value(name));
        value.map(Node::to_cell).unwrap_or_default()
    }

    /// Shows `visit` each answer, with the names and values of the other plain fields that go with it.
    pub(super) fn each_answer(&self, visit: &mut dyn FnMut(String, &PlainFields<'a>)) {
        let Some(name) = self.selector.answer else {
            return;
        };
        // What stands above the record belongs to the whole file.
        let own = self
            .trail
            .iter()
            .rposition(|step| step.is_item)
            .unwrap_or(0);
        let mut emit = |trail: &[Step<'a>], answer: Option<&'a Node>| {
            let (mut plain, taken) = (Vec::new(), [self.value, answer]);
            if let Some(step) = self.trail.get(own) {
                add_plain_fields(step.node, "", taken, &mut plain);
            }
            for step in trail.iter().skip(1).filter(|step| step.is_item) {
                add_plain_fields(step.node, step.prefix, taken, &mut plain);
            }
            for text in answer_texts(answer.unwrap_or(&Node::Null)) {
                visit(text, &plain);
            }
        };
        let mut is_found = false;
        self.each_value(name, &mut |trail, answer| {
            is_found = true;
            emit(trail, answer);
            ControlFlow::Continue(())
        });
        if !is_found {
            emit(&[], None);
        }
    }

    /// The answers, each with its cells under the names `others`.
    pub(super) fn replies(&self, others: &[String]) -> Vec<Reply> {
        let mut replies = Vec::new();
        self.each_answer(&mut |text, plain| {
            let cell = |name: &String| {
                plain
                    .iter()
                    .find(|it| it.0 == name.as_str())
                    .map(|it| it.1.to_cell())
            };
            let others = others.iter().map(|name| cell(name).unwrap_or_default());
            replies.push(Reply {
                text,
                others: others.collect(),
            });
        });
        replies
    }
}

/// Adds the plain fields of `node` and of the objects in it, but for those that are `taken`.
fn add_plain_fields<'a>(
    node: &'a Node,
    prefix: &str,
    taken: [Option<&Node>; 2],
    plain: &mut Vec<(Cow<'a, str>, &'a Node)>,
) {
    let Node::Object(fields) = node else {
        return;
    };
    for (key, value) in fields {
        match value {
            _ if taken.iter().flatten().any(|it| std::ptr::eq(*it, value)) => {}
            Node::List(_) => {}
            Node::Object(_) => add_plain_fields(value, &format!("{prefix}{key}."), taken, plain),
            _ if prefix.is_empty() => plain.push((key.into(), value)),
            _ => plain.push(([prefix, key].concat().into(), value)),
        }
    }
}

/// Whether `text` is more than one step in any notation.
fn is_whole_reply(text: &str) -> bool {
    /// The longest step is like `pour jug A into jug B`.
    const STEP_WORDS: usize = 8;
    const MARKS: [&str; 6] = ["\n", "</", "\\boxed", "```", "answer", "solution"];

    let text = text.trim().to_ascii_lowercase();
    let is_letters = text.len() > 1 && text.bytes().all(Direction::is_letter);
    is_letters || MARKS.iter().any(|it| text.contains(it)) || text.split(' ').count() > STEP_WORDS
}

/// A list is one answer's moves, unless its items are whole replies.
fn answer_texts(value: &Node) -> Vec<String> {
    let Node::List(items) = value else {
        return vec![value.to_cell()];
    };
    let cells = Vec::from_iter(items.iter().map(Node::to_cell));
    if !items.iter().all(Node::is_plain) {
        vec![value.to_cell()]
    } else if cells.iter().any(|it| is_whole_reply(it)) {
        cells
    } else if cells.iter().any(|it| it.contains(' ')) {
        vec![value.to_cell()]
    } else {
        vec![cells.join(" ")]
    }
}
