use std::fs;
use std::io::{Cursor, Write};
use std::ops::ControlFlow;

use zip::write::SimpleFileOptions;

use super::Columns;
use crate::corpus::{Corpus, Item, Reader, Scope};
use crate::family::{Registry, Rules};

const LEVEL: &str = "#####\n#@$.#\n#####\n";
const QUOTED: &str = r######""#####\n#@$.#\n#####""######;

/// The corpus and items of a file. `names` are the family and the fields for the instance, the
/// answer and the title, with spaces between.
fn read(name: &str, bytes: &[u8], names: &str, rules: &str) -> Result<(Corpus, Vec<Item>), String> {
    let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::built_in());
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    let mut names = names.split(' ').map(String::from);
    let scope = Scope {
        family: registry.family(&names.next().unwrap()).ok(),
        columns: Columns {
            instance: names.next(),
            answer: names.next(),
            title: names.next(),
        },
    };
    let corpus = Corpus::find(&registry, &[path], scope).map_err(|error| error.to_string())?;
    let (mut reader, mut items) = (Reader::new(&Rules::typed(rules)).with_replies(), Vec::new());
    for file in &corpus.files {
        let _ = reader.read(file, &mut |item| {
            items.push(item);
            ControlFlow::Continue(())
        });
    }
    Ok((corpus, items))
}

