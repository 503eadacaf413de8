use super::Tiles;
use crate::puzzles::generic::checks::{self, one};

#[test]
fn false_answers_are_refused() {
    let board = one(&Tiles, "1 2\n0 3");
    assert_eq!(board.verify(" r\n").unwrap().moves, Some(1));
    for answer in ["", "L", "D", "RR", "UU", "URD", "X"] {
        assert!(board.verify(answer).is_err(), "{answer}");
    }
}

#[test]
fn bad_files_name_their_line() {
    checks::refuses(
        &Tiles,
        &[
            ("1 2\n3", "2: this row has 1 tiles"),
            ("1 2\n2 0", "2: tile 2 appears twice"),
            (
                "1 2\n3 4",
                "2: the tiles of this board are 0 (the blank) to 3",
            ),
            ("goal: 1 2 0\n1 2\n3 0", "1: `goal` lists 3 tiles"),
            (
                "1 2\n3 0\ngoal: 0 1 2 3",
                "3: `goal:` is not a tile's number; keys go above",
            ),
            (&"1\n".repeat(129), "1: the board has 129 rows"),
        ],
    );
    checks::survives_mangling(&Tiles, "goal: 0 1 2 / 3 4 5\n1 4 2\n3 5 0\n", "L U L");
}

#[test]
fn the_fingerprint_never_changes() {
    for text in [
        "8 6 7\n2 5 4\n3 0 1\n",
        "Goal: 1 2 3 | 4 5 6 | 7 8 _\r\n8,6,7\r\n2;5;4\r\n3\t.\t01",
    ] {
        assert_eq!(
            one(&Tiles, text).fingerprint().to_string(),
            "64480168c02e81c23146fa32c53f9bdd"
        );
    }
}
