//! What is written reads back the same, and what is damaged is refused by line.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(bytes: impl AsRef<[u8]>) -> anyhow::Result<Vec<Row>> {
    let input = std::io::Cursor::new(bytes.as_ref().to_vec());
    Rows::new(Path::new("runs.csv"), input, &["file"])?.collect()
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
        detail: "two\nlines".into(),
        ..Row::default()
    };
    let line = "\"a,b\",2,'=1+1,,,,,1,,node-limit,,,,,1.41421356,,,12.005,,,,,,,two lines\n";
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
fn only_the_last_row_may_be_short() {
    assert_eq!(read("file,index\na,1\nb").unwrap().len(), 1);
    let error = |text| read(text).unwrap_err().to_string();
    assert!(error("file,index\nb\na,1\n").starts_with("runs.csv:2: the row has 1 cells"));
    assert_eq!(
        error("file,index\na,1\nb,x\n"),
        "runs.csv:3: `x` is no value for `index`"
    );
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
