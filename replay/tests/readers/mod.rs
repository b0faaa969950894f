//! The store's readers on damaged and forged logs, the mine's among them. It is a quick, seeded slice
//! of the fuzzing that `store/fuzz/` does at length.

#[allow(dead_code, reason = "the store's own tests use the rest")]
#[path = "../../../store/tests/store/by_the_book.rs"]
mod by_the_book;
mod targets;
#[allow(dead_code, reason = "it is an example with its own `main`")]
#[path = "../../../store/examples/orchard_upgrade.rs"]
mod upgrade;

use sunstone_engine::Seed;
use sunstone_mine::Mine;
use sunstone_mine::content::tuning::Tuning;
use sunstone_store::{Archive, Session};

use self::by_the_book as book;
use self::upgrade::first as orchard;

#[test]
fn mangled_inputs_give_errors_and_never_a_panic() {
    for (name, target, seeds) in targets::TARGETS {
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
fn a_tuning_value_past_its_limit_is_refused_by_its_name() {
    let genesis = |text: &str| {
        let game = Session::<Mine>::in_memory(Seed(7), text.parse::<Tuning>().unwrap()).unwrap();
        let mut bytes = Vec::new();
        game.into_archive()
            .unwrap()
            .write_bundle(&mut bytes)
            .unwrap();
        book::segments(&bytes).remove(0)
    };
    let [mut widest, other] =
        ["250", "249"].map(|size| genesis(&format!("[floors]\nwidth = [[1, {size}]]")));
    let at = widest.iter().zip(&other).position(|(a, b)| a != b).unwrap();
    // It is stored in hundredths, as a varint of three bytes.
    widest[at..at + 3].copy_from_slice(&book::varint(2_000_000));
    let read = Archive::from_bundle(book::bundle(&[&widest], 1))
        .and_then(|log| log.replay::<Mine>()?.state_at(log.through()));
    let error = read.unwrap_err().to_string();
    assert!(
        error.contains("in the Tuning `sunstone_mine::")
            && error.contains(" bytes: a number is out of its range"),
        "{error}"
    );
}
