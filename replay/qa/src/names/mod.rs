//! The names that a game's JSON can have: its fields, keys and kinds. They come from the game's
//! types, so a misspelt one is told apart from one that a log happens not to have.

mod misspelt;
mod shape;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use sunstone_plugin::describe::kind_and_data;
use sunstone_plugin::erased::{AnyGame, RecordType};
use sunstone_store::{JsonForm, JsonType};

pub use self::misspelt::Misspelt;
pub use self::shape::Shape;

pub struct Names {
    /// As in `state --json`.
    pub state: Shape,
    /// A condition's input: a record's fields, and then the state's.
    pub subject: Shape,
    /// The kinds of all the records.
    pub kinds: Shape,
    pub event_kinds: Shape,
}

/// The `kind` and the `data` of a record.
type Variant = (Shape, Shape);

impl Names {
    pub fn of(game: &'static AnyGame) -> Self {
        let types = game.json_types();
        let place = Shape::Place(types.place, game);
        let of_the_state = [
            ("seed", Shape::Unknown),
            ("rules", Shape::Scalar),
            ("live", Shape::Typed(types.live)),
            ("flags", Shape::Typed(types.flags)),
            ("masks", Shape::map(place.clone(), Shape::Typed(types.mask))),
        ];
        let [event, input, timer, refusal] =
            types.records.map(|it| (it.sort.name(), variants(&it)));
        let sorts = [
            event,
            input,
            timer,
            refusal,
            (
                "upgrade",
                vec![(
                    Shape::text("upgrade"),
                    Shape::object([("rules", Shape::Scalar)]),
                )],
            ),
            (
                "grant",
                vec![(
                    Shape::text("grant"),
                    Shape::object(
                        ["id", "items", "brings_home", "by", "reason", "ticket"]
                            .map(|it| (it, Shape::Unknown)),
                    ),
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

    /// Converts a path, which may be in jq's syntax, to a full dotted one, and checks it. Adds `live.` or `flags.` if that was
    /// left out.
    pub fn resolve(&self, written: &str, state: &Value) -> Result<String> {
        let path = written
            .replace('[', ".")
            .replace([']', '"'], "")
            .replace("..", ".");
        let path = path.trim().trim_start_matches('.');
        let first = path.split('.').next().unwrap_or(path);
        let part = ["live", "flags"]
            .into_iter()
            .find(|part| state[part].get(first).is_some());
        let path = match part {
            _ if state.get(first).is_some() => path.to_owned(),
            Some(part) => format!("{part}.{path}"),
            None => {
                let keys = |of: &Value| {
                    Vec::from_iter(of.as_object().into_iter().flat_map(|it| it.keys().cloned()))
                };
                let known = [state, &state["live"], &state["flags"]].map(keys);
                let [_, live, flags] = &known;
                bail!(
                    "the path {path:?}: {}; live has {}; flags has {}; and a place's deltas are masks.PLACE",
                    Misspelt::new(first, &known.concat()),
                    live.join(", "),
                    flags.join(", ")
                )
            }
        };
        self.check_path(&path)
            .with_context(|| format!("the path {path:?}"))?;
        Ok(path)
    }

    /// Checks a path into the state, such as `live.backpack.iron` or `masks.L1.dug.0`.
    pub fn check_path(&self, path: &str) -> Result<(), Misspelt> {
        let mut keys = path.split('.');
        keys.try_fold(self.state.clone(), |shape, key| shape.field(key))
            .map(drop)
    }
}

/// Returns the fields at the top of each kind of event's `data`. A name comes once for each kind that has it.
pub fn event_fields(game: &'static AnyGame) -> Vec<(String, JsonType)> {
    let fields = |(_, data): Variant| match data {
        Shape::Typed(data) => match data.form() {
            JsonForm::Struct(fields) => fields,
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    variants(&game.json_types().records[0])
        .into_iter()
        .flat_map(fields)
        .collect()
}

/// Returns the shapes of every result of [`kind_and_data`] for one sort of record.
fn variants(record: &RecordType) -> Vec<Variant> {
    let sort = record.sort.name();
    let outer = match record.json_type.form() {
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
        // A variant that only groups one system's events is left out of the JSON. Only serialising
        // a sample shows that, so without a sample both forms are allowed.
        let written = (record.sample)(index).map(|it| kind_and_data(it, sort));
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
