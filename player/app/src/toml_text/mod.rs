//! Changes values in a TOML file that a person also edits. Only the bytes of those values change. A line that is not TOML
//! costs only itself.

mod arrays;
mod broken_lines;

use anyhow::{Context, Result, ensure};
use toml_edit::{Document, InlineTable, Item, Table, TableLike, Value};

pub use self::broken_lines::BrokenLine;

pub struct TomlText {
    text: String,
    /// The text without its broken lines, with every other byte in its place.
    document: Document<String>,
    pub broken_lines: Vec<BrokenLine>,
}

pub struct Entry {
    /// Counted from 1.
    pub line: usize,
    pub path: Vec<String>,
    pub value: Value,
}

/// Returns where the last value ends that is written directly under a heading, or within a pair of braces.
fn end_of_values(table: &dyn TableLike) -> Option<usize> {
    table
        .get_values()
        .iter()
        .filter_map(|it| it.1.span())
        .map(|it| it.end)
        .max()
}

/// Returns where the first `[heading]` within a table starts.
fn first_heading(table: &Table) -> Option<usize> {
    let own = |it: &Table| {
        it.span()
            .filter(|_| !it.is_dotted() && !it.is_implicit())
            .map(|it| it.start)
    };
    let tables = table.iter().flat_map(|it| {
        it.1.as_table()
            .into_iter()
            .chain(it.1.as_array_of_tables().into_iter().flatten())
    });
    tables
        .flat_map(|it| [own(it), first_heading(it)])
        .flatten()
        .min()
}

impl TomlText {
    /// If a line is broken, the time that this takes grows with the square of the lines. So the caller limits them.
    pub fn parse(text: &str) -> Result<Self> {
        let (document, broken_lines) = match Document::parse(text.to_owned()) {
            Ok(document) => (document, Vec::new()),
            Err(_) => {
                let (masked, broken) = broken_lines::mask(text);
                (Document::parse(masked)?, broken)
            }
        };
        Ok(Self {
            text: text.to_owned(),
            document,
            broken_lines,
        })
    }

    /// Returns the text as UTF-8, with a byte order mark if the file that it came from had that of UTF-8.
    pub fn into_bytes(self, original: &[u8]) -> Vec<u8> {
        let mark = Some("\u{feff}").filter(|it| original.starts_with(it.as_bytes()));
        (mark.unwrap_or_default().to_owned() + &self.text).into_bytes()
    }

    /// Returns each value, in the file's order.
    pub fn entries(&self) -> Vec<Entry> {
        let (mut entries, mut tables) = (
            Vec::new(),
            vec![(Vec::new(), self.document.as_table() as &dyn TableLike)],
        );
        while let Some((above, table)) = tables.pop() {
            for (name, item) in table.iter() {
                let path = [&above[..], &[name.to_owned()]].concat();
                if let Some(table) = item.as_table_like() {
                    tables.push((path, table));
                } else if let Ok(value) = item.clone().into_value() {
                    let line = 1 + self.text[..item.span().map_or(0, |it| it.start)]
                        .matches('\n')
                        .count();
                    entries.push(Entry { line, path, value });
                }
            }
        }
        entries.sort_by_key(|it| it.line);
        entries
    }

    /// Sets the value at a path of bare keys. A broken line for the same key becomes a comment.
    pub fn set(&mut self, path: &[&str], value: &Value) -> Result<()> {
        let key = path.join(".");
        let is_for_it = |line: &&BrokenLine| {
            let name = line
                .text
                .split(['=', ':'])
                .next()
                .unwrap_or_default()
                .trim();
            name == key || path.last() == Some(&name)
        };
        let mut text = self.text.clone();
        for line in self.broken_lines.iter().rev().filter(is_for_it) {
            text.replace_range(
                line.start..line.start + line.text.len(),
                &format!("# {}", line.text.replace('\n', "\n# ")),
            );
        }
        let before = Self::parse(&text)?;
        let (place, new) = before
            .edit(path, value)
            .with_context(|| format!("`{key}` cannot be put in it"))?;
        text.replace_range(place, &new);
        let after = Self::parse(&text)?;
        ensure!(
            after.broken_lines.len() <= before.broken_lines.len(),
            "`{key}` cannot be put in it, as its tables are laid out"
        );
        *self = after;
        Ok(())
    }

