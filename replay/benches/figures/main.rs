//! Every figure in `docs/performance.md`: `cargo bench -p sunstone-replay --features peers [-- PART...]`.
//!
//! With `SUNSTONE_WORKLOADS=FOLDER`, the saves that the bot makes are kept there for the next run.

mod drawing;
mod reading;
mod timing;
mod tool;
mod workloads;
mod writing;

use anyhow::{Result, ensure};

use self::workloads::Workloads;

type Part = fn(&Workloads) -> Result<()>;

const PARTS: [(&str, Part); 13] = [
    ("size", workloads::sizes),
    ("resume", reading::resume),
    ("read", reading::read),
    ("seek", reading::seek),
    ("fold", reading::fold),
    ("verify", reading::verify),
    ("generate", drawing::generate),
    ("commit", writing::commits),
    ("bulk", writing::bulk),
    ("draw", drawing::frames),
    ("memory", tool::memory),
    ("ask", tool::questions),
    ("scenario", tool::scenarios),
];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args()
        .skip(1)
        .filter(|it| it != "--bench")
        .collect();
    if let Some((tool::WATCH, command)) = arguments
        .split_first()
        .map(|(first, rest)| (first.as_str(), rest))
    {
        return tool::watch(command);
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
