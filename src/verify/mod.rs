//! Judges answers that came from elsewhere: one at a time, or all that a corpus or a CSV file holds.
//!
//! The rules of play are each family's, behind [`Instance::verify`]. The command, the Rust API and
//! the Python package all come through [`check`].

mod replay;

pub(crate) use replay::{Replayed, Replayer};

use crate::family::{Instance, Reason, Rejection, Sizes};

/// The sizes of `answer`, or why it is no solution. A `lenient` reading also takes the ways in which
/// people and language models write moves, and counts only those that take effect.
pub(crate) fn check(
    instance: &dyn Instance,
    answer: &str,
    lenient: bool,
) -> Result<Sizes, Rejection> {
    let read = lenient
        .then(|| instance.read_leniently(answer))
        .transpose()?;
    // An empty answer is right for a puzzle that starts solved, so it is replayed like any other.
    let is_empty = answer.trim().is_empty() || (lenient && answer.trim() == "[]");
    let verified = instance.verify(read.as_deref().unwrap_or(answer));
    verified.map_err(|rejection| match is_empty {
        true => Rejection {
            reason: Reason::Empty,
            detail: "there is no answer".to_owned(),
        },
        false => rejection,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::family::Reason::{Empty, Illegal, Unfinished, Unreadable};
    use crate::family::Registry;
    use crate::puzzles::generic::checks::one;

    #[test]
    fn each_family_tells_the_kinds_of_fault_apart() {
        let registry = Registry::built_in();
        let maze = "1\n1 3 9\nS.P\n\n...\n";
        let jugs = "capacities: 2 1\nstart: 2 0\ngoal: 1 1";
        for (family, text, [unreadable, illegal, unfinished]) in [
            ("sokoban", "6#|#@ $.#|6#", ["Up, Left", "U", "r"]),
            ("tiles", "1 2 3 4 0 6 7 5 8", ["Down, Down", "DD", "D"]),
            ("maze", maze, ["Up", "U", "R"]),
            ("link", "A B B A", ["first pair", "1,1-1,2", "1,2-1,3"]),
            ("jugs", jugs, ["pour", "1>1", "2>1"]),
        ] {
            let instance = one(registry.family(family).unwrap(), text);
            let reasons = [" ", unreadable, illegal, unfinished]
                .map(|answer| check(&*instance, answer, false).unwrap_err().reason);
            assert_eq!(
                reasons,
                [Empty, Unreadable, Illegal, Unfinished],
                "{family}"
            );
            if illegal.chars().all(char::is_alphabetic) {
                let loose = match family {
                    "tiles" => "down, Down, right, up",
                    _ => r#"["up", "Right", "R", "left"]"#,
                };
                assert_eq!(
                    check(&*instance, loose, true).unwrap().moves,
                    Some(2),
                    "{family}"
                );
            }
        }
    }
}
