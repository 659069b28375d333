//! Reads the rows of an answer as a model would.

/// The answer with the number that was left to be counted put before each line of code.
pub fn fully_numbered(answer: &str) -> String {
    let mut above: Option<u32> = None;
    let mut text = String::new();
    for row in answer.lines() {
        let (number, code) = row.split_once('\t').unwrap_or((row, ""));
        above = if number.is_empty() { above.map(|line| line + 1) } else { number.parse().ok() };
        match above {
            Some(line) => text += &format!("{line}\t{code}\n"),
            None => text += &format!("{row}\n"),
        }
    }
    text
}
