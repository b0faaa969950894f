//! Renders the recipes without a device, and measures what comes out.

use std::sync::Arc;

use sunstone_app::sound::{Cue, Mixer, Recipes, Scene, Volumes};

/// Low, to be quick, yet with room for every recipe's fundamental.
const SAMPLE_RATE: u32 = 24_000;
const CUES: &str = "swing hit_ore hit_gem hit_wall hit_bedrock break_ore break_gem break_wall
    pickaxe_cracked pickaxe_impaired step_stone step_grass step_water step_wood pickup drop coins
    buy craft hammer discovery chest torch_light torch_out marker plank crystal_place crystal_pulse
    crystal_found sunstone_dim sunstone_swap channel channel_cancel arrive_home ladder elevator
    dumbwaiter vent hazard refuse ui_move ui_accept ui_back ui_page hint alarm cube_roll cube_bump
    cube_drop cube_ice cube_slide cube_teeter cube_fall cube_splash cube_shatter cube_respawn
    cube_checkpoint cube_pickup cube_lamp cube_key cube_key_lost cube_switch cube_lift cube_push
    cube_stomp voice_flute voice_gravel voice_rasp voice_chime voice_hum";

fn recipes() -> Recipes {
    Recipes::parse(&sunstone::app().sounds()).unwrap()
}

pub fn is_known(name: &str) -> bool {
    recipes().sounds.contains_key(name)
}

fn mixer([effects, ambience, music]: [f32; 3], scene: Scene) -> Mixer {
    let mut mixer = Mixer::new(Arc::new(recipes()), SAMPLE_RATE, 7);
    mixer.set_volumes(Volumes {
        effects,
        ambience,
        music,
    });
    mixer.set_scene(scene);
    mixer
}

fn effects_only() -> Mixer {
    mixer([1.0, 0.0, 0.0], Scene::default())
}

fn place(name: &'static str) -> Scene {
    let mut scene = Scene::default();
    scene.ambience[0] = (name, 1.0);
    scene
}

/// The left channel of the next `seconds`.
fn listen(mixer: &mut Mixer, seconds: f32) -> Vec<f32> {
    let frames = (seconds * SAMPLE_RATE as f32) as usize;
    (0..frames).map(|_| mixer.next_frame()[0]).collect()
}

fn hear(mixer: &mut Mixer, cue: Cue, seconds: f32) -> Vec<f32> {
    mixer.play(cue);
    listen(mixer, seconds)
}

fn peak(samples: &[f32]) -> f32 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    samples.iter().fold(0.0, |peak, one| peak.max(one.abs()))
}

fn audible_seconds(samples: &[f32]) -> f32 {
    let last = samples.iter().rposition(|sample| sample.abs() > 0.001);
    last.unwrap() as f32 / SAMPLE_RATE as f32
}

/// The power, in decibels, below each of a ladder of cutoffs and above the one before.
fn spectrum(samples: &[f32]) -> [f32; 5] {
    let mut rest = samples.to_vec();
    [0.025, 0.08, 0.25, 0.6, 1.0].map(|cutoff| {
        let (mut low, mut power) = (0.0, 0.0);
        for sample in &mut rest {
            low += cutoff * (*sample - low);
            *sample -= low;
            power += low * low;
        }
        10.0 * (power + 1e-9_f32).log10()
    })
}

#[test]
fn every_cue_of_the_game_has_a_recipe() {
    for name in CUES.split_whitespace() {
        assert!(is_known(name), "{name}");
    }
    assert!(!is_known("kazoo"));
}

#[test]
fn every_recipe_is_audible_stays_in_range_and_ends() {
    for name in recipes().sounds.into_keys() {
        let name: &str = name.leak();
        let mut mixer = effects_only();
        let samples = hear(&mut mixer, Cue::new(name), 10.0);
        let loudest = peak(&samples);
        assert!((0.015..0.7).contains(&loudest), "{name} peaks at {loudest}");
        let offset = samples.iter().sum::<f32>() / samples.len() as f32;
        assert!(offset.abs() < 1e-5, "{name} is offset by {offset}");
        assert_eq!(peak(&listen(&mut mixer, 0.1)), 0.0, "{name} goes on");
    }
}

#[test]
fn a_blocked_roll_is_far_lower_and_longer_than_a_roll() {
    let [roll, bump] =
        ["cube_roll", "cube_bump"].map(|name| hear(&mut effects_only(), Cue::new(name), 1.0));
    let depth = |samples: &[f32]| spectrum(samples)[0] - spectrum(samples)[2];
    assert!(
        depth(&bump) > depth(&roll) + 10.0,
        "{} {}",
        depth(&bump),
        depth(&roll)
    );
    assert!(audible_seconds(&bump) > 2.0 * audible_seconds(&roll));
}

