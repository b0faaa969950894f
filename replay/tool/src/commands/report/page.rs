//! Renders the report's HTML page. It has no scripts, loads nothing external, and escapes all text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;
use sunstone_engine::Tick;
use sunstone_plugin::describe::{describe_record, escape_controls, inline};
use sunstone_plugin::landmarks::{Landmark, Sort};
use sunstone_qa::pages::timeline::{self, sort_name};

use super::{PageData, Picture};
use crate::commands::audit::describe_problem;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const LANDMARKS_LISTED: usize = 12;

pub fn render(page: &PageData) -> Markup {
    let (name, attached) = (escape_controls(&page.name), page.attached.as_ref());
    let tool = crate::games::program().name;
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
                            Some(note) => blockquote #note { (escape_controls(note)) },
                            None => p .muted { "There is none." },
                        }
                        @if let Some(panic) = attached.and_then(|it| it.panic.as_ref()) {
                            p .bad { "The game panicked: " (escape_controls(panic)) }
                        }
                        dl { @for (name, fact) in &page.facts { dt { (name) } dd { (escape_controls(fact)) } } }
                    }
                    @if let Some(png) = &page.screenshot { (figure("The player's screenshot", png)) }
                }
                (verdict(page))
                h2 { "Timeline" }
                (timeline(page))
                @if !page.frames.is_empty() {
                    h2 { "Frames" }
                    (gallery("frames", &page.frames))
                }
                @if !page.floors.is_empty() {
                    h2 { "The place, before and after" }
                    p .muted { "Gold rings are the tiles that changed in between. The white ring is the player." }
                    (gallery("floors", &page.floors))
                }
                h2 { "The last events" }
                (records(page))
                h2 { "To look further" }
                pre {
                    (tool.strip_suffix("-replay").unwrap_or(tool)) " watch FILE --at " (page.ticks[1].0) "\n"
                    (tool) " events FILE --inputs --to " (page.ticks[1].0)
                }
            }
        }
    }
}

fn verdict(page: &PageData) -> Markup {
    let findings: String = page
        .audit
        .findings
        .iter()
        .take(10)
        .map(describe_problem)
        .collect();
    html! {
        h2 { "Verdict" }
        section #verdict .well[page.is_ok()] .wrong[!page.is_ok()] {
            strong { (escape_controls(&page.headline())) }
            pre {
                "verify: " (escape_controls(&page.verified.words))
                "\naudit: " @if findings.is_empty() { "no findings" } @else { (escape_controls(&findings)) }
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

fn timeline(page: &PageData) -> Markup {
    let [start, shown, end] = page.ticks;
    let marks = || page.landmarks.iter().filter(|it| it.sort != Sort::Place);
    let earlier: Vec<&Landmark> = marks()
        .filter(|it| it.tick <= shown || it.sort != Sort::Progress)
        .collect();
    html! {
        (timeline::draw(&page.landmarks, [start, end], Some(shown)))
        table .landmarks {
            @for mark in &earlier[earlier.len().saturating_sub(LANDMARKS_LISTED)..] {
                tr { td { (mark.tick) } td class=(sort_name(mark.sort)) { (sort_name(mark.sort)) } td { (escape_controls(&mark.label)) } }
            }
        }
    }
}

fn records(page: &PageData) -> Markup {
    let is_blamed = |record: &Value| record["seq"] == page.verified.json["seq"];
    html! {
        table #events {
            tr { th { "Record" } th { "Time" } th { "Tick" } th { "What" } }
            @for record in &page.records {
                tr .input[record["record"] != "event"] .blamed[is_blamed(record)] {
                    td { (inline(&record["seq"])) }
                    td { (Tick(record["tick"].as_u64().unwrap_or(0))) }
                    td { (inline(&record["tick"])) }
                    td { (escape_controls(&describe_record(record))) }
                }
            }
        }
    }
}
