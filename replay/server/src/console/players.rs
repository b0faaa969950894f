//! A player's saves, verdicts, devices and reports, found by their support code.

use std::collections::BTreeMap;

use anyhow::Result;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use maud::{Markup, html};
use serde::Deserialize;
use sunstone_qa::pages::{Site, foreign};
use sunstone_sync::api::{Device, Finding, Verdict};
use sunstone_sync::codes::{account_of, support_code};
use sunstone_sync::id::Id;
use sunstone_sync::keys::TipName;
use sunstone_sync::push::{Details, Header};
use sunstone_sync::replica::Replica;

use super::inbox::listed;
use super::sign_in::Visitor;
use super::{Page, download, grants, page};
use crate::reader::Reader;
use crate::refusal::Refusal;
use crate::routes::caller::InPath;
use crate::routes::{Shared, upload};
use crate::verify::listing::Listing;
use crate::{accounts, findings};

/// One history of a save.
struct Head {
    save: Id,
    name: TipName,
    is_deleted: bool,
    /// They are `None` if it has not all arrived.
    header: Option<Header>,
    details: Option<Details>,
}

fn heads(reader: &Reader, listing: &Listing) -> Result<Vec<Head>> {
    let mut heads = Vec::new();
    for (&save, objects) in &listing.0 {
        let mut replica = Replica::new(reader, save, objects.names.iter().copied());
        for name in replica.histories()? {
            let [root, last] = [replica.chain(&name)[0], name]
                .map(|it| replica.push(&it).map(|it| it.ok().map(|it| it.header)));
            heads.push(Head {
                save,
                name,
                is_deleted: replica.is_deleted(&name),
                header: last?,
                details: root?.and_then(|it| it.details),
            });
        }
    }
    Ok(heads)
}

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    code: String,
}

pub async fn show(
    State(service): Shared,
    visitor: Visitor,
    Query(Search { code }): Query<Search>,
) -> Page {
    let no_player =
        |words| Ok(visitor.message(StatusCode::NOT_FOUND, "No player has that code", words));
    let Some(account) = account_of(&code).or(code.trim().parse().ok()) else {
        return no_player(
            "A support code has 15 letters and digits, and this one is misread. The player finds it under Settings, Sync.",
        );
    };
    let (devices, listing) = (
        accounts::devices(&service.bucket, account).await?,
        Listing::of_account(service, account).await?,
    );
    let received = findings::list(service, &accounts::reports(account)).await?;
    if devices.is_empty() && listing.0.is_empty() && received.is_empty() {
        return no_player(
            "The code is well formed, but its account has been deleted, or is on another server.",
        );
    }
    listing.queue_unverified(service, account);
    let (verdicts, reader) = (
        listing.verdicts(service).await?,
        Reader::new(service, account),
    );
    let grants = grants::section(service, (&visitor.site(), account), &listing).await?;
    let heads = upload::blocking(move || Ok(heads(&reader, &listing)?)).await?;
    let reports = Vec::from_iter(
        service
            .findings
            .get_all(service, received)
            .await?
            .iter()
            .map(|it| listed(&it.0, &it.1)),
    );
    let (site, code) = (visitor.site(), support_code(account));
    let body = html! {
        p .crumbs { span .muted { "Player" } code .muted { "account " (account) } }
        h1 { (code) }
        h2 { "Saves" }
        @if heads.is_empty() { p .empty { "No save has been sent." } } @else { (saves_table(&site, account, &heads, &verdicts)) }
        (grants)
        h2 { "Reports" }
        @if reports.is_empty() { p .empty { "No report has been sent and examined." } } @else { (site.reports(&Vec::from_iter(&reports))) }
        h2 { "Devices" }
        (devices_table(&site, &devices))
    };
    Ok(page(StatusCode::OK, site.page(&code, body)))
}

fn saves_table(site: &Site<'_>, account: Id, heads: &[Head], verdicts: &[Verdict]) -> Markup {
    html! {
        table #saves {
            thead { tr { th { "Save" } th { "Game" } th { "Played" } th { "Verdict" } th { "Last sent" } th {} } }
            tbody { @for head in heads {
                @let verdict = verdicts.iter().find(|it| it.save == head.save && it.tip == head.name.to_string());
                @let details = head.details.as_ref();
                tr .row {
                    td .name {
                        (foreign(details.map_or("", |it| if it.name.text.is_empty() { &it.folder } else { &it.name.text })))
                        @if head.is_deleted { " " span .chip { "Deleted" } }
                        div { code .muted { (head.save) } }
                    }
                    td .build { (foreign(details.map_or("", |it| &it.game))) }
                    td .number { @if let Some(header) = &head.header { (header.tip.through) } div .muted { (head.name.records) " records" } }
                    td .wide { @if let Some(verdict) = verdict { (describe(verdict)) } }
                    td .build { (site.ago(head.header.as_ref().map(|it| it.pushed_at))) div .muted { (foreign(details.map_or("", |it| &it.device_name))) } }
                    td { a .item href={ (account) "/" (head.save) "/" (head.name.id) } download { "Download" } }
                }
            } }
        }
    }
}

fn describe(verdict: &Verdict) -> Markup {
    html! {
        @let is_bad = matches!(verdict.verdict, Finding::Failed | Finding::OverBudget);
        span .chip .good[verdict.verdict == Finding::Verified] .bad[is_bad] { (verdict.verdict.name().replace('_', " ")) }
        @if verdict.base { " from a base" }
        @if let Some(tick) = verdict.tick { " at " (tick) ", tick " (tick.0) }
        @if let Some(problem) = &verdict.problem { div .muted { (foreign(problem)) } }
    }
}

fn devices_table(site: &Site<'_>, devices: &[Device]) -> Markup {
    html! {
        table #devices { tbody { @for device in devices {
            tr { td .wide { (foreign(&device.name)) } td { code .muted { (device.id) } } td .muted { "linked " (site.ago(Some(device.linked_at))) } }
        } } }
    }
}

pub async fn bundle(
    State(service): Shared,
    visitor: Visitor,
    InPath((account, save, tip)): InPath<(Id, Id, Id)>,
) -> Page {
    let (names, reader) = (
        Listing::of_account(service, account)
            .await?
            .0
            .remove(&save)
            .unwrap_or_default()
            .names,
        Reader::new(service, account),
    );
    let write = move || {
        // The player may have played on since the page was shown.
        let mut replica = Replica::new(&reader, save, names);
        let heads = replica.heads();
        let head = heads
            .iter()
            .find(|it| replica.chain(it).iter().any(|it| it.id == tip))
            .or(heads.first().filter(|_| heads.len() == 1));
        let (head, mut bytes) = (*head.ok_or_else(Refusal::not_found)?, Vec::new());
        let log = replica
            .archive(&head, &BTreeMap::new())?
            .map_err(Refusal::damaged)?;
        log.write_bundle(&mut bytes)
            .map_err(Refusal::damaged)
            .map(|()| bytes)
    };
    Ok(match upload::blocking(write).await {
        Ok(bytes) => download(&format!("save-{save}.sunlog"), bytes),
        Err(refusal) => visitor.message(
            refusal.status,
            "That save cannot be downloaded",
            &refusal.message,
        ),
    })
}
