//! The names that a game's JSON can have: its fields, keys and kinds. They come from the game's
//! types, so a misspelt one is told apart from one that a log happens not to have.

mod misspelt;
mod shape;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sunstone::qa::readable::{kind_and_data, words};
use sunstone_core::Game;
use sunstone_store::{JsonForm, JsonType, sample_variant};

pub use self::misspelt::Misspelt;
pub use self::shape::Shape;
use crate::games::read_place;

pub struct Names {
    /// As in `state --json`.
    pub state: Shape,
    /// What a condition is asked of: a record's fields, and then the state's.
    pub subject: Shape,
    /// The kinds of all the records.
    pub kinds: Shape,
    pub event_kinds: Shape,
}

/// The `kind` and the `data` of a record.
type Variant = (Shape, Shape);

impl Names {
    pub fn of<G: Game>() -> Self {
        let place = Shape::Place(JsonType::of::<G::Place>(), |name| {
            read_place::<G>(name).ok().map(|place| words(&place))
        });
        let of_the_state = [
            ("seed", Shape::Unknown),
            ("rules", Shape::Scalar),
            ("live", Shape::of::<G::Live>()),
            ("flags", Shape::of::<G::Flags>()),
            ("masks", Shape::map(place.clone(), Shape::of::<G::Mask>())),
        ];
        let sorts = [
            ("event", variants::<G::Event>("event")),
            ("input", variants::<G::Input>("input")),
            ("timer", variants::<G::Timer>("timer")),
            ("refusal", variants::<G::Refusal>("refusal")),
            (
                "upgrade",
                vec![(
                    Shape::text("upgrade"),
                    Shape::object([("rules", Shape::Scalar)]),
                )],
            ),
            ("start", vec![(Shape::text("start"), Shape::Scalar)]),
        ];
        let all = || sorts.iter().flat_map(|(_, variants)| variants);
        let kinds = Shape::either(all().map(|(kind, _)| kind.clone()));
        let of_the_record = [
            ("seq", Shape::Scalar),
            ("tick", Shape::Scalar),
            ("place", place),
            (
                "record",
                Shape::either(sorts.iter().map(|(sort, _)| Shape::text(sort))),
            ),
            ("kind", kinds.clone()),
            ("data", Shape::either(all().map(|(_, data)| data.clone()))),
        ];
        let (_, events) = &sorts[0];
        Self {
            state: Shape::object(of_the_state.clone()),
            subject: Shape::object(of_the_record.into_iter().chain(of_the_state)),
            kinds,
            event_kinds: Shape::either(events.iter().map(|(kind, _)| kind.clone())),
        }
    }

    /// Checks a path into the state, such as `live.backpack.iron` or `masks.L1.dug.0`.
    pub fn check_path(&self, path: &str) -> Result<(), Misspelt> {
        let mut keys = path.split('.');
        keys.try_fold(self.state.clone(), |shape, key| shape.field(key))
            .map(drop)
    }
}

/// All that [`kind_and_data`] can give for a `T`.
fn variants<T: Serialize + DeserializeOwned>(sort: &str) -> Vec<Variant> {
    let outer = match JsonType::of::<T>().form() {
        JsonForm::Enum(outer) => outer,
        JsonForm::Scalar => return vec![(Shape::text(sort), Shape::Scalar)],
        _ => return vec![(Shape::Unknown, Shape::Unknown)],
    };
    let variant = |(kind, data): (String, Option<JsonType>)| {
        (Shape::text(&kind), data.map_or(Shape::Scalar, Shape::Typed))
    };
    let mut found = Vec::new();
    for (index, (name, data)) in outer.into_iter().enumerate() {
        let Some(JsonForm::Enum(inner)) = data.as_ref().map(JsonType::form) else {
            found.push(variant((name, data)));
            continue;
        };
        // A variant that only groups one system's events is left out of the JSON. Only writing a
        // value shows that, and without a value both are allowed.
        let written = sample_variant::<T>(index).and_then(|it| kind_and_data(&it, sort).ok());
        let is_shown = written.map(|(kind, _)| kind == name);
        if is_shown != Some(true) {
            found.extend(inner.into_iter().map(variant));
        }
        if is_shown != Some(false) {
            found.push(variant((name, data)));
        }
    }
    found
}
