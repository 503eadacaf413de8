//! Rebuilds when the built-in corpus changes, and records the commit for `run.toml`.

use std::path::Path;
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

/// The commit of this checkout, never that of a repository that the sources were unpacked into.
fn checked_out_commit() -> Option<String> {
    if !Path::new(".git").exists() {
        return None;
    }
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    // Debug builds are not rebuilt for a commit alone: nobody publishes their figures.
    if Path::new(&log).exists() && std::env::var("PROFILE").as_deref() == Ok("release") {
        println!("cargo::rerun-if-changed={log}");
    }
    git(&["rev-parse", "HEAD"])
}

/// The commit that `cargo package` noted in its archive.
fn packaged_commit() -> Option<String> {
    let info = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    // A target folder may be shared with the build of another copy, which has another commit.
    println!("cargo::rerun-if-changed=.cargo_vcs_info.json");
    let mut strings = info.split('"').skip_while(|text| *text != "sha1");
    strings.nth(2).map(str::to_owned)
}

fn main() {
    // Both folders are built into the binary, and a new file in either must be noticed.
    println!("cargo::rerun-if-changed=corpora");
    println!("cargo::rerun-if-changed=src/report/page/views");
    let commit = packaged_commit().or_else(checked_out_commit);
    let commit = commit.as_deref().unwrap_or("unknown");
    println!("cargo::rustc-env=PUZZLEMILL_COMMIT={commit}");
}
