//! A `.scen` file: `version 1`, then a query a line. The fields are bucket, map, map width, map
//! height, start x, start y, goal x, goal y and least length.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::super::map::{CellKind, Neighbours, Point};
use super::super::prepared_map::PreparedMap;
use super::super::query::Query;
use super::{locate, map};
use crate::family::{Entry, Expected, InputError, Sink, Source};

pub(crate) const VERSION_LINE: &str = "version 1\n";
/// Bounds the fields of a line, which a map's name can add to only by its spaces.
const MAX_FIELDS: usize = 64;
/// After this many bad lines in a row the rest of the file is given up.
const MAX_WAITING: usize = 50_000;

/// A query as a line. A length of 0 stands for none.
pub(crate) fn line(query: &Query, length: f64) -> String {
    let PreparedMap { map, path, .. } = &*query.prepared;
    let (start, goal) = (
        query.start - Point::new(1, 1),
        query.goal - Point::new(1, 1),
    );
    format!(
        "{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{length:.5}\n",
        (length / 4.0) as u64,
        path.display(),
        map.width(),
        map.height(),
        start.column,
        start.row,
        goal.column,
        goal.row,
    )
}

/// A line, before it is held against its map.
struct Record {
    map: String,
    size: [usize; 2],
    ends: [[usize; 2]; 2],
    length: Option<f64>,
}

/// Commas separate only in a line that needs them to, as elsewhere they are decimal commas.
fn fields(line: &str) -> SmallVec<[&str; 9]> {
    let split = |comma: bool| -> SmallVec<_> {
        line.split(|c| matches!(c, ' ' | '\t' | ';') || (comma && c == ','))
            .map(|field| field.trim_matches([',', '"']))
            .filter(|field| !field.is_empty())
            .take(MAX_FIELDS)
            .collect()
    };
    let fields = split(false);
    if fields.len() < 8 {
        split(true)
    } else {
        fields
    }
}

