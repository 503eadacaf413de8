use std::ops::ControlFlow;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::game::{Cell, Character, CharacterId, Game};
use super::generate::Options;
use super::solver::{Battle, judge};
use crate::family::{Entry, Goal, Instance, Request, Source};
use crate::search::{Budget, Limit};

const CORRIDOR: &str = "1 6 2 {E}\n1 1 1 1 1 0\n10 6 9 1 2 1 1 0\n8 3 9 1 1 1 5 1\n";

fn entries(mut source: Source) -> Vec<Entry> {
    let mut entries = Vec::new();
    _ = super::format::read(&mut source, &mut |entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    });
    entries
}

fn read(text: &str) -> Vec<Result<Arc<dyn Instance>, String>> {
    let entries = entries(Source::from_text("a.warchess", text)).into_iter();
    entries
        .map(|entry| entry.instance.map_err(|error| error.to_string()))
        .collect()
}

/// `set_up` with events that are separated by semicolons.
fn log(set_up: &str, events: &str) -> String {
    let count = events.split("; ").count().to_string();
    set_up.replace("{E}", &count) + &events.replace("; ", "\n") + "\n"
}

#[track_caller]
fn assert_prints(set_up: &str, events: &str, lines: &str) {
    let game = read(&log(set_up, events)).remove(0).unwrap();
    assert_eq!(game.judge().unwrap(), lines.replace(' ', "\n") + "\n");
    game.verify(lines).unwrap();
}

fn random_game(random: &mut ChaCha8Rng) -> Game {
    let (width, height) = (random.random_range(2..9), random.random_range(1..9));
    // The larger scales leave the buckets for the heap.
    let scale = *[1, 1, 150, 10_000_000].choose(random).unwrap();
    let options = Options {
        width,
        height,
        characters: random.random_range(2..=(width * height).min(9)),
        events: 60,
        mv: random.random_range(0..16 * scale),
        min_cost: random.random_range(0..=scale),
        max_cost: random.random_range(scale..=4 * scale),
    };
    options.game(random)
}

#[test]
fn a_zone_of_control_stops_a_mover_but_not_on_free_ground() {
    let free_ground = "2 4 2 {E}\n1 1 0 1\n1 1 1 1\n5 1 9 1 1 1 1 0\n5 1 9 1 1 2 2 1\n";
    let events = "Round of 0; Action of character 1; Move to (1,4); Move to (1,3); Move to (1,2); \
                  Move to (1,2); Move to (1,4); Move to (2,2); Move to (0,1); Move to (1,99999999999)";
    assert_prints(
        free_ground,
        events,
        "INVALID 0 0 9 8 INVALID INVALID INVALID",
    );
}

#[test]
fn a_blow_must_be_in_range_and_named_for_what_it_does() {
    let events = "Round of 0; Action of character 1; Attack 2; Move to (1,3); Attack 1; \
                  Drive out 2; Attack 2; Attack 2; Drive out 2; Drive out 2; Move to (1,6)";
    let lines = "INVALID 7 INVALID INVALID 2 INVALID -4 INVALID 7";
    assert_prints(CORRIDOR, events, lines);
}

#[test]
fn an_action_out_of_turn_spoils_its_events_and_a_round_ends_an_action() {
    let events = "Round of 0; Action of character 2; Move to (1,6); Action of character 1; \
                  Round of 1; Move to (1,2); ACTION of character 2; move to ( 1 , 6 )";
    assert_prints(CORRIDOR, events, "INVALID INVALID INVALID 9");
}

#[test]
fn a_damaged_game_names_its_line_and_costs_no_other() {
    let good = log(CORRIDOR, "Round of 0; Action of character 1");
    for (damaged, error) in [
        (
            log(CORRIDOR, "Attack 3; Round of 0"),
            "5: there is no character `3`",
        ),
        (log(CORRIDOR, "Round of 0; Flee"), "6: unknown event `Flee`"),
        (
            good.replace("1 6 2 2", "1 6 2 1"),
            "6: there are more events",
        ),
        (
            good.replace("1 6 2 2", "1 6 2 3"),
            "7: line 1 promises 3 events",
        ),
        (good.replace("1 6 2 2", "2000000000 6 2 2"), "1: N must be"),
        (
            good.replace("1 5 1\n", "1 1 1\n"),
            "4: character 2 stands on",
        ),
    ] {
        let games = read(&format!("{damaged}{good}"));
        let found = games[0].as_ref().err().unwrap();
        assert!(found.starts_with(error), "{found}");
        assert_eq!(games.len(), 2, "{error}");
        assert_eq!(games[1].as_ref().unwrap().plain(), good);
    }
}

#[test]
fn the_solver_and_the_verifier_agree_and_logs_read_back() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..400 {
        let game = random_game(&mut random);
        let output = judge(&game);
        assert_eq!(game.verify(&output).err(), None, "{game}");
        assert!(game.verify(&format!("{output} 0")).is_err());
        assert!(game.verify(&format!("77777777777 {output}")).is_err());
        let again = read(&game.plain()).remove(0).unwrap();
        assert_eq!(
            (again.plain(), again.fingerprint()),
            (game.plain(), game.fingerprint())
        );
    }
}

