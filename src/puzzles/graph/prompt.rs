//! A graph in a prompt of Enigmata: the number of vertices on a line of its own, and then an edge on
//! each line. Only the prose tells that number from a title, and a path from a cycle.

use std::fmt::Write;

use super::network::is_number;

/// The graph with which `prompt` ends, in the format of DIMACS.
pub(super) fn restate(prompt: &str) -> Option<String> {
    let words = prompt.to_ascii_lowercase();
    if !words.contains("first line") || !words.contains("number of vertices") {
        return None;
    }
    let kind = match ["hamiltonian path", "hamiltonian cycle"].map(|it| words.contains(it)) {
        [true, false] => "path",
        [false, true] => "cycle",
        _ => return None,
    };
    let is_numbers = |line: &&str| line.split_whitespace().all(is_number);
    let mut lines = Vec::from_iter(prompt.lines().rev().take_while(is_numbers).map(str::trim));
    lines.retain(|line| !line.is_empty());
    let vertices = lines.pop().filter(|line| is_number(line))?;
    let mut graph = format!("c kind={kind}\np edge {vertices} {}\n", lines.len());
    for edge in lines.iter().rev() {
        if edge.split_whitespace().count() != 2 {
            return None;
        }
        writeln!(graph, "e {edge}").ok()?;
    }
    Some(graph)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prose_gives_the_kind_and_the_meaning_of_the_first_number() {
        let rules = "Find a Hamiltonian Path. The first line has the number of vertices.";
        let prompt = format!("{rules}\n[0, 2, 1]\nHere it is:\n4\r\n0 1\n1 2 \n");
        let graph = "c kind=path\np edge 4 2\ne 0 1\ne 1 2\n";
        assert_eq!(restate(&prompt).unwrap(), graph);
        let cycle = restate(&prompt.replace("Path", "Cycle"));
        assert_eq!(cycle.unwrap(), graph.replace("path", "cycle"));
        for (from, to) in [("first", "last"), ("4\r\n", ""), ("1 2 ", "1 2 3")] {
            assert_eq!(restate(&prompt.replace(from, to)), None, "{from}");
        }
    }
}
