//! Rewrites an array that is spread over lines, and keeps its layout and the comments in it.

use toml_edit::{Array, Value};

/// Returns the new text of `old`, which is an array in `text`, or `None` if it has no layout to keep.
pub fn rewrite(text: &str, old: &Array, new: &Array) -> Option<String> {
    let whole = old.span().filter(|it| text[it.clone()].contains('\n'))?;
    let spans: Vec<_> = old.iter().map(Value::span).collect::<Option<_>>()?;
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    let new: Vec<_> = new
        .iter()
        .map(|it| it.to_string().trim().to_owned())
        .collect();
    let is_same =
        |old: &std::ops::Range<usize>, new: &String| bare(&text[old.clone()]) == bare(new);
    // The items at the end that have not changed. The rest are paired from the start.
    let same_at_end = spans
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(|it| is_same(it.0, it.1))
        .count();
    let paired = spans.len().min(new.len()) - same_at_end;
    let added = &new[paired..new.len() - same_at_end];

    let first = spans.first()?;
    let indent = &text[text[..first.start].rfind('\n')? + 1..first.start];
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut out, mut written) = (text[whole.start..first.start].to_owned(), 0);
    let has_last_comma = old.trailing_comma();
    let mut comma = || {
        written += 1;
        if written < new.len() || has_last_comma {
            ","
        } else {
            ""
        }
    };
    let indent = if indent.trim().is_empty() {
        indent
    } else {
        "    "
    };
    for (index, span) in spans.iter().enumerate() {
        if index == 0 && paired == 0 {
            added
                .iter()
                .for_each(|item| out += &format!("{item}{}{line_end}{indent}", comma()));
        }
        let gap =
            without_comma(&text[span.end..spans.get(index + 1).map_or(whole.end, |it| it.start)]);
        let item = match spans.len() - index {
            _ if index < paired => Some(&new[index]),
            left if left <= same_at_end => Some(&new[new.len() - left]),
            _ => None,
        };
        let Some(item) = item else {
            out += gap.trim_start();
            continue;
        };
        out += if is_same(span, item) {
            &text[span.clone()]
        } else {
            item
        };
        out += comma();
        // A comment on the item's own line stays with it.
        let (own, rest) = gap.split_at(gap.find(line_end).unwrap_or(0));
        out += own;
        if index + 1 == paired {
            added
                .iter()
                .for_each(|item| out += &format!("{line_end}{indent}{item}{}", comma()));
        }
        out += rest;
    }
    Some(out)
}

/// Takes the comma out of what lies between two items.
fn without_comma(gap: &str) -> String {
    let line = |line: &str| {
        let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        code.replace(',', "") + comment
    };
    gap.split_inclusive('\n').map(line).collect()
}
