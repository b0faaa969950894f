//! Turns the layers of a recipe into samples.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use super::dice::Dice;
use super::recipe::{Layer, MOST_PARTIALS, Partial, Sound, Source};
use super::{BLOCK_FRAMES, Block, Frame};

/// Bounds the mixer's work, however many cues arrive at once.
const MOST_VOICES: usize = 192;
/// Sixty decibels down, where a decay ends.
const FAINTEST: f32 = 0.001;
/// The highest frequency, as a fraction of the sample rate. Anything higher would alias.
const HIGHEST_FREQUENCY: f32 = 0.45;

type Mono = [f32; BLOCK_FRAMES];

/// The frequency ratio of an interval.
pub fn semitones(count: f32) -> f32 {
    (count / 12.0).exp2()
}

/// The dry signal, and the signal that is sent to the echo.
#[derive(Default)]
pub struct Bus {
    pub dry: Block,
    pub send: Mono,
}

impl Bus {
    /// Adds `other` with a gain that ramps across the block, because a sudden change would click.
    pub fn add(&mut self, other: &Self, from: f32, to: f32) {
        for index in 0..BLOCK_FRAMES {
            let gain = slide(from, to, index);
            self.dry[index][0] += other.dry[index][0] * gain;
            self.dry[index][1] += other.dry[index][1] * gain;
            self.send[index] += other.send[index] * gain;
        }
    }
}

/// Interpolates linearly from `from` to `to` across a block, and returns the value at frame `index`.
pub fn slide(from: f32, to: f32, index: usize) -> f32 {
    from + (to - from) * (index + 1) as f32 / BLOCK_FRAMES as f32
}

/// Voices that share a fader.
pub struct Voices {
    playing: Vec<Voice>,
    sample_rate: f32,
    dice: Dice,
}

impl Voices {
    pub fn new(sample_rate: f32, dice: Dice) -> Self {
        Self {
            playing: Vec::with_capacity(MOST_VOICES),
            sample_rate,
            dice,
        }
    }

    /// Starts a sound. If there are too few free voices it is skipped, since cutting another short would click.
    pub fn play(&mut self, sound: &Sound, pitch: f32, gain: f32, pan: f32) {
        let needed: usize = sound.layers.iter().map(|layer| layer.repeats).sum();
        if self.playing.len() + needed > MOST_VOICES {
            return;
        }
        let pitch = pitch * semitones(self.dice.spread(sound.vary_semitones));
        for layer in &sound.layers {
            // Each layer gets its own random gain, so the timbre varies between plays too.
            let gain = gain * sound.gain * self.dice.between(0.85, 1.0);
            for repeat in 0..layer.repeats {
                let count = repeat as f32;
                let mut scatter = |reach| self.dice.spread(layer.scatter * reach);
                let pitch = pitch * semitones(count * layer.step_semitones + scatter(7.0));
                let lateness = (count + scatter(0.5)).max(0.0) * layer.every_seconds;
                let layer = Layer {
                    start_hertz: layer.start_hertz * pitch,
                    end_hertz: layer.end_hertz * pitch,
                    gain: layer.gain * gain * layer.fade.powf(count),
                    pan: layer.pan + pan + scatter(0.4),
                    delay_seconds: layer.delay_seconds + lateness,
                    ..*layer
                };
                self.start(layer, sound.echo);
            }
        }
    }

    pub fn start(&mut self, layer: Layer, echo: f32) {
        self.playing
            .push(Voice::new(layer, echo, self.dice.split()));
    }

    pub fn is_empty(&self) -> bool {
        self.playing.is_empty()
    }

    pub fn clear(&mut self) {
        self.playing.clear();
    }

    pub fn render(&mut self) -> Bus {
        let mut bus = Bus::default();
        self.playing
            .retain_mut(|voice| voice.render(&mut bus, self.sample_rate));
        bus
    }
}

/// One layer of a sound that is playing.
struct Voice {
    layer: Layer,
    echo: f32,
    sides: Frame,
    /// Counted in blocks, because seconds in an `f32` would stop advancing within hours.
    age_blocks: u64,
    wander: Wander,
    phases: [f32; MOST_PARTIALS],
    /// Where each partial's gain stood at the end of the last block. Noise uses the first.
    gains: [f32; MOST_PARTIALS],
    filters: [Filter; 2],
    dice: Dice,
}

impl Voice {
    fn new(layer: Layer, echo: f32, mut dice: Dice) -> Self {
        // Even a full pan leaves a little in the far ear, which is kinder on headphones.
        let (right, left) = ((1.0 + 0.85 * layer.pan.clamp(-1.0, 1.0)) * FRAC_PI_4).sin_cos();
        Self {
            layer,
            echo,
            sides: [left, right],
            age_blocks: 0,
            wander: Wander {
                from: dice.spread(1.0),
                to: dice.spread(1.0),
                progress: dice.fraction(),
            },
            phases: [0.0; MOST_PARTIALS],
            gains: [0.0; MOST_PARTIALS],
            filters: Default::default(),
            dice,
        }
    }

