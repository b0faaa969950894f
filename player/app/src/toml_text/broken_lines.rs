//! Finds the lines that keep a text from being TOML.

use toml_edit::Document;

/// How many lines one value may take, in a file that has a broken line.
const LONGEST_VALUE_LINES: usize = 40;

pub struct BrokenLine {
    /// Counted from 1.
    pub line: usize,
    /// Its offset in the text.
    pub(super) start: usize,
    pub text: String,
    pub problem: String,
}

/// Puts spaces in place of each line that neither parses nor starts a value that does, or that repeats a key.
pub fn mask(text: &str) -> (String, Vec<BrokenLine>) {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let (mut kept, mut broken, mut first) = (String::new(), Vec::new(), 0);
    while first < lines.len() {
        let mut ends = (first + 1..=lines.len()).take(LONGEST_VALUE_LINES);
        let end = ends
            .find(|&end| Document::parse(lines[first..end].concat()).is_ok())
            .unwrap_or(first + 1);
        let statement = lines[first..end].concat();
        match Document::parse(kept.clone() + &statement) {
            Ok(_) => kept += &statement,
            Err(error) => {
                broken.push(BrokenLine {
                    line: first + 1,
                    start: kept.len(),
                    text: statement.trim_end_matches(['\r', '\n']).to_owned(),
                    problem: error.message().to_owned(),
                });
                kept.extend(
                    statement
                        .bytes()
                        .map(|it| if it == b'\n' { '\n' } else { ' ' }),
                );
            }
        }
        first = end;
    }
    (kept, broken)
}
