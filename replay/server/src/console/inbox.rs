//! The inbox, and the page of one fault.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Form;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;
use sunstone_qa::pages::{self, GroupView};
use sunstone_qa::triage::{Group, Inbox, Listed};

use super::fixes::{self, Mark, Marks};
use super::sign_in::Visitor;
use super::{Page, download, page};
use crate::findings::{self, MOST_REPORTS, Received};
use crate::refusal::Answer;
use crate::routes::Shared;
use crate::service::Service;
use crate::worker::reports::Triaged;

const LONGEST_BUILD: usize = 80;

pub fn listed(received: &Received, triaged: &Triaged) -> Listed {
    Listed {
        id: format!("{}-{}", received.account, received.report),
        name: format!("{:.8}", received.report),
        received_at: Some(received.milliseconds / 1000),
        examined: triaged.examined.clone(),
    }
}

struct Reports {
    listed: Vec<Listed>,
    /// By the id of each.
    triaged: BTreeMap<String, (Received, Arc<Triaged>)>,
    pending: usize,
    marks: BTreeMap<String, Mark>,
}

impl Reports {
    async fn read(service: &Service) -> Answer<Self> {
        let mut received = findings::list(service, "reports").await?;
        received.truncate(MOST_REPORTS);
        let (count, found) = (
            received.len(),
            service.findings.get_all(service, received).await?,
        );
        let listed = Vec::from_iter(found.iter().map(|it| listed(&it.0, &it.1)));
        let triaged = listed.iter().map(|it| it.id.clone()).zip(found).collect();
        Ok(Self {
            pending: count - listed.len(),
            listed,
            triaged,
            marks: service.marks.latest(&service.bucket).await?,
        })
    }

    fn group(&self, signature: &str) -> Option<Group<'_>> {
        Inbox::of(self.listed.iter().filter(|it| {
            it.examined
                .finding()
                .is_some_and(|it| it.signature == signature)
        }))
        .groups
        .pop()
    }

    /// The report whose reproduction stands for a group.
    fn best(&self, group: &Group<'_>) -> Option<&(Received, Arc<Triaged>)> {
        let ranked = group
            .reports
            .iter()
            .rev()
            .map(|it| &self.triaged[&it.id])
            .filter_map(|it| Some((it.1.reproduction.as_ref()?.rank(), it)));
        ranked.min_by(|a, b| a.0.cmp(&b.0)).map(|it| it.1)
    }

    fn views<'a>(&'a self, groups: &'a [Group<'a>]) -> Vec<GroupView<'a>> {
        // They are listed from the newest, so the oldest of each build is left.
        let first_seen = self
            .listed
            .iter()
            .map(|it| {
                (
                    it.examined.build.as_str(),
                    self.triaged[&it.id].0.milliseconds,
                )
            })
            .collect();
        let view = |group: &'a Group<'a>| GroupView {
            group,
            reproduction: self.best(group).and_then(|it| it.1.reproduction.as_ref()),
            status: Some(fixes::status(
                self.marks.get(&group.finding.signature),
                &group.builds(),
                &first_seen,
            )),
        };
        groups.iter().map(view).collect()
    }
}

pub async fn show(State(service): Shared, visitor: Visitor) -> Page {
    let reports = Reports::read(service).await?;
    let inbox = Inbox::of(&reports.listed);
    Ok(page(
        StatusCode::OK,
        pages::inbox(
            &visitor.site(),
            &inbox,
            &reports.views(&inbox.groups),
            reports.pending,
        ),
    ))
}

pub async fn group(
    State(service): Shared,
    visitor: Visitor,
    Path(signature): Path<String>,
) -> Page {
    let reports = Reports::read(service).await?;
    let groups = Vec::from_iter(reports.group(&signature));
    Ok(reports.views(&groups).first().map_or_else(
        || visitor.not_found(),
        |it| page(StatusCode::OK, pages::group(&visitor.site(), it)),
    ))
}

pub async fn reproduction(
    State(service): Shared,
    visitor: Visitor,
    Path((signature, file)): Path<(String, String)>,
) -> Page {
    let reports = Reports::read(service).await?;
    let Some(&(best, _)) = reports.group(&signature).and_then(|it| reports.best(&it)) else {
        return Ok(visitor.not_found());
    };
    let reproduction = findings::read(service, best.account, best.report)
        .await?
        .and_then(|it| it.reproduction);
    let bytes = match file.strip_prefix(&signature) {
        Some(".sunlog") => reproduction.map(|it| it.bundle.0),
        Some(".toml") => reproduction
            .and_then(|it| it.scenario)
            .map(String::into_bytes),
        _ => None,
    };
    Ok(bytes.map_or_else(|| visitor.not_found(), |it| download(&file, it)))
}

#[derive(Deserialize)]
pub struct Marking {
    build: Option<String>,
}

pub async fn mark(
    State(service): Shared,
    visitor: Visitor,
    Path(signature): Path<String>,
    Form(form): Form<Marking>,
) -> Page {
    let build = form.build.map(|it| it.trim().to_owned());
    if Reports::read(service).await?.group(&signature).is_none() {
        return Ok(visitor.not_found());
    } else if build
        .as_ref()
        .is_some_and(|it| !(1..=LONGEST_BUILD).contains(&it.chars().count()))
    {
        return Ok(visitor.message(
            StatusCode::BAD_REQUEST,
            "It is not marked",
            &format!("A build has 1 to {LONGEST_BUILD} characters."),
        ));
    }
    Marks::add(
        &service.bucket,
        &signature,
        &Mark {
            build,
            by: visitor.name,
            milliseconds: 0,
        },
    )
    .await?;
    Ok(Redirect::to("./").into_response())
}
