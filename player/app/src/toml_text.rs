//! Changes values in a TOML file that a person also edits. Comments, order and line endings stay, and so do lines that are
//! not TOML, which cost only themselves.

use anyhow::{Context, Result, ensure};
use toml_edit::{Document, DocumentMut, Item, Table, TableLike, Value};

/// A line that is not TOML is parsed as a comment of this private-use character and its index.
const MASK: &str = "#\u{e000}";
/// How many lines one value may take, in a file that has a broken line.
const LONGEST_VALUE_LINES: usize = 40;

pub struct TomlText {
    document: DocumentMut,
    /// Each value as the file had it, in the file's order.
    pub entries: Vec<Entry>,
    pub broken_lines: Vec<BrokenLine>,
    has_crlf: bool,
}

pub struct Entry {
    /// Counted from 1.
    pub line: usize,
    pub path: Vec<String>,
    pub value: Value,
}

pub struct BrokenLine {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
    pub problem: String,
}

/// Masks each line that neither parses nor starts a value that does, or that repeats a key.
fn mask_broken_lines(text: &str) -> (String, Vec<BrokenLine>) {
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
                kept += &format!("{MASK}{}{}", broken.len(), "\n".repeat(end - first));
                broken.push(BrokenLine {
                    line: first + 1,
                    text: statement.trim_end_matches('\n').to_owned(),
                    problem: error.message().to_owned(),
                });
            }
        }
        first = end;
    }
    (kept, broken)
}

fn gather(table: &dyn TableLike, path: &[String], text: &str, entries: &mut Vec<Entry>) {
    for (name, item) in table.iter() {
        let path = [path, &[name.to_owned()]].concat();
        if let Some(table) = item.as_table_like() {
            gather(table, &path, text, entries);
        } else if let Ok(value) = item.clone().into_value() {
            let start = item.span().map_or(0, |it| it.start);
            entries.push(Entry {
                line: 1 + text[..start].matches('\n').count(),
                path,
                value,
            });
        }
    }
}

impl TomlText {
    /// The time that this takes grows with the square of the lines, if one is broken. So the caller limits them.
    pub fn parse(text: &str) -> Result<Self> {
        let has_crlf = text.contains("\r\n");
        let text = text.replace("\r\n", "\n");
        let (text, broken_lines) = match Document::parse(text.as_str()) {
            Ok(_) => (text, Vec::new()),
            Err(_) => mask_broken_lines(&text),
        };
        let (document, mut entries) = (Document::parse(text.clone())?, Vec::new());
        gather(document.as_table(), &[], &text, &mut entries);
        entries.sort_by_key(|it| it.line);
        Ok(Self {
            document: document.into_mut(),
            entries,
            broken_lines,
            has_crlf,
        })
    }

    /// Sets a value, and keeps the comments around it. A broken line for the same key becomes a comment.
    pub fn set(&mut self, path: &[&str], mut value: Value) -> Result<()> {
        let (key, tables) = path.split_last().context("a key has no name")?;
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for name in tables {
            if !table.get(name).is_some_and(Item::is_table_like) {
                // With no heading, a line that is later added at the end of the file means what it seems to.
                let mut dotted = Table::new();
                dotted.set_dotted(true);
                table.insert(name, Item::Table(dotted));
            }
            table = table
                .get_mut(name)
                .and_then(Item::as_table_like_mut)
                .context("a table is missing")?;
        }
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                value.decor_mut().clone_from(old.decor());
                *old = value;
            }
            None => _ = table.insert(key, Item::Value(value)),
        }
        for broken in &mut self.broken_lines {
            let name = broken
                .text
                .split(['=', ':'])
                .next()
                .unwrap_or_default()
                .trim();
            if name == *key || name == path.join(".") {
                broken.text = format!("# {}", broken.text.replace('\n', "\n# "));
            }
        }
        Ok(())
    }

    pub fn to_text(&self) -> Result<String> {
        let masked = self.document.to_string();
        ensure!(
            Document::parse(masked.as_str()).is_ok(),
            "its tables are laid out in a way that cannot be added to"
        );
        let mut text = masked;
        for (index, broken) in self.broken_lines.iter().enumerate() {
            let blanks = "\n".repeat(broken.text.matches('\n').count());
            text = text.replacen(
                &format!("{MASK}{index}\n{blanks}"),
                &format!("{}\n", broken.text),
                1,
            );
        }
        Ok(if self.has_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        })
    }
}
