//! The fixtures give the same records, heads and floors on every target and in every profile.
//!
//! It has no harness and reads no file, so that it runs on bare wasm too, where all that it can do
//! is to return or to trap. `.ci/cross` runs it there.

use sunstone_cube::Cube;
use sunstone_engine::{Cause, Game, Seed, Simulation};
use sunstone_mine::Mine;
use sunstone_mine::generator::Generator;
use sunstone_store::{Archive, Recording};

/// The first schema is upcast, so only its values can be compared.
const OLD_BUNDLES: [&[u8]; 4] = [
    include_bytes!("../../fixtures/recordings/progress.sunlog"),
    include_bytes!("../../fixtures/recordings/chaos.sunlog"),
    include_bytes!("../../fixtures/reports/crystal.sunlog"),
    include_bytes!("../../fixtures/format-1/mine-retuned.sunlog"),
];

/// Events have gained only last variants since these were written, so their bytes are the same.
const BUNDLES: [&[u8]; 9] = [
    include_bytes!("../../fixtures/format-4/mine-deep.sunlog"),
    include_bytes!("../../fixtures/format-4/mine-chaos.sunlog"),
    include_bytes!("../../fixtures/format-4/mine-wilds.sunlog"),
    include_bytes!("../../fixtures/format-3/mine-wilds.sunlog"),
    include_bytes!("../../fixtures/recordings/dungeons.sunlog"),
    include_bytes!("../../fixtures/format-3/mine-chaos.sunlog"),
    include_bytes!("../../fixtures/format-2/mine-deep.sunlog"),
    include_bytes!("../../fixtures/format-2/mine-chaos.sunlog"),
    include_bytes!("../../fixtures/recordings/wilds.sunlog"),
];

/// Plays the inputs again and encodes what comes of them, since verifying compares values only.
fn check_bundle<G: Game>(bytes: &[u8]) {
    let log = Archive::from_bundle(bytes.to_vec()).unwrap();
    let replay = log.replay::<G>().unwrap();
    assert_eq!(replay.verify().unwrap(), None);

    let start = replay.genesis_state();
    let mut again = Recording::opening_as(&log).unwrap();
    let mut game = Simulation::new(start.clone(), Default::default());
    for step in replay.steps().map(|entry| entry.unwrap().step) {
        let played = match game.advance(step.tick).unwrap() {
            None if matches!(step.cause, Cause::Input(_)) => game.run(step.cause).unwrap(),
            timer => timer.unwrap(),
        };
        again.push(&played).unwrap();
    }
    assert_eq!(again.finish(log.through()).unwrap().end(), log.end());
}

fn check_floors(version: u32, catalog: &str, dungeons: &str) {
    let generator = Generator::numbered(version).unwrap();
    let tuning = generator.tuning("").unwrap();
    let hash = |words: &[&str]| {
        let seed: Seed = words[0].parse().unwrap();
        (generator.generate)(seed, words[1].parse().unwrap(), &tuning)
            .unwrap()
            .hash()
    };
    for line in catalog.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        assert!(
            line.ends_with(&format!("hash {:.16}", hash(&words[1..]))),
            "{line}"
        );
    }
    for words in dungeons.lines().map(|it| Vec::from_iter(it.split(' '))) {
        assert_eq!(hash(&words).to_string(), words[2], "{words:?}");
    }
}

fn main() {
    if std::env::args().any(|it| it == "--ignored") {
        return;
    }
    for bytes in OLD_BUNDLES {
        let log = Archive::from_bundle(bytes.to_vec()).unwrap();
        assert_eq!(log.replay::<Mine>().unwrap().verify().unwrap(), None);
    }
    BUNDLES.into_iter().for_each(check_bundle::<Mine>);
    check_bundle::<Cube>(include_bytes!("../../fixtures/recordings/cube.sunlog"));
    check_bundle::<Cube>(include_bytes!("../../fixtures/format-4/cube-deep.sunlog"));
    check_floors(
        1,
        include_str!("../../fixtures/catalog.txt"),
        include_str!("../../fixtures/format-2/dungeons.txt"),
    );
    check_floors(
        2,
        include_str!("../../fixtures/format-4/catalog.txt"),
        include_str!("../../fixtures/format-4/dungeons.txt"),
    );
}
