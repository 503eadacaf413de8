//! What is written reads back the same, and what is damaged is refused by line.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::read::Extent;
use crate::results::*;

fn read(bytes: impl AsRef<[u8]>) -> anyhow::Result<Vec<Row>> {
    read_as(bytes, Extent::Unknown)
}

fn read_as(bytes: impl AsRef<[u8]>, extent: Extent) -> anyhow::Result<Vec<Row>> {
    let input = std::io::Cursor::new(bytes.as_ref().to_vec());
    Rows::new(Path::new("runs.csv"), input, &["file"], extent)?.collect()
}

fn written(row: &Row) -> Vec<u8> {
    [header().as_bytes(), RowEncoder::default().encode(row)].concat()
}

#[test]
fn a_row_is_spelt_as_scripts_expect() {
    let row = Row {
        file: "a,b".into(),
        index: 2,
        title: "=1+1".into(),
        repeat: 1,
        status: Status::NodeLimit,
        cost: Some(2f64.sqrt()),
        wall_ms: Some(12.0049),
        lower_bound: Some(14.0),
        seed: Some(0),
        detail: "two\nlines".into(),
        ..Row::default()
    };
    let line =
        "\"a,b\",2,'=1+1,,,,,1,,node-limit,,,,,1.41421356,,,12.005,,,,,,,two lines,14,,0,,\n";
    assert_eq!(RowEncoder::default().encode(&row), line.as_bytes());
}

#[test]
fn columns_are_found_by_name_in_a_file_that_a_spreadsheet_saved() {
    let rows = read("\u{feff}Optimal,note,file\r\n,,\r\nTRUE,,a").unwrap();
    assert_eq!(
        (rows.len(), rows[0].optimal, &*rows[0].file),
        (1, Some(true), "a")
    );
}

#[test]
fn a_file_saved_with_semicolons_tabs_or_a_title_reads_the_same() {
    let clean = read("index,wall_ms,file\n2,1.5,\"a,b\"\n").unwrap();
    for saved in [
        "index;wall_ms;file\r\n2;1,5;a,b\r\n",
        "sep=;\nindex;wall_ms;file\n;;\n2;1.5;\"a,b\"",
        "Our trial\t\t\n\nindex\twall_ms\tfile\n2\t1,5\ta,b\n",
        "\"\",Index,Wall ms,moves,algo,file\n1,2.0,1.5,NA, ,\"a,b\"\n",
        "index,wall_ms,file\r2,1.5,\"a,b\"\r",
    ] {
        assert_eq!(read(saved).unwrap(), clean, "{saved:?}");
    }
}

#[test]
fn only_an_unfinished_folder_may_end_in_a_torn_row() {
    for torn in ["file,index\na,1\nb", "file,index\na,1\n\"b\n"] {
        assert_eq!(read_as(torn, Extent::Unfinished).unwrap().len(), 1);
        for extent in [Extent::Unknown, Extent::Finished(1)] {
            let error = read_as(torn, extent).unwrap_err().to_string();
            assert!(error.starts_with("runs.csv:3: "), "{error}");
        }
    }
}

#[test]
fn damage_is_named_with_its_line() {
    for (rows, message) in [
        ("b\na,1\n", "2: the row has 1 cells"),
        ("a,1\n\nb,x\n", "4: `x` is no value for `index`"),
        ("a,1\n\"b,2\nc,3\n", "3: a quote opens"),
        ("a,1\n\"b,2\nc\",3\n", "3: a quote opens"),
        ("a,1\nb,2\na,1\n", "4: a #1 (, repeat 1) has two rows"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let text = format!("file,index\n{rows}").replace('\n', line_end);
            let error = read_as(text, Extent::Unfinished).unwrap_err().to_string();
            assert!(error.starts_with(&format!("runs.csv:{message}")), "{error}");
        }
    }
    let short = read_as("file,index\na,1\n", Extent::Finished(2)).unwrap_err();
    assert!(short.to_string().contains("the run finished with 2"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_reads_back_and_none_starts_a_formula(text in "[-=+@'\t\r\n\",aé ]{0,6}", moves: Option<u64>, micros: u32) {
        let wall_ms = Some(f64::from(micros) / 1000.0);
        let row = Row { file: text.clone(), title: text.clone(), answer: text.clone(), moves, wall_ms, ..Row::default() };
        prop_assert_eq!(read(written(&row)).unwrap(), [row]);
        prop_assert!(!guard(&text).starts_with(['=', '+', '-', '@', '\t', '\r']));
    }

    #[test]
    fn a_mangled_file_is_read_or_refused_by_name(at: prop::sample::Index, byte: u8) {
        let mut bytes = written(&Row::default());
        *at.get_mut(&mut bytes) = byte;
        prop_assert!(read(bytes).err().is_none_or(|error| error.to_string().starts_with("runs.csv:")));
    }
}
