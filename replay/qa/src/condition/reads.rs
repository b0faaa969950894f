//! Finds which parts of its input a condition can read, so that it is given no others, and is not asked again about the same ones.
//!
//! A term can reach the input only through `.`, since all that is put in a variable counts as read. So for any term that is
//! not understood here, it is safe to say that it reads the whole of its `.`.

use std::collections::BTreeSet;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{self, BinaryOp};
use jaq_core::path::Part;
use sunstone_plugin::walk::PathRead;

use super::check_names::text_of;

/// Past these, the whole is taken to be read. They bound the work here, and the size of a `Selection`.
const MOST_PATHS: usize = 200;
const MOST_KEYS: usize = 6;

pub const RECORD_FIELDS: [&str; 8] = [
    "seq", "tick", "place", "record", "kind", "data", "seed", "rules",
];

type Term<'a> = parse::Term<&'a str>;

/// The parts of the input that a term's results can be. A result that is worked out from them is none.
type Origins = BTreeSet<Vec<Option<String>>>;

#[derive(Default)]
struct Reads(BTreeSet<PathRead>);

pub fn reads(code: &str) -> Vec<PathRead> {
    let (mut reads, input) = (Reads::default(), Origins::from([Vec::new()]));
    match jaq_core::load::parse(code, |parser| parser.term()) {
        Some(term) => reads.use_up(&term, &input),
        None => reads.note(&input, true),
    }
    if reads.0.len() <= MOST_PATHS && !reads.0.iter().any(|it| it.is_whole && it.keys.is_empty()) {
        return reads.0.into_iter().collect();
    }
    // The state is most of the work, so a part of it is there only if the condition names it.
    let parts = ["live", "flags", "masks"]
        .into_iter()
        .filter(|it| code.contains(it) || code.contains(".."));
    let whole = |field: &str| PathRead {
        keys: vec![Some(field.to_owned())],
        is_whole: true,
    };
    RECORD_FIELDS.into_iter().chain(parts).map(whole).collect()
}

impl Reads {
    fn note(&mut self, origins: &Origins, is_whole: bool) {
        self.0.extend(origins.iter().map(|keys| PathRead {
            keys: keys.clone(),
            is_whole,
        }));
    }

    /// Notes that all of a term's results are looked at.
    fn use_up(&mut self, term: &Term<'_>, input: &Origins) {
        let results = self.follow(term, input);
        self.note(&results, true);
    }

    fn descend(&mut self, from: Origins, key: Option<&str>) -> Origins {
        // Even `.[]` on the input itself must not bring in a part of the state that is not named.
        let is_too_far = |it: &Vec<_>| it.len() == MOST_KEYS || (it.is_empty() && key.is_none());
        if from.len() > MOST_PATHS || from.iter().any(is_too_far) {
            self.note(&from, true);
            return Origins::new();
        }
        let below = from
            .into_iter()
            .map(|keys| [keys, vec![key.map(str::to_owned)]].concat())
            .collect();
        self.note(&below, false);
        below
    }

    fn follow(&mut self, term: &Term<'_>, input: &Origins) -> Origins {
        match term {
            Term::Id => return input.clone(),
            Term::Path(start, path) => {
                let start = self.follow(start, input);
                return path
                    .0
                    .iter()
                    .fold(start, |from, (part, _)| self.index(from, part, input));
            }
            Term::BinOp(left, operator, right) => return self.binary(left, operator, right, input),
            Term::Call(name, arguments) => return self.call(name, arguments, input),
            Term::TryCatch(body, None) => return self.follow(body, input),
            Term::IfThenElse(branches, otherwise) => {
                let mut results = self.follow(otherwise.as_deref().unwrap_or(&Term::Id), input);
                for (test, result) in branches {
                    self.use_up(test, input);
                    results.extend(self.follow(result, input));
                }
                return results;
            }
            Term::Arr(Some(inner)) | Term::Neg(inner) => self.use_up(inner, input),
            Term::Str(_, parts) => {
                for part in parts {
                    if let StrPart::Term(inner) = part {
                        self.use_up(inner, input);
                    }
                }
            }
            Term::Num(_) | Term::Var(_) | Term::Arr(None) => {}
            _ => self.note(input, true),
        }
        Origins::new()
    }

    fn index(&mut self, from: Origins, part: &Part<Term<'_>>, input: &Origins) -> Origins {
        match part {
            Part::Index(key) => {
                self.use_up(key, input);
                self.descend(from, text_of(key))
            }
            Part::Range(None, None) => self.descend(from, None),
            Part::Range(start, end) => {
                start
                    .iter()
                    .chain(end)
                    .for_each(|it| self.use_up(it, input));
                self.note(&from, true);
                Origins::new()
            }
        }
    }

    fn binary(
        &mut self,
        left: &Term<'_>,
        operator: &BinaryOp<&str>,
        right: &Term<'_>,
        input: &Origins,
    ) -> Origins {
        match operator {
            BinaryOp::Pipe(None) => {
                let middle = self.follow(left, input);
                return self.follow(right, &middle);
            }
            BinaryOp::Pipe(Some(_)) => {
                self.use_up(left, input);
                return self.follow(right, input);
            }
            BinaryOp::Comma => return &self.follow(left, input) | &self.follow(right, input),
            BinaryOp::Alt | BinaryOp::And | BinaryOp::Or | BinaryOp::Math(_) | BinaryOp::Cmp(_) => {
                self.use_up(left, input);
                self.use_up(right, input);
            }
            _ => self.note(input, true),
        }
        Origins::new()
    }

    /// These names mean what they always do, since nothing inside a `def` comes here.
    fn call(&mut self, name: &str, arguments: &[Term<'_>], input: &Origins) -> Origins {
        match (name, arguments) {
            ("true" | "false" | "null" | "empty", []) => {}
            ("select", [test]) => {
                self.use_up(test, input);
                return input.clone();
            }
            ("first" | "last", [items]) => return self.follow(items, input),
            ("isempty", [items]) => _ = self.follow(items, input),
            ("has", [key]) if text_of(key).is_some() => {
                _ = self.descend(input.clone(), text_of(key))
            }
            ("any" | "all" | "map", [each]) => {
                let items = self.descend(input.clone(), None);
                self.use_up(each, &items);
            }
            ("any" | "all", [items, test]) => {
                let items = self.follow(items, input);
                self.use_up(test, &items);
            }
            ("IN", [sources, candidates]) => {
                let sources = self.follow(sources, input);
                self.note(&sources, true);
                self.use_up(candidates, input);
            }
            _ => self.note(input, true),
        }
        Origins::new()
    }
}
