//! Plant trees, wait, pick apples and sell them.

pub mod controls;
mod drawing;
pub mod rules;

use sunstone_tool::Plugin;

/// The game, as both programs take it.
pub fn plugin() -> Plugin<rules::Orchard> {
    Plugin::new()
        .renderer::<drawing::OrchardRenderer>()
        .tuning_files()
}
