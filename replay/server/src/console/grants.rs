//! A player's grants: those that staff have sent, those that the saves have taken, and the form that sends one.

use std::sync::Arc;

use anyhow::Result;
use axum::Form;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use maud::{Markup, html};
use serde::Deserialize;
use sunstone_engine::{Grant, Tick};
use sunstone_qa::pages::{Site, foreign};
use sunstone_signing::grants::{Check, Checked, describe, parse};
use sunstone_store::transfer;
use sunstone_sync::id::Id;
use sunstone_sync::replica::Replica;

use super::Page;
use super::sign_in::Visitor;
use crate::grants;
use crate::reader::Reader;
use crate::refusal::{Answer, Refusal};
use crate::routes::caller::InPath;
use crate::routes::{Shared, upload};
use crate::service::Service;
use crate::verify::listing::{Listing, SaveListing, StoredVerdict};

/// A save can be made to hold any number.
const MOST_LISTED: usize = 200;

struct Row {
    grant: Arc<Grant>,
    /// The save that has taken it, and when.
    taken: Option<(Id, Tick)>,
    is_sent: bool,
    checked: Checked,
}

/// Returns the grants in the states that the server has verified of one save. It blocks.
fn taken_by(reader: &Reader, save: Id, objects: &SaveListing) -> Result<Vec<Row>> {
    let (service, mut rows) = (reader.service, Vec::<Row>::new());
    let mut replica = Replica::new(reader, save, objects.names.iter().copied());
    for name in &objects.verdicts {
        let stored = reader
            .runtime
            .block_on(StoredVerdict::read(&service.bucket, name))?;
        let state = stored.and_then(|it| transfer::read_block(&it.checkpoint).ok());
        for taken in state
            .and_then(|it| transfer::grants_in_base(&it).ok())
            .into_iter()
            .flatten()
        {
            if rows.len() < MOST_LISTED && rows.iter().all(|it| it.grant != taken.grant) {
                let mut is_for_it = false;
                for head in replica.heads() {
                    is_for_it |=
                        replica.has_had_head(&head, taken.grant.records, &taken.grant.head)?;
                }
                let checked = Checked::of(&taken.grant, is_for_it, service.trusted.as_ref());
                rows.push(Row {
                    grant: taken.grant,
                    taken: Some((save, taken.tick)),
                    is_sent: false,
                    checked,
                });
            }
        }
    }
    Ok(rows)
}

fn rows(reader: &Reader, listing: &Listing, sent: Vec<Arc<Grant>>) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (&save, objects) in &listing.0 {
        rows.extend(taken_by(reader, save, objects)?);
    }
    for grant in sent {
        if rows.iter().all(|it| it.grant != grant) {
            let checked = Checked::of(&grant, true, reader.service.trusted.as_ref());
            rows.push(Row {
                grant: grant.clone(),
                taken: None,
                is_sent: true,
                checked,
            });
        }
        rows.iter_mut()
            .for_each(|it| it.is_sent |= it.grant == grant);
    }
    rows.sort_by_key(|it| std::cmp::Reverse(it.grant.made_at));
    Ok(rows)
}

fn signature(checked: &Checked) -> Markup {
    let (chip, is_good) = match checked.check {
        Check::Trusted => ("Trusted key", true),
        Check::NotChecked => ("Key not checked", false),
        Check::UnknownKey => ("Unknown key", false),
        Check::Altered => ("Altered", false),
        Check::OtherSave => ("For another save", false),
    };
    html! {
        span .chip .good[is_good] .bad[checked.is_bad()] { (chip) }
        div .muted { @if let Some(name) = checked.signer.as_ref().or(checked.key.as_ref()) { (foreign(name)) } }
    }
}

pub async fn section(
    service: &'static Service,
    (site, account): (&Site<'_>, Id),
    listing: &Listing,
) -> Answer<Markup> {
    let (sent, reader, listing) = (
        grants::list(service, account).await?,
        Reader::new(service, account),
        listing.clone(),
    );
    let rows = upload::blocking(move || Ok(rows(&reader, &listing, sent)?)).await?;
    Ok(html! {
        h2 #grants { "Grants" }
        @if !rows.is_empty() {
            table .grants {
                thead { tr { th { "Gives" } th { "Why" } th { "By" } th { "Signature" } th { "Taken" } th {} } }
                tbody { @for Row { grant, taken, is_sent, checked } in &rows {
                    tr .row {
                        td .name { (foreign(&describe(&grant.gift))) div { code .muted { (foreign(&grant.id)) } } }
                        td .wide { div .clamp { (foreign(&grant.reason)) } div .muted { (foreign(&grant.ticket)) } }
                        td .build { (foreign(&grant.by)) div .muted { (site.ago(Some(grant.made_at))) } }
                        td .build { (signature(checked)) }
                        td { @match taken {
                            Some((save, tick)) => { "at " (tick) div { code .muted { (save) } } },
                            None => span .chip { "Waiting" },
                        } }
                        td { @if *is_sent && taken.is_none() {
                            form method="post" action={ (account) "/grants" } { button .quiet name="withdraw" value=(grant.id) { "Withdraw" } }
                        } }
                    }
                } }
            }
        }
        form .granting method="post" action={ (account) "/grants" } {
            label for="grant-file" .muted {
                "To give something back, download the save, sign a grant for it with the tool's "
                code { "grant" } ", and send that file:"
            }
            input #grant-file type="file" required;
            input #grant-text type="hidden" name="grant";
            button { "Send to the player" }
        }
    })
}

#[derive(Deserialize)]
pub struct Change {
    #[serde(default)]
    grant: String,
    withdraw: Option<Id>,
}

pub async fn change(
    State(service): Shared,
    visitor: Visitor,
    InPath(account): InPath<Id>,
    Form(form): Form<Change>,
) -> Page {
    let outcome = match (form.withdraw, parse(&form.grant)) {
        (Some(grant), _) => Ok(grants::withdraw(service, account, grant).await?),
        (None, Ok(grant)) => grants::add(service, account, grant).await,
        (None, Err(error)) => Err(Refusal::new(StatusCode::BAD_REQUEST, "bad_request", error)),
    };
    Ok(match outcome {
        Ok(()) => Redirect::to(&format!("../?code={account}#grants")).into_response(),
        Err(refusal) => visitor.message(refusal.status, "That grant is not sent", &refusal.message),
    })
}
