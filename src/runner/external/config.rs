//! The solvers file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex_lite::RegexBuilder;
use serde::Deserialize;
use toml::Spanned;

use super::Solver;
use crate::family::{Registry, Source};

/// Far above any list of commands. It bounds what naming the wrong file can cost.
const MAX_FILE_BYTES: usize = 1 << 20;

/// The outside solvers that `--algo` may name.
#[derive(Default)]
pub(crate) struct Solvers(BTreeMap<String, Solver>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolversFile {
    #[serde(default)]
    solver: BTreeMap<String, Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    family: String,
    command: Vec<String>,
    answer: Option<String>,
    unsolvable: Option<String>,
}

impl Solvers {
    pub(crate) fn load(registry: &Registry, path: &Path) -> Result<Self> {
        let source = Source::open(path)
            .with_context(|| format!("cannot read the solvers file {}", path.display()))?;
        Self::read(registry, source)
    }

    fn read(registry: &Registry, mut source: Source) -> Result<Self> {
        let path = source.path().to_owned();
        let shown = path.display();
        let mut text = String::new();
        while source
            .advance()
            .map_err(|error| anyhow!("{shown}:{error}"))?
        {
            text.extend([source.line(), "\n"]);
            ensure!(
                text.len() <= MAX_FILE_BYTES,
                "{shown}: a solvers file holds at most 1 MiB"
            );
        }
        let line_at = |offset| text.bytes().take(offset).filter(|&b| b == b'\n').count() + 1;
        let file: SolversFile = toml::from_str(&text).map_err(|error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            anyhow!("{shown}:{line}: {}", error.message())
        })?;
        ensure!(
            !file.solver.is_empty(),
            "{shown}: there is no [solver.NAME] table"
        );
        let absolute = std::path::absolute(&path)?;
        let home = absolute.parent().unwrap_or(&absolute);
        let solvers = file.solver.into_iter().map(|(name, entry)| {
            let line = line_at(entry.span().start);
            let solver = (entry.into_inner().into_solver(registry, &name, home))
                .map_err(|error| anyhow!("{shown}:{line}: solver `{name}`: {error:#}"))?;
            Ok((name, solver))
        });
        solvers.collect::<Result<_>>().map(Self)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Solver> {
        self.0.get(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl Entry {
    fn into_solver(self, registry: &Registry, name: &str, home: &Path) -> Result<Solver> {
        ensure!(
            !name.is_empty() && !name.contains([',', ':']),
            "`--algo` could not name it: leave out `,` and `:`"
        );
        ensure!(
            registry.variants().all(|(_, variant)| variant.name != name),
            "that is the name of a built-in algorithm"
        );
        let family = registry.family(&self.family).map_err(anyhow::Error::msg)?;
        let Some((program, arguments)) = self.command.split_first() else {
            bail!("`command` is empty");
        };
        let answer = self.answer.map(|pattern| {
            let relative = pattern.trim_start_matches("{dir}/");
            glob::Pattern::new(relative.trim_start_matches("./"))
        });
        let unsolvable = (self.unsolvable).map(|pattern| {
            RegexBuilder::new(&pattern)
                .multi_line(true)
                .crlf(true)
                .build()
        });
        Ok(Solver {
            name: name.to_owned(),
            family,
            home: home.to_owned(),
            program: program.clone(),
            arguments: arguments.to_vec(),
            answer: answer.transpose().context("`answer`")?,
            unsolvable: unsolvable.transpose().context("`unsolvable`")?,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const FILE: &str = "# ours\n[solver.x]\nfamily = \"sokoban\"\ncommand = [\"x\", \"{input}\"]\n";

    fn read(bytes: impl AsRef<[u8]>) -> Result<Solvers, String> {
        Solvers::read(&Registry::built_in(), Source::from_text("s.toml", bytes))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let saved = format!("\u{feff}{}", FILE.trim_end().replace('\n', " \r\n"));
        let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [saved.as_bytes(), &wide] {
            assert_eq!(read(bytes).unwrap().0["x"].arguments, ["{input}"]);
        }
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        for (text, message) in [
            (FILE.replace("command", "comand"), "s.toml:4: unknown field"),
            (FILE.replace("sokoban", "chess"), "no family `chess`"),
            (FILE.replace("\"x\", \"{input}\"", ""), "s.toml:2: solver"),
            (FILE.replace(".x", ".\"a,b\""), "leave out `,`"),
            (format!("{FILE}unsolvable = \"(\""), "`unsolvable`"),
            (String::new(), "no [solver.NAME]"),
        ] {
            let error = read(text).err().unwrap();
            assert!(error.contains(message), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_mangled_file_is_read_or_refused_by_name(at in 0..FILE.len(), byte: u8) {
            let mut bytes = FILE.as_bytes().to_vec();
            bytes[at] = byte;
            prop_assert!(read(bytes).err().is_none_or(|error| error.starts_with("s.toml:")));
        }
    }
}
