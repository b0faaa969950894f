//! A quick, seeded slice of the fuzzing that `store/fuzz/` does at length, and all that it has found.

mod readers;

use std::path::Path;

use sunstone_core::Seed;

#[test]
fn mangled_inputs_give_errors_and_never_a_panic() {
    for (name, target, seeds) in readers::TARGETS {
        let (seeds, mut dice) = (seeds(), Seed(1).dice(name, &[]));
        for seed in seeds.iter().cycle().take(300) {
            let mut input = seed.clone();
            for _ in 0..dice.below(4) {
                let at = dice.below(input.len() as u32) as usize;
                match dice.below(4) {
                    0 => input.insert(at, 0xff),
                    1 => _ = input.remove(at),
                    _ => input[at] ^= 1 << dice.below(8),
                }
            }
            target(&input);
        }
    }
}

#[test]
fn what_the_fuzzer_has_found_stays_mended() {
    let found = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/fuzzed");
    let inputs = crate::saves::files(&found);
    assert!(!inputs.is_empty());
    for (path, input) in inputs {
        let named = |target: &&readers::Target| path.to_string_lossy().starts_with(target.0);
        println!("{path:?}");
        readers::TARGETS.iter().find(named).unwrap().1(&input);
    }
}
