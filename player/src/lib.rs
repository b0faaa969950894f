//! Both games' renderers, under the names that have been released. For a game of your own, depend on
//! `sunstone-canvas` and implement its [`Renderer`].

mod draw;

pub use sunstone_canvas::{Canvas, Colour, Display, Font, Rect, Renderer};

pub use self::draw::{Draw, DrawRenderer};

#[doc(hidden)]
pub mod mine {
    pub use sunstone_mine_client::{MineRenderer as Ground, *};
}

#[doc(hidden)]
pub mod cube {
    pub use sunstone_cube_client::{CubeRenderer as Scenery, *};
}

/// The version, with the commit if this is a release build from a repository.
#[doc(hidden)]
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), " (", env!("SUNSTONE_BUILD"), ")");

/// The `sunstone` program.
#[cfg(feature = "window")]
#[doc(hidden)]
pub fn app() -> sunstone_app::App {
    sunstone_app::App::new("sunstone", "Sunstone")
        .about("A cozy, endless mine, and a world of puzzles for a rolling cube. It saves all the time, and resumes where it stopped.")
        .version(env!("CARGO_PKG_VERSION"))
        .build(BUILD)
        .logo(mine::draw_logo)
        .icon(mine::draw_program_icon)
        .without_display(
            "To see the game played without one, run: sunstone-replay demo\n\
             (from a checkout: cargo run --release -p sunstone-replay -- demo)",
        )
        .editor(sunstone_editor::EDITOR)
        .game(mine::game())
        .game(cube::game())
}
