//! The text of a field, with its caret, selection and undo.

use std::ops::Range;
use std::time::Instant;

use sunstone_canvas::{Font, Rect};
use unicode_segmentation::UnicodeSegmentation;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Motion {
    Letter {
        is_forward: bool,
    },
    Word {
        is_forward: bool,
    },
    /// To an end of the line as it is shown.
    LineEnd {
        is_forward: bool,
    },
    TextEnd {
        is_forward: bool,
    },
}

#[derive(Clone)]
pub struct TextField {
    text: String,
    /// Byte offsets. The selection lies between the two.
    pub(super) caret: usize,
    anchor: usize,
    /// In characters.
    pub longest: usize,
    /// Whether it takes line breaks.
    pub has_lines: bool,
    /// What an input method is composing, which is not yet part of the text.
    pub preedit: String,
    /// Earlier and undone texts, each with its caret.
    history: [Vec<(String, usize)>; 2],
    /// Where the caret was after the last letter that was typed. More letters there are undone together with it.
    typed_at: Option<usize>,
    pub(super) shown: Shown,
}

/// How the field was last drawn.
#[derive(Clone, Default)]
pub(super) struct Shown {
    pub lines: Vec<Range<usize>>,
    /// In pixels for a field of one line, and otherwise in lines.
    pub scroll: i32,
    pub caret: Option<Rect>,
    pub is_dragged: bool,
    pub last_click: Option<(Instant, usize)>,
}

impl TextField {
    /// All of `text` is selected, so that typing replaces it.
    pub fn new(text: &str, longest: usize) -> Self {
        Self {
            text: text.to_owned(),
            caret: text.len(),
            anchor: 0,
            longest,
            has_lines: false,
            preedit: String::new(),
            history: Default::default(),
            typed_at: None,
            shown: Shown::default(),
        }
    }

