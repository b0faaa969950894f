//! Lays out a line in which some scripts, such as Hebrew, run from right to left.

use std::ops::Range;

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::Font;

/// A letter as it lies on a line.
pub(super) struct Placed {
    /// Its bytes in the text.
    bytes: Range<usize>,
    pub letter: char,
    pub columns: Range<i32>,
    is_reversed: bool,
}

fn mirrored(letter: char) -> char {
    let pairs = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];
    let mut both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    both_ways
        .find(|it| it.0 == letter)
        .map_or(letter, |it| it.1)
}

impl Font {
    /// Returns the letters from left to right. The line as a whole runs left to right, as the menus do.
    pub(super) fn lay_out(self, text: &str) -> Vec<Placed> {
        // Nothing before the Hebrew block runs from right to left.
        let runs = if text.chars().all(|it| it < '\u{590}') {
            vec![(0..text.len(), false)]
        } else {
            let (levels, runs) =
                ParagraphBidiInfo::new(text, Some(Level::ltr())).visual_runs(0..text.len());
            runs.into_iter()
                .map(|run| (run.clone(), levels[run.start].is_rtl()))
                .collect()
        };
        let (mut placed, mut x) = (Vec::with_capacity(text.len()), 0);
        for (run, is_reversed) in runs {
            let mut letters = text[run.clone()].char_indices();
            while let Some((offset, letter)) = if is_reversed {
                letters.next_back()
            } else {
                letters.next()
            } {
                let bytes = run.start + offset..run.start + offset + letter.len_utf8();
                let letter = if is_reversed {
                    mirrored(letter)
                } else {
                    letter
                };
                let columns = x..x + self.glyph(letter).width + 1;
                x = columns.end;
                placed.push(Placed {
                    bytes,
                    letter,
                    columns,
                    is_reversed,
                });
            }
        }
        placed
    }

    /// Returns each byte offset that a caret can be at, in order, with its x on the line.
    #[doc(hidden)]
    pub fn caret_stops(self, text: &str) -> Vec<(usize, i32)> {
        let mut placed = self.lay_out(text);
        placed.sort_by_key(|it| it.bytes.start);
        let edge = |it: &Placed, is_after| {
            if is_after == it.is_reversed {
                it.columns.start
            } else {
                it.columns.end
            }
        };
        let first = (0, placed.first().map_or(0, |it| edge(it, false)));
        [first]
            .into_iter()
            .chain(placed.iter().map(|it| (it.bytes.end, edge(it, true))))
            .collect()
    }

    /// Returns the columns of each letter that lies within some bytes of a line.
    #[doc(hidden)]
    pub fn columns_of(self, text: &str, bytes: &Range<usize>) -> Vec<Range<i32>> {
        let within = self
            .lay_out(text)
            .into_iter()
            .filter(|it| bytes.contains(&it.bytes.start));
        within.map(|it| it.columns).collect()
    }
}
