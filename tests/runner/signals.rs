//! Runs that are stopped from outside.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Scratch, levels};

/// Answers at once, but for the sixth run while the file `hold` is there.
const SOLVERS: &str = r#"
[solver.held]
family = "sokoban"
command = ["sh", "-c", """
cd "$0"; echo >> calls
[ $(wc -l < calls) = 6 ] && while [ -e hold ]; do sleep 0.05; done
echo rR""", "{here}"]
"#;
const RUN: &str =
    "run a.xsb --solvers s.toml --algo held --jobs 1 --time-limit 60 --resume --out out";

/// A run that has stored five rows and is busy with the sixth.
fn held_run(scratch: &Scratch) -> Child {
    scratch
        .write("a.xsb", levels(8))
        .write("s.toml", SOLVERS)
        .write("hold", "");
    let child = scratch
        .command(RUN)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let lines =
        |name| fs::read_to_string(scratch.path(name)).map_or(0, |text| text.lines().count());
    let _ = (0..6000).find(|_| {
        std::thread::sleep(Duration::from_millis(10));
        lines("out/runs.csv") == 6 && lines("calls") == 6
    });
    child
}

#[test]
fn a_signal_leaves_whole_rows_and_resuming_does_exactly_the_rest() {
    for (signal, status) in [
        (libc::SIGINT, Some(130)),
        (libc::SIGTERM, Some(143)),
        (libc::SIGKILL, None),
    ] {
        let scratch = Scratch::new();
        let child = held_run(&scratch);
        scratch.refuses(RUN, "another process");
        // SAFETY: the process is our child and has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.id() as i32, signal) };
        let ended = child.wait_with_output().unwrap();
        fs::remove_file(scratch.path("hold")).unwrap();
        assert_eq!(ended.status.code(), status);
        assert_eq!(scratch.path("out/summary.csv").exists(), status.is_some());
        assert_eq!(scratch.outcomes("out").len(), 5);

        scratch.output(RUN, 0);
        assert_eq!(
            scratch.columns("out", &["index"]),
            ["1", "2", "3", "4", "5", "6", "7", "8"]
        );
        assert_eq!(scratch.read("calls").len(), 9);
    }
}

#[test]
fn a_run_that_cannot_write_ends_cleanly_and_can_be_resumed() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", levels(2000));
    let limited = Command::new("sh")
        .args([
            "-c",
            "ulimit -f 100; exec \"$0\" run a.xsb --out out",
            env!("CARGO_BIN_EXE_puzzlemill"),
        ])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    assert_eq!(limited.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&limited.stderr).contains("cannot write out/runs.csv"));
    assert!(scratch.read("out/runs.csv").ends_with('\n'));
    scratch.output("run a.xsb --out out --resume", 0);
    scratch.output("run a.xsb --out whole", 0);
    assert_eq!(scratch.outcomes("out"), scratch.outcomes("whole"));
}

/// A folder whose solver `x` is `script`, which runs in that folder.
fn with_solver(script: &str) -> Scratch {
    let scratch = Scratch::new();
    let command = format!(r#"["sh", "-c", 'cd "$0"; {script}', "{{here}}"]"#);
    let entry = format!("[solver.x]\nfamily = 'sokoban'\ncommand = {command}");
    scratch.write("a.xsb", levels(1)).write("s.toml", entry);
    scratch
}

#[test]
fn an_outside_solver_that_ends_of_our_own_stop_gets_no_row() {
    for end in ["exit 0", "kill -TERM $$"] {
        let scratch = with_solver(&format!("kill -TERM $PPID; {end}"));
        scratch.output("run a.xsb --solvers s.toml --algo x --out out", 143);
        assert_eq!(scratch.outcomes("out"), [""; 0]);
    }
}

#[test]
fn ctrl_c_in_solve_still_prints_the_run() {
    let scratch = with_solver("kill -INT $PPID; sleep 60");
    let shown = scratch.output("solve a.xsb --solvers s.toml --algo x", 130);
    assert!(shown.contains("status: interrupted\n"), "{shown}");
}

#[test]
fn an_answer_that_is_seen_only_after_a_suspension_past_the_limit_is_a_timeout() {
    // Other threads run on until the one that gets the signal has had its turn.
    let state = "(cat /proc/$PPID/stat || ps -o stat= -p $PPID) 2>/dev/null";
    let scratch = with_solver(&format!(
        "kill -STOP $PPID; until {state} | grep -q T; do sleep 0.01; done; echo rR; : > ended"
    ));
    let line = "run a.xsb --solvers s.toml --algo x --time-limit 300ms --quiet --out out";
    let mut child = scratch.command(line).spawn().unwrap();
    while !scratch.path("ended").exists() && !scratch.path("out/summary.csv").exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    std::thread::sleep(Duration::from_millis(300));
    // SAFETY: the process is our child and has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as i32, libc::SIGCONT) };
    assert!(child.wait().unwrap().success());
    assert_eq!(scratch.columns("out", &["status"]), ["timeout"]);
}

#[cfg(target_os = "linux")]
#[test]
fn more_jobs_than_the_address_space_holds_still_give_every_row() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", levels(20));
    let script = "ulimit -v 600000; exec \"$0\" run a.xsb --jobs 500 --out out";
    let limited = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_puzzlemill")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&limited.stderr).contains("of 500 workers"));
    assert_eq!(scratch.columns("out", &["status"]), ["solved"; 20]);
}
