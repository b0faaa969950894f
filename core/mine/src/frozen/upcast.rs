//! Brings the values of older schemas to today's.
//!
//! Values are given as the numbers that postcard stores, so that no arm names a type that may
//! change. A decimal is in hundredths, a variant is its position, and a list starts with its length.

use sunstone_engine::{Misfit, Part, Stored};

/// What a save of schema 1 gets for `Tuning::wilds`, a table a line.
const WILDS_TUNING: &[(&str, &[u64])] = &[
    (
        "sites",
        &[180_000, 90_000, 9_000, 120, 60, 30_000, 1_500, 60],
    ),
    ("health", &[100, 100, 300, 150, 6, 12, 20, 15]),
    ("combat", &[1_000, 15, 100, 550, 12, 250, 15, 15, 4, 600]),
    ("combat.creature", &[2_000, 10, 40, 85, 100, 50]),
    ("combat.monster", &[20_000, 22, 50, 115, 160, 300]),
    ("dungeons", &[3_000, 4_000, 4]),
    ("sway", &[18_000, 2, 4, 8, 16, 540_000, 4, 1_500, 9_000]),
    (
        "keeping",
        &[
            100, 360_000, 150_000, 6_000, 2, 30, 10, 180_000, 180_000, 120_000,
        ],
    ),
    ("gifts", &[5]),
    ("gifts.wandering", &[0, 50, 2, 0, 6]),
    ("gifts.burrowing", &[1, 200, 1, 1, 12]),
    ("gifts.throned", &[2, 900, 2, 3, 1]),
    ("gifts.verdant", &[3, 200, 6, 0, 3]),
    ("gifts.burning", &[4, 400, 6, 1, 6]),
];

pub fn upcast(old: &mut Stored) -> Result<(), Misfit> {
    // Schema 2 added the Wilds, and schema 3 discoveries: last fields here, and in every other type only last variants.
    match (old.schema(), old.part()) {
        (1, Part::Tuning) => {
            (WILDS_TUNING.iter().flat_map(|it| it.1)).try_for_each(|it| old.append(it))
        }
        // Wilds that nobody has visited.
        (1, Part::Live) => old.append(&[0u8; 20]),
        // No invasion, no victories and no gifts.
        (1, Part::Flags) => old.append(&[0u8; 3]),
        // A classic tuning, and an empty journal.
        (2, Part::Tuning | Part::Flags) => old.append(&0u8),
        // No kit in use, no trips counted, nothing pinned, and nothing ventured.
        (2, Part::Live) => old.append(&[0u8; 18]),
        _ => Ok(()),
    }
}
