use std::ops::ControlFlow;

use super::super::Maze;
use crate::family::{Family, Goal, Instance, Request, Rules, Source};
use crate::puzzles::generic::checks::{self, one, solve};
use crate::search::Budget;

const MOUSE: &str = "o---o---o---o\n| G |     G |\no   o   o---o\n|     S     |\no---o---o---o\n";

fn fewest(maze: &dyn Instance, variant: &str) -> Option<u64> {
    let request = Request::new(variant, Goal::MinMoves);
    solve(maze, &request, &Budget::default()).map(|(moves, _)| moves)
}

#[test]
fn one_maze_reads_alike_in_every_legend() {
    let maze = one(&Maze, "#S###\n#...#\n###E#");
    assert_eq!(maze.plain(), "#S###\n#...#\n###E#\n");
    checks::all_agree(&Maze, &*maze, Goal::MinMoves, Some(4));
    for text in [
        "#A###\n#   #\n###B#",
        "  #s###\r\n  #---#\r\n  ###g#\r\n",
        "First maze\n3 5\n#S###\n#   #\n###E#",
        "# S # # #\n# . . . #\n# # # E #",
        "# S # # #\n#       #\n# # # E #",
        "#,S,#,#,#\n#,.,.,.,#\n#,#,#,E,#",
        "#,S,#,#,#\n#,,,,#\n#,#,#,E,#",
        ",#,S,#,#,#,\n,#,,,,#,\n,#,#,#,E,#,\n,,,,,,",
        "#\tS\t#\t#\t#\n#\t\t\t\t#\n#\t#\t#\tE\t#",
        "MAZE 1\n#S###\n#   #\n###E#\n  \n",
        "     \n#S###\n#...#\n###E#\n     \n",
        "# ###\n#   #\n### #",
        "%P%%%\n%o G%\n%%%.%",
        "*S***\n*...*\n***P*",
        "['#S###', '#   #', '###E#']",
        "symbols: 1023\n3 5\n1 2 1 1 1\n1 0 0 0 1\n1 1 1 3 1",
        "symbols: 1023\n[[1, 0, 1, 1, 1], [1, 0, 0, 0, 1], [1, 1, 1, 0, 1]]",
        "symbols: yr!w\ny!yyy\nyrrry\nyyywy",
    ] {
        assert_eq!(one(&Maze, text).fingerprint(), maze.fingerprint(), "{text}");
    }
}

#[test]
fn a_line_of_spaces_as_wide_as_an_open_maze_is_a_row_of_floor() {
    for (text, plain) in [
        ("A#B\n   ", "S#E\n...\n"),
        ("   \r\n   \r\nA#B", "...\n...\nS#E\n"),
        ("A##\n   \n   \n##B", "S##\n...\n...\n##E\n"),
    ] {
        assert_eq!(one(&Maze, text).plain(), plain);
    }
    let closed = ["####\n#AB#\n####"; 2].join("\n    \n");
    assert_eq!(
        checks::read(&Maze, &closed).into_iter().flatten().count(),
        2
    );
}

#[test]
fn an_unclear_maze_says_what_to_give() {
    checks::refuses(
        &Maze,
        &[
            ("2 0 1\n1 0 3", "1: the symbols `0123` are no usual legend"),
            ("S.#\n*.P", "1: the symbols"),
            ("#S#\n#.#", "1: the maze has no end"),
            ("#S#\n#.\n#E#", "2: this row has 2 squares"),
            ("%%%%%\n%P..%\n%%%%%", "2: the maze has a second `.`"),
            ("###\n#.#\n###", "1: the maze marks no start"),
            (&MOUSE.replace("  S", "  x"), "4: 'x' is neither"),
        ],
    );
}

#[test]
fn a_mouse_steps_from_cell_to_cell_to_the_nearest_goal() {
    let maze = one(&Maze, MOUSE);
    assert_eq!(maze.plain(), MOUSE);
    for variant in ["auto", "bfs", "par-bfs", "astar"] {
        assert_eq!(fewest(&*maze, variant), Some(2), "{variant}");
    }
    for (answer, is_right) in [("LU", true), ("UR", true), ("RU", false), ("L", false)] {
        assert_eq!(maze.verify(answer).is_ok(), is_right, "{answer}");
    }
    assert!(maze.draw(Some("UR")).contains("| G | >   G |"));
    let by_gaps = one(&Maze, "+  +--+\n|     |\n+--+  +\n|\n+--+--+");
    assert_eq!(fewest(&*by_gaps, "auto"), Some(2));
    assert_eq!(fewest(&*one(&Maze, "o-o-o\n|S|G|\no-o-o"), "auto"), None);
}

#[test]
fn damaged_mazes_cause_no_panic_and_read_back() {
    let mut count = 0;
    for text in [MOUSE, "#A###\n#   #\n###B#\n"] {
        for (at, scrap) in
            (0..text.len()).flat_map(|at| ["", " ", "\n", "é", "o"].map(|it| (at, it)))
        {
            let damaged = [&text[..at], scrap, &text[at + 1..]].concat();
            for maze in checks::read(&Maze, &damaged).into_iter().flatten() {
                assert_eq!(one(&Maze, &maze.plain()).fingerprint(), maze.fingerprint());
                count += usize::from(fewest(&*maze, "auto").is_some());
            }
        }
    }
    assert!(count > 20);
}

#[test]
fn a_picture_is_read_at_any_scale() {
    let rows = ["#.###", "#...#", "###.#"];
    for scale in [1, 3] {
        let mut bytes = Vec::new();
        let encoder = png::Encoder::new(&mut bytes, 5 * scale as u32, 3 * scale as u32);
        let pixel = |at: usize| match rows[at / (5 * scale) / scale].as_bytes()[at / scale % 5] {
            b'#' => 0,
            _ => 255,
        };
        let pixels = Vec::from_iter((0..15 * scale * scale).map(pixel));
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&pixels)
            .unwrap();
        let mut found = Vec::new();
        let mut source = Source::from_text("a.png", bytes);
        let ending = Maze.read(&mut source, &Rules::default(), &mut |entry| {
            found.push(entry.instance.unwrap().plain());
            ControlFlow::Continue(())
        });
        assert_eq!(
            (found, ending),
            (vec!["#S###\n#...#\n###E#\n".to_owned()], Ok(()))
        );
    }
}
