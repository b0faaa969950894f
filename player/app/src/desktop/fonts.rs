//! Takes the letters that the built-in fonts lack from the system's fonts, in the background.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, point};
use fontdb::{Database, Style, Weight};
use sunstone_canvas::glyphs::{self, Glyph};

use crate::client::job::Job;

/// The size at which a Chinese character is as tall as a line.
const EM_PIXELS: f32 = 11.0;
const BASELINE: f32 = 9.0;

#[derive(Default)]
pub struct SystemFonts {
    search: Option<Job<()>>,
}

impl SystemFonts {
    pub fn is_busy(&self) -> bool {
        self.search.is_some()
    }

    /// Returns whether letters may have been added, so that the picture should be drawn again.
    pub fn poll(&mut self) -> bool {
        let has_ended = self
            .search
            .take_if(|it| it.next_result().is_none() && it.is_done())
            .is_some();
        if self.search.is_none() {
            let missing = Some(glyphs::take_missing()).filter(|it| !it.is_empty());
            self.search = missing.map(|letters| Job::start(|_| add_letters(letters)));
        }
        has_ended
    }
}

fn add_letters(mut letters: Vec<char>) {
    static FONTS: LazyLock<Database> = LazyLock::new(|| {
        let mut fonts = Database::new();
        fonts.load_system_fonts();
        fonts
    });
    let mut faces: Vec<_> = FONTS.faces().collect();
    // Plain sans-serif faces read best when small.
    faces.sort_by_key(|it| {
        let name = &it.post_script_name;
        (
            it.style != Style::Normal,
            it.weight != Weight::NORMAL,
            !name.contains("Sans"),
            it.monospaced,
            name,
        )
    });
    for face in faces {
        if letters.is_empty() {
            break;
        }
        FONTS.with_face_data(face.id, |bytes, index| {
            if let Ok(font) = FontRef::try_from_slice_and_index(bytes, index) {
                letters.retain(|&letter| {
                    draw(&font, letter)
                        .map(|it| glyphs::add(letter, it))
                        .is_none()
                });
            }
        });
    }
}

fn draw(font: &FontRef<'_>, letter: char) -> Option<Glyph> {
    let id = Some(font.glyph_id(letter)).filter(|it| it.0 != 0)?;
    let pixels_a_unit = EM_PIXELS / font.units_per_em()?;
    let outline = font.outline_glyph(
        id.with_scale_and_position(pixels_a_unit * font.height_unscaled(), point(0.0, BASELINE)),
    )?;
    let (corner, mut dots) = (outline.px_bounds().min, Vec::new());
    outline.draw(|x, y, coverage| {
        // Thin strokes are darkened, to stand beside the pixel font.
        let opacity = (coverage * 1.4 * 255.0) as u8;
        dots.extend((opacity > 24).then_some((
            corner.x as i32 + x as i32,
            corner.y as i32 + y as i32,
            opacity,
        )));
    });
    let advance = (pixels_a_unit * font.h_advance_unscaled(id)).round() as i32;
    Some(Glyph {
        width: advance - 1,
        height: EM_PIXELS as i32,
        dots,
    })
}
