//! Finds the misspelt names in a condition. In jq a misspelt field is null, which is less than any
//! number, and a misspelt kind equals nothing. Either would silently give a wrong answer.
//!
//! The [`Shape`] of the input is followed through the syntax tree. Past anything that is not
//! understood here the shape is unknown, and every name passes.

use std::cell::OnceCell;
use std::rc::Rc;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{self, BinaryOp};
use jaq_core::ops::Cmp;
use jaq_core::path::{Part, Path};

use crate::names::{Names, Shape};

type Term<'a> = parse::Term<&'a str>;
type Pattern<'a> = parse::Pattern<&'a str>;
/// The shape of a term's results, or an error message that follows "the condition ...".
type Checked = Result<Shape, String>;

pub fn check_names(code: &str, names: &Names) -> Result<(), String> {
    let scope = Scope {
        subject: &names.subject,
        innermost: None,
    };
    match jaq_core::load::parse(code, |parser| parser.term()) {
        Some(term) => scope.check(&term, &names.subject).map(drop),
        None => Ok(()),
    }
}

/// The variables and the filters that the condition has defined around a term.
#[derive(Clone)]
struct Scope<'a> {
    subject: &'a Shape,
    innermost: Option<Rc<Binding<'a>>>,
}

struct Binding<'a> {
    name: &'a str,
    arity: usize,
    meaning: Meaning<'a>,
    outer: Scope<'a>,
}

enum Meaning<'a> {
    Known(Shape),
    /// A `def`, with the cached shape of its result when it is applied to the subject.
    Filter(&'a parse::Def<&'a str>, OnceCell<Checked>),
}

impl<'a> Scope<'a> {
    fn with(&self, name: &'a str, arity: usize, meaning: Meaning<'a>) -> Self {
        let binding = Binding {
            name,
            arity,
            meaning,
            outer: self.clone(),
        };
        Self {
            subject: self.subject,
            innermost: Some(Rc::new(binding)),
        }
    }

