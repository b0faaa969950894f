//! The mine's balance numbers. `assets/tuning.toml` gives their defaults and says what each means.

/// Declares the tuning's tables. An unknown key is an error.
macro_rules! tables {
    ($($name:ident { $($(#[$attribute:meta])* $key:ident: $kind:ty,)* })*) => {$(
        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$attribute])* pub $key: $kind,)*
        }
    )*};
}

pub mod bounded;
pub mod coherence;
mod curves;
mod discovery;
mod tables;
mod wilds;

use std::str::FromStr;
use std::sync::LazyLock;

use self::coherence::Flaw;
pub use self::discovery::*;
pub use self::tables::*;
pub use self::wilds::*;
use sunstone_engine::{TextError, parse_toml};

use crate::values::ore::Ore;

impl Tuning {
    pub const DEFAULT_TEXT: &str = include_str!("../../../assets/tuning.toml");

    /// Returns an ore's tuning. An ore that is newer than this tuning gets a placeholder, and never occurs.
    pub fn ore(&self, ore: Ore) -> &OreTuning {
        static ABSENT: LazyLock<OreTuning> = LazyLock::new(|| {
            let text = "weight = 'light'\ntier = 1\nhp = 1\nhardness = 1\nabundance = 1\nprice = 1\ncurve = [[1, 0]]";
            parse_toml(text, "").expect("the text is valid")
        });
        self.ores.get(&ore).unwrap_or_else(|| &ABSENT)
    }

    /// Whether it plays the mine of generator 1, with nothing to discover.
    pub fn is_classic(&self) -> bool {
        self.discovery.is_none()
    }

    /// Reads a tuning file, which need only hold the keys that differ from `defaults`.
    pub fn parse_over(text: &str, defaults: &str) -> Result<Self, TextError> {
        let tuning = parse_toml(text, defaults)?;
        match coherence::flaws(&tuning).into_iter().next() {
            Some(Flaw { problem, .. }) => Err(TextError {
                line: None,
                problem,
            }),
            None => Ok(tuning),
        }
    }
}

impl Default for Tuning {
    fn default() -> Self {
        static PARSED: LazyLock<Tuning> = LazyLock::new(|| {
            parse_toml(Tuning::DEFAULT_TEXT, "").expect("the embedded tuning is valid")
        });
        PARSED.clone()
    }
}

impl FromStr for Tuning {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        Self::parse_over(text, Self::DEFAULT_TEXT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::place::Depth;
    use sunstone_engine::Hundredths;

    #[test]
    fn a_file_overrides_only_the_keys_it_names() {
        let tuning: Tuning = "[ores.iron]\nhp = 12.5".parse().unwrap();
        assert_eq!(tuning.ore(Ore::Iron).hp.get(), Hundredths(1250));
        assert_eq!(
            tuning.ore(Ore::Iron).curve,
            Tuning::default().ore(Ore::Iron).curve
        );
        assert_eq!("".parse(), Ok(Tuning::default()));
    }

    #[test]
    fn the_default_has_every_ore_and_a_tuning_without_one_has_none_of_it() {
        let mut tuning = Tuning::default();
        assert!(tuning.ores.keys().eq(Ore::ALL));
        tuning.ores.remove(&Ore::Starmetal);
        assert_eq!(tuning.ore(Ore::Starmetal).curve.start(), None);
    }

    #[test]
    fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
        let saved_on_windows = format!("\u{feff}{}", Tuning::DEFAULT_TEXT.replace('\n', "\r\n"));
        assert_eq!(saved_on_windows.parse(), Ok(Tuning::default()));
    }

    #[test]
    fn a_mistake_is_reported_with_its_line_and_cause() {
        for (text, line, cause) in [
            (
                "[backpack]\nslots = 20\nstak = 5",
                3,
                "unknown field `stak`",
            ),
            (
                "\n[backpack]\nslots = 0",
                3,
                "0 is out of range: it must be from 1 to 60",
            ),
            ("[backpack]\nslots = 2.5", 2, "2.5 is not a whole number"),
            ("[walls]\nhp = -3", 2, "-3 is not a number from 0 up"),
            ("[walls]\nhp = 0.125", 2, "at most two decimal places"),
            ("[floors]\nwidth = [[1, 9000]]", 2, "from 40 to 250"),
            (
                "[floors]\nwater = [[9, 1], [3, 2]]",
                2,
                "each deeper than the one before",
            ),
            ("[ores.cheese]\nhp = 1", 1, "unknown variant `cheese`"),
            ("[walls]\nhp = ", 2, ""),
        ] {
            let error = text.parse::<Tuning>().unwrap_err();
            assert_eq!(error.line, Some(line), "{text:?} gave {error}");
            assert!(error.problem.contains(cause), "{text:?} gave {error}");
        }
    }

    #[test]
    fn values_that_contradict_each_other_are_refused() {
        for (text, cause) in [
            ("ores.copper.curve = [[1, 0]]", "copper occurs on no floor"),
            ("hazards.first_depth = 5", "copper does not occur above L5"),
            ("hazards.first_depth = 40", "milestone"),
            ("torch.warning_seconds = 400", "torch.warning_seconds"),
        ] {
            let error = text.parse::<Tuning>().unwrap_err();
            assert!(error.problem.contains(cause), "{text:?} gave {error}");
        }
    }

    #[test]
    fn a_curve_is_straight_between_its_points_and_level_outside_them() {
        let tuning: Tuning = "floors.water = [[10, 20], [20, 70], [30, 0]]"
            .parse()
            .unwrap();
        let at = |depth| tuning.floors.water.whole(Depth::new(depth).unwrap());
        assert_eq!(
            [1, 10, 12, 20, 29, 30, u32::MAX].map(at),
            [20, 20, 30, 70, 7, 0, 0]
        );
    }
}
