//! Levels chosen from any files and in any order, as one collection that keeps their credits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use quick_xml::escape::escape;

use super::export::Sok;
use super::moves::HeadedList;
use super::pieces::{self, Line, Piece};
use super::solutions::{self, Solution};
use crate::family::{Rules, is_fence, one_line};
use crate::puzzles::sokoban::level::{Level, MUST_PUSH};

/// A level with the place that it was read from, and what that reading gave.
pub(crate) struct Chosen<'a> {
    /// `None` for a record of a data set, which has no text of its own around it.
    pub(crate) path: Option<&'a Path>,
    pub(crate) index: u64,
    pub(crate) title: &'a str,
    pub(crate) level: &'a Level,
    pub(crate) solutions: &'a [String],
}

pub(crate) struct Anthology {
    /// That of each file which gave a level.
    headers: Vec<Vec<Line>>,
    /// None has an introduction, which in a new order might be read as notes of the level before.
    levels: Vec<Piece>,
    /// Whether a level keeps only its best solution in moves and its best in pushes.
    only_best: bool,
}

impl Anthology {
    pub(crate) fn new(chosen: &[Chosen], rules: &Rules, only_best: bool) -> Self {
        let mut wanted = BTreeMap::<_, BTreeSet<_>>::new();
        for it in chosen {
            wanted.entry(it.path).or_default().insert(it.index);
        }
        let (mut headers, mut found) = (Vec::new(), BTreeMap::new());
        for (&path, indices) in &wanted {
            let read = |path| pieces::read(path, rules, |index| indices.contains(&index));
            let Some(Ok(file)) = path.map(read) else {
                continue;
            };
            for (index, mut piece) in file.levels {
                if wanted.len() > 1 {
                    piece.inherit_author(&file.header);
                }
                found.insert((path, index), piece);
            }
            headers.push((path, file.header));
        }
        let mut sources = BTreeSet::new();
        let levels = Vec::from_iter(chosen.iter().map(|it| {
            let is_same = |piece: &Piece| piece.level.as_ref() == Some(it.level);
            let piece = found.remove(&(it.path, it.index)).filter(is_same);
            sources.extend(piece.as_ref().map(|_| it.path));
            standing_alone(piece, it)
        }));
        headers.retain(|(path, _)| sources.contains(path));
        let is_joined = wanted.len() > 1;
        let header = |(_, lines): (_, Vec<Line>)| match is_joined {
            true => lines.into_iter().map(Line::commented).collect(),
            false => lines,
        };
        Self {
            headers: headers.into_iter().map(header).collect(),
            levels,
            only_best,
        }
    }

    /// Names and notes stay in the encoding that their file has.
    pub(crate) fn sok(self) -> Vec<u8> {
        let mut sok = Sok::default();
        // The last line above a board that has no title would be read as that.
        let is_exposed = self
            .levels
            .first()
            .is_some_and(|first| first.title.is_empty());
        for header in &self.headers {
            let is_bare = |line: &Line| !line.text.is_empty() && !line.text.contains(':');
            sok.add_header(header, is_exposed && header.iter().any(is_bare));
            sok.separate();
        }
        for mut piece in self.levels {
            let solutions = match self.only_best {
                true => take_solutions(&mut piece, true),
                false => solutions::beside(&piece),
            };
            sok.add_level(piece, solutions);
            sok.separate();
        }
        sok.into_bytes()
    }

    /// The format has no place for a level's comments and solutions, so they go into elements that
    /// other programs pass over.
    pub(crate) fn slc(self) -> String {
        let mut header = self.headers.concat();
        let title = ["collection", "title", "set"]
            .iter()
            .find_map(|key| take_note(&mut header, key));
        let [email, url, author] =
            ["email", "url", "author"].map(|key| take_note(&mut header, key));
        let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<SokobanLevels>\n".to_owned();
        let description = Some(prose(&header));
        for (tag, content) in [
            ("Title", title),
            ("Description", description),
            ("Email", email),
            ("Url", url),
        ] {
            text += &element(1, tag, &content.unwrap_or_default());
        }
        text += &format!("  <LevelCollection{}>\n", attribute("Copyright", author));
        for mut piece in self.levels {
            let stored = take_solutions(&mut piece, self.only_best);
            let [id, author, must_push] =
                ["title", "author", MUST_PUSH.key].map(|key| take_note(&mut piece.notes, key));
            text += &format!(
                "    <Level{}{}>\n",
                attribute("Id", id),
                attribute("Copyright", author)
            );
            for row in &piece.board {
                let row = if row.text == "-" { "" } else { &row.text };
                text += &format!("      <L>{}</L>\n", xml(row));
            }
            text += &element(3, MUST_PUSH.key, &must_push.unwrap_or_default());
            text += &element(3, "Comment", &prose(&piece.notes));
            for solution in stored {
                let credit = prose(&solution.credit()).replace('\n', "; ");
                text += &format!(
                    "      <Solution{}>{}</Solution>\n",
                    attribute("Notes", Some(credit)),
                    xml(&solution.moves)
                );
            }
            text += "    </Level>\n";
        }
        text + "  </LevelCollection>\n</SokobanLevels>\n"
    }
}

