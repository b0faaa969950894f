//! Cave reverb: a few distinct early reflections ("slaps"), and a diffuse tail.

use super::voice::Bus;
use super::{Block, Frame};

/// Each slap's delay in seconds, and its gain on the left and the right.
const SLAPS: [(f32, Frame); 4] = [
    (0.137, [0.3, 0.12]),
    (0.229, [0.09, 0.24]),
    (0.371, [0.14, 0.06]),
    (0.523, [0.03, 0.08]),
];
/// Longer than any delay path through the echo, so after this much silence the delay lines are empty.
pub const LONGEST_PATH_SECONDS: f32 = 0.75;
const DIFFUSER_SECONDS: [f32; 3] = [0.0047, 0.0083, 0.0131];
/// The tail's delay lengths. No two are in a simple ratio, or the tail would ring at one pitch.
const TAIL_SECONDS: [f32; 8] = [
    0.0431, 0.0533, 0.0617, 0.0739, 0.0839, 0.0971, 0.1093, 0.1277,
];
const TAIL_GAIN: f32 = 0.1;
/// The cutoff of the low-pass filter that damps the treble at every bounce.
const DAMPING_HERTZ: f32 = 4_500.0;
/// An inaudible offset that keeps a decaying tail out of subnormal floats, which are slow.
pub const SUBNORMAL_GUARD: f32 = 1e-18;

pub struct Echo {
    slaps: [Delay; SLAPS.len()],
    diffusers: [Delay; DIFFUSER_SECONDS.len()],
    tails: [Delay; TAIL_SECONDS.len()],
    damped_input: f32,
    damped_tails: [f32; TAIL_SECONDS.len()],
    damping: f32,
}

impl Echo {
    pub fn new(sample_rate: f32) -> Self {
        let delay = |seconds| Delay::new(seconds, sample_rate);
        Self {
            slaps: SLAPS.map(|(seconds, _)| delay(seconds)),
            diffusers: DIFFUSER_SECONDS.map(delay),
            tails: TAIL_SECONDS.map(delay),
            damped_input: 0.0,
            damped_tails: Default::default(),
            damping: 1.0 - (-std::f32::consts::TAU * DAMPING_HERTZ / sample_rate).exp(),
        }
    }

    /// Returns one block of the bus with the echo of a space of this `size`, from 0 to 1. Larger is louder and longer.
    pub fn render(&mut self, bus: &Bus, size: f32) -> Block {
        let decay_seconds = 0.7 + 2.5 * size;
        let feedback = TAIL_SECONDS.map(|seconds| 0.001_f32.powf(seconds / decay_seconds));
        let mut block = bus.dry;
        for (frame, send) in block.iter_mut().zip(bus.send) {
            self.damped_input += self.damping * (send * size + SUBNORMAL_GUARD - self.damped_input);
            let mut scattered = self.damped_input;
            for (delay, (_, sides)) in self.slaps.iter_mut().zip(SLAPS) {
                let slap = delay.oldest();
                delay.push(self.damped_input);
                frame[0] += slap * sides[0];
                frame[1] += slap * sides[1];
                scattered += slap * sides[0];
            }
            let diffused = self.diffuse(scattered);
            let [left, right] = self.reverberate(diffused, &feedback);
            frame[0] += left * TAIL_GAIN;
            frame[1] += right * TAIL_GAIN;
        }
        block
    }

    /// All-pass filters smear a click in time without colouring it.
    fn diffuse(&mut self, mut sample: f32) -> f32 {
        for delay in &mut self.diffusers {
            let oldest = delay.oldest();
            let stored = sample + 0.6 * oldest;
            delay.push(stored);
            sample = oldest - 0.6 * stored;
        }
        sample
    }

    /// Every delay feeds every other through a Householder reflection, which adds no energy.
    fn reverberate(&mut self, input: f32, feedback: &[f32; TAIL_SECONDS.len()]) -> Frame {
        for (damped, delay) in self.damped_tails.iter_mut().zip(&self.tails) {
            *damped += self.damping * (delay.oldest() - *damped);
        }
        let shared = self.damped_tails.iter().sum::<f32>() * 2.0 / TAIL_SECONDS.len() as f32;
        let mut frame = [0.0; 2];
        for (index, delay) in self.tails.iter_mut().enumerate() {
            let damped = self.damped_tails[index];
            delay.push(input + (damped - shared) * feedback[index]);
            frame[index % 2] += if index % 4 < 2 { damped } else { -damped };
        }
        frame
    }
}

struct Delay {
    samples: Vec<f32>,
    position: usize,
}

impl Delay {
    fn new(seconds: f32, sample_rate: f32) -> Self {
        Self {
            samples: vec![0.0; (seconds * sample_rate) as usize + 1],
            position: 0,
        }
    }

    fn oldest(&self) -> f32 {
        self.samples[self.position]
    }

    fn push(&mut self, sample: f32) {
        self.samples[self.position] = sample;
        self.position += 1;
        if self.position == self.samples.len() {
            self.position = 0;
        }
    }
}
