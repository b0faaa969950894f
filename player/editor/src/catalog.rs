//! How each curve is named, explained, grouped and coloured.

use sunstone_canvas::Colour;
use sunstone_mine::values::ore::Ore;
use sunstone_mine_client::draw::{label, ore_colour};

pub const TABS: [&str; 4] = ["Ores", "Floors", "Scenery", "Rules"];
/// Curves whose keys start alike, and which are weights against each other, with the title of their shares.
const FAMILIES: [(&str, &str); 3] = [
    ("ores.", "Each ore's share of a floor's nodes"),
    ("floors.beacons.", "Each kind's share of the glowing things"),
    ("hazards.", "Each kind's share of the hazards"),
];
const COLOURS: [u32; 8] = [
    0x74_d0_8c, 0xf0_98_38, 0x70_d8_ff, 0xf0_78_a8, 0xc8_90_ff, 0xe8_e0_70, 0x58_c0_b8, 0xf0_70_58,
];

pub fn ore(key: &str) -> Option<Ore> {
    let name = key.strip_prefix("ores.")?.strip_suffix(".curve")?;
    Ore::ALL.iter().copied().find(|it| it.name() == name)
}

pub fn name(key: &str) -> String {
    label(
        key.trim_end_matches(".curve")
            .rsplit('.')
            .next()
            .unwrap_or(key),
    )
}

pub fn meaning(key: &str) -> Option<&'static str> {
    let mut rows = include_str!("../assets/curves.txt")
        .lines()
        .filter_map(|line| line.split_once(' '));
    rows.find(|it| key.starts_with(it.0)).map(|it| it.1.trim())
}

/// Returns its index in [`TABS`].
pub fn tab(key: &str) -> usize {
    match key.split('.').collect::<Vec<_>>()[..] {
        ["ores", ..] => 0,
        ["floors", _] | ["walls", _] => 1,
        ["floors", ..] => 2,
        _ => 3,
    }
}

pub fn is_a_weight(key: &str) -> bool {
    FAMILIES.iter().any(|it| key.starts_with(it.0))
}

/// Returns the family whose shares are shown with a curve. For one that is no weight, that is the ores.
pub fn family(key: &str) -> (&'static str, &'static str) {
    FAMILIES
        .into_iter()
        .find(|it| key.starts_with(it.0))
        .unwrap_or(FAMILIES[0])
}

/// `index` is its place among all the curves.
pub fn colour(key: &str, index: usize) -> Colour {
    ore(key).map_or(Colour::hex(COLOURS[index % COLOURS.len()]), |it| {
        ore_colour(it).mix(Colour::CREAM, 0.1)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_curve_is_explained() {
        for (key, _) in sunstone_mine::content::tuning::Tuning::default().curves() {
            assert!(super::meaning(&key).is_some(), "{key}");
        }
    }
}
