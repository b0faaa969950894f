//! Every curve of a tuning, by its key in the file.

use super::Tuning;
use super::bounded::AnyCurve;

/// Lists the curves, borrowed with `&` and `iter`, or with `&mut` and `iter_mut`.
macro_rules! list {
    (@fields $all:ident, $tuning:ident, $borrow:tt, $table:ident: $($key:ident)*) => {
        $($all.push((concat!(stringify!($table), ".", stringify!($key)).to_owned(), list!(@borrow $borrow $tuning.$table.$key)));)*
    };
    (@borrow [$($borrow:tt)+] $place:expr) => {
        $($borrow)+ $place
    };
    ($tuning:ident, $iter:ident, $($borrow:tt)+) => {{
        let mut all: Vec<(String, $($borrow)+ dyn AnyCurve)> = Vec::new();
        for (ore, facts) in $tuning.ores.$iter() {
            all.push((format!("ores.{ore}.curve"), $($borrow)+ facts.curve));
        }
        list!(@fields all, $tuning, [$($borrow)+], floors:
            width height rooms room_radius room_variety raggedness winding hall_percent template_percent loop_percent
            tunnel_width pillars water magma_percent chasm_percent camp_percent relic_chest_percent dumbwaiter_percent
            lit_lamppost_percent carts nodes_per_100_tiles beacon_percent);
        for (beacon, curve) in $tuning.floors.beacons.$iter() {
            all.push((format!("floors.beacons.{}", beacon.name()), curve));
        }
        for (dressing, curve) in $tuning.floors.dressing.$iter() {
            all.push((format!("floors.dressing.{}", dressing.name()), curve));
        }
        list!(@fields all, $tuning, [$($borrow)+], walls: vein_percent);
        list!(@fields all, $tuning, [$($borrow)+], nodes: hp_factor hardness_factor abundance_factor);
        list!(@fields all, $tuning, [$($borrow)+], milestones: elevator_ore elevator_ingots elevator_components);
        list!(@fields all, $tuning, [$($borrow)+], hazards: gas flood dermin);
        all
    }};
}

#[doc(hidden)]
impl Tuning {
    pub fn curves(&self) -> Vec<(String, &dyn AnyCurve)> {
        list!(self, iter, &)
    }

    pub fn curve(&self, key: &str) -> Option<&dyn AnyCurve> {
        self.curves()
            .into_iter()
            .find(|it| it.0 == key)
            .map(|it| it.1)
    }

    pub fn curve_mut(&mut self, key: &str) -> Option<&mut dyn AnyCurve> {
        list!(self, iter_mut, &mut)
            .into_iter()
            .find(|it| it.0 == key)
            .map(|it| it.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_has_every_curve_of_the_default_file_under_its_key() {
        let (mut table, mut keys) = ("", Vec::new());
        for line in Tuning::DEFAULT_TEXT.lines() {
            table = line
                .strip_prefix('[')
                .map_or(table, |it| it.trim_end_matches(']'));
            keys.extend(
                line.split_once(" = [[")
                    .map(|it| format!("{table}.{}", it.0)),
            );
        }
        let mut listed: Vec<_> = Tuning::default()
            .curves()
            .into_iter()
            .map(|it| it.0)
            .collect();
        listed.sort();
        keys.sort();
        assert_eq!(listed, keys);
    }
}
