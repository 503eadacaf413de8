//! Writes a path as its ends and turning points.

use super::super::map::{CellKind, MAX_SIDE, Neighbours, Point};
use super::super::prepared_map::PreparedMap;
use super::metric::elbow;

/// Each coordinate's digits, lowest byte first, with their number in the top byte. On a maze,
/// writing the answer is most of a query's work.
static DECIMALS: [u64; MAX_SIDE + 1] = {
    let mut table = [0; MAX_SIDE + 1];
    let mut number = 1;
    while number <= MAX_SIDE {
        let (mut rest, mut text, mut digits) = (number as u64, 0, 0);
        while rest > 0 {
            (text, rest, digits) = (text << 8 | (b'0' as u64 + rest % 10), rest / 10, digits + 1);
        }
        table[number] = text | digits << 56;
        number += 1;
    }
    table
};

struct Route<'a> {
    prepared: &'a PreparedMap,
    text: Vec<u8>,
    /// The end so far. It is written once the path turns there.
    here: Point,
    heading: Point,
}

/// The answer that passes through `waypoints`, which must not be empty.
pub(super) fn write(prepared: &PreparedMap, waypoints: &[Point]) -> String {
    let mut route = Route {
        prepared,
        text: Vec::with_capacity(10 * waypoints.len() + 32),
        here: waypoints[0],
        heading: Point::default(),
    };
    for &to in &waypoints[1..] {
        route.leg(to);
    }
    route.write_here();
    route.text.pop();
    String::from_utf8(route.text).expect("digits, commas and spaces")
}

impl Route<'_> {
    #[inline]
    fn leg(&mut self, to: Point) {
        let offset = to - self.here;
        if offset.row != 0 && offset.column != 0 {
            match self.prepared.neighbours {
                Neighbours::Eight => self.run(elbow(self.here, to)),
                Neighbours::Four => self.go_round(to),
            }
        }
        self.run(to);
    }

    /// Replaces a leg's diagonal by one turn where there is room, and by stairs elsewhere.
    fn go_round(&mut self, to: Point) {
        let from = self.here;
        let is_clear = |from: Point, to: Point| {
            let (step, (_, steps)) = ((to - from).signum(), (to - from).extents());
            (1..=steps).all(|count| self.prepared.map.at(from + step * count) == CellKind::Land)
        };
        let turns = [
            Point::new(from.row, to.column),
            Point::new(to.row, from.column),
        ];
        match (turns.into_iter()).find(|&turn| is_clear(from, turn) && is_clear(turn, to)) {
            Some(turn) => self.run(turn),
            None => {
                let step = (to - from).signum();
                for count in 1..=(to - from).extents().0 {
                    self.run(self.here + Point::new(step.row, 0));
                    self.run(from + step * count);
                }
            }
        }
    }

    #[inline]
    fn run(&mut self, to: Point) {
        if to == self.here {
            return;
        }
        let heading = (to - self.here).signum();
        if heading != self.heading {
            self.write_here();
        }
        (self.here, self.heading) = (to, heading);
    }

    #[inline]
    fn write_here(&mut self) {
        for (number, separator) in [(self.here.row, b','), (self.here.column, b' ')] {
            let decimal = DECIMALS[number as usize];
            let digits = (decimal >> 56) as usize;
            let end = self.text.len() + digits + 1;
            self.text
                .extend((decimal | u64::from(separator) << (8 * digits)).to_le_bytes());
            self.text.truncate(end);
        }
    }
}
