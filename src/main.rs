//! The `puzzlemill` command.

fn main() -> std::process::ExitCode {
    puzzlemill::run_command_line()
}