    fn find(&self, name: &str, arity: usize) -> Option<&Binding<'a>> {
        std::iter::successors(self.innermost.as_deref(), |it| {
            it.outer.innermost.as_deref()
        })
        .find(|it| it.name == name && it.arity == arity)
    }

    fn check(&self, term: &'a Term<'a>, input: &Shape) -> Checked {
        match term {
            Term::Id => return Ok(input.clone()),
            Term::Var(name) => return self.call(name, &[], input),
            Term::Call(name, arguments) => return self.call(name, arguments, input),
            Term::Path(start, path) => return self.path(start, path, input),
            Term::BinOp(left, operator, right) => return self.binary(left, operator, right, input),
            Term::Arr(Some(items)) => return self.check(items, input).map(Shape::list),
            Term::Label(_, body) | Term::TryCatch(body, None) => return self.check(body, input),
            Term::Def(definitions, body) => {
                let scope = definitions.iter().fold(self.clone(), |scope, it| {
                    scope.with(it.name, it.args.len(), Meaning::Filter(it, OnceCell::new()))
                });
                return scope.check(body, input);
            }
            Term::IfThenElse(branches, otherwise) => {
                let mut results = Vec::new();
                for (test, result) in branches {
                    self.check(test, input)?;
                    results.push(self.check(result, input)?);
                }
                results.push(self.check(otherwise.as_deref().unwrap_or(&Term::Id), input)?);
                return Ok(Shape::either(results));
            }
            Term::Neg(inner) | Term::TryCatch(inner, Some(_)) => _ = self.check(inner, input)?,
            Term::Str(_, parts) => {
                for part in parts {
                    if let StrPart::Term(inner) = part {
                        self.check(inner, input)?;
                    }
                }
            }
            Term::Obj(entries) => {
                for (key, value) in entries {
                    self.check(value.as_ref().unwrap_or(key), input)?;
                }
            }
            Term::Fold(_, items, pattern, arguments) => {
                let inner = self.bind(pattern, self.check(items, input)?)?;
                if let [start, steps @ ..] = &arguments[..] {
                    self.check(start, input)?;
                    inner.check_all(steps, &Shape::Unknown)?;
                }
            }
            Term::Recurse | Term::Num(_) | Term::Arr(None) | Term::Break(_) => {}
        }
        Ok(Shape::Unknown)
    }

    fn check_all(&self, terms: &'a [Term<'a>], input: &Shape) -> Checked {
        for term in terms {
            self.check(term, input)?;
        }
        Ok(Shape::Unknown)
    }

    fn path(&self, start: &'a Term<'a>, path: &'a Path<Term<'a>>, input: &Shape) -> Checked {
        let mut shape = self.check(start, input)?;
        let mut written = String::new();
        for (part, _) in &path.0 {
            shape = match part {
                Part::Index(key) if text_of(key).is_some() => {
                    let key = text_of(key).unwrap_or_default();
                    written += &format!(".{key}");
                    self.field(&shape, key, &written)?
                }
                Part::Index(key) => {
                    self.check(key, input)?;
                    written += "[]";
                    shape.values()
                }
                Part::Range(None, None) => {
                    written += "[]";
                    shape.values()
                }
                Part::Range(..) => Shape::Unknown,
            };
        }
        Ok(shape)
    }

    fn field(&self, shape: &Shape, key: &str, written: &str) -> Checked {
        shape.field(key).map_err(|misspelt| {
            let has_it = |part: &&str| shape.field(part).is_ok_and(|it| it.field(key).is_ok());
            let part = ["live", "flags"].into_iter().find(has_it);
            match part.filter(|_| shape.is_same_object(self.subject)) {
                Some(part) => format!("has {written}, which should start .{part}.{key}"),
                None => format!("has {written}, and {misspelt}"),
            }
        })
    }

    fn binary(
        &self,
        left: &'a Term<'a>,
        operator: &'a BinaryOp<&'a str>,
        right: &'a Term<'a>,
        input: &Shape,
    ) -> Checked {
        let both = || Ok::<_, String>([self.check(left, input)?, self.check(right, input)?]);
        match operator {
            BinaryOp::Pipe(None) => self.check(right, &self.check(left, input)?),
            BinaryOp::Pipe(Some(pattern)) => {
                let scope = self.bind(pattern, self.check(left, input)?)?;
                scope.check(right, input)
            }
            BinaryOp::Comma | BinaryOp::Alt => both().map(Shape::either),
            BinaryOp::Cmp(Cmp::Eq | Cmp::Ne) => {
                let [left_shape, right_shape] = both()?;
                check_compared(&left_shape, right)?;
                check_compared(&right_shape, left)?;
                Ok(Shape::Scalar)
            }
            BinaryOp::Cmp(_) | BinaryOp::And | BinaryOp::Or => both().map(|_| Shape::Scalar),
            BinaryOp::Math(_) => both().map(|_| Shape::Unknown),
            // An assignment may make a field that was not there.
            BinaryOp::Assign | BinaryOp::Update | BinaryOp::UpdateMath(_) | BinaryOp::UpdateAlt => {
                Ok(Shape::Unknown)
            }
        }
    }

    fn bind(&self, pattern: &'a Pattern<'a>, shape: Shape) -> Result<Self, String> {
        match pattern {
            Pattern::Var(name) => Ok(self.with(name, 0, Meaning::Known(shape))),
            Pattern::Arr(items) => (items.iter())
                .try_fold(self.clone(), |scope, item| scope.bind(item, shape.values())),
            Pattern::Obj(entries) => {
                entries
                    .iter()
                    .try_fold(self.clone(), |scope, (key, value)| {
                        let field = |key| self.field(&shape, key, &format!(".{key}"));
                        scope.bind(value, text_of(key).map_or(Ok(Shape::Unknown), field)?)
                    })
            }
        }
    }

    fn call(&self, name: &str, arguments: &'a [Term<'a>], input: &Shape) -> Checked {
        let Some(binding) = self.find(name, arguments.len()) else {
            return self.call_built_in(name, arguments, input);
        };
        self.check_all(arguments, &Shape::Unknown)?;
        match &binding.meaning {
            Meaning::Known(shape) => Ok(shape.clone()),
            // On anything but the subject, a filter may be meant for values of several types.
            Meaning::Filter(..) if !input.is_same_object(self.subject) => Ok(Shape::Unknown),
            Meaning::Filter(definition, result) => {
                let unknown = || Meaning::Known(Shape::Unknown);
                let mut scope = binding.outer.with(binding.name, binding.arity, unknown());
                for parameter in &definition.args {
                    scope = scope.with(parameter, 0, unknown());
                    scope = scope.with(parameter.trim_start_matches('$'), 0, unknown());
                }
                result
                    .get_or_init(|| scope.check(&definition.body, input))
                    .clone()
            }
        }
    }

    fn call_built_in(&self, name: &str, arguments: &'a [Term<'a>], input: &Shape) -> Checked {
        match (name, arguments) {
            ("values" | "objects" | "arrays" | "strings" | "sort" | "reverse" | "unique", []) => {
                Ok(input.clone())
            }
            ("first" | "last" | "min" | "max", []) => Ok(input.values()),
            ("select", [test]) => self.check(test, input).map(|_| input.clone()),
            ("first" | "last", [items]) | ("limit" | "skip" | "nth", [_, items]) => {
                self.check(items, input)
            }
            ("map", [each]) => self.check(each, &input.values()).map(Shape::list),
            ("sort_by" | "unique_by", [key]) => {
                self.check(key, &input.values()).map(|_| input.clone())
            }
            ("min_by" | "max_by", [key]) => {
                self.check(key, &input.values()).map(|_| input.values())
            }
            ("any" | "all" | "group_by" | "map_values", [_]) => {
                self.check_all(arguments, &input.values())
            }
            ("any" | "all", [items, test]) => self
                .check(test, &self.check(items, input)?)
                .map(|_| Shape::Scalar),
            ("has", [key]) if text_of(key).is_some() => {
                let key = text_of(key).unwrap_or_default();
                self.field(input, key, &format!(".{key}"))
                    .map(|_| Shape::Scalar)
            }
            ("has" | "isempty" | "add" | "range" | "index" | "contains" | "inside" | "in", _) => {
                self.check_all(arguments, input)
            }
            _ => self.check_all(arguments, &Shape::Unknown),
        }
    }
}

/// Checks that each string literal in `term`, as in `("a", "b")`, is a value that `shape` can have.
fn check_compared(shape: &Shape, term: &Term<'_>) -> Result<(), String> {
    if let Term::BinOp(left, BinaryOp::Comma, right) = term {
        return check_compared(shape, left).and_then(|()| check_compared(shape, right));
    }
    text_of(term).map_or(Ok(()), |text| {
        let checked = shape.check_text(text);
        checked.map_err(|misspelt| format!("compares with a name, and {misspelt}"))
    })
}

/// Returns the text of a string literal that has no escapes and no interpolation.
pub fn text_of<'a>(term: &Term<'a>) -> Option<&'a str> {
    match term {
        Term::Str(None, parts) => match parts[..] {
            [StrPart::Str(text)] => Some(text),
            _ => None,
        },
        _ => None,
    }
}
