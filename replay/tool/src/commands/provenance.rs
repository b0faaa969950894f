//! Formats a log's provenance as JSON and as text, for the commands that summarise a save.

use serde_json::{Value, json};
use sunstone_store::{Origin, Provenance, Stretch};

fn tuning_name(stretch: &Stretch) -> &'static str {
    if stretch.has_default_tuning {
        "default"
    } else {
        "custom"
    }
}

pub fn base_json(origin: Origin) -> Value {
    let parent = origin
        .parent
        .map(|it| json!({ "records": it.records, "head": it.head }));
    json!(origin.has_base.then(
        || json!({ "tick": origin.tick, "synthetic": origin.is_synthetic, "parent": parent })
    ))
}

/// Adds the fields `base`, `synthetic`, `standard` and `editions` to a result.
pub fn add_json(result: &mut Value, provenance: &Provenance) {
    let edition =
        |it: &Stretch| json!({ "from": it.from, "rules": it.rules, "tuning": tuning_name(it) });
    result["base"] = base_json(provenance.origin);
    result["synthetic"] = provenance.origin.is_synthetic.into();
    result["standard"] = provenance.is_standard().into();
    result["editions"] = provenance.stretches.iter().map(edition).collect();
}

/// Returns lines that describe a base, a changed start, a custom tuning or an upgrade, if there is
/// any.
pub fn lines(provenance: &Provenance) -> Vec<String> {
    let Provenance {
        origin, stretches, ..
    } = provenance;
    let start = format!(
        "starts at a base at {} (tick {})",
        origin.tick, origin.tick.0
    );
    let mut lines = Vec::from_iter(match (origin.has_base, origin.is_synthetic) {
        (true, true) => Some(format!(
            "SYNTHETIC: it {start} that a scenario or `shrink` made, so it is no record of real play"
        )),
        (true, false) => Some(format!("trimmed: it {start}, which is taken on trust")),
        (false, _) => provenance
            .has_other_start
            .then(|| "it starts from a state that this build's `start` does not give".to_owned()),
    });
    let has_custom = stretches.iter().any(|it| !it.has_default_tuning);
    if has_custom {
        lines.push("NOT STANDARD: it has been played with a custom tuning".to_owned());
    }
    if has_custom || stretches.len() > 1 {
        lines.extend(stretches.iter().map(|it| {
            let from = it
                .from
                .map_or("before the base".to_owned(), |it| format!("from {it}"));
            format!("{from}: rules {}, {} tuning", it.rules, tuning_name(it))
        }));
    }
    lines
}

/// Returns [`lines`] as one indented text, to go under a save's verdict.
pub fn indented(provenance: &Provenance) -> String {
    (lines(provenance).iter().map(|line| format!("\n  {line}"))).collect()
}
