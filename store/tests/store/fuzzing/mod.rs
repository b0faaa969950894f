//! A quick, seeded slice of the fuzzing that `store/fuzz/` does at length.

mod readers;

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
