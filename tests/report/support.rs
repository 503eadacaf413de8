//! A scratch folder to run the program in, and made-up results.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

/// Solved by `rRR`.
pub const LEVEL: &str = "#######\n#@ $ .#\n#######\n";

pub type Record = BTreeMap<String, String>;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn csv(&self, name: &str) -> Vec<Record> {
        let reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    /// Runs the program, checks its exit status, and returns all that it printed.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlemill"));
        command
            .current_dir(self.0.path())
            .args(arguments.split(' '));
        let output = command.write_stdin("typed\n").output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{printed}");
        printed
    }

    /// A results folder of made-up rows, with a time limit of one second.
    pub fn results(&self, name: &str, rows: impl IntoIterator<Item = Fake>) {
        let mut text =
            "file,index,family,fingerprint,algo,goal,threads,status,verdict,wall_ms,moves,pushes\n"
                .to_owned();
        for Fake {
            index,
            algo,
            goal,
            threads,
            status,
            verdict,
            ms,
            moves,
            pushes,
        } in rows
        {
            text += &format!(
                "set/a.xsb,{index},sokoban,{index:032x},{algo},{goal},{threads},{status},{verdict},{ms:.3},{moves},{pushes}\n"
            );
        }
        self.write(&format!("{name}/runs.csv"), &text);
        let manifest = "format_version = 1\nfinished = true\n[plan]\ntime_limit_seconds = 1.0\n";
        self.write(&format!("{name}/run.toml"), manifest);
    }
}

#[derive(Clone, Copy)]
pub struct Fake {
    pub index: u32,
    pub algo: &'static str,
    pub goal: &'static str,
    pub threads: u32,
    pub status: &'static str,
    pub verdict: &'static str,
    pub ms: f64,
    pub moves: u32,
    pub pushes: u32,
}

pub fn solved(index: u32, algo: &'static str, ms: f64) -> Fake {
    Fake {
        index,
        algo,
        goal: "any",
        threads: 1,
        status: "solved",
        verdict: "correct",
        ms,
        moves: 20,
        pushes: 5,
    }
}

pub fn ended(index: u32, algo: &'static str, status: &'static str) -> Fake {
    Fake {
        status,
        verdict: "",
        ..solved(index, algo, 1000.0)
    }
}

pub fn number(record: &Record, column: &str) -> f64 {
    record[column].parse().unwrap()
}
