//! The people's own writing. Each letter of speech appears as a symbol, and then resolves.

/// How fast a page's text appears.
pub const LETTERS_PER_TICK: usize = 2;
/// How many letters behind the last symbol the text has resolved.
pub const LAG_LETTERS: usize = 44;

/// Returns the pixels of a letter's symbol, which is 4 wide and 7 tall. It is some of the nine strokes of a figure of eight
/// with two diagonals, chosen by the letter, so a word always looks the same.
pub fn pixels(letter: char) -> impl Iterator<Item = (i32, i32)> {
    const STROKES: [[(i32, i32); 2]; 9] = [
        [(0, 0), (1, 0)],
        [(0, 3), (1, 0)],
        [(0, 6), (1, 0)],
        [(0, 0), (0, 1)],
        [(3, 0), (0, 1)],
        [(0, 3), (0, 1)],
        [(3, 3), (0, 1)],
        [(0, 0), (1, 1)],
        [(0, 6), (1, -1)],
    ];
    let number = u32::from(letter.to_ascii_lowercase());
    let has_stroke =
        move |index: u32| [number % 3, 3 + number / 3 % 4, 6 + number / 4 % 3].contains(&index);
    let strokes = (0..)
        .zip(STROKES)
        .filter(move |it| letter.is_alphanumeric() && has_stroke(it.0));
    strokes.flat_map(|(_, [(x, y), (right, down)])| {
        (0..4).map(move |step| (x + right * step, y + down * step))
    })
}
