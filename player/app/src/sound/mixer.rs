//! Mixes effects, ambience and music through the echo and a limiter. It does not depend on a device or a clock.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::ambience::Place;
use super::dice::Dice;
use super::echo::{Echo, LONGEST_PATH_SECONDS, SUBNORMAL_GUARD};
use super::music::Music;
use super::recipe::Recipes;
use super::voice::{Bus, Voices, slide};
use super::{BLOCK_FRAMES, Block, Cue, Frame, SILENCE, Scene, Volumes};

const CROSSFADE_SECONDS: f32 = 1.5;
const VOLUME_SLIDE_SECONDS: f32 = 0.05;
/// Below the last bit of a sixteen-bit device.
const INAUDIBLE: f32 = 0.000_02;
const LOWEST_HERTZ: f32 = 18.0;
/// Peaks above the knee are eased towards the ceiling.
const KNEE: f32 = 0.6;
const CEILING: f32 = 0.95;
const RELEASE_SECONDS: f32 = 0.15;

pub struct Mixer {
    recipes: Arc<Recipes>,
    block_seconds: f32,
    effects: Voices,
    places: Vec<Place>,
    music: Music,
    weights: Vec<Fader>,
    /// Each weight before and after the block, kept here so that a block allocates nothing.
    slides: Vec<(f32, f32)>,
    echo_size: Fader,
    effects_volume: Fader,
    ambience_volume: Fader,
    music_volume: Fader,
    echo: Echo,
    limiter: Limiter,
    quiet_seconds: f32,
    block: Block,
    frames_taken: usize,
}

impl Mixer {
    /// It is silent until it is given its volumes.
    pub fn new(recipes: Arc<Recipes>, sample_rate: u32, seed: u64) -> Self {
        let sample_rate = sample_rate as f32;
        let mut dice = Dice::new(seed);
        Self {
            block_seconds: BLOCK_FRAMES as f32 / sample_rate,
            effects: Voices::new(sample_rate, dice.split()),
            places: recipes
                .ambiences
                .iter()
                .map(|ambience| Place::new(ambience, sample_rate, dice.split()))
                .collect(),
            music: Music::new(sample_rate, dice.split()),
            weights: recipes.ambiences.iter().map(|_| Fader::default()).collect(),
            slides: Vec::new(),
            echo_size: Fader::default(),
            effects_volume: Fader::default(),
            ambience_volume: Fader::default(),
            music_volume: Fader::default(),
            echo: Echo::new(sample_rate),
            limiter: Limiter::new(sample_rate),
            quiet_seconds: LONGEST_PATH_SECONDS,
            block: SILENCE,
            frames_taken: BLOCK_FRAMES,
            recipes,
        }
    }

    pub fn play(&mut self, cue: Cue) {
        if self.effects_volume.target == 0.0 {
            return;
        }
        if self.effects.is_empty() {
            // With nothing playing, the volume can jump without a click. A fade-in would blunt the attack.
            self.effects_volume.level = self.effects_volume.target;
        }
        if let Some(sound) = self.recipes.sounds.get(cue.name) {
            self.effects.play(
                sound,
                within(cue.pitch, 0.125, 8.0),
                within(cue.gain, 0.0, 4.0),
                within(cue.pan, -1.0, 1.0),
            );
        }
    }

    pub fn set_scene(&mut self, scene: Scene) {
        for (fader, ambience) in self.weights.iter_mut().zip(&self.recipes.ambiences) {
            let weights = scene.ambience.iter().filter(|it| it.0 == ambience.name);
            fader.target = within(weights.map(|it| it.1).sum(), 0.0, 1.0);
        }
        self.echo_size.target = within(scene.echo, 0.0, 1.0);
    }

    pub fn set_volumes(&mut self, volumes: Volumes) {
        // Squaring makes equal moves of a slider sound about equal.
        let gain = |position| within(position, 0.0, 1.0).powi(2);
        self.effects_volume.target = gain(volumes.effects);
        self.ambience_volume.target = gain(volumes.ambience);
        self.music_volume.target = gain(volumes.music);
    }

    pub fn next_frame(&mut self) -> Frame {
        if self.frames_taken == BLOCK_FRAMES {
            self.block = self.render();
            self.frames_taken = 0;
        }
        self.frames_taken += 1;
        self.block[self.frames_taken - 1]
    }