    /// Adds one block to `bus`, and returns whether the voice is still playing.
    fn render(&mut self, bus: &mut Bus, sample_rate: f32) -> bool {
        let layer = self.layer;
        let block_seconds = BLOCK_FRAMES as f32 / sample_rate;
        self.age_blocks += 1;
        let seconds = self.age_blocks as f32 * block_seconds - layer.delay_seconds;
        if seconds <= 0.0 {
            return true;
        }
        let wander = self
            .wander
            .advance(layer.sway_hertz * block_seconds, &mut self.dice);
        let glide = (seconds / layer.glide_seconds).min(1.0);
        let frequency = layer.start_hertz / sample_rate
            * (layer.end_hertz / layer.start_hertz).powf(glide)
            * semitones(wander * layer.bend_semitones);
        let gain = layer.gain
            * ease((seconds / layer.attack_seconds).min(1.0))
            * (1.0 - layer.sway * (1.0 - wander) / 2.0);
        let decayed =
            ((seconds - layer.attack_seconds - layer.hold_seconds) / layer.decay_seconds).max(0.0);
        let samples = match layer.source {
            Source::Partials(partials) => self.ring(partials, frequency, gain, decayed),
            Source::LowNoise | Source::BandNoise => self.hiss(frequency, gain * remaining(decayed)),
        };
        for ((frame, send), sample) in bus.dry.iter_mut().zip(&mut bus.send).zip(samples) {
            frame[0] += sample * self.sides[0];
            frame[1] += sample * self.sides[1];
            *send += sample * self.echo;
        }
        decayed < 1.0
    }

    /// `frequency` is in cycles per frame.
    fn ring(&mut self, partials: &[Partial], frequency: f32, gain: f32, decayed: f32) -> Mono {
        let mut samples = Mono::default();
        let states = self.phases.iter_mut().zip(&mut self.gains);
        for (&(ratio, share, damping), (phase, last_gain)) in partials.iter().zip(states) {
            let frequency = frequency * ratio;
            let to = if frequency < HIGHEST_FREQUENCY {
                gain * share * remaining(decayed * damping)
            } else {
                0.0
            };
            let from = std::mem::replace(last_gain, to);
            if from == 0.0 && to == 0.0 {
                continue;
            }
            // Rotating a phasor is much cheaper than computing a sine for every sample.
            let (turn_sine, turn_cosine) = (TAU * frequency).sin_cos();
            let (mut sine, mut cosine) = (TAU * *phase).sin_cos();
            for (index, sample) in samples.iter_mut().enumerate() {
                *sample += sine * slide(from, to, index);
                (sine, cosine) = (
                    sine * turn_cosine + cosine * turn_sine,
                    cosine * turn_cosine - sine * turn_sine,
                );
            }
            *phase = (*phase + frequency * BLOCK_FRAMES as f32).fract();
        }
        samples
    }

    fn hiss(&mut self, frequency: f32, gain: f32) -> Mono {
        let frequency = frequency.min(HIGHEST_FREQUENCY);
        let is_band = matches!(self.layer.source, Source::BandNoise);
        let damping = 1.0 / self.layer.resonance;
        let tuning = (PI * frequency).tan();
        // A narrow filter passes less energy. Compensate, so that `gain` means the same at any width.
        let width = frequency * if is_band { damping } else { 1.0 };
        let to = gain * 0.5 / width.sqrt();
        let from = std::mem::replace(&mut self.gains[0], to);
        std::array::from_fn(|index| {
            let mut sample = self.dice.spread(1.0);
            for filter in &mut self.filters {
                let (low, band) = filter.pass(sample, tuning, damping);
                sample = if is_band { band } else { low };
            }
            sample * slide(from, to, index)
        })
    }
}

/// An exponential decay that reaches exactly zero when `decayed` reaches one.
fn remaining(decayed: f32) -> f32 {
    (FAINTEST.powf(decayed.min(2.0)) - FAINTEST).max(0.0)
}

fn ease(progress: f32) -> f32 {
    progress * progress * (3.0 - 2.0 * progress)
}

/// A smooth random drift between -1 and 1. A steady wobble would soon be heard as a loop.
struct Wander {
    from: f32,
    to: f32,
    progress: f32,
}

impl Wander {
    fn advance(&mut self, step: f32, dice: &mut Dice) -> f32 {
        self.progress += step;
        if self.progress >= 1.0 {
            self.progress = self.progress.fract();
            self.from = std::mem::replace(&mut self.to, dice.spread(1.0));
        }
        self.from + (self.to - self.from) * ease(self.progress)
    }
}

/// A trapezoidal state-variable filter, which stays stable while it is swept.
#[derive(Default)]
struct Filter {
    band: f32,
    low: f32,
}

impl Filter {
    /// The low-passed and band-passed signal.
    fn pass(&mut self, input: f32, tuning: f32, damping: f32) -> (f32, f32) {
        let scale = 1.0 / (1.0 + tuning * (tuning + damping));
        let band = (self.band + tuning * (input - self.low)) * scale;
        let low = self.low + tuning * band;
        self.band = 2.0 * band - self.band;
        self.low = 2.0 * low - self.low;
        (low, band * damping)
    }
}
