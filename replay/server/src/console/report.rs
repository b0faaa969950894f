//! The page of one report, and what it asks for.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::Value;
use sunstone_plugin::landmarks::Landmark;
use sunstone_plugin::report::SCREENSHOT;
use sunstone_qa::encoded::Encoded;
use sunstone_qa::pages::{self, ReportPage};
use sunstone_store::Archive;
use sunstone_sync::codes::support_code;
use sunstone_sync::id::Id;

use super::inbox::listed;
use super::sign_in::Visitor;
use super::{Page, download, page};
use crate::accounts;
use crate::findings::{self, Received};
use crate::refusal::{Answer, Refusal};
use crate::routes::{Shared, upload};
use crate::service::Service;
use crate::worker::Question;
use crate::worker::reports::Wanted;

/// The report that a path names, as `ACCOUNT-REPORT`, and who is looking at it.
pub struct Named(Visitor, [Id; 2]);

impl FromRequestParts<&'static Service> for Named {
    type Rejection = Response;

    async fn from_request_parts(
        parts: &mut Parts,
        service: &&'static Service,
    ) -> Result<Self, Response> {
        let visitor = Visitor::from_request_parts(parts, service).await?;
        let path = Path::<String>::from_request_parts(parts, service)
            .await
            .ok();
        match path.and_then(|it| {
            it.split_once('-')
                .and_then(|(account, report)| Some([account.parse().ok()?, report.parse().ok()?]))
        }) {
            Some(ids) => Ok(Self(visitor, ids)),
            None => Err(visitor.not_found()),
        }
    }
}

async fn bytes(service: &Service, [account, report]: [Id; 2]) -> Answer<Bytes> {
    service
        .bucket
        .get(&accounts::report_key(account, report))
        .await?
        .ok_or_else(Refusal::not_found)
}

/// The inner error says why the report cannot be shown. Its bundle is sent only if the worker does not have it open.
async fn look(
    service: &'static Service,
    name: [Id; 2],
    wanted: Wanted,
) -> Answer<Result<Value, String>> {
    let ask = |bundle| {
        upload::blocking(move || {
            Ok(service.viewer.ask::<Option<Value>>(&Question::Show {
                name,
                bundle,
                wanted,
            })?)
        })
    };
    Ok(match ask(None).await?.transpose() {
        Some(answer) => answer,
        None => ask(Some(Encoded(bytes(service, name).await?.into())))
            .await?
            .map(Option::unwrap_or_default),
    })
}

pub async fn show(State(service): Shared, Named(visitor, [account, report]): Named) -> Page {
    let received: Option<Received> = findings::list(service, &accounts::reports(account))
        .await?
        .into_iter()
        .find(|it| it.report == report);
    let Some(received) = received else {
        return Ok(visitor.not_found());
    };
    let Some(triaged) = service.findings.get(service, account, report).await? else {
        return Ok(visitor.message(
            StatusCode::OK,
            "This report is still to be examined",
            "That takes a few seconds, once its turn comes. Load the page again.",
        ));
    };
    let landmarks = look(service, [account, report], Wanted::Landmarks).await?;
    let landmarks = landmarks.and_then(|it| {
        serde_json::from_value::<Vec<Landmark>>(it).map_err(|error| error.to_string())
    });
    let (report, code) = (listed(&received, &triaged), support_code(account));
    let shown = ReportPage {
        report: &report,
        has_frame: false,
        support_code: Some(&code),
        landmarks: Some(landmarks.as_deref().map_err(String::as_str)),
    };
    Ok(page(StatusCode::OK, pages::report(&visitor.site(), &shown)))
}

#[derive(Deserialize)]
pub struct Asked {
    tick: String,
    #[serde(default)]
    movement: bool,
}

pub async fn moment(
    State(service): Shared,
    named: Result<Named, Response>,
    Query(asked): Query<Asked>,
) -> Answer<Json<Value>> {
    let Named(_, name) = named.map_err(|_| {
        Refusal::new(
            StatusCode::FORBIDDEN,
            "staff_only",
            "load the page again, and sign in",
        )
    })?;
    let wanted = Wanted::Moment {
        tick: asked.tick.parse().map_err(Refusal::bad_request)?,
        shows_movement: asked.movement,
    };
    look(service, name, wanted)
        .await?
        .map(Json)
        .map_err(Refusal::damaged)
}

/// A player can attach any bytes under that name, so they are only ever a PNG to the browser.
pub async fn screenshot(State(service): Shared, Named(_, name): Named) -> Page {
    let bundle = bytes(service, name).await?;
    let png = upload::blocking(move || {
        Archive::from_bundle(bundle.into())
            .ok()
            .and_then(|it| it.attachment(SCREENSHOT).map(<[u8]>::to_vec))
            .ok_or_else(Refusal::not_found)
    });
    Ok(([(header::CONTENT_TYPE, "image/png")], png.await?).into_response())
}

pub async fn bundle(State(service): Shared, Named(_, name): Named) -> Page {
    Ok(download(
        &format!("report-{:.8}.sunlog", name[1]),
        bytes(service, name).await?,
    ))
}