    fn render(&mut self) -> Block {
        let crossfade_step = self.block_seconds / CROSSFADE_SECONDS;
        let mut weights = std::mem::take(&mut self.slides);
        weights.clear();
        weights.extend(
            self.weights
                .iter_mut()
                .map(|weight| weight.advance(crossfade_step)),
        );
        let (_, echo_size) = self.echo_size.advance(crossfade_step);
        let mut bus = None;
        self.add_effects(&mut bus);
        self.add_ambience(&mut bus, &weights);
        self.add_music(&mut bus, &weights);
        self.slides = weights;
        if bus.is_some() {
            self.quiet_seconds = 0.0;
        } else if self.quiet_seconds >= LONGEST_PATH_SECONDS {
            return SILENCE;
        }
        let block = self.echo.render(&bus.unwrap_or_default(), echo_size);
        if peak(&block) < INAUDIBLE {
            self.quiet_seconds += self.block_seconds;
        } else {
            self.quiet_seconds = 0.0;
        }
        self.limiter.pass(block)
    }

    fn volume_step(&self) -> f32 {
        self.block_seconds / VOLUME_SLIDE_SECONDS
    }

    fn add_effects(&mut self, bus: &mut Option<Bus>) {
        let (from, to) = self.effects_volume.advance(self.volume_step());
        if !self.effects.is_empty() {
            bus.get_or_insert_default()
                .add(&self.effects.render(), from, to);
        }
    }

    fn add_ambience(&mut self, bus: &mut Option<Bus>, weights: &[(f32, f32)]) {
        let volume = self.ambience_volume.advance(self.volume_step());
        let places = self.places.iter_mut().zip(&self.recipes.ambiences);
        for ((place, ambience), weight) in places.zip(weights) {
            let (from, to) = (volume.0 * weight.0, volume.1 * weight.1);
            if from + to > 0.0 {
                bus.get_or_insert_default()
                    .add(&place.render(ambience, &self.recipes), from, to);
            }
        }
    }

    /// The music belongs to the scene, and fades with it.
    fn add_music(&mut self, bus: &mut Option<Bus>, weights: &[(f32, f32)]) {
        let volume = self.music_volume.advance(self.volume_step());
        let from = volume.0 * weights.iter().map(|weight| weight.0).sum::<f32>().min(1.0);
        let to = volume.1 * weights.iter().map(|weight| weight.1).sum::<f32>().min(1.0);
        if from + to == 0.0 {
            self.music.stop();
            return;
        }
        let strongest = (0..weights.len())
            .max_by(|&one, &other| weights[one].1.total_cmp(&weights[other].1))
            .unwrap_or(0);
        bus.get_or_insert_default()
            .add(&self.music.render(&self.recipes, strongest), from, to);
    }
}

/// Clamps a value. Unlike `clamp`, it never returns NaN, which would stay in the echo forever.
fn within(value: f32, low: f32, high: f32) -> f32 {
    value.max(low).min(high)
}

fn peak(block: &Block) -> f32 {
    let samples = block.as_flattened().iter();
    samples.fold(0.0, |peak, sample| peak.max(sample.abs()))
}

#[derive(Default)]
struct Fader {
    level: f32,
    target: f32,
}

impl Fader {
    /// Moves at most `step` towards the target, and returns the levels before and after.
    fn advance(&mut self, step: f32) -> (f32, f32) {
        let before = self.level;
        self.level = self.target.clamp(before - step, before + step);
        (before, self.level)
    }
}

/// Removes DC offset, and looks one block ahead so that the gain is down before a peak arrives.
struct Limiter {
    held: Block,
    gain: f32,
    release: f32,
    offset: Frame,
    offset_tracking: f32,
}

impl Limiter {
    fn new(sample_rate: f32) -> Self {
        Self {
            held: SILENCE,
            gain: 1.0,
            release: BLOCK_FRAMES as f32 / sample_rate / RELEASE_SECONDS,
            offset: [0.0; 2],
            offset_tracking: TAU * LOWEST_HERTZ / sample_rate,
        }
    }

    fn pass(&mut self, mut block: Block) -> Block {
        for frame in &mut block {
            for (sample, offset) in frame.iter_mut().zip(&mut self.offset) {
                *sample -= *offset;
                *offset += *sample * self.offset_tracking + SUBNORMAL_GUARD;
            }
        }
        let loudest = peak(&block).max(peak(&self.held)).max(KNEE);
        let allowed = KNEE + (CEILING - KNEE) * ((loudest - KNEE) / (CEILING - KNEE)).tanh();
        let from = self.gain;
        self.gain = (from + (1.0 - from) * self.release).min(allowed / loudest);
        let mut output = std::mem::replace(&mut self.held, block);
        for (index, frame) in output.iter_mut().enumerate() {
            *frame = frame.map(|sample| sample * slide(from, self.gain, index));
        }
        output
    }
}
