//! The tool's tests. They are one program, so that the store is compiled for each game only once.

mod agreement;
mod cli;
mod durability;
mod readers;
mod shell;

/// `SUNSTONE_TRIALS=all` is for the long runs of `.ci/durability` and `.ci/soak`.
fn trials<T>(quick: T, all: T) -> T {
    match std::env::var("SUNSTONE_TRIALS") {
        Ok(trials) if trials == "all" => all,
        _ => quick,
    }
}
