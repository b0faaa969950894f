//! The source itself: each layer imports only those below it, and what is frozen calls nothing that may change.

use std::path::{Path, PathBuf};

/// From the bottom up.
const LAYERS: [&str; 6] = [
    "values",
    "content",
    "frozen",
    "generator",
    "systems",
    "bots",
];

/// Each source file under a folder, without its comments and its tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|it| it == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|it| *it != "mod tests {");
            let code: Vec<_> = lines
                .filter(|it| !it.trim_start().starts_with("//"))
                .collect();
            found.push((path, code.join("\n")));
        }
    }
    found
}

fn layer(name: &str) -> Vec<(PathBuf, String)> {
    let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name));
    assert!(files.len() > 1, "{name}");
    files
}

#[test]
fn each_layer_imports_only_downward() {
    for (level, name) in LAYERS.iter().enumerate() {
        for (path, code) in layer(name) {
            for (at, _) in code.match_indices("crate::") {
                let rest = &code[at + "crate::".len()..];
                let is_allowed = LAYERS[..=level].iter().any(|it| rest.starts_with(it));
                assert!(
                    is_allowed,
                    "{path:?} uses crate::{}",
                    rest.lines().next().unwrap()
                );
            }
            // So many `super`s would lead out of the layer, past the check above.
            let depth = path.iter().rev().position(|it| it == *name).unwrap()
                - usize::from(path.ends_with("mod.rs"));
            assert!(
                !code.contains(&"super::".repeat(depth + 1)),
                "{path:?} leaves its layer by `super`"
            );
        }
    }
}

#[test]
fn what_is_frozen_reads_no_default_and_no_table() {
    let tables = [
        "Ore", "Prop", "Context", "Spoil", "Supply", "Token", "Beacon", "Dressing",
    ];
    let lists = tables.map(|it| format!("{it}::ALL"));
    let rows = [
        ".row()",
        "ROWS",
        "Tuning::default",
        ".purpose()",
        ".is_metal()",
        ".is_gem()",
        ".radius()",
    ];
    for (path, code) in layer("frozen") {
        for word in lists.iter().map(String::as_str).chain(rows) {
            assert!(!code.contains(word), "{path:?} uses {word}");
        }
    }
}
