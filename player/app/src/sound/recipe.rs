//! Reads `assets/sounds.txt`, whose own header describes the format.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const HERTZ: RangeInclusive<f32> = 20.0..=16_000.0;
const SECONDS: RangeInclusive<f32> = 0.0..=60.0;
const FRACTION: RangeInclusive<f32> = 0.0..=1.0;

/// One mode of a struck body: its frequency ratio, its gain, and how much faster it dies away.
pub type Partial = (f32, f32, f32);
pub const MOST_PARTIALS: usize = 5;

#[derive(Clone, Copy)]
pub enum Source {
    Partials(&'static [Partial]),
    LowNoise,
    BandNoise,
}

impl Source {
    fn named(name: &str) -> Result<Self, String> {
        Ok(Self::Partials(match name {
            "low" => return Ok(Self::LowNoise),
            "band" => return Ok(Self::BandNoise),
            "sine" => &[(1.0, 1.0, 1.0)],
            "warm" => &[(1.0, 0.8, 1.0), (2.0, 0.25, 1.2), (3.0, 0.1, 1.5)],
            "kalimba" => &[(1.0, 0.9, 1.0), (2.0, 0.08, 2.0), (5.9, 0.16, 8.0)],
            "wood" => &[(1.0, 0.7, 1.0), (2.57, 0.35, 1.8), (4.64, 0.15, 3.0)],
            "glass" => &[(1.0, 0.75, 1.0), (2.32, 0.3, 1.6), (4.25, 0.12, 2.6)],
            "bell" => &[
                (1.0, 0.7, 1.0),
                (2.005, 0.3, 1.5),
                (3.01, 0.14, 2.3),
                (4.17, 0.08, 3.6),
            ],
            "stone" => &[
                (1.0, 0.5, 1.0),
                (1.47, 0.35, 1.3),
                (2.09, 0.28, 1.7),
                (3.31, 0.15, 2.4),
            ],
            "metal" => &[
                (1.0, 0.45, 1.0),
                (1.51, 0.25, 1.2),
                (2.76, 0.3, 1.4),
                (4.07, 0.14, 2.0),
                (5.4, 0.1, 2.8),
            ],
            _ => return Err(format!("`{name}` is not a kind of layer")),
        }))
    }
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub source: Source,
    pub start_hertz: f32,
    pub end_hertz: f32,
    pub glide_seconds: f32,
    pub resonance: f32,
    pub gain: f32,
    pub pan: f32,
    pub delay_seconds: f32,
    pub attack_seconds: f32,
    pub hold_seconds: f32,
    pub decay_seconds: f32,
    pub repeats: usize,
    pub every_seconds: f32,
    pub step_semitones: f32,
    pub fade: f32,
    pub scatter: f32,
    pub sway: f32,
    pub bend_semitones: f32,
    pub sway_hertz: f32,
}

pub struct Sound {
    pub gain: f32,
    pub echo: f32,
    pub vary_semitones: f32,
    pub layers: Vec<Layer>,
}

/// A sound that an ambience makes now and then.
pub struct Call {
    pub sound: String,
    pub every_seconds: f32,
    pub gain: f32,
}

#[derive(Default)]
pub struct Ambience {
    pub name: String,
    pub key_hertz: f32,
    pub minor: bool,
    pub lead: String,
    pub chord: String,
    pub layers: Vec<Layer>,
    pub calls: Vec<Call>,
}

#[derive(Default)]
pub struct Recipes {
    pub sounds: BTreeMap<String, Sound>,
    pub ambiences: Vec<Ambience>,
}

/// The section of the file that is being parsed.
enum Section<'text> {
    None,
    Sound(&'text str),
    Ambience(usize),
}

impl Recipes {
    /// The error names the line at fault.
    pub fn parse(files: &[&str]) -> Result<Self, String> {
        let mut recipes = Self::default();
        files.iter().try_for_each(|text| recipes.read_file(text))?;
        Ok(recipes)
    }

    fn read_file(&mut self, text: &str) -> Result<(), String> {
        let mut section = Section::None;
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split_once('#').map_or(line, |(before, _)| before);
            let words: Vec<&str> = line.split_whitespace().collect();
            self.read_line(&words, &mut section).map_err(|problem| {
                format!("sounds.txt, line {number}: {problem}. The format is at the top of the app's own sounds.txt.")
            })?;
        }
        Ok(())
    }

    fn read_line<'text>(
        &mut self,
        words: &[&'text str],
        section: &mut Section<'text>,
    ) -> Result<(), String> {
        let (kind, subject, mut settings) = match words {
            [] => return Ok(()),
            [kind] => return Err(format!("`{kind}` needs a name or a frequency after it")),
            [kind, subject, settings @ ..] => (*kind, *subject, Settings(settings.to_vec())),
        };
        match (kind, &*section) {
            ("sound", _) => *section = self.begin_sound(subject, &mut settings)?,
            ("ambience", _) => *section = self.begin_ambience(subject, &mut settings)?,
            ("call", &Section::Ambience(index)) => {
                let call = Call {
                    sound: self.earlier_sound(subject)?,
                    every_seconds: settings.number("every", 5.0, 0.05..=600.0)?,
                    gain: settings.number("gain", 1.0, FRACTION)?,
                };
                self.ambiences[index].calls.push(call);
            }
            (_, &Section::Ambience(index)) => {
                let layer = read_layer(kind, subject, &mut settings)?;
                self.ambiences[index].layers.push(Layer {
                    hold_seconds: f32::INFINITY,
                    ..layer
                });
            }
            (_, &Section::Sound(name)) => {
                let layer = read_layer(kind, subject, &mut settings)?;
                let sound = self.sounds.entry(name.into());
                sound.and_modify(|sound| sound.layers.push(layer));
            }
            (_, Section::None) => return Err("a `sound` or `ambience` must come first".into()),
        }
        match settings.0.first() {
            Some(unread) => Err(format!("`{unread}` does not belong on this line")),
            None => Ok(()),
        }
    }

