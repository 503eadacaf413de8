//! Figures and names as people read them.

/// Three significant digits, or the whole part if that is longer.
pub(super) fn figure(value: f64) -> String {
    let decimals = match value.abs() {
        _ if value >= 999.5 => return count(value.round() as u64),
        99.95.. => 0,
        9.995.. => 1,
        0.9995.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}

pub(super) fn time(ms: f64) -> String {
    match ms {
        ..0.9995 => format!("{:.0} µs", ms * 1e3),
        ..999.5 => format!("{} ms", figure(ms)),
        _ => format!("{} s", figure(ms / 1e3)),
    }
}

pub(super) fn bytes(bytes: u64) -> String {
    bytesize::ByteSize(bytes).to_string()
}

/// With commas between thousands.
pub(super) fn count(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// `1 run`, `2 runs`.
pub(super) fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(number),
        if number == 1 { "" } else { "s" }
    )
}

/// Users' text as one line of at most `most` characters, none of which controls a terminal.
pub(super) fn clip(text: &str, most: usize) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut clipped: String = chars.by_ref().take(most).collect();
    if chars.next().is_some() {
        clipped.pop();
        clipped.push('…');
    }
    clipped
}

/// A cell that is empty where there is no value.
pub(super) fn cell(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

/// A CSV cell with three decimals.
pub(super) fn decimal(value: impl Into<Option<f64>>) -> String {
    cell(value.into().map(|value| format!("{value:.3}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_round_into_the_next_unit() {
        let shown = [0.0421, 0.9996, 12.34, 999.7, 1_234_567.0].map(time);
        assert_eq!(shown, ["42 µs", "1.00 ms", "12.3 ms", "1.00 s", "1,235 s"]);
        assert_eq!(count(1_002_030), "1,002,030");
        assert_eq!(clip("a\u{1b}bcd", 4), "a b…");
    }
}
