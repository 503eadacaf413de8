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
        "https://puzz.link/p?simpleloop_play/5/5/sg020",
        "https://puzz.link/p?type=editor&simpleloop_edit/5/5/sg020&fbclid=a_b#top",
        "<https://pzplus.tck.mn/p?simpleloop/f/5/5/sg020>",
        "https://puzz.link/p?type=player&pzprv3/simpleloop/5/5/*%20*%20*%20.%20.%20/* . . . . \
         /. . . . . /. . . * . /. . . . . /0%200%200%200%20/",
        "title: a\nkind: cycle\nhttp://pzv.jp/p.html?simpleloop/v:/5/5/SG020/",
        "Kind: CYCLE\r\n; note\r\nx X # 0 o\r\n#,.,.,.,.\r\nOOOOO\r\n0\t0\t0\tx\t0\r\n.....",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&plain), "{text}");
    }
}

#[test]
fn a_legend_is_read_only_where_it_is_given() {
    let plain = board(Kind::Path, "S../#E./...");
    for (rule, text) in [
        ("symbols=0123", "2 0 0\n1,3,0\n000"),
        ("", "symbols: -/aZ\nA--\n/z-\n---"),
        ("symbols=oOse", "soo\nOeo\nooo"),
    ] {
        let read = read_under(&Rules::typed(rule), text);
        assert_eq!(read.as_ref(), Ok(&plain), "{text}");
    }
    let blanks = read_under(&Rules::typed("symbols= #SE"), " S #\n#\n#  E");
    assert_eq!(blanks, Ok(board(Kind::Path, ".S.#/#.../#..E")));
}

#[test]
fn clues_are_read_as_people_type_them() {
    let plain = "kind: path\nvia: 1,3 2,2\nwalls: 1,1-1,2 1,2-2,2\njoins: 2,1-2,2\nS..\n..E\n";
    let zip = "kind: zip\nwalls: 1,1-1,2 1,2-2,2\njoins: 2,1-2,2\n1 . 2\n. 3 4\n";
    for (text, printed) in [
        (plain, plain),
        (zip, zip),
        (
            "Via: (1, 3), (2, 2)\r\nS..\r\n..E\r\nWALLS: 2,2 - 1,2; 1,2-1,1\r\njoins:2,2-2,1,,",
            plain,
        ),
        (
            "KIND: Zip\njoins: 2,1-2,2\nwalls: 1,1-1,2\t1,2-2,2\n 01,0,2\no\t3\t4",
            zip,
        ),
    ] {
        let board = read(text).unwrap();
        assert_eq!(board.plain(), printed);
        assert_eq!(board.fingerprint(), read(plain).unwrap().fingerprint());
    }
}

#[test]
fn bad_input_names_its_line_and_cause() {
    let (wide, tall) = (".".repeat(513), ".\n".repeat(513));
    for (text, line, cause) in [
        ("...\n..", 2, "has 2 cells"),
        ("..\n.?", 2, "column 2: '?'"),
        ("S  #\n#  #\n#  E", 1, "a space is no cell"),
        ("S. .\n. ..", 2, "a space is no cell"),
        ("...\n. .", 2, "a space is no cell"),
        ("S,,.\n.,,E", 1, "write . for an open cell"),
        ("2 0 0\n1 3 0", 1, "--rule symbols"),
        ("symbols: .#S\n..", 1, "four characters"),
        ("symbols: _*AB\n_.", 2, "none of the `symbols`"),
        ("pzprv3/simpleloop/2/3/.../..", 1, "row 2"),
        ("via: 1,2\n.#", 1, "1,2 is on a hole"),
        ("title: a\nvia: 1,1 1,1\n..", 2, "1,1 is repeated"),
        ("via: 0,1\n..", 1, "0,1 is outside"),
        ("via: 1,1 2\n..", 1, "expected ROW,COLUMN at `2`"),
        ("..\n..\nwalls: 1,1-2,2", 3, "not neighbours"),
        ("walls: 1,2-2,1\n..\n..", 1, "not neighbours"),
        ("walls: 1,1 1,2\n..", 1, "expected ROW,COLUMN-ROW,COLUMN"),
        ("joins: 1,1-1,2\n.#", 1, "into a hole"),
        ("via: 1,1\n..\nvia: 1,2", 3, "twice"),
        ("kind: zip\n1 .\n2 2", 3, "2 is repeated at 2,2"),
        ("kind: zip\n1 .\n. 3", 3, "2 is missing"),
        ("kind: zip\n1 .", 2, "2 is missing"),
        ("kind: zip\n1.2", 2, "spaces between"),
        ("kind: zip\n1,,.\n.,,2", 2, "left empty"),
        ("kind: zip\nvia: 1,1\n1 2", 2, "numbers in its cells"),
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
        "via: 1,2 2,1\nwalls: 1,1-2,1\njoins: 1,1-1,2\n..\n..",
        "kind: zip\n1 . 3\n. 2 .",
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
    let clues = [
        "",
        "via: 1,2 1,3",
        "via: 1,3 1,2",
        "walls: 1,2-1,3",
        "joins: 1,2-1,3",
    ];
    let all = clues.map(|clue| {
        read(&format!("S..\n.#.\n...\n{clue}"))
            .unwrap()
            .fingerprint()
    });
    assert_eq!(BTreeSet::from(all).len(), clues.len());
    assert_eq!(all[1].to_string(), "5328256cd74ccaedc027859f7328e8a4");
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
        (
            &board(Kind::Path, "walls: 1,1-1,2/../.."),
            "1,1:RDL",
            "step 1: it crosses the wall",
        ),
        (
            &board(Kind::Path, "joins: 1,1-2,1/../.."),
            "1,1:RDL",
            "join 1,1-2,1",
        ),
        (
            &board(Kind::Path, "via: 2,2 1,2/../.."),
            "1,1:RDL",
            "waypoint 2, at 1,2, before",
        ),
        (
            &board(Kind::Cycle, "via: 1,2 1,1 2,1/../.."),
            "1,1:RDLU",
            "waypoint 3",
        ),
        (&read("kind: zip\n1 2").unwrap(), "1,2:L", "from 1 to 2"),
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

#[test]
fn clues_are_drawn_and_filmed() {
    let zip = read("kind: zip\nwalls: 1,1-1,2 1,3-2,3\njoins: 2,1-2,2\n1 . 3\n. 2 #\n").unwrap();
    assert_eq!(zip.draw(None), "1┃. 3\n\n.═2 #\n");
    assert_eq!(zip.draw(Some("1,1:DRUR")), "1┃┌─3\n│ │\n└═2 #\n");
    let setup = zip.film("").unwrap().setup;
    let clues = ["via", "walls", "joins"].map(|key| setup[key].to_string());
    assert_eq!(clues, ["[0,4,2]", "[[0,1]]", "[[3,4]]"]);
}
