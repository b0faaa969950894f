//! The Mini-World, at the paths and under the names that have been released.

pub use sunstone_cube::*;

pub mod rolling {
    pub use sunstone_cube::rolling::*;
    pub use sunstone_cube::rolling::{
        AfterLanding as Sequel, Cutscene as Sight, PuzzleState as Standing,
    };
}