/// Each instance in its plain format, or its line and fault.
fn boards(name: &str, bytes: impl AsRef<[u8]>, names: &str, rules: &str) -> Vec<String> {
    let (_, items) = read(name, bytes.as_ref(), names, rules).unwrap();
    let text = |item: Item| {
        item.instance
            .map_or_else(|it| it.describe(""), |it| it.plain())
    };
    items.into_iter().map(text).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn npy(kind: &str, shape: &str, cells: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\0", &length[..], header.as_bytes(), cells].concat()
}

#[test]
fn two_records_read_alike_however_they_are_nested() {
    for (name, text, column) in [
        ("a.jsonl", "{\"b\": B}\r\n\r\n{\"B\": B}", "b"),
        ("a.json", "{\"b\": B}\n{\"b\": B}\n", "b"),
        ("a.jsonl", "[\n{\"b\": B},\n{\"b\": B}\n]", "b"),
        ("a.json", "{\n\"b\": B}\n{\n\"b\": B}", "b"),
        ("a.json", "[B, B]", "."),
        (
            "a.json",
            "{\"n\": 2, \"l\": [{\"t\": {\"b\": B}}, {\"t.b\": B}]}",
            "l.t.b",
        ),
        ("a.json", "{\"z\": {\"b\": B}, \"a\": {\"b\": B}}", "b"),
        (
            "a.json",
            "{\"b\": {\"0\": B, \"1\": B}, \"n\": {\"0\": 1, \"1\": 2}}",
            "b",
        ),
        ("a.json", "{\"b\": [B, B]}", "b"),
        (
            "a.jsonl",
            "{\"m\": [{}, {\"c\": B}]}\n{\"m\": [{\"c\": B}]}",
            "m.-1.c",
        ),
        (
            "a.jsonl",
            "```json\n{\"b\": B, \"x\": NaN}\n{\"b\": B}\n```",
            "b",
        ),
        ("a.json", "[{\"b\": B, \"x\": -Infinity},\n{\"b\": B}]", "b"),
        ("a.jsonl", "{\"b\": B, \"x\": \"\\ud83d\"}\n{\"b\": B}", "b"),
        (
            "a.json",
            r#"[{"b": B, "x": "\\ud83d \ud83d\ude00 \ude00 \ud83d"}, {"b": B}]"#,
            "b",
        ),
        ("piped", "{\"b\": B}\n{\"b\": B}", "b"),
        ("a.csv", "My levels\n\nn; b \n1;B\n;\n2;B", "b"),
        ("a.csv", "My levels\r\n\r\nn,b\r\n1,B\r\n2,B\r\n", "b"),
        ("a.tsv", "n\tb\n1\tB\n2\t['#####', '#@$.#', '#####']", "b"),
    ] {
        let text = text
            .replace("\"B\"", "\"_\"")
            .replace('B', QUOTED)
            .replace("\"_\"", "\"B\"");
        assert_eq!(
            boards(name, &text, &format!(" {column}"), ""),
            [LEVEL; 2],
            "{text}"
        );
    }
}

#[test]
fn a_field_may_hold_rows_cells_keys_or_a_prompt() {
    let tiles = "1 2\n0 3\n";
    let jugs = "capacities: 3 5\nstart: 0 0\ngoal: any 4\ntap: yes\n";
    for (family, value, plain) in [
        ("sokoban", r######"["#####", "#@$.#", "#####"]"######, LEVEL),
        (
            "sokoban",
            r##"[["#","#","#","#","#"],["#","@","$",".","#"],["#","#","#","#","#"]]"##,
            LEVEL,
        ),
        (
            "sokoban",
            r######""# is a wall, @ is you:\n```\n#####\n#@$.#\n#####\n```\nGo.""######,
            LEVEL,
        ),
        ("tiles", r#"["1", "2", "_", "3"]"#, tiles),
        ("tiles", "[[1.0, 2.0], [null, 3.0]]", tiles),
        (
            "tiles",
            r#""Solve this puzzle:\n1 2\n0 3\nAnswer in 2 letters.""#,
            tiles,
        ),
        (
            "tiles",
            r#""The board is [[1, 2], [0, 3]]. Solve it.""#,
            tiles,
        ),
        (
            "jugs",
            r#"{"capacities": [3, 5], "tap": true, "goal": "any 4"}"#,
            jugs,
        ),
        (
            "jugs",
            r#""Fill any of the jugs. All jugs are empty: A:3, B:5\nYour target is: 4.""#,
            jugs,
        ),
        (
            "maze",
            r##""Find the way out:\n#A#\n# #\n#B#\nUse U, D, L, R.""##,
            "#S#\n#.#\n#E#\n",
        ),
        ("maze", r#"["A#B", "   "]"#, "S#E\n...\n"),
        ("maze", r##"[[" "," "," "],["S","#","E"]]"##, "...\nS#E\n"),
        (
            "maze",
            r#""From '5' (start) to '.' (goal):\n959\n.P9\n'9' = Wall, 'P' = Passage""#,
            "#S#\nE.#\n",
        ),
    ] {
        let line = format!("{{\"b\": {value}}}");
        assert_eq!(
            boards("a.jsonl", line, &format!("{family} b"), ""),
            [plain],
            "{value}"
        );
    }
    let inner = r#"{"meta": "{\"b\": \"Reach this goal:\\n1 2\\n3 0\\nfrom:\\n1 2\\n0 3\"}"}"#;
    assert_eq!(boards("a.jsonl", inner, "tiles meta.b", ""), [tiles]);
    let two = r#"{"b": "Here is an example:\n1 0\n3 2\nNow solve this one:\n1 2\n0 3"}"#;
    assert!(boards("a.jsonl", two, "tiles b", "")[0].contains("several instances"));
}

#[test]
fn a_bad_record_costs_one_item_and_names_its_place() {
    let lines = format!(
        "{{\"b\": {QUOTED}}}\n\n{{\"b\n{{}}\n{{\"b\": null}}\n{{\"b\": \"#@$#\"}}\n{{\"b\": {QUOTED}}}"
    );
    let found = boards("a.jsonl", lines, " b", "");
    let openings = [
        LEVEL,
        ":3: this is not JSON",
        ":4: there is no field `b`",
        ":5: the field is empty",
        ":6: line 1 of the board",
        LEVEL,
    ];
    assert_eq!(found.len(), openings.len());
    for (found, opening) in found.iter().zip(openings) {
        assert!(found.starts_with(opening), "{found}");
    }
    for bad in ["{", r#"{"x": {"a": 1}, "r": {"text": "R"}}"#] {
        let found = boards(
            "a.jsonl",
            format!("{bad}\n{{\"t\": {{\"b\": {QUOTED}}}}}"),
            " t.b",
            "",
        );
        assert!(
            matches!(&found[..], [fault, level] if fault.starts_with(":1: ") && level == LEVEL),
            "{found:?}"
        );
    }
    for end in ["\n", "\r\n", "\r"] {
        let table =
            format!("n,b\n1,\"{LEVEL}\"\n\n2,\"x\ny\"\n3,a,b\n4,\"{LEVEL}\"").replace('\n', end);
        let found = boards("a.csv", table, " b", "");
        assert!(
            found[1].starts_with(":7: ") && found[2].starts_with(":9: the row has 3"),
            "{found:?}"
        );
        assert_eq!([&found[0], &found[3]], [LEVEL; 2]);
    }
    let unclosed = boards(
        "a.csv",
        format!("b,a\n{QUOTED},R\n{QUOTED},\"R\nx,y"),
        " b",
        "",
    );
    assert_eq!(
        unclosed,
        [LEVEL, ":3: a quote opens in this row and does not close"]
    );
    assert!(
        boards("a.json", format!("[{{\"b\": {QUOTED}}}, 7]"), " b", "")[1]
            .starts_with(":2: record 2: ")
    );
}

#[test]
fn what_cannot_be_read_says_what_to_do() {
    let record = br#"{"id": 1, "task": {"board": "x"}}"#;
    for (name, names, words) in [
        ("a.jsonl", "", "--column; the fields are id, task.board"),
        (
            "a.jsonl",
            " board",
            "no field `board`; the fields are id, task.board",
        ),
        ("a.jsonl", " task.board reply", "no field `reply`"),
        ("a.pkl", "tiles", "import json, pickle"),
        ("a.pddl", "sokoban", "PDDL"),
    ] {
        let fault = read(name, record, names, "").err().unwrap();
        assert!(fault.contains(words), "{fault}");
    }
    assert_eq!(boards("a.csv", "1,2\n0,3", "tiles", ""), ["1 2\n0 3\n"]);
    assert!(boards("a.npy", npy("|O", "(1,)", b""), "tiles", "")[0].contains("allow_pickle"));
}

#[test]
fn each_answer_of_a_record_comes_with_its_plain_fields() {
    let text = format!(
        r#"{{"model": "m", "results": [
            {{"id": 7, "q": {QUOTED}, "about": {{"hard": true}}, "tries": [{{"a": "R", "score": 1.0}}, {{"a": ["L", "R"]}}]}},
            {{"id": 8, "q": "", "tries": []}}]}}"#
    );
    for names in [
        " results.q results.tries.a results.id",
        " results.q tries.a id",
    ] {
        let (corpus, items) = read("a.json", text.as_bytes(), names, "").unwrap();
        assert_eq!(corpus.other_columns, ["id", "about.hard", "tries.score"]);
        let replies = items.iter().flat_map(|item| &item.replies);
        let replies = replies.map(|reply| format!("{}|{}", reply.text, reply.others.join("|")));
        assert_eq!(
            Vec::from_iter(replies),
            ["R|7|true|1.0", "L R|7|true|", "|8||"]
        );
        assert_eq!(items[0].title, "7");
    }
}

#[test]
fn a_list_is_several_replies_unless_each_item_is_one_step() {
    for (list, count) in [
        (r#"["L", "R", "R"]"#, 1),
        (r#"["up", "move right"]"#, 1),
        (r#"["LL", "R", "RR"]"#, 3),
        (r#"["\\boxed{R}", "L"]"#, 2),
        (r#"["Final answer: R", "No solution"]"#, 2),
    ] {
        let line = format!(r#"{{"b": {QUOTED}, "a": {list}}}"#);
        let (_, items) = read("a.jsonl", line.as_bytes(), " b a", "").unwrap();
        assert_eq!(items[0].replies.len(), count, "{list}");
    }
}

#[test]
fn records_that_repeat_a_board_keep_their_own_titles_and_answers() {
    let longer = LEVEL.replace("#####", "######").replace('@', " @");
    let boards = [LEVEL, LEVEL, &longer, "x", "x", LEVEL];
    let record = |(at, board)| format!("{{\"b\": {board:?}, \"a\": \"{at}R\", \"n\": {at}}}\n");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.jsonl");
    fs::write(&path, String::from_iter((1..).zip(boards).map(record))).unwrap();
    let [instance, answer, title] = ["b", "a", "n"].map(|name| Some(name.to_owned()));
    let scope = Scope {
        family: None,
        columns: Columns {
            instance,
            answer,
            title,
        },
    };
    let corpus = Corpus::find(&Registry::built_in(), &[path], scope).unwrap();
    let mut number = 0;
    let _ = Reader::default().read(&corpus.files[0], &mut |item| {
        let board = Some(boards[number].to_owned()).filter(|board| board != "x");
        number += 1;
        assert_eq!(item.instance.ok().map(|it| it.plain()), board);
        assert_eq!(item.title, number.to_string());
        assert_eq!(item.solutions, [format!("{number}R")]);
        ControlFlow::Continue(())
    });
    assert_eq!(number, boards.len());
}

#[test]
fn compression_and_archives_make_no_difference() {
    let line = format!("{{\"b\": {QUOTED}}}");
    let packed = zstd::encode_all(line.as_bytes(), 0).unwrap();
    assert_eq!(boards("a.jsonl.zst", &packed, " b", ""), [LEVEL]);
    assert_eq!(boards("a.xsb.GZ", gzip(LEVEL.as_bytes()), "", ""), [LEVEL]);
    let archive = zip(&[
        ("set/10.jsonl.zst", &packed),
        ("set/2.xsb", LEVEL.as_bytes()),
        ("set/2.sol", b"R"),
        ("set/package.json", b"{\"name\": 1}"),
        ("__MACOSX/set/2.xsb", b"x"),
    ]);
    for (name, bytes) in [("a.zip", archive.clone()), ("a.zip.gz", gzip(&archive))] {
        let (corpus, items) = read(name, &bytes, " b", "").unwrap();
        assert!(items[0].file.label.ends_with(&format!("{name}/set/2.xsb")));
        assert_eq!(
            (items.len(), corpus.skipped, items[0].solutions.len()),
            (2, 1, 1)
        );
        assert!(items.iter().all(|item| item.instance.is_ok()));
    }
}

#[test]
fn damage_is_an_invalid_item_and_never_an_early_end() {
    let text = gzip(format!("{LEVEL}\n").repeat(3).as_bytes());
    let mut archive = zip(&[("a.xsb", LEVEL.as_bytes())]);
    archive[37] ^= 1;
    for (name, bytes) in [
        ("a.xsb.gz", &text[..text.len() - 4]),
        ("a.xsb.gz", LEVEL.as_bytes()),
        ("a.jsonl.zst", b"no"),
        ("a.zip", &archive),
        ("a.zip", b"no"),
        ("a.parquet", b"PAR1"),
        ("a.npy", &npy("|u1", "(1000000000000, 2, 2)", &[1, 2, 0])),
    ] {
        let found = boards(name, bytes, " b", "");
        assert!(
            found.last().is_some_and(|it| it.starts_with(':')),
            "{name}: {found:?}"
        );
    }
}

#[test]
fn a_file_that_unpacks_past_the_limit_is_refused_before_its_first_instance() {
    let frame = |bytes: &[u8]| zstd::encode_all(bytes, 1).unwrap();
    let bomb = [
        frame(LEVEL.as_bytes()),
        frame(&vec![b'\n'; 1 << 20]).repeat(10_000),
    ]
    .concat();
    let found = boards("a.xsb.zst", bomb, "", "");
    assert!(matches!(&found[..], [only] if only.contains("unpacks to more than 512 MiB")));
}

#[test]
fn an_array_is_a_board_or_a_stack_of_them() {
    let (cells, board) = ([1, 2, 3, 4, 0, 6, 7, 5, 8], "1 2 3\n4 0 6\n7 5 8\n");
    let wide = cells.map(|cell: u8| i16::from(cell).to_be_bytes()).concat();
    let stack = npy("|u1", "(2, 3, 3, 1)", &cells.repeat(2));
    for (name, bytes, count) in [
        ("a.npy", npy(">i2", "(3, 3)", &wide), 1),
        ("a.npy", npy("|u1", "(2, 9)", &cells.repeat(2)), 2),
        ("a.npy", npy("|u1", "(2000, 9)", &cells.repeat(2000)), 2000),
        ("a.npz", zip(&[("boards.npy", &stack)]), 2),
    ] {
        assert_eq!(boards(name, bytes, "tiles", ""), vec![board; count]);
    }
    let both = zip(&[("x.npy", &stack), ("y.npy", b"")]);
    assert!(boards("a.npz", &both, "tiles", "")[0].ends_with("the arrays are x, y"));
    assert_eq!(boards("a.npz", &both, "tiles x", ""), [board; 2]);
}
