//! Formats a log's provenance as JSON and as text, for the commands that summarise a save.

use serde_json::{Value, json};
use sunstone_engine::{Grant, TakenGrant};
use sunstone_plugin::describe::grant_data;
use sunstone_signing::Trusted;
use sunstone_signing::grants::{self, Check, Checked};
use sunstone_store::{Archive, Origin, Provenance, Stretch};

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

/// A log's provenance, with each of its grants checked.
pub struct History<'a> {
    provenance: &'a Provenance,
    pub grants: Vec<(&'a TakenGrant, Checked)>,
}

impl<'a> History<'a> {
    /// The log is read only if there is a grant, to see whether that was made for it. If it cannot be, none counts as trusted.
    pub fn of(
        provenance: &'a Provenance,
        log: Option<&Archive>,
        trusted: Option<&Trusted>,
    ) -> Self {
        let first_known = provenance.origin.parent.map_or(0, |it| it.records);
        let check = |taken: &'a TakenGrant| {
            // Like all else before a base, that is taken on trust.
            let is_before_the_base = provenance.origin.has_base
                && (taken.grant.records < first_known || taken.tick <= provenance.origin.tick);
            let is_for_it = if is_before_the_base {
                Some(true)
            } else {
                log.and_then(|it| grants::is_for(&taken.grant, it).ok())
            };
            (
                taken,
                Checked::of(
                    &taken.grant,
                    is_for_it != Some(false),
                    trusted.filter(|_| is_for_it.is_some()),
                ),
            )
        };
        Self {
            provenance,
            grants: provenance.grants.iter().map(check).collect(),
        }
    }

    /// Adds the fields `base`, `synthetic`, `standard`, `editions` and `grants` to a result.
    pub fn add_json(&self, result: &mut Value) {
        let provenance = self.provenance;
        let edition =
            |it: &Stretch| json!({ "from": it.from, "rules": it.rules, "tuning": tuning_name(it) });
        result["base"] = base_json(provenance.origin);
        result["synthetic"] = provenance.origin.is_synthetic.into();
        result["standard"] = provenance.is_standard().into();
        result["editions"] = provenance.stretches.iter().map(edition).collect();
        result["grants"] = self
            .grants
            .iter()
            .map(|(taken, checked)| grant_json(taken, checked))
            .collect();
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = lines(self.provenance);
        for (TakenGrant { tick, grant, .. }, checked) in &self.grants {
            lines.extend([
                format!("GRANT at {tick}: {}", describe_grant(grant)),
                format!("  {}", checked.describe()),
            ]);
        }
        lines
    }

    /// Returns its lines as one indented text, to go under a save's verdict.
    pub fn indented(&self) -> String {
        self.lines()
            .iter()
            .map(|line| format!("\n  {line}"))
            .collect()
    }
}

pub fn grant_json(TakenGrant { tick, grant, .. }: &TakenGrant, checked: &Checked) -> Value {
    let mut json = grant_data(grant);
    let more = json!({
        "made_at": grant.made_at, "tick": tick, "time": tick.to_string(),
        "trusted": checked.check == Check::Trusted, "check": checked.check, "key": checked.key, "signer": checked.signer,
    });
    more.as_object()
        .into_iter()
        .flatten()
        .for_each(|(name, value)| json[name] = value.clone());
    json
}

/// On one line, whatever its texts hold.
pub fn describe_grant(grant: &Grant) -> String {
    let ticket = Some(&grant.ticket)
        .filter(|it| !it.is_empty())
        .map(|it| format!(", ticket {it:?}"));
    format!(
        "{}, from {:?} for {:?}{}",
        grants::describe(&grant.gift).escape_debug(),
        grant.by,
        grant.reason,
        ticket.unwrap_or_default()
    )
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
