//! Every figure in `docs/performance.md`: `cargo bench -p sunstone-replay --features peers [-- PART...]`.
//!
//! With `SUNSTONE_WORKLOADS=FOLDER`, the saves that the bot makes are kept there for the next run.

mod drawing;
mod many_saves;
mod reading;
mod stores;
mod timing;
mod tool;
mod workloads;
mod writing;
mod written;

use std::path::Path;

use anyhow::{Result, ensure};

use self::many_saves::ManySaves;
use self::workloads::Workloads;

type Part = fn(&Workloads) -> Result<()>;

const PARTS: [(&str, Part); 16] = [
    ("size", workloads::sizes),
    ("resume", reading::resume),
    ("read", reading::read),
    ("seek", reading::seek),
    ("fold", reading::fold),
    ("verify", reading::verify),
    ("generate", drawing::generate),
    ("commit", writing::commits),
    ("written", written::an_hour),
    ("bulk", writing::bulk),
    ("draw", drawing::frames),
    ("memory", tool::memory),
    ("ask", tool::questions),
    ("stats", stores::stats),
    ("store", stores::whole_store),
    ("scenario", tool::scenarios),
];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args()
        .skip(1)
        .filter(|it| it != "--bench")
        .collect();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [tool::WATCH, ..] => return tool::watch(&arguments[1..]),
        ["--make-store", store, count] => {
            return ManySaves::play(scratch)?.write_store(store.as_ref(), count.parse()?);
        }
        ["--spoil-store", store, key] => {
            return ManySaves::play(scratch)?.spoil(store.as_ref(), key.as_ref());
        }
        _ => {}
    }
    let names = PARTS.map(|it| it.0);
    for asked in &arguments {
        ensure!(
            names.contains(&asked.as_str()),
            "there is no part called {asked:?}; there are {}",
            names.join(", ")
        );
    }
    let workloads = Workloads::make()?;
    for (name, part) in PARTS {
        if arguments.is_empty() || arguments.iter().any(|it| it == name) {
            println!("\n{name}");
            part(&workloads)?;
        }
    }
    Ok(())
}
