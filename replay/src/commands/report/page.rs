//! The page itself. It has no script and asks for nothing, and every text in it is escaped.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;
use sunstone::qa::landmarks::{Landmark, Sort, stays};
use sunstone::qa::readable::{harmless, inline, record_words};
use sunstone_core::Tick;

use super::{Dossier, Picture};
use crate::commands::audit::problem_words;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
/// The timeline's width in its own units.
const WIDTH: f64 = 1000.0;
const LANDMARKS_LISTED: usize = 12;

pub fn render(dossier: &Dossier) -> Markup {
    let (name, attached) = (harmless(&dossier.name), dossier.attached.as_ref());
    html! {
        (DOCTYPE)
        html lang="en" class="sunstone-report" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Sunstone report: " (name) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { p { "Sunstone report" } h1 { (name) } }
                div .opening {
                    div {
                        h2 { "The player's note" }
                        @match attached.map(|it| it.note.trim()).filter(|it| !it.is_empty()) {
                            Some(note) => blockquote #note { (harmless(note)) },
                            None => p .muted { "There is none." },
                        }
                        @if let Some(panic) = attached.and_then(|it| it.panic.as_ref()) {
                            p .bad { "The game panicked: " (harmless(panic)) }
                        }
                        dl { @for (name, fact) in &dossier.facts { dt { (name) } dd { (harmless(fact)) } } }
                    }
                    @if let Some(png) = &dossier.screenshot { (figure("The player's screenshot", png)) }
                }
                (verdict(dossier))
                h2 { "Timeline" }
                (timeline(dossier))
                h2 { "Frames" }
                (gallery("frames", &dossier.frames))
                @if !dossier.floors.is_empty() {
                    h2 { "The place, before and after" }
                    p .muted { "Gold rings are the tiles that changed in between. The white ring is the player." }
                    (gallery("floors", &dossier.floors))
                }
                h2 { "The last events" }
                (records(dossier))
                h2 { "To look further" }
                pre {
                    "sunstone watch FILE --at " (dossier.ticks[1].0) "\n"
                    "sunstone-replay events FILE --inputs --to " (dossier.ticks[1].0)
                }
            }
        }
    }
}

fn verdict(dossier: &Dossier) -> Markup {
    let findings: String = dossier
        .audit
        .findings
        .iter()
        .take(10)
        .map(problem_words)
        .collect();
    html! {
        h2 { "Verdict" }
        section #verdict .well[dossier.is_well()] .wrong[!dossier.is_well()] {
            strong { (harmless(&dossier.headline())) }
            pre {
                "verify: " (harmless(&dossier.verified.words))
                "\naudit: " @if findings.is_empty() { "no findings" } @else { (harmless(&findings)) }
            }
        }
    }
}

fn figure(caption: &str, png: &[u8]) -> Markup {
    let source = format!("data:image/png;base64,{}", STANDARD.encode(png));
    html! { figure { img src=(source) alt=(caption); figcaption { (caption) } } }
}

fn gallery(class: &str, pictures: &[Picture]) -> Markup {
    html! { div class=(class) { @for picture in pictures { (figure(&picture.caption, &picture.png)) } } }
}

fn sort_name(sort: Sort) -> &'static str {
    match sort {
        Sort::Place => "place",
        Sort::Progress => "progress",
        Sort::Bookmark => "bookmark",
        Sort::Crash => "crash",
    }
}

fn timeline(dossier: &Dossier) -> Markup {
    let [start, shown, end] = dossier.ticks;
    let x = |tick: Tick| {
        (tick.0.saturating_sub(start.0) as f64 * WIDTH / (end.0 - start.0).max(1) as f64).round()
    };
    let marks = || dossier.landmarks.iter().filter(|it| it.sort != Sort::Place);
    let earlier: Vec<&Landmark> = marks()
        .filter(|it| it.tick <= shown || it.sort != Sort::Progress)
        .collect();
    html! {
        svg #timeline viewBox="-6 0 1012 74" role="img" aria-label="Where the player was, and what they achieved" {
            @for (index, (place, came, left)) in stays(&dossier.landmarks, end).enumerate() {
                @let width = x(left) - x(came);
                rect .stay .other[index % 2 == 1] x=(x(came)) y="22" width=(width) height="28" {
                    title { (place) ", " (came) " to " (left) }
                }
                @if width > 7.0 * place.len() as f64 { text x=(x(came) + width / 2.0) y="40" text-anchor="middle" { (place) } }
            }
            @for mark in marks() {
                path class=(sort_name(mark.sort)) d=(format!("M{} 20l-5 -12h10z", x(mark.tick))) {
                    title { (mark.tick) " " (harmless(&mark.label)) }
                }
            }
            rect .moment x=(x(shown) - 1.0) y="20" width="2" height="36" {}
            text x="0" y="68" { (start) }
            text x=(WIDTH) y="68" text-anchor="end" { (end) }
        }
        table .landmarks {
            @for mark in &earlier[earlier.len().saturating_sub(LANDMARKS_LISTED)..] {
                tr { td { (mark.tick) } td class=(sort_name(mark.sort)) { (sort_name(mark.sort)) } td { (harmless(&mark.label)) } }
            }
        }
    }
}

fn records(dossier: &Dossier) -> Markup {
    let is_blamed = |record: &Value| record["seq"] == dossier.verified.json["seq"];
    html! {
        table #events {
            tr { th { "Record" } th { "Time" } th { "Tick" } th { "What" } }
            @for record in &dossier.records {
                tr .input[record["record"] != "event"] .blamed[is_blamed(record)] {
                    td { (inline(&record["seq"])) }
                    td { (Tick(record["tick"].as_u64().unwrap_or(0))) }
                    td { (inline(&record["tick"])) }
                    td { (harmless(&record_words(record))) }
                }
            }
        }
    }
}
