//! An item's name as it was typed.

use sunstone_plugin::erased::AnyState;

/// Returns the name that the game has for it, whatever its case and its spaces.
pub fn resolve(state: &dyn AnyState, written: &str) -> Option<String> {
    [written.to_owned(), plain(written)]
        .into_iter()
        .find(|it| state.holders(it).is_some())
}

fn plain(written: &str) -> String {
    Vec::from_iter(written.to_lowercase().split_whitespace()).join("_")
}

/// Returns an item whose name is one slip of the fingers away. A game does not list the items that nobody holds, so each such name is tried.
pub fn nearest(state: &dyn AnyState, written: &str) -> Option<String> {
    let letters = Vec::from_iter(plain(written).chars().take(100));
    let mut near = Vec::new();
    for at in 0..=letters.len() {
        let (before, after) = letters.split_at(at);
        let rest = after.get(1..).unwrap_or_default();
        if let [first, second, rest @ ..] = after {
            near.push([before, &[*second, *first], rest].concat());
        }
        near.push([before, rest].concat());
        for letter in ('a'..='z').chain(['_']) {
            near.extend([after, rest].map(|it| [before, &[letter], it].concat()));
        }
    }
    near.into_iter()
        .map(String::from_iter)
        .find(|it| state.holders(it).is_some())
}
