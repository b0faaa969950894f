//! The inbox as text and as JSON.

use anyhow::Result;
use serde_json::{Value, json};
use sunstone_plugin::describe::counted;
use sunstone_qa::differences::cut;
use sunstone_qa::pages::GroupView;
use sunstone_qa::triage::{Inbox, Listed};

use super::html::Folder;
use crate::output::{self, Output};

/// How many of each list a person is shown, and how much of each note.
const SHOWN: usize = 3;
const SHOWN_INPUTS: usize = 8;
const LONGEST_NOTE: usize = 160;

fn names<'a>(reports: &[&'a Listed]) -> Vec<&'a str> {
    reports.iter().map(|it| it.name.as_str()).collect()
}

fn quoted(note: &str) -> String {
    format!(
        "{:?}",
        cut(
            Vec::from_iter(note.split_whitespace()).join(" "),
            LONGEST_NOTE
        )
    )
}

fn first_few(mut items: Vec<String>, most: usize) -> Vec<String> {
    if items.len() > most + 1 {
        let more = items.drain(most..).len();
        items.push(format!("and {more} more"));
    }
    items
}

pub fn print(
    inbox: &Inbox<'_>,
    groups: &[GroupView<'_>],
    (site, lists_all): (Option<&Folder>, bool),
    out: &mut Output,
) -> Result<()> {
    for view in groups {
        out.result(&group_json(view, site), || describe_group(view, site))?;
    }
    if !inbox.places.is_empty() {
        out.narrate("With only a note:")?;
    }
    for ((game, place), reports) in inbox
        .places
        .iter()
        .filter(|_| lists_all || !out.is_json())
        .collect::<Vec<_>>()
    {
        let notes = Vec::from_iter(reports.iter().map(|it| &it.examined.note));
        let line = json!({ "game": game, "place": place, "count": reports.len(), "saves": names(reports), "notes": notes });
        let notes = reports
            .iter()
            .map(|it| format!("\n    {} in {:?}", quoted(&it.examined.note), it.name));
        out.result(&line, || {
            format!("  {place} of {game}{}", notes.collect::<String>())
        })?;
    }
    out.flush()?;
    for (report, why) in &inbox.unread {
        output::note(format_args!("{:?}: {why}", report.name));
        if lists_all && out.is_json() {
            out.result(
                &json!({ "ok": false, "error": why, "save": report.name }),
                String::new,
            )?;
        }
    }
    Ok(())
}

fn group_json(
    GroupView {
        group,
        reproduction,
        ..
    }: &GroupView<'_>,
    site: Option<&Folder>,
) -> Value {
    let counts = |counts: Vec<(&str, usize)>| Value::from_iter(counts);
    let file = |extension| {
        site.map(|it| {
            it.reproduction(&group.finding.signature, extension)
                .to_string_lossy()
                .into_owned()
        })
    };
    json!({
        "signature": group.finding.signature,
        "count": group.reports.len(),
        "saves": names(&group.reports),
        "game": group.game,
        "kind": group.finding.kind,
        "problem": group.finding.problem,
        "builds": counts(group.builds()),
        "places": counts(group.places()),
        "notes": Vec::from_iter(group.notes().iter().map(|it| it.0)),
        "in_this_build": reproduction.and_then(|it| it.still),
        "reproduction": reproduction.map(|it| json!({
            "location": it.location,
            "count": it.count,
            "inputs": it.inputs,
            "bundle": file("sunlog"),
            "scenario": it.scenario.as_ref().and(file("toml")),
        })),
    })
}

fn describe_group(
    GroupView {
        group,
        reproduction,
        ..
    }: &GroupView<'_>,
    site: Option<&Folder>,
) -> String {
    let counts = |counts: Vec<(&str, usize)>| {
        let counts = first_few(
            counts
                .iter()
                .map(|(text, count)| format!("{text} ×{count}"))
                .collect(),
            2 * SHOWN,
        )
        .join(", ");
        Vec::from_iter((!counts.is_empty()).then_some(counts))
    };
    let finding = group.finding;
    let still = match reproduction.and_then(|it| it.still) {
        Some(true) => "still has it",
        Some(false) => "does not have it",
        None => "cannot be told from the log",
    };
    let location = reproduction
        .and_then(|it| it.location.as_ref())
        .map(|it| format!(", at {it}"))
        .unwrap_or_default();
    let inputs = reproduction
        .filter(|it| it.scenario.is_some())
        .map(|it| match it.count {
            0 => vec!["no input, only time".to_owned()],
            _ => first_few(it.inputs.clone(), SHOWN_INPUTS),
        });
    let extension = reproduction.map(|it| {
        if it.scenario.is_some() {
            "toml"
        } else {
            "sunlog"
        }
    });
    let file = site
        .zip(extension)
        .map(|(site, it)| format!("{:?}", site.reproduction(&finding.signature, it)));
    let rows = [
        ("one case", finding.details.clone()),
        ("this build", vec![format!("{still}{location}")]),
        ("builds", counts(group.builds())),
        ("places", counts(group.places())),
        (
            "notes",
            first_few(group.notes().iter().map(|it| quoted(it.0)).collect(), SHOWN),
        ),
        ("it takes", inputs.unwrap_or_default()),
        ("reproduce", Vec::from_iter(file)),
        (
            "saves",
            first_few(
                group
                    .reports
                    .iter()
                    .map(|it| format!("{:?}", it.name))
                    .collect(),
                SHOWN,
            ),
        ),
    ];
    let rows = rows
        .iter()
        .filter(|it| !it.1.is_empty())
        .map(|(name, lines)| format!("  {name:<12}{}\n", lines.join("\n              ")));
    format!(
        "{}, {}\n  {} in {}: {}\n{}",
        finding.signature,
        counted(group.reports.len() as u64, "report"),
        finding.kind.describe(),
        group.game,
        finding.problem.replace('\n', "\n    "),
        rows.collect::<String>()
    )
}

pub fn summary(inbox: &Inbox<'_>, [all, new]: [usize; 2], site: Option<&Folder>) -> String {
    let pages = match site {
        Some(site) => format!("\nThe pages start at {:?}.", site.index()),
        None if inbox.groups.is_empty() => String::new(),
        None => "\n--html DIR writes pages, and each group's reproduction.".to_owned(),
    };
    format!(
        "{}{}, {new} of them new: {} with {}, {} with only a note, {} healthy, {} could not be read{pages}",
        if inbox.places.is_empty() { "" } else { "\n" },
        counted(all as u64, "save"),
        inbox
            .groups
            .iter()
            .map(|it| it.reports.len())
            .sum::<usize>(),
        counted(inbox.groups.len() as u64, "fault"),
        inbox.places.iter().map(|it| it.1.len()).sum::<usize>(),
        inbox.healthy,
        inbox.unread.len(),
    )
}
