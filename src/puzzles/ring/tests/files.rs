//! Reading, verifying and drawing.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::*;
use crate::family::Family;

#[test]
fn every_spelling_gives_the_same_board() {
    let plain = board(Kind::Cycle, "###../#..../...../...#./.....");
    for text in [
        "simpleloop/5/5/sg020",
        "https://puzz.link/p?simpleloop/5/5/sg020",
        "title: a\nkind: cycle\nhttp://pzv.jp/p.html?simpleloop/v:/5/5/SG020/",
        "Kind: CYCLE\r\n; note\r\nx X # 0 o\r\n#,.,.,.,.\r\nOOOOO\r\n0\t0\t0\tx\t0\r\n.....",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&plain), "{text}");
    }
}

#[test]
fn bad_input_names_its_line_and_cause() {
    let (wide, tall) = (".".repeat(513), ".\n".repeat(513));
    for (text, line, cause) in [
        ("...\n..", 2, "has 2 cells"),
        ("..\n.?", 2, "column 2: '?'"),
        ("S.\n.s", 2, "a second"),
        ("kind: cycle\n.E\n..", 2, "no end"),
        ("kind: loop\n..", 1, "path or cycle"),
        ("kind: path", 1, "no rows"),
        ("##", 1, "no open cell"),
        (&wide, 1, "512 columns"),
        (&tall, 513, "512 rows"),
        ("simpleloop/5/5/sg02", 1, "4 digits"),
        ("simpleloop/5/5/sg02z", 1, "base-32"),
        ("simpleloop/2000000000/5/0", 1, "width"),
        ("https://puzz.link/p?masyu/5/5/0", 1, "masyu"),
        ("kind: path\nsimpleloop/2/2/0", 1, "is a cycle"),
        ("simpleloop/2/2/0\nsimpleloop/2/2/0", 2, "blank line"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn mangled_text_never_panics_and_what_is_read_prints_back() {
    let mut random = seeded(1);
    let symbols: Vec<char> = ".#SE0,/:?\n é9RU".chars().collect();
    let samples = [
        "kind: path\nS..\n.#.\n..E",
        "simpleloop/5/5/sg020",
        "1,1:RRDDLLU",
    ];
    let (target, mut boards) = (board(Kind::Path, ".../.#./..."), 0);
    for _ in 0..3000 {
        let mut text: Vec<char> = samples.choose(&mut random).unwrap().chars().collect();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..text.len());
            let count = random.random_range(0..3);
            text.splice(
                at..=at,
                symbols.choose_multiple(&mut random, count).copied(),
            );
        }
        let text: String = text.into_iter().collect();
        if let Ok(sizes) = target.verify(&text) {
            assert_eq!(sizes.moves, Some(7));
        }
        if let Ok(board) = read(&text) {
            assert_eq!(read(&board.plain()), Ok(board));
            boards += 1;
        }
    }
    assert!(boards > 20);
}

#[test]
fn the_fingerprint_never_changes() {
    let fingerprint = |kind, rows| board(kind, rows).fingerprint().to_string();
    let pinned = fingerprint(Kind::Path, "S../.#./...");
    assert_eq!(pinned, "63aff8253c240bb0aca45e27fbebafd6");
    assert_ne!(pinned, fingerprint(Kind::Path, "E../.#./..."));
    assert_ne!(pinned, fingerprint(Kind::Cycle, "S../.#./..."));
}

#[test]
fn the_verifier_rejects_each_kind_of_fault() {
    let (path, cycle) = (board(Kind::Path, "S../..E"), board(Kind::Cycle, "../.."));
    assert_eq!(path.verify("1,1:DRURD").unwrap().moves, Some(5));
    assert_eq!(cycle.verify("2,2:ul dr").unwrap().moves, Some(4));
    for (board, answer, cause) in [
        (&path, "DRURD", "ROW,COLUMN"),
        (&path, "0,1:D", "0,1 is no open cell"),
        (&path, "1,1:U", "step 1: 0,1 is no open cell"),
        (&path, "1,1:RRR", "step 3: 1,4 is no open cell"),
        (&path, "1,1:DRUL", "twice"),
        (&path, "1,1:DRR", "4 of 6"),
        (&path, "2,3:ULDLU", "start at S"),
        (&path, "1,1:RRDLL", "end at E"),
        (&cycle, "1,1:RDL", "return"),
        (&cycle, "1,1:RDLUR", "twice"),
        (&board(Kind::Cycle, ".."), "1,1:RL", "twice"),
        (&board(Kind::Path, ".#."), "1,1:RR", "1,2 is no open cell"),
    ] {
        let error = board.verify(answer).unwrap_err().detail;
        assert!(error.contains(cause), "{answer}: {error}");
    }
}

#[test]
fn a_line_is_the_same_from_either_end() {
    let (path, cycle) = (board(Kind::Path, "../.."), board(Kind::Cycle, "../.."));
    assert!(!path.distinct("1,1:RDL", "2,1:RUL"));
    assert!(path.distinct("1,1:RDL", "1,1:DRU"));
    assert!(!cycle.distinct("1,1:RDLU", "2,2:ULDR"));
    assert!(Ring.is_notation("1,1:RDL") && !Ring.is_notation("solved: 1,1:RDL"));
}

#[test]
fn the_line_is_drawn_and_filmed() {
    let path = board(Kind::Path, "..#/...");
    assert_eq!(path.draw(None), ". . #\n. . .\n");
    assert_eq!(path.draw(Some("2,1:URDR")), "┌─┐ #\nS └─E\n");
    let film = path.film("2,1:URDR").unwrap();
    assert_eq!((&*film.layers[0].squares, film.steps.length), (".2#.3", 4));
    assert_eq!(path.film("").unwrap().steps.length, 0);
}
