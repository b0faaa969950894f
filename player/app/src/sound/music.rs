//! Generates music: short pentatonic phrases, with long rests between them and a chord under some.

use super::BLOCK_FRAMES;
use super::dice::Dice;
use super::recipe::{Ambience, Recipes};
use super::voice::{Bus, Voices, semitones};

/// The pitch at which the instruments' recipes are written.
const WRITTEN_HERTZ: f32 = 440.0;
const BEAT_SECONDS: f32 = 0.42;
const OPENING_REST_SECONDS: f32 = 3.0;
const MAJOR: [i32; 5] = [0, 2, 4, 7, 9];
const MINOR: [i32; 5] = [0, 3, 5, 7, 10];
/// In degrees of the scale: the home chord, its relative, and an open one. All suit any note.
const MAJOR_CHORDS: [[i32; 3]; 3] = [[-5, -2, 2], [-6, -3, 0], [-7, -4, -1]];
const MINOR_CHORDS: [[i32; 3]; 3] = [[-5, -2, 1], [-4, -1, 3], [-6, -3, 0]];
/// The key note and its fifth, on which a phrase sounds finished.
const RESTING_DEGREES: [i32; 4] = [-2, 0, 3, 5];

pub struct Music {
    voices: Voices,
    block_seconds: f32,
    wait_seconds: f32,
    notes_left: u32,
    degree: i32,
    /// The index of the ambience that the phrase began in. A change of key waits for the next phrase.
    place: usize,
    dice: Dice,
}

impl Music {
    pub fn new(sample_rate: f32, mut dice: Dice) -> Self {
        Self {
            voices: Voices::new(sample_rate, dice.split()),
            block_seconds: BLOCK_FRAMES as f32 / sample_rate,
            wait_seconds: OPENING_REST_SECONDS,
            notes_left: 0,
            degree: 0,
            place: 0,
            dice,
        }
    }

    /// Forgets the phrase, so that it does not resume in the middle of a note.
    pub fn stop(&mut self) {
        self.voices.clear();
        self.notes_left = 0;
        self.wait_seconds = OPENING_REST_SECONDS;
    }

    pub fn render(&mut self, recipes: &Recipes, strongest_place: usize) -> Bus {
        self.wait_seconds -= self.block_seconds;
        if self.wait_seconds <= 0.0 {
            if self.notes_left == 0 {
                self.place = strongest_place;
                self.begin_phrase(recipes);
            } else {
                self.play_note(recipes);
            }
        }
        self.voices.render()
    }

    fn begin_phrase(&mut self, recipes: &Recipes) {
        self.notes_left = self.dice.pick(&[3, 4, 5, 6, 7]);
        let ambience = &recipes.ambiences[self.place];
        if self.dice.fraction() < 0.6
            && let Some(sound) = recipes.sounds.get(&ambience.chord)
        {
            let chords = if ambience.minor {
                MINOR_CHORDS
            } else {
                MAJOR_CHORDS
            };
            for (degree, pan) in self.dice.pick(&chords).into_iter().zip([0.0, -0.5, 0.5]) {
                self.voices.play(sound, pitch(ambience, degree), 1.0, pan);
            }
            self.wait_seconds = 3.0 * BEAT_SECONDS;
        }
    }

    fn play_note(&mut self, recipes: &Recipes) {
        self.notes_left -= 1;
        let step = self.dice.pick(&[-2, -1, -1, 1, 1, 2]);
        // Reverse at the edge of the range, since clamping would repeat a note.
        let fits = (-2..=7).contains(&(self.degree + step));
        self.degree += if fits { step } else { -step };
        if self.notes_left == 0 {
            let nearest = RESTING_DEGREES
                .into_iter()
                .min_by_key(|resting| resting.abs_diff(self.degree));
            self.degree = nearest.unwrap_or(0);
            self.wait_seconds = self.dice.between(6.0, 13.0);
        } else {
            self.wait_seconds = BEAT_SECONDS * self.dice.pick(&[1.0, 1.0, 2.0, 2.0, 3.0, 4.0]);
        }
        let ambience = &recipes.ambiences[self.place];
        if let Some(sound) = recipes.sounds.get(&ambience.lead) {
            let (gain, pan) = (self.dice.between(0.6, 1.0), self.dice.spread(0.35));
            self.voices
                .play(sound, pitch(ambience, self.degree), gain, pan);
        }
    }
}

fn pitch(ambience: &Ambience, degree: i32) -> f32 {
    let scale = if ambience.minor { MINOR } else { MAJOR };
    let interval = 12 * degree.div_euclid(5) + scale[degree.rem_euclid(5) as usize];
    ambience.key_hertz / WRITTEN_HERTZ * semitones(interval as f32)
}
