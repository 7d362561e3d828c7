//! The page's files, which are all that is served.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

macro_rules! embedded {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($(($name, include_str!(concat!($folder, $name))),)*)*]
    };
}

const FILES: &[(&str, &str)] = embedded! {
    "../review/page/": "drawing.css" "drawing.js" "rules.js";
    "page/": "board.css" "icon.svg" "analysis.js" "api.js" "app.js" "clock.js" "dom.js" "games.js";
    "page/": "moves.js" "openings.js" "play.js" "practice.js" "review.js" "search.js" "setup.js";
    "page/": "state.js" "table.js" "tree.js";
};

pub async fn index() -> Html<&'static str> {
    Html(include_str!("page/index.html"))
}

pub async fn file(Path((_token, name)): Path<(String, String)>) -> Response {
    let Some(&(_, content)) = FILES.iter().find(|(its, _)| *its == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], content).into_response()
}
