//! Which requests reach the page, and what a proxy in front of it changes.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use url::Url;

use crate::web::foreign_name;

/// Refuses a request that came by a foreign name, and takes the public address's path off the rest.
///
/// The name is checked on whichever address the bot listens. In a container that is 0.0.0.0, even
/// where the port is published on loopback only.
///
/// `Origin` is not checked. No request changes anything, and a browser shows no answer of ours to
/// another site's page.
pub async fn admit(
    State(public_url): State<Option<Url>>,
    mut request: Request,
    next: Next,
) -> Response {
    let public_name = public_url.as_ref().and_then(Url::domain);
    if let Some(name) = foreign_name(request.headers())
        && Some(name.as_str()) != public_name
    {
        let why = format!(
            "This page is not served under the name {name}.\nIf that name is yours, start the bot \
             with --public-url (or LIGHTUP_PUBLIC_URL) and the address that your browser shows.\n"
        );
        return (StatusCode::FORBIDDEN, why).into_response();
    }

    // Some proxies take the sub-path off themselves, and others pass it on.
    let sub_path = public_url.as_ref().map_or("", |url| url.path().trim_end_matches('/'));
    match request.uri().path().strip_prefix(sub_path) {
        // The page's own links are relative, so its address must end in a slash.
        Some("") => return Redirect::temporary(&format!("{sub_path}/")).into_response(),
        Some(rest) if rest.starts_with('/') => {
            *request.uri_mut() = rest.parse().unwrap_or_default();
        }
        _ => {}
    }
    next.run(request).await
}
