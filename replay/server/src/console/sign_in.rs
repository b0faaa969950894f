//! Who is at the console. A browser keeps their staff token in a cookie, so `staff remove` ends that too.

use axum::Form;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;
use serde::Deserialize;
use sunstone_qa::pages::Site;

use super::{Page, page};
use crate::refusal::{Answer, Refusal};
use crate::routes::Shared;
use crate::routes::caller::Caller;
use crate::service::Service;
use crate::staff;

const COOKIE: &str = "sunstone_staff=";

/// A member of staff, on a page. It is refused with the form to sign in.
pub struct Visitor {
    pub name: String,
    program: &'static str,
    root: String,
}

impl Visitor {
    pub fn site(&self) -> Site<'_> {
        Site {
            program: self.program,
            root: &self.root,
            served: Some((&self.name, sunstone_sync::seconds_now())),
        }
    }

    /// `next` is the page to go on to, from the console's root.
    fn form(&self, next: &str, problem: Option<&str>) -> Response {
        let body = html! {
            form .sign-in .card method="post" action={ (self.root) "sign-in" } {
                h1 { "Sign in" }
                label for="token" .muted { "Your staff token, which " code { (self.program) " staff add NAME" } " prints" }
                input #token name="token" type="password" autocomplete="current-password" autofocus required;
                input name="next" type="hidden" value=(next);
                @if let Some(problem) = problem { p .bad role="alert" { (problem) } }
                button { "Sign in" }
            }
        };
        page(StatusCode::FORBIDDEN, self.site().page("Sign in", body))
    }
}

/// A browser says when another site's page has sent a form.
fn check_origin(headers: &HeaderMap) -> Answer<()> {
    match headers
        .get("sec-fetch-site")
        .is_none_or(|it| it == "same-origin")
    {
        true => Ok(()),
        false => Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "staff_only",
            "this was sent from another site's page",
        )),
    }
}

impl FromRequestParts<&'static Service> for Visitor {
    type Rejection = Response;

    async fn from_request_parts(
        parts: &mut Parts,
        service: &&'static Service,
    ) -> Result<Self, Response> {
        if parts.method == Method::POST {
            check_origin(&parts.headers).map_err(IntoResponse::into_response)?;
        }
        let cookies = parts
            .headers
            .get_all(header::COOKIE)
            .iter()
            .filter_map(|it| it.to_str().ok());
        let token = cookies
            .flat_map(|it| it.split(';'))
            .find_map(|it| it.trim().strip_prefix(COOKIE))
            .unwrap_or_default();
        let name = staff::authenticate(&service.bucket, token)
            .await
            .map_err(|it| Refusal::from(it).into_response())?;
        let within = |text: &str| {
            text.strip_prefix("/console/")
                .unwrap_or_default()
                .to_owned()
        };
        let path = within(parts.uri.path());
        let visitor = Self {
            name: name.clone().unwrap_or_default(),
            program: service.name,
            root: "../".repeat(path.matches('/').count()),
        };
        if name.is_none() {
            let next = parts
                .uri
                .path_and_query()
                .filter(|_| parts.method == Method::GET)
                .map(|it| within(it.as_str()));
            return Err(visitor.form(&next.unwrap_or_default(), None));
        }
        parts
            .extensions
            .get::<Caller>()
            .into_iter()
            .for_each(|it| _ = it.0.set(format!("staff {}", visitor.name)));
        Ok(visitor)
    }
}

#[derive(Deserialize)]
pub struct SignIn {
    token: String,
    #[serde(default)]
    next: String,
}

/// With no `Path`, a browser sends the cookie to the console alone, wherever a proxy has put that.
fn with_cookie(value: &str, headers: &HeaderMap, next: &str) -> Response {
    let is_secure = headers
        .get(header::ORIGIN)
        .is_some_and(|it| it.as_bytes().starts_with(b"https:"));
    let cookie = format!(
        "{COOKIE}{value}; HttpOnly; SameSite=Lax{}",
        if is_secure { "; Secure" } else { "" }
    );
    let next = Some(next).filter(|it| {
        it.bytes().all(|it| it.is_ascii_graphic() && it != b'\\') && !it.contains("..")
    });
    (
        [(header::SET_COOKIE, cookie)],
        Redirect::to(&format!("./{}", next.unwrap_or_default())),
    )
        .into_response()
}

pub async fn sign_in(State(service): Shared, headers: HeaderMap, Form(form): Form<SignIn>) -> Page {
    check_origin(&headers)?;
    Ok(
        match staff::authenticate(&service.bucket, form.token.trim()).await? {
            Some(_) => with_cookie(form.token.trim(), &headers, &form.next),
            None => Visitor {
                name: String::new(),
                program: service.name,
                root: String::new(),
            }
            .form(
                &form.next,
                Some("That is not a token of this server's staff."),
            ),
        },
    )
}

pub async fn sign_out(headers: HeaderMap) -> Page {
    check_origin(&headers).map(|()| with_cookie("; Max-Age=0", &headers, ""))
}
