//! Conditions in jq's syntax. One is asked of a record as `events --json` gives it, together with
//! the state just after that record, as `state --json` gives it.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use jaq_core::data::JustLut;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Filter, Vars};
use jaq_json::{Map, Val};
use serde::Serialize;
use serde_json::Value;
use sunstone::qa::readable::{state_json, words};
use sunstone_core::{Game, State};

use crate::records::Seen;

pub const HELP: &str = "\
A CONDITION is in jq's syntax. It is asked after each record, and sees the fields of `events --json`
(.seq .tick .place .record .kind .data) and of `state --json` (.live .flags .masks .seed .rules).";

const OF_THE_RECORD: [&str; 6] = ["seq", "tick", "place", "record", "kind", "data"];

pub struct Condition<G: Game> {
    pub text: String,
    filter: Filter<JustLut<Val>>,
    /// Each part of the state as jq has it, kept for as long as that part stays the same.
    live: Option<(G::Live, Val)>,
    flags: Option<(G::Flags, Val)>,
    masks: Vec<(Arc<G::Mask>, Val)>,
    /// What went wrong the first time that it could not be worked out, as in `"east" | .count`.
    first_error: Option<String>,
    has_been_worked_out: bool,
}

fn to_val(value: &impl Serialize) -> Result<Val> {
    Ok(serde_json::from_value(serde_json::to_value(value)?)?)
}

fn remembered<T: Serialize + Clone + PartialEq>(
    kept: &mut Option<(T, Val)>,
    part: &T,
) -> Result<Val> {
    match kept {
        Some((old, val)) if old == part => Ok(val.clone()),
        _ => Ok(kept.insert((part.clone(), to_val(part)?)).1.clone()),
    }
}

impl<G: Game> Condition<G> {
    /// `state` is any state of the game, to check the names of fields against.
    pub fn new(text: &str, state: &State<G>) -> Result<Self> {
        let about = |problem| anyhow!("the condition {text:?} {problem}");
        let filter = compile(text).map_err(about)?;
        check_names(text, &state_json(state)?).map_err(about)?;
        Ok(Self {
            text: text.to_owned(),
            filter,
            live: None,
            flags: None,
            masks: Vec::new(),
            first_error: None,
            has_been_worked_out: false,
        })
    }

    /// Whether any of its results is neither false nor null. Where it fails, it does not hold.
    pub fn holds(&mut self, seen: &Seen<'_, G>) -> Result<bool> {
        let input = self.subject(seen)?;
        let context = Ctx::<JustLut<Val>>::new(&self.filter.lut, Vars::new([]));
        for result in self.filter.id.run((context, input)) {
            match result.map_err(jaq_core::Exn::get_err) {
                Ok(Val::Null | Val::Bool(false)) => {}
                Ok(_) => {
                    self.has_been_worked_out = true;
                    return Ok(true);
                }
                Err(error) => {
                    let words = || error.map_or("it halts".to_owned(), |it| it.to_string());
                    self.first_error.get_or_insert_with(words);
                    return Ok(false);
                }
            }
        }
        self.has_been_worked_out = true;
        Ok(false)
    }

    /// For when it has never held. That says nothing if it could never be worked out.
    pub fn check_meaningful(&self) -> Result<()> {
        let Some(error) = &self.first_error else {
            return Ok(());
        };
        let error = crate::differences::cut(error.clone(), 200);
        if !self.has_been_worked_out {
            bail!(
                "the condition {:?} fails on every record: {error}",
                self.text
            );
        }
        crate::output::note(format_args!(
            "the condition was taken as false where it failed: {error}"
        ));
        Ok(())
    }

    /// The state is most of the work, so a part of it is there only if the condition names it.
    fn subject(&mut self, seen: &Seen<'_, G>) -> Result<Val> {
        let (state, mut fields) = (seen.state, Map::default());
        let mut put = |name: &str, val| _ = fields.insert(Val::from(name.to_owned()), val);
        for (name, value) in seen.json()?.as_object().into_iter().flatten() {
            put(name, to_val(value)?);
        }
        put("seed", to_val(&state.seed())?);
        put("rules", to_val(&state.rules())?);
        let is_named = |part| self.text.contains(part) || self.text.contains("..");
        let [live, flags, masks] = ["live", "flags", "masks"].map(is_named);
        if live {
            put("live", remembered(&mut self.live, state.live())?);
        }
        if flags {
            put("flags", remembered(&mut self.flags, state.flags())?);
        }
        if masks {
            put("masks", self.masks_of(state)?);
        }
        Ok(Val::obj(fields))
    }

