//! Sound, all synthesised from `assets/sounds.txt` and each game's own recipes, on a thread of its own.

mod ambience;
#[cfg_attr(target_os = "linux", path = "device/pulse.rs")]
#[cfg_attr(not(target_os = "linux"), path = "device/portable.rs")]
mod device;
mod dice;
mod echo;
mod mixer;
mod music;
mod recipe;
#[cfg(test)]
mod tests;
mod voice;

use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

pub use mixer::Mixer;
pub use recipe::Recipes;

pub(crate) const RECIPES: &str = include_str!("../../assets/sounds.txt");
/// A cue that has waited this long for a stalled or missing device is dropped, as it no longer matches the picture.
const CUE_LIFETIME: Duration = Duration::from_millis(250);
const MOST_WAITING_CUES: usize = 32;
const RECONNECT_PAUSE: Duration = Duration::from_secs(3);

/// How many ambiences a scene can blend.
pub const MOST_AMBIENCES: usize = 4;

/// One stereo sample: left and right.
type Frame = [f32; 2];
/// Envelopes, sweeps and faders are updated once per block, which is short enough for a sharp attack.
const BLOCK_FRAMES: usize = 32;
type Block = [Frame; BLOCK_FRAMES];
const SILENCE: Block = [[0.0; 2]; BLOCK_FRAMES];

/// A request to play one sound, by its recipe's name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cue {
    pub name: &'static str,
    /// Multiplies every frequency, so 2 is an octave up. The length stays the same.
    pub pitch: f32,
    pub gain: f32,
    /// From -1, left, to 1, right.
    pub pan: f32,
}

impl Cue {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            pitch: 1.0,
            gain: 1.0,
            pan: 0.0,
        }
    }
}

/// What the player's surroundings sound like. The default is silence.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Scene {
    /// Each ambience's name, and its weight from 0 to 1.
    pub ambience: [(&'static str, f32); MOST_AMBIENCES],
    /// From 0, outdoors, to 1, a vast cave.
    pub echo: f32,
}

impl Scene {
    pub const SILENT: Self = Self {
        ambience: [("", 0.0); MOST_AMBIENCES],
        echo: 0.0,
    };
}

/// Slider positions, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Volumes {
    pub effects: f32,
    pub ambience: f32,
    pub music: f32,
}

/// The game's pending requests, shared with the sound thread.
struct Requests {
    cues: Vec<(Instant, Cue)>,
    scene: Scene,
    volumes: Volumes,
}

impl Requests {
    fn new() -> Self {
        Self {
            cues: Vec::with_capacity(MOST_WAITING_CUES),
            scene: Scene::default(),
            volumes: Volumes {
                effects: 1.0,
                ambience: 1.0,
                music: 1.0,
            },
        }
    }

    fn add(&mut self, cue: Cue, now: Instant) {
        self.forget_stale_cues(now);
        if self.cues.len() < MOST_WAITING_CUES {
            self.cues.push((now, cue));
        }
    }

    fn hand_to(&mut self, mixer: &mut Mixer, now: Instant) {
        mixer.set_scene(self.scene);
        mixer.set_volumes(self.volumes);
        self.forget_stale_cues(now);
        for (_, cue) in self.cues.drain(..) {
            mixer.play(cue);
        }
    }

    fn forget_stale_cues(&mut self, now: Instant) {
        self.cues
            .retain(|(asked, _)| now.duration_since(*asked) < CUE_LIFETIME);
    }
}

/// The game's handle on its sound. Without a device it is silent, and keeps looking for one.
pub struct Speaker {
    requests: Arc<Mutex<Requests>>,
}

impl Speaker {
    /// Returns at once: the device is opened on the sound thread, which ends with the speaker.
    pub fn open(title: &'static str, sounds: Vec<&'static str>) -> Self {
        let requests = Arc::new(Mutex::new(Requests::new()));
        let link = Link {
            requests: Arc::downgrade(&requests),
            title,
        };
        // If the thread cannot be spawned, the game runs without sound.
        let _ = thread::Builder::new()
            .name("sound".into())
            .spawn(move || keep_playing(&link, &sounds));
        Self { requests }
    }

    #[cfg(test)]
    pub fn silent() -> Self {
        Self {
            requests: Arc::new(Mutex::new(Requests::new())),
        }
    }

    /// A name without a recipe plays nothing.
    pub fn play(&self, cue: Cue) {
        self.request(|requests| requests.add(cue, Instant::now()));
    }

    /// Crossfades to `scene`. It is cheap enough to call every frame.
    pub fn set_scene(&self, scene: Scene) {
        self.request(|requests| requests.scene = scene);
    }

    pub fn set_volumes(&self, volumes: Volumes) {
        self.request(|requests| requests.volumes = volumes);
    }

    fn request(&self, change: impl FnOnce(&mut Requests)) {
        if let Ok(mut requests) = self.requests.lock() {
            change(&mut requests);
        }
    }
}

/// The sound thread's end of a [`Speaker`].
#[derive(Clone)]
struct Link {
    requests: Weak<Mutex<Requests>>,
    /// The program's name in the system's volume mixer.
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only PulseAudio is told")
    )]
    title: &'static str,
}

impl Link {
    fn is_open(&self) -> bool {
        self.requests.strong_count() > 0
    }

    /// Passes pending requests to the mixer. It never blocks: if the game holds the lock, they wait for the next call.
    fn update(&self, mixer: &mut Mixer) {
        if let Some(requests) = self.requests.upgrade()
            && let Ok(mut requests) = requests.try_lock()
        {
            requests.hand_to(mixer, Instant::now());
        }
    }
}

fn keep_playing(link: &Link, sounds: &[&str]) {
    // The recipes are embedded, so a mistake in them is reported by the tests and not to a player.
    let Ok(recipes) = Recipes::parse(sounds).map(Arc::new) else {
        return;
    };
    while link.is_open() {
        // Retry after any error, since headphones get plugged back in and servers restart.
        let _ = device::play(link, |sample_rate| {
            Mixer::new(Arc::clone(&recipes), sample_rate, dice::fresh_seed())
        });
        thread::sleep(RECONNECT_PAUSE);
    }
}
