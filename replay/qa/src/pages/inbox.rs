//! The inbox: faults, then notes by place, then what could not be read.

use maud::{Markup, html};
use sunstone_plugin::describe::counted;

use super::{
    GroupView, MOST_LISTED, Site, Status, foreign, kind_chip, more, outcome_chip, tallies,
};
use crate::triage::Inbox;

const NOTES_A_PLACE: usize = 50;

/// `pending` counts the reports that are still to be examined.
pub fn inbox(
    site: &Site<'_>,
    inbox: &Inbox<'_>,
    groups: &[GroupView<'_>],
    pending: usize,
) -> Markup {
    let (fixed, open): (Vec<_>, Vec<_>) = groups
        .iter()
        .partition(|it| matches!(it.status, Some(Status::Fixed { .. })));
    let figures = [
        (
            open.len(),
            if open.len() == 1 {
                "open fault"
            } else {
                "open faults"
            },
        ),
        (
            open.iter().map(|it| it.group.reports.len()).sum(),
            "with one of them",
        ),
        (
            inbox.places.iter().map(|it| it.1.len()).sum(),
            "with only a note",
        ),
        (inbox.unread.len(), "could not be read"),
    ];
    let most = inbox.groups.first().map_or(1, |it| it.reports.len());
    let body = html! {
        div .top {
            ul .figures { @for (count, words) in figures { li { strong { (count) } (words) } } }
            input #filter type="search" placeholder="Filter" aria-label="Filter this page" autocomplete="off";
        }
        @if pending > 0 {
            p #pending .notice role="status" { "Still to be examined: " (counted(pending as u64, "report")) ". " a href=(site.link("")) { "Look again" } }
        }
        h1 { "Faults" }
        @if open.is_empty() { p .empty { "No report shows a fault that is open." } } @else { (faults(site, &open, most)) }
        @if !inbox.places.is_empty() {
            h2 { "Notes, by place" }
            p .muted { "These replay exactly and break no invariant, so only the player's words say what is wrong." }
            div .places {
                @for ((game, place), reports) in inbox.places.iter().take(MOST_LISTED) {
                    section .card {
                        h3 { (foreign(place)) small { (foreign(game)) " · " (reports.len()) } }
                        @for report in reports.iter().take(NOTES_A_PLACE) {
                            a .row .item .note href=(site.link(&format!("reports/{}/", report.id))) {
                                span hidden { (foreign(place)) }
                                @match report.examined.note.as_str() {
                                    "" => span .muted { "No note" },
                                    note => span .clamp { (foreign(note)) },
                                }
                            }
                        }
                        (more(reports.len(), NOTES_A_PLACE))
                    }
                }
            }
        }
        @if !fixed.is_empty() { h2 { "Fixed" } (faults(site, &fixed, most)) }
        @if !inbox.unread.is_empty() {
            h2 { "Could not be read" }
            table { tbody {
                @for (report, why) in inbox.unread.iter().take(MOST_LISTED) {
                    tr .row {
                        td .name { a .item href=(site.link(&format!("reports/{}/", report.id))) { (foreign(&report.name)) } }
                        td { (outcome_chip(&report.examined.outcome)) }
                        td .wide { (foreign(why)) }
                    }
                }
            } }
            (more(inbox.unread.len(), MOST_LISTED))
        }
        @if inbox.healthy > 0 { p .muted .last { "Healthy, and with no note: " (counted(inbox.healthy as u64, "save")) "." } }
    };
    site.page("Inbox", body)
}

fn faults(site: &Site<'_>, groups: &[&GroupView<'_>], most: usize) -> Markup {
    html! {
        ol .faults {
            @for view in groups.iter().take(MOST_LISTED) {
                @let (group, finding) = (view.group, view.group.finding);
                li .row .card {
                    div .count { strong { (group.reports.len()) } meter max=(most) value=(group.reports.len()) aria-hidden="true" {} }
                    div .about {
                        a .item .title href=(site.link(&format!("groups/{}/", finding.signature))) { span .clamp { (foreign(&finding.problem)) } }
                        p { (kind_chip(finding.kind)) span .muted { (foreign(group.game)) } (tallies(&group.places(), 3)) code .muted { (finding.signature) } }
                        @if let Some((note, _)) = group.notes().first() { q .clamp { (foreign(note)) } }
                    }
                    div .builds {
                        div { (tallies(&group.builds(), 2)) }
                        span .muted { (site.ago(group.reports.iter().filter_map(|it| it.received_at).max())) }
                    }
                    div .state { (view.chips()) }
                }
            }
        }
        (more(groups.len(), MOST_LISTED))
    }
}