fn is_number(field: &&str) -> bool {
    field.starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

impl Record {
    fn parse(fields: &[&str]) -> Result<Self, String> {
        if !(9..MAX_FIELDS).contains(&fields.len()) {
            return Err(format!(
                "a query has 9 fields (bucket, map, width, height, start x and y, goal x and y, \
                 length), not {}",
                fields.len()
            ));
        }
        let (name, numbers) = fields[1..].split_at(fields.len() - 8);
        let whole = |at: usize, what: &str| {
            let field = numbers[at];
            (field.parse()).map_err(|_| format!("{what} must be a whole number, not `{field:.40}`"))
        };
        let length = numbers[6].replace(',', ".").parse::<f64>().ok();
        let length = (length.filter(|length| !length.is_nan()))
            .ok_or_else(|| format!("the length must be a number, not `{:.40}`", numbers[6]))?;
        Ok(Self {
            map: name.join(" "),
            size: [whole(0, "the width")?, whole(1, "the height")?],
            ends: [
                [whole(2, "the start's x")?, whole(3, "the start's y")?],
                [whole(4, "the goal's x")?, whole(5, "the goal's y")?],
            ],
            // Scenarios write 0 or -1 where there is no path, or none is known.
            length: (length > 0.0 && length.is_finite()).then_some(length),
        })
    }

    fn check_size(&self, prepared: &PreparedMap) -> Result<(), Rc<str>> {
        let ([width, height], map) = (self.size, &prepared.map);
        if [map.width(), map.height()] == self.size {
            return Ok(());
        }
        Err(Rc::from(format!(
            "the query is for width {width} and height {height}, but {} has width {} and height \
             {}; maps are not scaled",
            prepared.path.display(),
            map.width(),
            map.height()
        )))
    }

    fn place(&self, prepared: Arc<PreparedMap>) -> Result<Query, String> {
        let cell = |[x, y]: [usize; 2], what: &str| {
            if x >= self.size[0] || y >= self.size[1] {
                return Err(format!("the {what}, x {x} y {y}, is off the map"));
            }
            let point = Point::new(y as i16 + 1, x as i16 + 1);
            match prepared.map.at(point) {
                CellKind::Blocked => Err(format!("the {what}, x {x} y {y}, is not passable")),
                _ => Ok(point),
            }
        };
        let (start, goal) = (cell(self.ends[0], "start")?, cell(self.ends[1], "goal")?);
        Ok(Query {
            prepared,
            start,
            goal,
        })
    }
}

/// The maps that a file has named, or why each cannot be had.
struct MapCache {
    neighbours: Neighbours,
    maps: FxHashMap<String, Result<Arc<PreparedMap>, Rc<str>>>,
}

impl MapCache {
    /// The first of the map's likely files that has the size which `record` states. Some published
    /// scenarios name the map from which their own was scaled.
    fn load(&self, source: &Source, record: &Record) -> Result<Arc<PreparedMap>, String> {
        let name = &record.map;
        let mut first = None;
        for path in locate::candidates(source.path(), name, self.maps.is_empty()) {
            let loaded = map::load(&path).map(|map| (map, path));
            // A broken map is reported, and not passed over for one that may be another.
            let is_settled = match &loaded {
                Ok((map, _)) => [map.width(), map.height()] == record.size,
                Err(_) => first.is_none(),
            };
            if is_settled || first.is_none() {
                first = Some(loaded);
            }
            if is_settled {
                break;
            }
        }
        let missing = || format!("the map `{name:.200}` is neither there nor beside this file");
        let (map, path) = first.ok_or_else(missing)??;
        Ok(PreparedMap::new(map, self.neighbours, path).shared())
    }

    fn get(&mut self, source: &Source, record: &Record) -> Result<Arc<PreparedMap>, Rc<str>> {
        let name = &record.map;
        if !self.maps.contains_key(name) {
            let prepared = self.load(source, record);
            self.maps.insert(name.clone(), prepared.map_err(Rc::from));
        }
        let prepared = self.maps[name].clone()?;
        record.check_size(&prepared).map(|()| prepared)
    }
}

/// Streams each query with its published length. Bad lines wait until a good one follows, so a
/// file that is bad to its end, such as one whose map is missing, gives one error and not thousands.
pub(crate) fn read(
    source: &mut Source,
    neighbours: Neighbours,
    mut sink: impl FnMut(Result<(Query, Option<f64>), InputError>) -> ControlFlow<()>,
) -> Result<(), InputError> {
    let maps = FxHashMap::default();
    let mut cache = MapCache { neighbours, maps };
    let mut waiting: Vec<(usize, Rc<str>)> = Vec::new();
    let (mut begun, mut heading) = (false, None);
    while source.advance()? {
        let fields = fields(source.line());
        let Some(first) = fields.first() else {
            continue;
        };
        // `version`, a title or the names of the columns may stand above the queries.
        if first.eq_ignore_ascii_case("version") || first.starts_with('#') {
            continue;
        }
        if !begun && !is_number(first) && fields.iter().copied().filter(is_number).count() < 7 {
            heading.get_or_insert(source.line_number());
            continue;
        }
        begun = true;
        let placed = Record::parse(&fields).map_err(Rc::from).and_then(|record| {
            let prepared = cache.get(source, &record)?;
            Ok(record.place(prepared).map(|query| (query, record.length)))
        });
        match placed {
            Err(cause) if waiting.len() < MAX_WAITING => {
                waiting.push((source.line_number(), cause))
            }
            Err(_) => break,
            Ok(placed) => {
                let bad =
                    (waiting.drain(..)).map(|(line, cause)| Err(InputError::new(line, cause)));
                let mut entries = bad.chain([placed.map_err(|cause| source.error(cause))]);
                if entries.try_for_each(&mut sink).is_break() {
                    return Ok(());
                }
            }
        }
    }
    match (waiting.first(), heading) {
        (Some((line, cause)), _) => Err(InputError::new(*line, cause)),
        (None, Some(line)) if !begun => Err(InputError::new(line, "this is not a query")),
        _ => Ok(()),
    }
}

pub(crate) fn read_entries(
    source: &mut Source,
    neighbours: Neighbours,
    sink: &mut Sink,
) -> Result<(), InputError> {
    read(source, neighbours, |read| {
        // The published lengths are for eight neighbours.
        let length = (read.as_ref().ok())
            .and_then(|(_, length)| length.filter(|_| neighbours == Neighbours::Eight));
        let mut entry = Entry::new(String::new(), read.map(|(query, _)| query));
        entry.expected = length.map(|length| {
            Box::new(Expected {
                solvable: Some(true),
                min_cost: Some(length),
                ..Expected::default()
            })
        });
        sink(entry)
    })
}