    /// Returns the bytes to replace, and what with.
    fn edit(&self, path: &[&str], value: &Value) -> Option<(std::ops::Range<usize>, String)> {
        let mut items = vec![self.document.as_item()];
        for name in path {
            let Some(next) = items.last()?.get(name) else {
                break;
            };
            items.push(next);
        }
        let (known, deepest) = (items.len() - 1, *items.last()?);
        if known == path.len() {
            let old = deepest.as_value()?;
            let new = old
                .as_array()
                .zip(value.as_array())
                .and_then(|(old, new)| arrays::rewrite(&self.text, old, new));
            return Some((old.span()?, new.unwrap_or_else(|| value.to_string())));
        }
        let line = |above: usize| format!("{} = {value}", path[above..].join("."));
        if !deepest.is_table_like() {
            return Some((deepest.span()?, format!("{{ {} }}", line(known))));
        }
        // The nearest table that has braces or a heading of its own.
        let is_written = |it: &&Item| match it {
            Item::Table(table) => !table.is_dotted() && !table.is_implicit(),
            other => !other.as_inline_table().is_some_and(InlineTable::is_dotted),
        };
        let above = items.iter().rposition(is_written).unwrap_or(0);
        let (home, heading) = (items[above], first_heading(self.document.as_table()));
        let last = end_of_values(home.as_table_like()?);
        if home.is_inline_table() {
            let at = last.unwrap_or(home.span()?.start + 1);
            return Some((
                at..at,
                if last.is_some() {
                    format!(", {}", line(above))
                } else {
                    format!(" {} ", line(above))
                },
            ));
        }
        let has_dots = items
            .iter()
            .any(|it| it.as_table().is_some_and(Table::is_dotted));
        let (at, lines) = match (
            last.or(home.span().filter(|_| above > 0).map(|it| it.end)),
            heading,
        ) {
            // In a file that has no heading, a line that is later added at the end means what it seems to. So none is given one.
            (_, Some(_)) if above + 1 < path.len() && !has_dots => (
                self.text.len(),
                format!(
                    "\n[{}]\n{}\n",
                    path[..path.len() - 1].join("."),
                    line(path.len() - 1)
                ),
            ),
            (Some(end), _) => (
                self.text[end..]
                    .find('\n')
                    .map_or(self.text.len(), |it| end + it + 1),
                line(above) + "\n",
            ),
            (None, Some(_)) => (0, line(above) + "\n"),
            (None, None) => (self.text.len(), line(above) + "\n"),
        };
        let lines = if at == 0 || self.text[..at].ends_with('\n') {
            lines
        } else {
            format!("\n{lines}")
        };
        Some((
            at..at,
            if self.text.contains("\r\n") {
                lines.replace('\n', "\r\n")
            } else {
                lines
            },
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, key: &str, value: &str, after: &str) {
        let mut file = TomlText::parse(before).unwrap();
        file.set(&key.split('.').collect::<Vec<_>>(), &value.parse().unwrap())
            .unwrap();
        assert_eq!(file.text, after);
    }

    #[test]
    fn only_the_bytes_of_the_value_change() {
        check(
            "a.x = 1\r\nb  =  0x2 # two\na.y = 3",
            "b",
            "5",
            "a.x = 1\r\nb  =  5 # two\na.y = 3",
        );
        check(
            "é oops\nt = { a = 1,b = 2 }",
            "t.b",
            "5",
            "é oops\nt = { a = 1,b = 5 }",
        );
    }

    #[test]
    fn a_new_key_goes_where_its_table_is_in_the_style_of_the_file() {
        let cases = [
            ("", "t.u.k = 5\n"),
            ("# Mine", "# Mine\nt.u.k = 5\n"),
            (
                "a = 1 # one\r\n# end\r\n",
                "a = 1 # one\r\nt.u.k = 5\r\n# end\r\n",
            ),
            (
                "[t.u]\na = 1\n\n# Next\n[v]\n",
                "[t.u]\na = 1\nk = 5\n\n# Next\n[v]\n",
            ),
            ("[t.u] # empty\n[v]", "[t.u] # empty\nk = 5\n[v]"),
            ("[t.v]\na = 1", "[t.v]\na = 1\n\n[t.u]\nk = 5\n"),
            ("[t]\nu.a = 1\n[v]\n", "[t]\nu.a = 1\nu.k = 5\n[v]\n"),
            ("t.v.a = 1\n[w]\n", "t.v.a = 1\nt.u.k = 5\n[w]\n"),
            ("[t]\nu = { a = 1 }\n", "[t]\nu = { a = 1, k = 5 }\n"),
            ("t = {}", "t = { u.k = 5 }"),
            ("t = 7 # odd", "t = { u.k = 5 } # odd"),
        ];
        cases
            .into_iter()
            .for_each(|(before, after)| check(before, "t.u.k", "5", after));
        check("[t]\na = 1\n", "k", "5", "k = 5\n[t]\na = 1\n");
    }

    #[test]
    fn an_array_keeps_its_layout_and_every_comment_in_it() {
        let before =
            "c = [ # head\n  [1,2], # one\n  # about two\n  [3,4], # two\n  [5,6] # three\n]\n";
        check(
            before,
            "c",
            "[[1, 2], [3, 9], [5, 6]]",
            &before.replace("[3,4]", "[3, 9]"),
        );
        check(
            before,
            "c",
            "[[1, 2], [2, 2], [3, 4], [5, 6]]",
            &before.replace("one\n", "one\n  [2, 2],\n"),
        );
        check(
            before,
            "c",
            "[[1, 2], [5, 6]]",
            &before.replace("[3,4], ", ""),
        );
        check(
            before,
            "c",
            "[[1, 2], [3, 4], [5, 6], [7, 8]]",
            &before.replace("[5,6] # three\n", "[5,6], # three\n  [7, 8]\n"),
        );
        check("c = [[1,2],  [3,4]]", "c", "[[1, 2]]", "c = [[1, 2]]");
    }
}
