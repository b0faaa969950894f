//! The page of one fault.

use maud::{Markup, html};
use sunstone_plugin::describe::counted;

use super::{GroupView, Site, Status, foreign, kind_chip, more, tallies};
use crate::triage::Reproduction;

const NOTES_LISTED: usize = 12;

pub fn group(site: &Site<'_>, view: &GroupView<'_>) -> Markup {
    let (group, finding, notes) = (view.group, view.group.finding, view.group.notes());
    let body = html! {
        p .crumbs { (kind_chip(finding.kind)) code .muted { (finding.signature) } (view.chips()) }
        h1 .problem { (foreign(&finding.problem)) }
        div .columns {
            section .card {
                h2 { "What is known" }
                dl {
                    dt { "Game" } dd { (foreign(group.game)) }
                    dt { "Reports" } dd { (group.reports.len()) }
                    dt { "Builds" } dd { (tallies(&group.builds(), 20)) }
                    dt { "Places" } dd { (tallies(&group.places(), 20)) }
                    @if let Some(location) = view.reproduction.and_then(|it| it.location.as_ref()) { dt { "Source" } dd { code { (foreign(location)) } } }
                    dt { "One case" } dd { @for line in &finding.details { div { code { (foreign(line)) } } } }
                }
                @if let Some(status) = &view.status { (marking(status)) }
            }
            section .card #reproduction {
                h2 { "To reproduce it" }
                @match view.reproduction {
                    Some(it) => (reproduction(it, &finding.signature)),
                    None => p .muted { "No reproduction could be made. Its reports are below." },
                }
            }
        }
        @if !notes.is_empty() {
            h2 { "What the players say" }
            div .places { @for (note, count) in notes.iter().take(NOTES_LISTED) {
                blockquote .card .row { (foreign(note)) @if *count > 1 { " " small .muted { "×" (count) } } }
            } }
            (more(notes.len(), NOTES_LISTED))
        }
        div .top { h2 { "Reports" } input #filter type="search" placeholder="Filter" aria-label="Filter this page" autocomplete="off"; }
        (site.reports(&group.reports))
    };
    site.page(&finding.signature, body)
}

fn reproduction(reproduction: &Reproduction, signature: &str) -> Markup {
    let Reproduction {
        count,
        inputs,
        scenario,
        ..
    } = reproduction;
    let [bundle, script] = ["sunlog", "toml"].map(|it| format!("{signature}.{it}"));
    html! {
        @match (scenario, count) {
            (Some(_), 0) => p { "From a saved state it takes no input, only time." },
            (Some(_), _) => p { "From a saved state it takes " (counted(*count as u64, "input")) ":" },
            (None, _) => p { "There is nothing for this build to shrink, so this is the last five seconds of one report." },
        }
        @if !inputs.is_empty() { pre { @for line in inputs { (foreign(line)) "\n" } } (more(*count, inputs.len())) }
        p .actions {
            a .button href=(bundle) download { "The log" }
            @if scenario.is_some() { a .button href=(script) download { "The scenario" } }
        }
        p .muted {
            @match scenario {
                Some(_) => { "Keep the two in one folder, and give the scenario to the tool's " code { "run" } "." },
                None => { "Open it in the viewer, or give it to the tool's " code { "verify" } "." },
            }
        }
    }
}

fn marking(status: &Status) -> Markup {
    html! {
        form .marking method="post" action="./mark" {
            @match status {
                Status::Fixed { build, by } => {
                    p { (foreign(by)) " marked it as fixed in " (foreign(build)) ". It reopens if that build or a later one sends it." }
                    button { "Reopen" }
                },
                _ => {
                    @if let Status::Reopened { build, sent_by } = status {
                        p .bad { "It was marked as fixed in " (foreign(build)) ", and " (foreign(sent_by)) " has sent it." }
                    }
                    input #build name="build" placeholder="The build, such as 1.4.0"
                        aria-label="The build that it is fixed in" maxlength="80" required pattern=".*\\S.*";
                    button { "Mark as fixed" }
                },
            }
        }
    }
}