/// The solutions from a level's notes and from its `.sol` file.
fn take_solutions(piece: &mut Piece, only_best: bool) -> Vec<Solution> {
    let mut all = solutions::take(piece);
    all.extend(solutions::beside(piece));
    if only_best {
        solutions::keep_best(piece.level.as_ref(), &mut all);
    }
    all
}

/// A level as its plain board, then its title, and then all else that its file said of it.
fn standing_alone(found: Option<Piece>, chosen: &Chosen) -> Piece {
    let mut piece = found.unwrap_or_else(|| Piece {
        title: chosen.title.to_owned(),
        level: Some(chosen.level.clone()),
        introduction: Vec::new(),
        board: Vec::new(),
        notes: Vec::new(),
        claims: Vec::new(),
        beside: Vec::from_iter(chosen.solutions.iter().map(|it| HeadedList::bare(it))),
    });
    piece.board = Line::all(&chosen.level.plain());
    let title = one_line(&piece.title);
    let mut title_line = Line::new(&format!("Title: {title}"));
    let states_title = |line: &&Line| line.is_title(&title) || line.value("title") == Some(&title);
    let stated = (piece.introduction.iter().chain(&piece.notes)).find(states_title);
    if let Some(bytes) = stated.and_then(|line| line.bytes_of(&title)) {
        title_line.bytes = [b"Title: ", bytes].concat();
    }
    let mut above = std::mem::take(&mut piece.introduction);
    above.retain(|line| {
        !line.text.is_empty() && line.value("title").is_none() && !line.is_title(&title)
    });
    piece
        .notes
        .retain(|line| line.value("title") != Some(&title));
    piece.notes.splice(..0, above);
    piece.notes.retain(|line| {
        !is_fence(&line.text) && !line.text.starts_with(":: Exported by puzzlemill")
    });
    while piece.notes.pop_if(|line| line.text.is_empty()).is_some() {}
    piece.state_rule();
    if !title.is_empty() {
        piece.add_note(title_line);
    }
    piece
}

/// Removes the first note with this key, and returns its value.
fn take_note(lines: &mut Vec<Line>, key: &str) -> Option<String> {
    let at = lines.iter().position(|line| line.value(key).is_some())?;
    lines.remove(at).value(key).map(String::from)
}

/// The text of notes, without the marks that make it a comment.
fn prose(lines: &[Line]) -> String {
    let is_mark = |text: &&str| ["comment:", "comment-end:"].contains(&&*text.to_ascii_lowercase());
    let texts = lines.iter().map(|line| {
        let text = line
            .value("description")
            .or(line.value("comment"))
            .unwrap_or(&line.text);
        text.trim_start_matches([';', ':']).trim()
    });
    Vec::from_iter(texts.filter(|text| !is_mark(text)))
        .join("\n")
        .trim()
        .to_owned()
}

/// XML allows no control character but these.
fn xml(text: &str) -> String {
    escape(text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")).into_owned()
}

fn attribute(name: &str, value: Option<String>) -> String {
    let value = value.filter(|value| !value.is_empty());
    value.map_or(String::new(), |value| {
        format!(" {name}=\"{}\"", xml(&value))
    })
}

/// Nothing, if there is no content.
fn element(depth: usize, tag: &str, content: &str) -> String {
    match content {
        "" => String::new(),
        _ => format!("{}<{tag}>{}</{tag}>\n", "  ".repeat(depth), xml(content)),
    }
}