/// Tries every step from every cell until nothing improves.
fn range_by_exhaustion(game: &Game, mover: &Character) -> Vec<(Cell, u32)> {
    let distance = |a: Cell, b: Cell| (a.row - b.row).abs() + (a.column - b.column).abs();
    let cells: Vec<Cell> = (1..=game.height as i32)
        .flat_map(|row| (1..=game.width as i32).map(move |column| Cell { row, column }))
        .collect();
    let at_start = |&cell| (cell == mover.cell).then_some(mover.movement);
    let mut left: Vec<_> = cells.iter().map(at_start).collect();
    loop {
        let before = left.clone();
        for (to, &cell) in cells.iter().enumerate() {
            let others = || game.characters.iter();
            if others().any(|one| one.cell == cell) {
                continue;
            }
            let zone =
                others().any(|one| one.group != mover.group && distance(one.cell, cell) == 1);
            for from in (0..cells.len()).filter(|&from| distance(cells[from], cell) == 1) {
                let paid = left[from].and_then(|mv: u32| mv.checked_sub(game.costs[to]));
                left[to] = left[to].max(paid.map(|mv| if zone { 0 } else { mv }));
            }
        }
        if left == before {
            let reached = cells.into_iter().zip(left);
            return reached.filter_map(|(cell, mv)| Some((cell, mv?))).collect();
        }
    }
}

#[test]
fn moving_ranges_equal_exhaustive_search() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..200 {
        let game = random_game(&mut random);
        let mut battle = Battle::new(&game);
        for (id, mover) in (0..).map(CharacterId).zip(&game.characters) {
            assert_eq!(
                battle.moving_range(id),
                Some(range_by_exhaustion(&game, mover))
            );
        }
    }
}

#[test]
fn a_move_costs_the_same_on_any_map_and_limits_hold() {
    let solve = |side: usize, budget: Budget| {
        let costs = "2 ".repeat(side * side);
        let set_up = format!("{side} {side} 1 {{E}}\n{costs}\n1 1 10 1 1 9 9 0\n");
        let game = read(&log(&set_up, "Action of character 1; Move to (11,12)")).remove(0);
        let outcome = game
            .unwrap()
            .solve(&Request::new("auto", Goal::Any), &budget);
        outcome.map(|_| budget.usage().expanded)
    };
    assert_eq!(solve(20, Budget::default()), Ok(7));
    assert_eq!(solve(300, Budget::default()), Ok(7));
    assert_eq!(
        solve(20, Budget::default().with_node_limit(6)),
        Err(Limit::Nodes)
    );
    assert_eq!(
        solve(300, Budget::default().with_memory_limit(1 << 20)),
        Err(Limit::Memory)
    );
}

#[test]
fn each_game_gets_its_share_of_the_out_file() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let games: Vec<Game> = (0..30).map(|_| random_game(&mut random)).collect();
    let folder = tempfile::tempdir().unwrap();
    let output: String = games.iter().map(judge).collect();
    std::fs::write(folder.path().join("a.out"), output + "5\n").unwrap();
    let text: String = games.iter().map(Game::to_string).collect();
    let path = folder.path().join("a.warchess");
    let agrees = |entry: Entry| {
        let share = entry.expected.unwrap().answer.unwrap();
        entry.instance.unwrap().verify(&share).is_ok()
    };
    let entries = entries(Source::new(path, std::io::Cursor::new(text)));
    let agreed: Vec<bool> = entries.into_iter().map(agrees).collect();
    assert_eq!(agreed, [[true; 29].as_slice(), &[false]].concat());
}

#[test]
fn mangled_logs_never_panic() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for _ in 0..600 {
        let mut text = random_game(&mut random).to_string();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..text.len());
            let scrap = [
                "",
                "0",
                "9",
                "-",
                " ",
                "\n",
                ",",
                "(",
                "x",
                "\0",
                "4294967296",
            ];
            text.replace_range(at..=at, scrap.choose(&mut random).unwrap());
        }
        for game in read(&text).into_iter().flatten() {
            game.verify(&game.judge().unwrap()).unwrap();
        }
    }
}

#[test]
fn the_drawing_and_the_film_follow_the_events() {
    let events = "Action of character 1; Move to (1,3); Attack 2; Drive out 2";
    let game = read(&log(CORRIDOR, events)).remove(0).unwrap();
    let drawing = game.draw(Some("7 2 -4"));
    for part in [
        " A1  1  1  1 B2  0\n",
        "Drive out 2: HP -4",
        "  1  1 A1  1  1  0\n",
    ] {
        assert!(drawing.contains(part), "{drawing}");
    }
    let steps = game.film("7 2 -4").unwrap().steps.data;
    assert_eq!(
        steps[1]["changed"][1][1], 3,
        "character 1 has moved to column 3"
    );
    assert_eq!(steps[2]["changed"][1][2], 2, "character 2 has 2 HP left");
    assert_eq!(
        steps[3],
        serde_json::json!({ "words": "Drive out 2: HP -4", "actor": 0, "target": 1, "changed": [1, null] })
    );
}

#[test]
fn the_fingerprint_never_changes() {
    let events = "Round of 0; Action of character 1; Move to (1,3); Attack 2; Drive out 2";
    let game = read(&log(CORRIDOR, events)).remove(0).unwrap();
    assert_eq!(
        game.fingerprint().to_string(),
        "1df7310881f0cbeaaddaaf9e99b36b23"
    );
}