    fn begin_sound<'text>(
        &mut self,
        name: &'text str,
        settings: &mut Settings,
    ) -> Result<Section<'text>, String> {
        let sound = Sound {
            gain: settings.number("gain", 1.0, FRACTION)?,
            echo: settings.number("echo", 0.6, 0.0..=4.0)?,
            vary_semitones: settings.number("vary", 0.7, 0.0..=12.0)?,
            layers: Vec::new(),
        };
        match self.sounds.insert(name.into(), sound) {
            Some(_) => Err(format!("there is already a sound `{name}`")),
            None => Ok(Section::Sound(name)),
        }
    }

    fn begin_ambience(
        &mut self,
        name: &str,
        settings: &mut Settings,
    ) -> Result<Section<'static>, String> {
        if self.ambiences.iter().any(|it| it.name == name) {
            return Err(format!("there is already an ambience `{name}`"));
        }
        let ambience = Ambience {
            name: name.to_owned(),
            key_hertz: settings.number("key", 440.0, HERTZ)?,
            minor: match settings.word("scale") {
                None | Some("major") => false,
                Some("minor") => true,
                Some(other) => return Err(format!("the scale `{other}` is not major or minor")),
            },
            lead: self.earlier_sound(settings.word("lead").unwrap_or("music_kalimba"))?,
            chord: self.earlier_sound(settings.word("chord").unwrap_or("music_chord"))?,
            ..Ambience::default()
        };
        self.ambiences.push(ambience);
        Ok(Section::Ambience(self.ambiences.len() - 1))
    }

    fn earlier_sound(&self, name: &str) -> Result<String, String> {
        if self.sounds.contains_key(name) {
            Ok(name.into())
        } else {
            Err(format!("there is no sound `{name}` above this line"))
        }
    }
}

fn read_layer(kind: &str, sweep: &str, settings: &mut Settings) -> Result<Layer, String> {
    let source = Source::named(kind)?;
    let (start, end) = sweep.split_once('>').unwrap_or((sweep, sweep));
    let attack_seconds = settings.number("attack", 0.001, 0.001..=60.0)?;
    let hold_seconds = settings.number("hold", 0.0, SECONDS)?;
    let decay_seconds = settings.number("decay", 0.2, 0.005..=60.0)?;
    // The second half of a decay is too faint for a sweep to be heard in it.
    let audible_seconds = attack_seconds + hold_seconds + decay_seconds / 2.0;
    Ok(Layer {
        source,
        start_hertz: read_number(start, HERTZ)?,
        end_hertz: read_number(end, HERTZ)?,
        glide_seconds: settings.number("glide", audible_seconds, 0.001..=60.0)?,
        resonance: settings.number("resonance", 0.7, 0.3..=40.0)?,
        gain: settings.number("gain", 1.0, FRACTION)?,
        pan: settings.number("pan", 0.0, -1.0..=1.0)?,
        delay_seconds: settings.number("at", 0.0, SECONDS)?,
        attack_seconds,
        hold_seconds,
        decay_seconds,
        repeats: settings.number("repeat", 1.0, 1.0..=32.0)? as usize,
        every_seconds: settings.number("every", 0.1, SECONDS)?,
        step_semitones: settings.number("step", 0.0, -24.0..=24.0)?,
        fade: settings.number("fade", 1.0, FRACTION)?,
        scatter: settings.number("scatter", 0.0, FRACTION)?,
        sway: settings.number("sway", 0.0, FRACTION)?,
        bend_semitones: settings.number("bend", 0.0, 0.0..=24.0)?,
        sway_hertz: settings.number("rate", 1.0, 0.01..=100.0)?,
    })
}

fn read_number(text: &str, range: RangeInclusive<f32>) -> Result<f32, String> {
    let (low, high) = (range.start(), range.end());
    text.parse()
        .ok()
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("`{text}` is not a number from {low} to {high}"))
}

/// The `name=value` words of a line that have not been read yet.
struct Settings<'text>(Vec<&'text str>);

impl<'text> Settings<'text> {
    fn word(&mut self, name: &str) -> Option<&'text str> {
        let value_of = |word: &'text str| word.strip_prefix(name)?.strip_prefix('=');
        let index = self.0.iter().position(|word| value_of(word).is_some())?;
        value_of(self.0.remove(index))
    }

    fn number(
        &mut self,
        name: &str,
        default: f32,
        range: RangeInclusive<f32>,
    ) -> Result<f32, String> {
        self.word(name)
            .map_or(Ok(default), |text| read_number(text, range))
    }
}
