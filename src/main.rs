//! The `puzzlemill` command.

fn main() -> std::process::ExitCode {
    puzzlemill::Registry::built_in().main()
}
