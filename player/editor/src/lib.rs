//! The mine's balance editor, which `sunstone tune` opens.

#![allow(
    missing_docs,
    reason = "this crate is for the game's program, and is not a public API"
)]

mod actions;
mod bots;
mod catalog;
mod document;
mod dragging;
mod editor;
mod file;
mod panels;
mod points;
mod preview;

use sunstone_app::editor::EditorType;

pub use self::editor::BalanceEditor;
pub use self::panels::position_of;

pub const EDITOR: EditorType = EditorType {
    open: |file, data| Ok(Box::new(BalanceEditor::open(file, data)?)),
    actions: actions::ALL,
    size: panels::SIZE,
};
