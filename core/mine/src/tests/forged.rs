//! `apply` meets events that no rule emitted. It must give an error or carry on, and never panic.

use sunstone_engine::Seed;

use super::scene::Scene;
use crate::bots::Chaos;
use crate::systems::Event;

#[test]
fn events_out_of_order_or_with_bytes_changed_never_panic() {
    let mut mine = Scene::generated(9);
    let mut state = mine.view().state.clone();
    mine.play(Chaos::default(), 40);
    let events = mine.timed_events();

    let mut dice = Seed(1).dice("forgery", &[]);
    let mut misfits = 0;
    for (tick, genuine) in &events {
        for _ in 0..8 {
            let mut bytes = postcard::to_stdvec(&dice.pick(&events).unwrap().1).unwrap();
            for _ in 0..dice.below(3) {
                let index = dice.below(bytes.len() as u32) as usize;
                bytes[index] = *dice.pick(&[0, 1, 127, 128, 255]).unwrap();
            }
            if let Ok(forged) = postcard::from_bytes::<Event>(&bytes) {
                misfits += u32::from(state.clone().apply(*tick, &forged).is_err());
            }
        }
        state.apply(*tick, genuine).unwrap();
    }
    assert!(misfits > 1000, "only {misfits} were caught");
}
