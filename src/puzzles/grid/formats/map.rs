//! A `.map` file: `type octile`, `height`, `width`, `map`, then a character for each cell.

use std::path::Path;

use super::super::map::{CellKind, MAX_SIDE, Map};
use crate::family::{InputError, Source};

/// Reads a map, or says what is wrong with it and where.
pub(crate) fn load(path: &Path) -> Result<Map, String> {
    let name = path.display();
    let mut source = Source::open(path).map_err(|error| format!("{name}: {error}"))?;
    read(&mut source).map_err(|error| format!("{name}:{error}"))
}

fn terrain(byte: u8) -> Option<CellKind> {
    match byte.to_ascii_uppercase() {
        b'.' | b'G' | b'S' => Some(CellKind::Land),
        b'@' | b'O' | b'T' => Some(CellKind::Blocked),
        b'W' => Some(CellKind::Water),
        _ => None,
    }
}

/// The height and the width. Lines that give neither, such as `type octile`, are passed over.
fn header(source: &mut Source) -> Result<(usize, usize), InputError> {
    let (mut height, mut width) = (None, None);
    while source.advance()? {
        let line = source.line().to_ascii_lowercase();
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let (key, value) = (words.next().unwrap_or_default(), words.next());
        let side = match (key, value) {
            ("height", _) => &mut height,
            ("width", _) => &mut width,
            ("map", None) => {
                let sides = height.zip(width);
                return sides
                    .ok_or_else(|| source.error("`height` and `width` must precede `map`"));
            }
            _ => continue,
        };
        let value = value.unwrap_or_default();
        *side = value.parse().ok().filter(|n| (1..=MAX_SIDE).contains(n));
        if side.is_none() {
            return Err(source.error(format_args!(
                "the {key} must be a whole number from 1 to {MAX_SIDE}, not `{value:.40}`"
            )));
        }
    }
    Err(source.error("no line `map` follows `height` and `width`"))
}

fn read(source: &mut Source) -> Result<Map, InputError> {
    let (height, width) = header(source)?;
    let legend: [_; 256] = std::array::from_fn(|byte| terrain(byte as u8));
    let (mut map, mut row) = (Map::new(width), Vec::new());
    while source.advance()? {
        row.clear();
        let line = source.line();
        for (at, byte) in line.bytes().enumerate() {
            match legend[usize::from(byte)] {
                Some(terrain) => row.push(terrain),
                None if matches!(byte, b' ' | b'\t' | b',') => {}
                None => {
                    return Err(source.error(format_args!(
                        "`{:.1}` is no terrain; a map is made of . G S @ O T W",
                        &line[at..]
                    )));
                }
            }
        }
        if row.is_empty() {
            continue;
        }
        if map.height() == height {
            return Err(source.error(format_args!("more rows than the height, {height}")));
        }
        if row.len() != width {
            let cells = row.len();
            return Err(source.error(format_args!("{cells} cells, but the width is {width}")));
        }
        map.push_row(&row);
    }
    match map.height() {
        rows if rows < height => {
            Err(source.error(format_args!("the map ends after {rows} of {height} rows")))
        }
        _ => Ok(map),
    }
}
