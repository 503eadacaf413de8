//! Finds the map that a scenario names. The path is usually that of the author's machine.

use std::path::{Path, PathBuf};

/// `by_stem` also accepts the map that is named like the scenario, as after renaming both.
pub(super) fn map(scenario: &Path, named: &str, by_stem: bool) -> Option<PathBuf> {
    let named = PathBuf::from(named.replace('\\', "/"));
    let name = Path::new(named.file_name()?);
    let folder = scenario.parent()?;
    let above = folder.join("..");
    let places = [
        folder.join(&named),
        folder.join(name),
        above.join(&named),
        above.join("..").join(&named),
        above.join("maps").join(name),
        above.join(name),
        named.clone(),
    ];
    let stems = [scenario.with_extension(""), scenario.with_extension("map")];
    let stems = stems.iter().filter(|stem| {
        by_stem && (stem.extension()).is_some_and(|found| found.eq_ignore_ascii_case("map"))
    });
    places.into_iter().find(|path| path.is_file()).or_else(|| {
        std::iter::once(name)
            .chain(stems.map(PathBuf::as_path))
            .find_map(|wanted| in_any_case(folder, wanted))
    })
}

fn in_any_case(folder: &Path, wanted: &Path) -> Option<PathBuf> {
    let wanted = wanted.file_name()?;
    let names = folder.join(".").read_dir().ok()?.flatten();
    names
        .filter(|entry| entry.file_name().eq_ignore_ascii_case(wanted))
        .map(|entry| folder.join(entry.file_name()))
        .find(|path| path.is_file())
}
