//! The `sunstone-replay` program: the tool with both games, and the commands that are the mine's own.

mod demo;
mod floor;
mod pace;
mod tuning;
mod typed;

use sunstone_tool::Tool;

fn main() -> std::process::ExitCode {
    Tool::new("sunstone-replay")
        .version(env!("CARGO_PKG_VERSION"))
        .build(sunstone::BUILD)
        .game(sunstone_mine_client::plugin())
        .game(sunstone_cube_client::plugin())
        .command(
            (
                "demo",
                "Let a bot play, then reopen, audit, verify and draw its save",
            ),
            false,
            demo::run,
        )
        .command(
            ("floor", "Rebuild any floor from its seed plus deltas"),
            false,
            floor::run,
        )
        .command(
            ("catalog", "Describe generated floors, one a line"),
            true,
            floor::catalog,
        )
        .command(
            ("tuning", "Check a tuning file, and plot its curves"),
            false,
            tuning::run,
        )
        .command(
            ("pace", "Let bots play two tunings, and compare their pace"),
            false,
            pace::run,
        )
        .run()
}
