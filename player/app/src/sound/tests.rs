//! Tests that need no game's sounds. The recipes themselves are measured in `player/tests/client/sound.rs`.

use super::*;

/// The loudest sample of the next tenth of a second.
fn peak(mixer: &mut Mixer) -> f32 {
    (0..2_400)
        .map(|_| mixer.next_frame()[0].abs())
        .fold(0.0, f32::max)
}

#[test]
fn cues_do_not_pile_up_without_a_device() {
    let (speaker, mut mixer) = (
        Speaker::silent(),
        Mixer::new(Arc::new(Recipes::parse(&[RECIPES]).unwrap()), 24_000, 7),
    );
    for _ in 0..1000 {
        speaker.play(Cue::new("alarm"));
    }
    let mut requests = speaker.requests.lock().unwrap();
    assert!(requests.cues.len() <= MOST_WAITING_CUES);
    let later = Instant::now() + CUE_LIFETIME;
    requests.hand_to(&mut mixer, later);
    assert_eq!(peak(&mut mixer), 0.0);
    requests.add(Cue::new("alarm"), later);
    requests.hand_to(&mut mixer, later);
    assert!(peak(&mut mixer) > 0.1);
}

#[test]
fn a_mistake_in_a_recipe_is_named_with_its_line() {
    for (line, problem) in [
        ("kazoo 440", "`kazoo` is not a kind of layer"),
        ("sine", "`sine` needs a name or a frequency"),
        ("sine 440>high", "`high` is not a number"),
        ("sine 440 gain=9", "`9` is not a number from 0 to 1"),
        ("sine 440 gian=1", "`gian=1` does not belong"),
        ("sound ping", "there is already a sound `ping`"),
        ("ambience town lead=harp", "there is no sound `harp`"),
    ] {
        let error = Recipes::parse(&[&format!("sound ping\n{line}")]).err();
        let error = error.unwrap();
        assert!(error.contains(&format!("line 2: {problem}")), "{error}");
    }
    let twice = Recipes::parse(&[RECIPES, "ambience town"]).err().unwrap();
    assert!(
        twice.contains("line 1: there is already an ambience `town`"),
        "{twice}"
    );
}