#[test]
fn the_echo_lengthens_a_hit_and_then_dies_away() {
    let [outdoors, tunnel, cave] = [0.0, 0.4, 1.0].map(|echo| {
        let mut mixer = mixer(
            [1.0; 3],
            Scene {
                echo,
                ..Scene::SILENT
            },
        );
        listen(&mut mixer, 2.0);
        let samples = hear(&mut mixer, Cue::new("hit_ore"), 7.0);
        assert_eq!(peak(&listen(&mut mixer, 0.1)), 0.0);
        audible_seconds(&samples)
    });
    assert!(outdoors + 0.3 < tunnel, "{outdoors} {tunnel}");
    assert!(tunnel + 0.5 < cave, "{tunnel} {cave}");
}

#[test]
fn the_ambiences_are_gentle_and_differ() {
    let spectra = [
        "town", "shafts", "caverns", "rivers", "magma", "nether", "wilds", "dungeon",
    ]
    .map(|name| {
        let samples = listen(&mut mixer([0.0, 1.0, 0.0], place(name)), 10.0);
        assert!((0.02..0.3).contains(&peak(&samples)), "ambience {name}");
        // Relative to the bass, so that one sound at two volumes would not pass.
        let bands = spectrum(&samples);
        bands.map(|band| band - bands[0])
    });
    for (index, one) in spectra.iter().enumerate() {
        for other in &spectra[..index] {
            let distance: f32 = one.iter().zip(other).map(|(a, b)| (a - b).abs()).sum();
            assert!(distance > 4.0, "{index}: {one:?} is like {other:?}");
        }
    }
}

#[test]
fn a_scene_fades_in_and_out() {
    let mut mixer = mixer([1.0; 3], place("rivers"));
    let opening = peak(&listen(&mut mixer, 0.1));
    let full = peak(&listen(&mut mixer, 3.0));
    assert!(opening < full / 8.0);
    mixer.set_scene(Scene::default());
    listen(&mut mixer, 0.5);
    assert!(peak(&listen(&mut mixer, 2.5)) > full / 8.0);
    assert_eq!(peak(&listen(&mut mixer, 0.1)), 0.0);
}

#[test]
fn the_music_follows_the_strongest_ambience() {
    let tune = |town, magma| {
        let ambience = [("town", town), ("magma", magma), ("", 0.0), ("", 0.0)];
        let scene = Scene {
            ambience,
            echo: 0.0,
        };
        let samples = listen(&mut mixer([0.0, 0.0, 1.0], scene), 8.0);
        assert!(peak(&samples) > 0.02);
        let bands = spectrum(&samples);
        bands[2] - bands[0]
    };
    let town = tune(0.6, 0.4);
    let magma = tune(0.4, 0.6);
    assert!(town > magma + 3.0, "{town} should be higher than {magma}");
}

#[test]
fn zero_volume_is_silent() {
    let mut mixer = mixer([0.0; 3], place("town"));
    assert_eq!(peak(&hear(&mut mixer, Cue::new("break_gem"), 6.0)), 0.0);
}

#[test]
fn no_two_plays_are_alike() {
    let mut mixer = effects_only();
    // This one has no noise in it, which would differ anyway.
    let [first, second] = [(); 2].map(|()| hear(&mut mixer, Cue::new("ui_accept"), 2.0));
    let difference: Vec<f32> = first.iter().zip(&second).map(|(a, b)| a - b).collect();
    assert!(peak(&difference) > peak(&first) / 20.0);
    assert!((0.8..1.25).contains(&(peak(&first) / peak(&second))));
}

#[test]
fn a_cue_can_be_panned() {
    let [left, right] = [-1.0, 1.0].map(|pan| {
        let cue = Cue {
            pan,
            ..Cue::new("hammer")
        };
        peak(&hear(&mut effects_only(), cue, 0.2))
    });
    assert!(left > 4.0 * right);
}

#[test]
fn a_pile_of_wild_cues_does_not_clip() {
    let mut mixer = effects_only();
    for wild in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1.0, 100.0].repeat(20) {
        mixer.play(Cue {
            name: "hammer",
            pitch: wild,
            gain: wild,
            pan: wild,
        });
    }
    let both_sides: Vec<f32> = (0..SAMPLE_RATE).flat_map(|_| mixer.next_frame()).collect();
    let loudest = peak(&both_sides);
    assert!((0.8..0.96).contains(&loudest), "{loudest}");
}
