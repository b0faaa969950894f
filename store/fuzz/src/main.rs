//! Runs the target that `READER` names. Its seeds are first written to the folder `CORPUS`.

#![no_main]
#![allow(dead_code, reason = "the modules are shared with the tests")]

#[path = "../../tests/store/by_the_book.rs"]
mod by_the_book;
#[path = "../../../replay/tests/readers/targets.rs"]
mod readers;
#[path = "../../examples/orchard_upgrade.rs"]
mod upgrade;

use std::env;
use std::path::Path;
use std::sync::LazyLock;

use self::upgrade::first as orchard;

static TARGET: LazyLock<readers::Target> = LazyLock::new(|| {
    let wanted = env::var("READER").unwrap_or_default();
    let found = readers::TARGETS.into_iter().find(|it| it.0 == wanted);
    found.expect("READER is bundle, journal, records or folding")
});

libfuzzer_sys::fuzz_target!(
    init: {
        // libFuzzer's hook would abort even on a panic in the rules, which is caught and reported.
        drop(std::panic::take_hook());
        if let Ok(corpus) = env::var("CORPUS") {
            for (index, seed) in TARGET.2().iter().enumerate() {
                let path = Path::new(&corpus).join(format!("seed-{index}"));
                std::fs::write(path, seed).expect("CORPUS is a folder");
            }
        }
    },
    |input: &[u8]| TARGET.1(input)
);