    /// The caret is before `text`.
    pub fn at_start(text: &str, longest: usize) -> Self {
        Self {
            caret: 0,
            ..Self::new(text, longest)
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn selection(&self) -> Range<usize> {
        self.caret.min(self.anchor)..self.caret.max(self.anchor)
    }

    pub fn selected(&self) -> &str {
        &self.text[self.selection()]
    }

    /// Where the caret is on the screen, for an input method's window.
    pub fn caret_area(&self) -> Option<Rect> {
        self.shown.caret
    }

    pub fn select_all(&mut self) {
        (self.anchor, self.caret) = (0, self.text.len());
    }

    pub(super) fn select_word(&mut self) {
        let words = self.text.split_word_bound_indices();
        if let Some((start, word)) = words.take_while(|it| it.0 <= self.caret).last() {
            (self.anchor, self.caret) = (start, start + word.len());
        }
    }

    /// Puts the caret at the start of the letter that a byte is in.
    pub(super) fn place_caret(&mut self, at: usize, selects: bool) {
        self.caret = self
            .boundaries()
            .take_while(|&it| it <= at)
            .last()
            .unwrap_or(0);
        if !selects {
            self.anchor = self.caret;
        }
    }

    /// The offsets between letters as people count them: a flag, or a consonant with its marks, is one.
    fn boundaries(&self) -> impl Iterator<Item = usize> {
        self.text
            .grapheme_indices(true)
            .map(|it| it.0)
            .chain([self.text.len()])
    }

    /// Returns the index of the caret's line among those that were drawn.
    fn line_index(&self) -> Option<usize> {
        self.shown
            .lines
            .iter()
            .rposition(|it| it.start <= self.caret)
    }

    /// Returns a line that was drawn, without the space or line break that it was broken at.
    fn line(&self, index: usize) -> Option<Range<usize>> {
        let Range { start, end } = self.shown.lines.get(index)?.clone();
        let text = self.text.get(start..end)?;
        let is_last = index + 1 == self.shown.lines.len();
        Some(
            start
                ..start
                    + if is_last {
                        text
                    } else {
                        text.strip_suffix([' ', '\n']).unwrap_or(text)
                    }
                    .len(),
        )
    }

    fn destination(&self, motion: Motion) -> usize {
        let (caret, end) = (self.caret, self.text.len());
        let nearest = |stops: Vec<usize>, is_forward| match is_forward {
            true => stops.into_iter().find(|&it| it > caret).unwrap_or(end),
            false => stops.into_iter().rfind(|&it| it < caret).unwrap_or(0),
        };
        match motion {
            Motion::Letter { is_forward } => nearest(self.boundaries().collect(), is_forward),
            Motion::Word { is_forward } => {
                let edge =
                    |(start, word): (usize, &str)| start + if is_forward { word.len() } else { 0 };
                nearest(
                    self.text.unicode_word_indices().map(edge).collect(),
                    is_forward,
                )
            }
            Motion::LineEnd { is_forward } => {
                let line = self
                    .line_index()
                    .and_then(|it| self.line(it))
                    .unwrap_or(0..end);
                if is_forward { line.end } else { line.start }
            }
            Motion::TextEnd { is_forward } => usize::from(is_forward) * end,
        }
    }

    pub fn move_caret(&mut self, motion: Motion, selects: bool) {
        let selection = self.selection();
        let to = match motion {
            Motion::Letter { is_forward: true } if !selects && !selection.is_empty() => {
                selection.end
            }
            Motion::Letter { is_forward: false } if !selects && !selection.is_empty() => {
                selection.start
            }
            _ => self.destination(motion),
        };
        self.place_caret(to, selects);
    }

    /// Moves the caret up or down, and returns whether there was a line to go to.
    pub fn change_line(&mut self, by: isize, selects: bool) -> bool {
        let destination = self.line_index().and_then(|index| {
            let start = self.line(index)?.start;
            self.offset_at(
                index.checked_add_signed(by)?,
                Font::Body.width(self.text.get(start..self.caret)?),
            )
        });
        destination
            .inspect(|&it| self.place_caret(it, selects))
            .is_some()
    }

    /// Returns the offset that is nearest to an x on a line that was drawn.
    pub(super) fn offset_at(&self, line: usize, x: i32) -> Option<usize> {
        let line = self.line(line)?;
        let stops = Font::Body.caret_stops(&self.text[line.clone()]);
        stops
            .iter()
            .rev()
            .min_by_key(|it| (it.1 - x).abs())
            .map(|it| line.start + it.0)
    }

    fn replace(&mut self, range: Range<usize>, with: &str, is_new_edit: bool) {
        if range.is_empty() && with.is_empty() {
            return;
        }
        if is_new_edit {
            self.history[0].push((self.text.clone(), self.caret));
        }
        self.history[1].clear();
        self.text.replace_range(range.clone(), with);
        (self.caret, self.anchor, self.typed_at) =
            (range.start + with.len(), range.start + with.len(), None);
    }

    /// Puts text in place of the selection. Returns whether all of it fitted.
    pub fn insert(&mut self, text: &str) -> bool {
        let selection = self.selection();
        let mut room = (self.longest + self.selected().chars().count())
            .saturating_sub(self.text.chars().count());
        let (mut fitting, mut is_whole) = (String::new(), true);
        let text = if self.has_lines {
            text
        } else {
            text.trim_matches(['\r', '\n'])
        };
        for letter in text.graphemes(true) {
            let letter = match letter {
                "\r\n" | "\r" | "\n" if self.has_lines => "\n",
                "\r\n" | "\r" | "\n" | "\t" => " ",
                _ => letter,
            };
            if letter == "\n" || !letter.contains(char::is_control) {
                let Some(left) = room.checked_sub(letter.chars().count()) else {
                    is_whole = false;
                    break;
                };
                fitting += letter;
                room = left;
            }
        }
        if !fitting.is_empty() {
            let is_typed = fitting.chars().count() == 1;
            let goes_on = is_typed
                && selection.is_empty()
                && self.typed_at == Some(self.caret)
                && fitting != " ";
            self.replace(selection, &fitting, !goes_on);
            self.typed_at = is_typed.then_some(self.caret);
        }
        is_whole
    }

    /// Deletes the selection, or else as far as the motion goes.
    pub fn delete(&mut self, motion: Motion) {
        let mut range = self.selection();
        if range.is_empty() {
            let to = self.destination(motion);
            range = to.min(self.caret)..to.max(self.caret);
            // Backspace takes one mark off a letter, as writers of Thai and Hindi expect, but takes an emoji whole.
            let letter = &self.text[range.clone()];
            if motion == (Motion::Letter { is_forward: false })
                && letter.starts_with(char::is_alphabetic)
            {
                range.start += letter.char_indices().last().map_or(0, |it| it.0);
            }
        }
        self.replace(range, "", true);
    }

    pub fn undo(&mut self, is_redo: bool) {
        if let Some((text, caret)) = self.history[usize::from(is_redo)].pop() {
            let now = (std::mem::replace(&mut self.text, text), self.caret);
            self.history[usize::from(!is_redo)].push(now);
            (self.caret, self.anchor, self.typed_at) = (caret, caret, None);
        }
    }
}
