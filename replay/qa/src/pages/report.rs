//! The page of one report. On a server, `console.js` fills its replay.

use maud::{Markup, html};
use sunstone_plugin::landmarks::Landmark;

use super::{Site, foreign, outcome_chip, timeline};
use crate::triage::{Examined, Listed, Outcome};

pub struct ReportPage<'a> {
    pub report: &'a Listed,
    /// Offline: whether `frame.png` is beside the page.
    pub has_frame: bool,
    /// On a server: the sender's support code, and the marks of the timeline or why it cannot be replayed.
    pub support_code: Option<&'a str>,
    pub landmarks: Option<Result<&'a [Landmark], &'a str>>,
}

pub fn report(site: &Site<'_>, page: &ReportPage<'_>) -> Markup {
    let (report, it) = (page.report, &page.report.examined);
    let body = html! {
        p .crumbs { span .muted { "Report" } code { (foreign(&report.name)) } span .muted { (site.ago(report.received_at)) } }
        div .columns .opening {
            div {
                @match it.note.as_str() {
                    "" => h1 .muted { "There is no note" },
                    note => h1 #note .quoted { (foreign(note)) },
                }
                (verdict(site, it))
            }
            (facts(site, page))
        }
        @match page.landmarks {
            Some(Ok(landmarks)) => (replay(it, landmarks)),
            Some(Err(why)) => p .notice { "It cannot be replayed here: " (foreign(why)) },
            None => {},
        }
        div .columns {
            @if page.has_frame {
                figure { h2 { "The replay at tick " (it.tick.0) } img .picture src="frame.png" alt="The frame, drawn from the log"; }
            }
            @if it.has_screenshot {
                figure { h2 { "The player's screenshot" } img #screenshot .picture src="screenshot.png" alt="The player's screenshot"; }
            }
        }
    };
    site.page(&report.name, body)
}

fn verdict(site: &Site<'_>, it: &Examined) -> Markup {
    html! {
        section #verdict .card {
            p .crumbs {
                (outcome_chip(&it.outcome))
                @if let Some(finding) = it.finding() {
                    span .muted { "at " (it.tick) ", tick " (it.tick.0) }
                    a .item href=(site.link(&format!("groups/{}/", finding.signature))) { "All reports of this fault" }
                }
            }
            @match &it.outcome {
                Outcome::Fault(finding) => {
                    p .problem { (foreign(&finding.problem)) }
                    @for line in &finding.details { div { code .muted { (foreign(line)) } } }
                },
                Outcome::Healthy => p { "It replays exactly, and every invariant holds." },
                Outcome::Damaged(why) | Outcome::Unexamined(why) => p { (foreign(why)) },
            }
        }
    }
}

fn facts(site: &Site<'_>, page: &ReportPage<'_>) -> Markup {
    let it = &page.report.examined;
    let game = format!("{}, rules {}", it.game, it.rules);
    let played = format!("{}, in {} records", it.end, it.records);
    let of_the_log = [
        ("Game", game.as_str()),
        ("Seed", &it.seed),
        ("Played", &played),
        ("Place", it.place.as_deref().unwrap_or_default()),
    ];
    let facts = of_the_log
        .into_iter()
        .filter(|_| !it.game.is_empty())
        .chain([("Build", it.build.as_str()), ("Platform", &it.platform)]);
    html! {
        dl {
            @for (name, fact) in facts.filter(|it| !it.1.is_empty()) { dt { (name) } dd { (foreign(fact)) } }
            @if let Some(code) = page.support_code {
                dt { "Player" } dd { a #player href={ (site.link("players/")) "?code=" (code) } { (code) } }
                dt { "File" } dd { a href="report.sunlog" download { "Download the report" } }
            }
        }
    }
}

fn replay(it: &Examined, landmarks: &[Landmark]) -> Markup {
    let steps = [
        (-60, "−1 s", "A second back"),
        (-1, "−1", "A tick back"),
        (1, "+1", "A tick on"),
        (60, "+1 s", "A second on"),
    ];
    html! {
        section #replay data-tick=(it.tick.0) data-seq=[it.finding().and_then(|it| it.seq)] aria-label="The replay" {
            div .stage {
                img #frame .picture alt="The frame, drawn from the log" width="480" height="270" tabindex="-1";
                div .track {
                    (timeline::draw(landmarks, [it.start, it.end], None))
                    input #tick type="range" min=(it.start.0) max=(it.end.0) value=(it.tick.0) aria-label="The tick";
                }
                div .controls {
                    button #play type="button" { "Play" }
                    @for (ticks, label, about) in steps { button .quiet type="button" data-step=(ticks) aria-label=(about) { (label) } }
                    form #go { input #time aria-label="Go to a time" placeholder="1:30" autocomplete="off"; }
                    output #now aria-live="off" {}
                    a #link href="" { "Link to this tick" }
                }
                p #trouble .bad role="alert" {}
                p .keys .muted {
                    span { kbd { "←" } kbd { "→" } " a tick, or with Shift a second" }
                    span { kbd { "[" } kbd { "]" } " marks" }
                    span { kbd { "Space" } " play" }
                    span { kbd { "G" } " go to" }
                }
            }
            div .panes {
                section .card {
                    h3 { "Events" label { input #movement type="checkbox"; " Movement" } }
                    div #events .scroll tabindex="0" {}
                }
                section .card { h3 { "State" } div #state .scroll {} }
            }
        }
    }
}
