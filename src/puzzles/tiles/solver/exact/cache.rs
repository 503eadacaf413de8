//! Keeps pattern databases on disk from one process to the next.
//!
//! The cache only ever saves time. A file that is missing, damaged or of another version is built
//! again, and a folder that cannot be written is done without. Processes that build the same table
//! at once each write a file of their own and rename it, and all of those files are equal.

use std::io::Read;
use std::path::PathBuf;

use crate::files::{read_checked, unique_draft, write_checked};
use crate::search::Limit;

/// A smaller table is built in less time than a file takes to be stored.
const LEAST_BYTES: usize = 512 << 10;
/// Changes whenever the entries of a table, or their order, do.
const VERSION: u32 = 1;

pub(super) struct Cache(pub(super) Option<PathBuf>);

impl Cache {
    /// The folder that `PUZZLEMILL_CACHE` names, or else the system's.
    pub(super) fn of_user() -> Self {
        Self(match std::env::var_os("PUZZLEMILL_CACHE") {
            _ if cfg!(test) => None,
            Some(folder) if folder.eq_ignore_ascii_case("off") => None,
            Some(folder) if !folder.is_empty() => Some(folder.into()),
            _ => dirs::cache_dir().map(|folder| folder.join("puzzlemill")),
        })
    }

    /// Fills the zeroed `table` from the file of that `name`, or else by `build`, and then keeps it.
    pub(super) fn fill(
        &self,
        name: &str,
        table: &mut [u8],
        build: impl FnOnce(&mut [u8]) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let Some(folder) = self.0.as_ref().filter(|_| table.len() >= LEAST_BYTES) else {
            return build(table);
        };
        let path = folder.join(format!("{name}-v{VERSION}.pdb"));
        let heading = format!(
            "puzzlemill table {VERSION}: {name}, {} bytes\n",
            table.len()
        );
        if let Ok(Some(mut file)) = read_checked(&path, &heading) {
            if file.read_exact(table).is_ok() {
                return Ok(());
            }
            table.fill(0);
        }
        build(table)?;
        let partial = unique_draft(&path);
        let _ = std::fs::create_dir_all(folder).and_then(|()| {
            write_checked(&path, &partial, &heading, &mut |file| file.write_all(table))
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_table_is_built_once_and_again_only_if_its_file_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let is_built = |cache: &Cache, name: &str| {
            let (mut table, mut is_built) = (vec![0; LEAST_BYTES], false);
            let build = |table: &mut [u8]| {
                (table[7], is_built) = (table[7] + 1, true);
                Ok(())
            };
            cache.fill(name, &mut table, build).unwrap();
            assert!(table[7] == 1 && table.iter().filter(|&&byte| byte != 0).count() == 1);
            is_built
        };
        let cache = &Cache(Some(folder.path().join("new")));
        std::thread::scope(|threads| {
            [(); 3].map(|()| drop(threads.spawn(|| is_built(cache, "a"))))
        });
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
        assert!(!is_built(cache, "a"));

        let [a, b] =
            ["a", "b"].map(|name| folder.path().join(format!("new/{name}-v{VERSION}.pdb")));
        fs::copy(&a, b).unwrap();
        let mut bytes = fs::read(&a).unwrap();
        bytes[1000] ^= 1;
        fs::write(&a, bytes).unwrap();
        assert_eq!(
            ["a", "a", "b", "b"].map(|it| is_built(cache, it)),
            [true, false, true, false]
        );
        assert!(is_built(&Cache(Some(a.join("no folder"))), "a"));
    }
}
