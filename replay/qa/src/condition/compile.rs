//! Turns a condition's text into a filter that jaq can run.

use jaq_core::data::JustLut;
use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::{self, Arena, File, Lexer, Loader};
use jaq_core::{Compiler, Filter};
use jaq_json::Val;

use super::limits::{Limit, NESTING, TEXT_BYTES};

/// Compiles a condition. An error is a message that follows "the condition ...".
pub fn compile(code: &str) -> Result<Filter<JustLut<Val>>, String> {
    if code.len() > TEXT_BYTES {
        return Err(Limit::Length.to_string());
    }
    if Lexer::new(code)
        .lex()
        .is_ok_and(|it| nesting(&it) > NESTING)
    {
        return Err(Limit::Nesting.to_string());
    }
    let at = |rest: &str| match rest {
        "" => "at its end".to_owned(),
        rest => format!("at {:?}", rest.chars().take(20).collect::<String>()),
    };
    let (arena, file) = (Arena::default(), File { code, path: () });
    let definitions = jaq_core::defs()
        .chain(jaq_std::defs())
        .chain(jaq_json::defs())
        .chain(
            load::parse(include_str!("functions.jq"), |it| it.defs())
                .into_iter()
                .flatten(),
        );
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

/// Returns the greatest depth of nested brackets.
fn nesting(tokens: &[Token<&str>]) -> usize {
    let of_part = |part: &StrPart<&str, Token<&str>>| match part {
        StrPart::Term(block) => nesting(std::slice::from_ref(block)),
        StrPart::Str(_) | StrPart::Char(_) => 0,
    };
    let of_token = |token: &Token<&str>| match &token.1 {
        Tok::Block(within) => 1 + nesting(within),
        Tok::Str(parts) => parts.iter().map(of_part).max().unwrap_or(0),
        _ => 0,
    };
    tokens.iter().map(of_token).max().unwrap_or(0)
}
