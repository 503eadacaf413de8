//! `explore` as a long job: depths, limits, checkpoints and the farthest states.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::Scratch;

const EIGHT: &str = "1 2 3\n4 5 6\n7 8 0\n";
const FIFTEEN: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 0\n";
/// OEIS A089473.
const EIGHT_LAYERS: [u64; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
    16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];

fn table(layers: &[u64]) -> String {
    let rows = (layers.iter().enumerate()).map(|(depth, states)| format!("{depth},{states}\n"));
    String::from("depth,states\n") + &String::from_iter(rows)
}

#[test]
fn a_walk_stops_at_a_depth_or_a_limit_and_resumes_to_the_hardest_boards() {
    let scratch = Scratch::new();
    scratch.write("a.tiles", EIGHT).write("b.tiles", FIFTEEN);
    let walk =
        |flags: &str, status| scratch.output(&format!("explore a.tiles --out out {flags}"), status);
    assert_eq!(walk("--max-depth 5", 0), table(&EIGHT_LAYERS[..6]));
    scratch.refuses("explore a.tiles --out out", "resume it");
    scratch.refuses("explore b.tiles --out out --resume", "another instance");
    // Layers 5 to 11 have 1,071 states, so the limit falls inside the work on layer 13.
    let cut = walk("--resume --node-limit 1500 --farthest far.tiles", 2);
    assert_eq!(cut, table(&EIGHT_LAYERS[..13]));
    assert!(scratch.read("out/layers.csv") == cut && !scratch.path("far.tiles").exists());
    assert_eq!(walk("--resume --max-depth 3", 0), table(&EIGHT_LAYERS[..4]));
    for _ in 0..2 {
        assert_eq!(
            walk("--resume --farthest far.tiles", 0),
            table(&EIGHT_LAYERS)
        );
    }
    assert_eq!(scratch.read("out/layers.csv"), table(&EIGHT_LAYERS));
    assert!(scratch.read("out/layers.svg").contains("<polyline"));
    scratch.output("run far.tiles --goal min-moves --out solved", 0);
    assert_eq!(scratch.columns("solved", &["moves"]), ["31", "31"]);

    let mut checkpoint = fs::read(scratch.path("out/checkpoint.bin")).unwrap();
    checkpoint[200] ^= 1;
    scratch.write("out/checkpoint.bin", checkpoint);
    scratch.refuses("explore a.tiles --out out --resume", "damaged");
}

#[test]
fn a_killed_walk_has_printed_its_layers_and_resumes() {
    let scratch = Scratch::new();
    scratch.write("a.tiles", FIFTEEN);
    let mut command = scratch.command("explore a.tiles --out out --memory-limit 1GiB");
    let mut walk = (command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn())
    .unwrap();
    let mut lines = BufReader::new(walk.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "10,1948"));
    scratch.refuses("explore a.tiles --out out --resume", "another walk");
    walk.kill().unwrap();
    let note = String::from_utf8(walk.wait_with_output().unwrap().stderr).unwrap();
    assert!(note.contains("needs more than 1.19 TiB"), "{note}");
    let resumed = scratch.output("explore a.tiles --out out --resume --max-depth 15", 0);
    assert!(resumed.starts_with("depth,states\n0,1\n") && resumed.ends_with("\n15,60842\n"));
}

#[test]
fn a_need_for_memory_is_said_first_and_the_layers_that_fit_are_counted() {
    let scratch = Scratch::new();
    scratch.write("a.tiles", "1 2 3 4\n5 6 7 8\n9 10 11 0\n");
    let ended = scratch.run("explore a.tiles --memory-limit 1MiB").code(2);
    let [layers, notes] = [&ended.get_output().stdout, &ended.get_output().stderr]
        .map(|it| String::from_utf8_lossy(it));
    assert!(
        layers.starts_with(&table(&[1, 2, 4, 9, 20, 37, 63])),
        "{layers}"
    );
    assert!(
        notes.contains("needs about 30.5") && notes.contains("memory limit reached"),
        "{notes}"
    );
}

#[test]
fn what_cannot_be_obeyed_is_refused_and_the_user_s_files_are_spared() {
    let scratch = Scratch::new();
    scratch
        .write("a.tiles", "1 2\n3 0\n")
        .write("own/layers.csv", "mine");
    scratch.write("a.river", "travellers: a b\nboat: 2\n");
    for algo in ["bfs", "par-bfs", "auto:threads=2"] {
        let layers = scratch.output(&format!("explore a.tiles --algo {algo}"), 0);
        assert_eq!(layers, table(&[1, 2, 2, 2, 2, 2, 1]));
    }
    for algo in ["astar", "ida-star", "bfs:freeze=off", "bfs:threads=1/2"] {
        scratch.refuses(&format!("explore a.tiles --algo {algo}"), "breadth first");
    }
    scratch.refuses("explore a.tiles --algo bfs,par-bfs", "one algorithm");
    scratch.refuses("explore a.tiles --out own --resume", "no checkpoint");
    scratch.refuses("explore a.tiles --farthest a.tiles", "exists already");
    scratch.refuses("explore a.river --farthest far.river", "mid-game");
    assert_eq!(scratch.read("own/layers.csv"), "mine");
}

#[test]
fn a_file_of_farthest_states_outlasts_its_own_walk_and_a_write_that_fails() {
    let scratch = Scratch::new();
    scratch.write("a.tiles", "1 2 3 4 5\n6 7 8 9 0\n");
    scratch.output("explore a.tiles --max-depth 3 --farthest far.tiles", 0);
    let earlier = scratch.read("far.tiles");
    scratch.refuses(
        "explore far.tiles --max-depth 1 --farthest ./far.tiles",
        "is explored",
    );
    // The bitmaps fit, but not a list of the widest layer.
    let walk =
        "explore a.tiles --max-depth 35 --threads 1 --memory-limit 1MiB --farthest far.tiles";
    let failed = scratch.command(walk).output().unwrap();
    assert!(String::from_utf8_lossy(&failed.stderr).contains("cannot write far.tiles"));
    assert_eq!(scratch.read("far.tiles"), earlier);
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 2);
}

#[test]
fn the_farthest_states_are_instances_in_each_family() {
    let scratch = Scratch::new();
    scratch.write("a.map", "type octile\nheight 1\nwidth 4\nmap\n....\n");
    for (extension, text, flags, moves) in [
        ("xsb", "#######\n#@$  .#\n#######\n", "--max-depth 1", "3"),
        (
            "jugs",
            "capacities: 8 5 3\nstart: 8 0 0\ngoal: 8 0 0\n",
            "--max-depth 1",
            "1",
        ),
        ("link", "1 1 2 2\n", "--max-depth 1", "1"),
        ("maze", "1\n1 4 1\nSP..\n\n****\n", "", "3"),
        (
            "scen",
            "version 1\n0\ta.map\t4\t1\t0\t0\t1\t0\t1\n",
            "",
            "3",
        ),
    ] {
        scratch.write(&format!("a.{extension}"), text);
        scratch.output(
            &format!("explore a.{extension} {flags} --farthest far.{extension}"),
            0,
        );
        let goal = if extension == "link" {
            "any"
        } else {
            "min-moves"
        };
        scratch.output(
            &format!("run far.{extension} --goal {goal} --out {extension}"),
            0,
        );
        let mut found = scratch.columns(extension, &["status", "moves"]);
        found.dedup();
        assert_eq!(found, [format!("solved {moves}")], "{extension}");
    }
}
