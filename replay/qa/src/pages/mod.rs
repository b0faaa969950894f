//! The pages of the inbox, which the server's console and `triage --html` both show. They load nothing from outside, and all
//! that a player wrote stays text.

mod group;
mod inbox;
mod report;
pub mod timeline;

use maud::{DOCTYPE, Markup, html};
use sunstone_plugin::describe::escape_controls;

pub use self::group::group;
pub use self::inbox::inbox;
pub use self::report::{ReportPage, report};
use crate::triage::{Group, Kind, Listed, Outcome, Reproduction};

/// Each file's name, its type and its text.
pub const ASSETS: [(&str, &str, &str); 2] = [
    (
        "console.css",
        "text/css; charset=utf-8",
        include_str!("console.css"),
    ),
    (
        "console.js",
        "text/javascript; charset=utf-8",
        include_str!("console.js"),
    ),
];

/// How every page starts.
pub const OPENING: &str = "<!DOCTYPE html><html lang=\"en\" class=\"sunstone-console\">";

pub const SERVED_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const OFFLINE_POLICY: &str = "default-src 'none'; script-src 'self' file:; style-src 'self' file:; img-src 'self' file: data:; base-uri 'none'";

/// A longer list is cut, and says so.
const MOST_LISTED: usize = 500;

/// Where a page is shown.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub program: &'a str,
    /// The way from the page up to the inbox, such as `../../`. Links are relative, so the pages can be moved or be behind a proxy.
    pub root: &'a str,
    /// On a server: who is signed in, and the seconds since 1970.
    pub served: Option<(&'a str, u64)>,
}

/// What staff have said of a group.
#[derive(Clone, Default)]
pub enum Status {
    #[default]
    Open,
    Fixed {
        build: String,
        by: String,
    },
    /// It was marked as fixed in one build, and that or a later one has sent it.
    Reopened {
        build: String,
        sent_by: String,
    },
}

pub struct GroupView<'a> {
    pub group: &'a Group<'a>,
    pub reproduction: Option<&'a Reproduction>,
    /// Only a server keeps one.
    pub status: Option<Status>,
}

/// Text from a player. It cannot turn the direction of what is around it.
pub fn foreign(text: &str) -> Markup {
    html! { bdi { (escape_controls(text)) } }
}

impl Site<'_> {
    /// The link to the page in a folder, such as `groups/NAME/`.
    pub fn link(&self, folder: &str) -> String {
        let file = if self.served.is_some() {
            ""
        } else {
            "index.html"
        };
        format!("./{}{folder}{file}", self.root)
    }

    pub fn ago(&self, seconds: Option<u64>) -> String {
        match seconds
            .zip(self.served)
            .map(|(then, (_, now))| now.saturating_sub(then) / 60)
        {
            None => String::new(),
            Some(0) => "just now".to_owned(),
            Some(minutes @ 1..120) => format!("{minutes} min ago"),
            Some(minutes @ 120..2880) => format!("{} hours ago", minutes / 60),
            Some(minutes) => format!("{} days ago", minutes / 1440),
        }
    }

    pub fn page(&self, title: &str, body: Markup) -> Markup {
        let staff = self.served.map(|it| it.0).filter(|it| !it.is_empty());
        html! {
            (DOCTYPE)
            html lang="en" class="sunstone-console" {
                head {
                    meta charset="utf-8";
                    @if self.served.is_none() { meta http-equiv="Content-Security-Policy" content=(OFFLINE_POLICY); }
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (escape_controls(title)) " · " (self.program) }
                    link rel="icon" href="data:,";
                    link rel="stylesheet" href={ (self.root) "console.css" };
                    script src={ (self.root) "console.js" } defer {}
                }
                body {
                    a .skip href="#main" { "Skip to the page" }
                    header {
                        a #home .brand href=(self.link("")) { span .gem {} "Inbox" small { (self.program) } }
                        @if let Some(staff) = staff {
                            form .lookup action=(self.link("players/")) role="search" {
                                input #code name="code" placeholder="A player's support code" aria-label="A player's support code" autocomplete="off" required;
                                button { "Look up" }
                            }
                            form method="post" action={ (self.root) "sign-out" } { button .quiet { "Sign out " (foreign(staff)) } }
                        }
                    }
                    main #main { (body) }
                    @if self.served.is_none() || staff.is_some() {
                        footer {
                            span { kbd { "J" } kbd { "K" } " next, previous" }
                            span { kbd { "Enter" } " open" }
                            span { kbd { "/" } " filter" }
                            span { kbd { "I" } " inbox" }
                            @if staff.is_some() { span { kbd { "P" } " find a player" } }
                        }
                    }
                }
            }
        }
    }

    /// A table of reports.
    pub fn reports(&self, reports: &[&Listed]) -> Markup {
        html! {
            table .reports {
                thead { tr {
                    th { "Report" } th { "Shows" } th { "Note" } th { "Place" } th { "At" } th { "Build" }
                    @if self.served.is_some() { th { "Sent" } }
                } }
                tbody {
                    @for report in reports.iter().take(MOST_LISTED) {
                        @let it = &report.examined;
                        tr .row {
                            td .name { a .item href=(self.link(&format!("reports/{}/", report.id))) { (foreign(&report.name)) } }
                            td { (outcome_chip(&it.outcome)) }
                            td .wide { div .clamp { (foreign(&it.note)) } }
                            td { (foreign(it.place.as_deref().unwrap_or_default())) }
                            td .number { (it.tick) }
                            td .build { (foreign(&it.build)) }
                            @if self.served.is_some() { td .muted { (self.ago(report.received_at)) } }
                        }
                    }
                }
            }
            (more(reports.len(), MOST_LISTED))
        }
    }
}

fn more(count: usize, listed: usize) -> Markup {
    html! { @if count > listed { p .muted { "And " (count - listed) " more." } } }
}

fn kind_chip(kind: Kind) -> Markup {
    html! { span .chip .(kind.name()) { (kind.describe()) } }
}

fn outcome_chip(outcome: &Outcome) -> Markup {
    html! {
        @match outcome {
            Outcome::Fault(finding) => (kind_chip(finding.kind)),
            Outcome::Healthy => span .chip .good { "No fault" },
            Outcome::Damaged(_) => span .chip .bad { "Damaged" },
            Outcome::Unexamined(_) => span .chip { "Not examined" },
        }
    }
}

/// Each text with its count, up to a number of them.
fn tallies(counts: &[(&str, usize)], most: usize) -> Markup {
    html! {
        @for (text, count) in counts.iter().take(most) { span .tally { (foreign(text)) small { "×" (count) } } " " }
        @if counts.len() > most { span .muted { "+" (counts.len() - most) } }
        @if counts.is_empty() { span .muted { "not given" } }
    }
}

impl GroupView<'_> {
    fn chips(&self) -> Markup {
        html! {
            @match &self.status {
                Some(Status::Open) => span .status .chip { "Open" },
                Some(Status::Fixed { build, .. }) => span .status .chip .good { "Fixed in " (foreign(build)) },
                Some(Status::Reopened { sent_by, .. }) => span .status .chip .bad { "Reopened by " (foreign(sent_by)) },
                None => {},
            }
            @match self.reproduction.and_then(|it| it.still) {
                Some(true) => span .still .bad { "Still in this build" },
                Some(false) => span .still .good { "Not in this build" },
                None => span .still .muted { "Not known for this build" },
            }
        }
    }
}
