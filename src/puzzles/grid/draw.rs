//! A query and its path, for the terminal and for the report's viewer. Maps are large, so the
//! terminal shows the surroundings of the path, scaled down until they fit.

use std::cell::RefCell;

use serde_json::json;

use super::map::{CellKind, Map, Point};
use super::prepared_map::PreparedMap;
use super::query::Query;
use super::verify;
use crate::family::{Film, Layer, Steps};

/// The most squares across or down in a terminal.
const TEXT_SIDE: i16 = 100;
/// Cells shown around the path on a map that does not fit.
const MARGIN: i16 = 8;

/// A part of the map in which each square stands for `scale` × `scale` cells.
struct View {
    first: Point,
    last: Point,
    scale: i16,
}

impl View {
    fn new(query: &Query, path: &[Point]) -> Self {
        let map = &query.prepared.map;
        let span = |size: usize, coordinate: fn(&Point) -> i16| {
            let size = size as i16;
            let margin = if size <= TEXT_SIDE { size } else { MARGIN };
            let shown = path.iter().chain([&query.start, &query.goal]);
            let (least, most) = shown
                .map(coordinate)
                .fold((size, 1), |(least, most), at| (at.min(least), at.max(most)));
            ((least - margin).max(1), (most + margin).min(size))
        };
        let (top, bottom) = span(map.height(), |point| point.row);
        let (left, right) = span(map.width(), |point| point.column);
        Self {
            first: Point::new(top, left),
            last: Point::new(bottom, right),
            scale: (bottom - top).max(right - left) / TEXT_SIDE + 1,
        }
    }

    fn width(&self) -> usize {
        ((self.last.column - self.first.column) / self.scale + 1) as usize
    }

    fn square(&self, point: Point) -> usize {
        let offset = point - self.first;
        (offset.row / self.scale) as usize * self.width() + (offset.column / self.scale) as usize
    }

    /// The commonest terrain of each square.
    fn terrain(&self, map: &Map) -> impl Iterator<Item = CellKind> {
        let mut counts = vec![[0; 3]; self.square(self.last) + 1];
        for row in self.first.row..=self.last.row {
            for column in self.first.column..=self.last.column {
                let point = Point::new(row, column);
                counts[self.square(point)][map.at(point) as usize] += 1;
            }
        }
        counts.into_iter().filter_map(|count| {
            [CellKind::Blocked, CellKind::Water, CellKind::Land]
                .into_iter()
                .max_by_key(|&terrain| count[terrain as usize])
        })
    }
}

/// The cells after the start, as far as the answer replays.
fn path(query: &Query, answer: &str) -> Vec<Point> {
    let mut path = Vec::new();
    let _ = verify::replay(query, answer, |point| path.push(point));
    path
}

pub(super) fn text(query: &Query, answer: Option<&str>) -> String {
    let path = path(query, answer.unwrap_or_default());
    let view = View::new(query, &path);
    let mut squares: Vec<char> = (view.terrain(&query.prepared.map))
        .map(|terrain| ['@', '.', '~'][terrain as usize])
        .collect();
    for &point in &path {
        squares[view.square(point)] = 'o';
    }
    squares[view.square(query.start)] = 'S';
    squares[view.square(query.goal)] = 'G';
    let mut text = String::new();
    for row in squares.chunks(view.width()) {
        text.extend(row.iter().chain(&['\n']));
    }
    let View { first, last, scale } = view;
    text += &format!("S {} to G {}; ", query.start, query.goal);
    text += &format!("showing {first} to {last}");
    if scale > 1 {
        text += &format!(", {scale}×{scale} cells to a character");
    }
    text + "\n"
}

/// The whole map. A scenario asks thousands of queries of one map, so the latest is kept.
fn layer(prepared: &PreparedMap) -> Layer {
    thread_local! {
        static LATEST: RefCell<Option<(u128, Layer)>> = const { RefCell::new(None) };
    }
    let map = &prepared.map;
    let symbol = |row: usize, column: usize| {
        b"#.~"[map.at(Point::new(row as i16 + 1, column as i16 + 1)) as usize]
    };
    LATEST.with_borrow_mut(|latest| {
        latest.take_if(|(digest, _)| *digest != prepared.digest);
        let new = || {
            (
                prepared.digest,
                Layer::new(map.width(), map.height(), symbol),
            )
        };
        latest.get_or_insert_with(new).1.clone()
    })
}

/// The steps' data is the rows and columns of the answer's waypoints, from 1.
pub(super) fn film(query: &Query, answer: &str) -> Film {
    let place = |point: Point| [point.row, point.column];
    let waypoints = verify::waypoints(answer).map_while(Result::ok);
    Film {
        view: "grid",
        layers: vec![layer(&query.prepared)],
        setup: json!([place(query.start), place(query.goal)]),
        steps: Steps {
            length: path(query, answer).len(),
            data: waypoints.flat_map(place).collect(),
        },
    }
}
