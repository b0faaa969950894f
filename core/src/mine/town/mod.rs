//! The base: a small town with a shop, a workshop, the guild and the way into the mine.

pub mod guild;
pub mod shop;
pub mod workshop;

use std::sync::{Arc, LazyLock};

use super::floor::Floor;
use super::floor::drawing::Drawing;

pub fn map() -> Arc<Floor> {
    static MAP: LazyLock<Arc<Floor>> =
        LazyLock::new(|| Arc::new(Drawing(include_str!("../../../assets/town.txt")).to_floor()));
    Arc::clone(&MAP)
}