    fn masks_of(&mut self, state: &State<G>) -> Result<Val> {
        let (earlier, mut fields) = (std::mem::take(&mut self.masks), Map::default());
        for (place, mask) in state.masks().shared() {
            let kept = earlier.iter().find(|it| Arc::ptr_eq(&it.0, mask));
            let val = kept.map_or_else(|| to_val(mask), |it| Ok(it.1.clone()))?;
            fields.insert(Val::from(words(place)), val.clone());
            self.masks.push((Arc::clone(mask), val));
        }
        Ok(Val::obj(fields))
    }
}

fn compile(code: &str) -> Result<Filter<JustLut<Val>>, String> {
    let at = |rest: &str| match rest {
        "" => "at its end".to_owned(),
        rest => format!("at {:?}", rest.chars().take(20).collect::<String>()),
    };
    let (arena, file) = (Arena::default(), File { code, path: () });
    let definitions = jaq_core::defs()
        .chain(jaq_std::defs())
        .chain(jaq_json::defs());
    let modules = Loader::new(definitions)
        .load(&arena, file)
        .map_err(|errors| {
            let problem = errors.first().and_then(|(_, error)| match error {
                load::Error::Lex(all) => all.first().map(|it| (it.0.as_str(), it.1)),
                load::Error::Parse(all) => all.first().map(|it| (it.0.as_str(), it.1)),
                load::Error::Io(_) => None,
            });
            problem.map_or("cannot use modules".to_owned(), |(expected, rest)| {
                format!("is not jq: expected {expected} {}", at(rest))
            })
        })?;
    let functions = jaq_core::funs()
        .chain(jaq_std::funs())
        .chain(jaq_json::funs());
    let compiled = Compiler::default().with_funs(functions).compile(modules);
    compiled.map_err(|errors| {
        let unknown = errors.first().and_then(|(_, all)| all.first());
        let (name, what) = unknown.map_or(("", "name"), |it| (it.0, it.1.as_str()));
        format!(
            "has an unknown {what}, {name}; a field starts with a dot, and text is in double quotes"
        )
    })
}

/// The plain paths in a condition, such as `live.coins`, apart from any in quotes.
pub fn paths(text: &str) -> impl Iterator<Item = &str> {
    let is_of_a_path = |it: char| it.is_alphanumeric() || "._$])?".contains(it);
    let code = text.split('"').step_by(2);
    code.flat_map(move |code| code.split(move |it| !is_of_a_path(it)))
        .filter_map(|word| word.strip_prefix('.')?.split([']', ')', '?']).next())
        .filter(|path| path.starts_with(char::is_alphabetic))
}

/// In jq a misspelt field is null, which is less than any number, and would give a wrong answer
/// without a word.
fn check_names(text: &str, state: &Value) -> Result<(), String> {
    let names = |of: &Value| {
        of.as_object()
            .map(|it| it.keys().cloned().collect::<Vec<_>>())
    };
    // Past a pipe or within a call, a path may start from anywhere.
    let calls = text
        .as_bytes()
        .windows(2)
        .any(|it| it[0].is_ascii_alphabetic() && it[1] == b'(');
    let is_flat = !calls && !text.contains(['|', '\\']);
    for path in paths(text) {
        let mut parts = path.split('.');
        let (first, second) = (parts.next().unwrap_or(path), parts.next());
        let (name, known) = match (first, second, names(&state[first])) {
            ("live" | "flags", Some(name), Some(known)) => (name, known),
            _ if is_flat => {
                let of_the_state = names(state).unwrap_or_default().into_iter();
                (
                    first,
                    of_the_state
                        .chain(OF_THE_RECORD.map(str::to_owned))
                        .collect(),
                )
            }
            _ => continue,
        };
        if !known.iter().any(|it| it == name) {
            let within = ["live", "flags"]
                .into_iter()
                .find(|it| state[it].get(name).is_some());
            return Err(match within {
                Some(part) => format!("has .{path}, which should start .{part}.{name}"),
                None => format!(
                    "has .{path}, and there is no {name}; there are {}",
                    known.join(", ")
                ),
            });
        }
    }
    Ok(())
}
