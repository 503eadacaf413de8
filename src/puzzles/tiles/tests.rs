use super::Tiles;
use crate::family::Rules;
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
            ("3\n1 2 3\n4 0 6\n7 5 5", "4: tile 5 appears twice"),
            ("4\n1 2 3\n4 0 6\n7 5 8", "2: this row has 3 tiles"),
            ("3", "1: there are no rows"),
            ("1 2 3 4 5 0\n1 2 3 4 0 5", "1: 6 tiles make no square"),
            ("width: 3\n1 2\n3 0", "1: the rows have 2 tiles"),
            ("goal: korf\n1 2\n3 0", "1: `goal` is blank-last or"),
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

/// Each board in the plain format on one line, or its error.
fn boards(text: &str) -> Vec<String> {
    let flat = |plain: String| Vec::from_iter(plain.split_whitespace()).join(" ");
    let found = checks::read(&Tiles, text).into_iter();
    found
        .map(|it| {
            it.map_or_else(
                |error| error,
                |it| flat(it.plain().trim().replace('\n', " / ")),
            )
        })
        .collect()
}

#[test]
fn a_board_reads_alike_however_it_is_written() {
    for text in [
        "1 2 3 4 0 6 7 5 8",
        "1;2;3;4;X;6;7;5;8",
        "1 2 3 / 4 _ 6 / 7 5 8",
        "[[1, 2, 3], [4, 0, 6], [7, 5, 8]]",
        "(1,2,3,4,0,6,7,5,8)",
        "[[1 2 3]\n [4 0 6]\n [7 5 8]]",
        "123406758",
        "123/4x6/758",
        "123\n406\n758",
        "9. 1 2 3 4 0 6 7 5 8",
        "9 1 2 3 4 0 6 7 5 8",
        "3\n\n1 2 3\n4 0 6\n7 5 8",
        "3x3\n1 2 3 4 0 6 7 5 8",
        "# easy\n3\n1 2 3 # top\n# more\n4 0 6\n7 5 8\n---",
        "## Easy\n\n```\n1 2 3\n4 * 6\n7 5 8\n```",
        "An easy one\n1 2 3\n4 0 6\n7 5 8",
    ] {
        assert_eq!(boards(text), ["1 2 3 / 4 0 6 / 7 5 8"], "{text}");
    }
    assert_eq!(
        boards("width: 3\n1 2 3 4 0 5\n1 2 3 0 4 5"),
        ["1 2 3 / 4 0 5", "1 2 3 / 0 4 5"]
    );
    assert_eq!(boards("0 1 2 3\n4 5 7 6"), ["0 1 2 3 / 4 5 7 6"]);
    assert_eq!(boards("width: 4\n1 2 0 3"), ["width: 4 / 1 2 0 3"]);
    assert_eq!(
        boards("123456789abcdef0"),
        boards("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0")
    );
}

#[test]
fn a_list_may_have_numbers_results_and_a_damaged_line() {
    let tiles = "4 1 2 3 0 5 6 7 8 9 10 11 12 13 15 14";
    let board = boards(tiles).remove(0);
    let list = |line: &dyn Fn(usize) -> String| Vec::from_iter((1..=1100).map(line)).join("\n");
    for text in [
        list(&|_| tiles.to_owned()),
        list(&|number| format!("{number:4}  {tiles}")),
        format!("1100\n{}", list(&|number| format!("{tiles} {number}"))),
        format!(
            "No. State\n{}",
            list(&|number| format!("{number} {tiles} 41 57 6,276,361,933"))
        ),
    ] {
        assert_eq!(boards(&text), vec![board.clone(); 1100], "{text:.80}");
    }
    let found = boards(&format!(
        "1 {tiles}\n2 {}\n3 {tiles}",
        tiles.replace("15", "14")
    ));
    assert_eq!(found, [&board, "2: tile 14 appears twice", &board]);
}

#[test]
fn generated_boards_obey_the_goal_rule() {
    let info = &super::generate::GENERATOR;
    let generator = info
        .configure([("width", "4".as_ref())], &Rules::typed("goal=blank-first"))
        .unwrap();
    for seed in 0..20 {
        let text = generator.instance(1, &mut checks::random(seed)).unwrap();
        let board: std::sync::Arc<dyn std::any::Any> = one(&Tiles, &text);
        let board = board.downcast_ref::<super::Board>().unwrap();
        assert!(
            board.goal.is_sorted() && board.obstacle().is_none(),
            "{text}"
        );
    }
}

#[test]
fn no_default_makes_a_board_unsolvable() {
    let korf = "1 5 2 3\n4 0 6 7\n8 9 10 11\n12 13 14 15";
    checks::refuses(
        &Tiles,
        &[
            (korf, "1: the board has a solution if the goal"),
            ("1 2 0 4 5 3", "1: these tiles have no solution in one row"),
        ],
    );
    for stated in [
        format!("goal: blank-last\n{korf}"),
        "width: 6\n1 2 0 4 5 3".into(),
    ] {
        let board = one(&Tiles, &stated);
        assert_eq!(
            one(&Tiles, &board.plain()).fingerprint(),
            board.fingerprint()
        );
    }
}
