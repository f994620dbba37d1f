//! The practice site, behind a server that adds a script of the test's own to each page. That
//! script stands for an advert, or for a change to the site.

use std::future::pending;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};

use crate::harness::{Home, Practice, Server, forward};

/// What each script can use. `/offer/NAME` is a file to save.
const PRELUDE: &str = "
    const report = (text) => navigator.sendBeacon('/report', text);
    const isResult = document.body.dataset.arrival === 'won';
    const add = (html, parent = document.body) => {
        parent.insertAdjacentHTML('beforeend', html);
        return parent.lastElementChild;
    };
    const afterFirstMove = (act) => document.addEventListener('mouseup', act, { once: true });
    const holdDoneUntil = (promise) => addEventListener('submit', (event) => {
        event.preventDefault();
        promise.then(() => setTimeout(() => event.submitter.click()));
    }, { once: true });";

/// How the site answers a Done that it has judged.
#[derive(Clone, Copy, Debug)]
pub enum DoneAnswer {
    /// With the result page, as the real site does.
    Page,
    /// With a redirect to an address that has a fragment of its own.
    Redirect,
    /// With a page whose script goes on to the result a moment later.
    ScriptRedirect,
    NoContent,
    /// The connection stays open, and no answer comes.
    Never,
}

pub struct OddSite {
    pub address: String,
    pub practice: Practice,
    front: Arc<Front>,
    _server: Server,
}

struct Front {
    practice_url: String,
    script: String,
    done_answer: DoneAnswer,
    result_pages: Mutex<Vec<String>>,
    reports: Mutex<Vec<String>>,
}

impl OddSite {
    pub fn with_script(home: &Home, script: &str) -> Self {
        Self::start(Practice::start(home, ""), script, DoneAnswer::Page)
    }

    pub fn start(practice: Practice, script: &str, done_answer: DoneAnswer) -> Self {
        let front = Arc::new(Front {
            practice_url: practice.url.clone(),
            script: format!("<script>{{ {PRELUDE}\n{script} }}</script>"),
            done_answer,
            result_pages: Mutex::default(),
            reports: Mutex::default(),
        });
        let routes = Router::new()
            .route("/report", post(report))
            .route("/offer/{name}", get(offer))
            .route("/result/{number}", get(result_page))
            .fallback(page);
        let server = Server::start(routes.with_state(front.clone()));
        Self { address: server.address.clone(), practice, front, _server: server }
    }

    pub fn has_judged_done(&self) -> bool {
        !self.front.result_pages.lock().unwrap().is_empty()
    }

    /// What the script has reported so far, sorted and without repeats.
    pub fn reports(&self) -> Vec<String> {
        let mut reports = self.front.reports.lock().unwrap().clone();
        reports.sort();
        reports.dedup();
        reports
    }
}

async fn report(State(front): State<Arc<Front>>, text: String) {
    front.reports.lock().unwrap().push(text);
}

async fn offer(State(front): State<Arc<Front>>, Path(name): Path<String>) -> Response {
    front.reports.lock().unwrap().push(format!("{name} was offered"));
    let kind = match name.rsplit('.').next() {
        Some("pdf") => "application/pdf",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")];
    (headers, "harmless").into_response()
}

async fn result_page(State(front): State<Arc<Front>>, Path(number): Path<usize>) -> Html<String> {
    Html(front.result_pages.lock().unwrap()[number].clone())
}

async fn page(State(front): State<Arc<Front>>, request: Request) -> Response {
    if request.uri().path() != "/" {
        return forward(request, &front.practice_url).await;
    }
    let (head, form) = request.into_parts();
    let form = axum::body::to_bytes(form, usize::MAX).await.unwrap();
    let is_done = head.method == Method::POST && String::from_utf8_lossy(&form).contains("&ready=");
    let answer = forward(Request::from_parts(head, Body::from(form)), &front.practice_url).await;
    let html = axum::body::to_bytes(answer.into_body(), usize::MAX).await.unwrap();
    let html = String::from_utf8_lossy(&html).replace("</body>", &front.script);
    if !is_done {
        return Html(html).into_response();
    }

    let address = {
        let mut result_pages = front.result_pages.lock().unwrap();
        result_pages.push(html.clone());
        format!("/result/{}#verdict", result_pages.len() - 1)
    };
    match front.done_answer {
        DoneAnswer::Page => Html(html).into_response(),
        DoneAnswer::Redirect => Redirect::to(&address).into_response(),
        DoneAnswer::ScriptRedirect => {
            let script = format!("setTimeout(() => location.replace('{address}'), 300)");
            Html(format!("<p>One moment</p><script>{script}</script>")).into_response()
        }
        DoneAnswer::NoContent => StatusCode::NO_CONTENT.into_response(),
        DoneAnswer::Never => pending().await,
    }
}
