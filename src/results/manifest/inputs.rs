//! What a run was started from, beyond its plan.

use serde::{Deserialize, Serialize};

/// With the plan, all that is needed to start the same run again. Relative paths lead from the
/// manifest's `directory`. None of it is compared when a folder is resumed or merged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Inputs {
    pub(crate) paths: Vec<String>,
    /// The file of external solvers.
    pub(crate) solvers: Option<String>,
    /// The file or folder of solutions to shorten.
    pub(crate) solutions: Option<String>,
    /// `--jobs`, if it was given.
    pub(crate) jobs: Option<usize>,
    /// The folder whose results were copied by `--retry`.
    pub(crate) retry: Option<String>,
    /// Whether each job keeps to cores of its own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) pin: bool,
    /// Whether the output of external solvers is stored.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) keep_logs: bool,
}

impl Inputs {
    /// The files and folders other than `paths`, which rows do not name.
    pub(crate) fn other_files(&mut self) -> impl Iterator<Item = &mut String> {
        let files = [&mut self.solvers, &mut self.solutions, &mut self.retry];
        files.into_iter().flatten()
    }

    /// Recovers the inputs of a folder of release 0.1.0, which stored only its command line. All
    /// the flags of its `run` took a value, except `--resume` and `--quiet`.
    pub(crate) fn from_first_release(arguments: &[String]) -> Self {
        let mut inputs = Self::default();
        let mut words = arguments.iter().skip(1).map(String::as_str);
        while let Some(word) = words.next() {
            let (flag, attached) = match word {
                "--" => break,
                "--resume" | "--quiet" | "-q" => continue,
                long if long.starts_with("--") => long.split_once('=').unwrap_or((long, "")),
                short if short.starts_with('-') && short != "-" => {
                    ("--jobs", short.trim_start_matches(['-', 'q', 'j', '=']))
                }
                path => {
                    inputs.paths.push(path.to_owned());
                    continue;
                }
            };
            let value = Some(attached).filter(|value| !value.is_empty());
            match (flag, value.or_else(|| words.next())) {
                ("--solvers", value) => inputs.solvers = value.map(String::from),
                ("--jobs", value) => inputs.jobs = value.and_then(|jobs| jobs.parse().ok()),
                _ => {}
            }
        }
        inputs.paths.extend(words.map(String::from));
        inputs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_command_line_gives_its_paths_solvers_and_jobs() {
        let line = "run a --family sokoban --resume b -qj 2 --solvers=s.toml --out - - -- --c";
        let inputs = Inputs::from_first_release(&Vec::from_iter(line.split(' ').map(String::from)));
        assert_eq!(inputs.paths, ["a", "b", "-", "--c"]);
        assert_eq!(
            (inputs.solvers.unwrap(), inputs.jobs),
            ("s.toml".into(), Some(2))
        );
    }
}
