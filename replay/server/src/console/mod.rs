//! The console: the inbox of bug reports and the players' saves, as pages for staff.

mod fixes;
mod grants;
mod inbox;
mod players;
mod report;
mod sign_in;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use maud::{Markup, html};
use sunstone_qa::pages::{ASSETS, SERVED_POLICY, foreign};

pub use self::fixes::Marks;
use self::sign_in::Visitor;
use crate::service::Service;

pub fn routes() -> Router<&'static Service> {
    let pages = Router::new()
        .route("/console", get(async || Redirect::to("console/")))
        .route("/console/", get(inbox::show))
        .route("/console/sign-in", post(sign_in::sign_in))
        .route("/console/sign-out", post(sign_in::sign_out))
        .route("/console/groups/{signature}/", get(inbox::group))
        .route("/console/groups/{signature}/mark", post(inbox::mark))
        .route(
            "/console/groups/{signature}/{file}",
            get(inbox::reproduction),
        )
        .route("/console/reports/{report}/", get(report::show))
        .route("/console/reports/{report}/moment", get(report::moment))
        .route(
            "/console/reports/{report}/screenshot.png",
            get(report::screenshot),
        )
        .route(
            "/console/reports/{report}/report.sunlog",
            get(report::bundle),
        )
        .route("/console/players/", get(players::show))
        .route("/console/players/{account}/grants", post(grants::change))
        .route(
            "/console/players/{account}/{save}/{tip}",
            get(players::bundle),
        );
    let with_asset = |routes: Router<_>, (name, kind, text): (&str, &'static str, &'static str)| {
        routes.route(
            &format!("/console/{name}"),
            get(async move || ([(header::CONTENT_TYPE, kind)], text)),
        )
    };
    ASSETS
        .into_iter()
        .fold(pages, with_asset)
        .layer(map_response(async |mut response: Response| {
            response.headers_mut().insert(
                header::CONTENT_SECURITY_POLICY,
                HeaderValue::from_static(SERVED_POLICY),
            );
            response
        }))
}

type Page = crate::refusal::Answer<Response>;

fn page(status: StatusCode, markup: Markup) -> Response {
    (status, Html(markup.into_string())).into_response()
}

impl Visitor {
    fn message(&self, status: StatusCode, title: &str, words: &str) -> Response {
        page(
            status,
            self.site().page(
                title,
                html! { h1 { (title) } p .notice { (foreign(words)) } },
            ),
        )
    }

    fn not_found(&self) -> Response {
        self.message(
            StatusCode::NOT_FOUND,
            "There is nothing here",
            "The link may be wrong, or its player may have deleted their account.",
        )
    }
}

/// `name` has only letters, digits, `-` and `.`.
fn download(name: &str, bytes: impl Into<axum::body::Bytes>) -> Response {
    (
        [(
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}\""),
        )],
        bytes.into(),
    )
        .into_response()
}
