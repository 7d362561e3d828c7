//! The page's files, which are all that is served.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

macro_rules! embedded {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($((concat!($folder, $name), include_str!(concat!("../", $folder, $name))),)*)*]
    };
}

/// Each is served under its path in `src`, so that its imports are the same for a browser and for tests.
const FILES: &[(&str, &str)] = embedded! {
    "review/page/": "drawing.css" "drawing.js" "rules.js";
    "board/page/": "app.js" "board.css" "browser-storage.js" "channels.js" "dom.js" "icon.svg"
        "input.js" "layout.css" "main.js" "output.js" "transport.js";
    "board/page/model/": "analysis.js" "archives.js" "connection.js" "documents.js" "drills.js"
        "editing.js" "files.js" "history.js" "links.js" "navigation.js" "notices.js" "packing.js"
        "play.js" "practice.js" "question.js" "repertoire.js" "review.js" "setup.js" "state.js"
        "study.js" "tasks.js" "transfer.js" "update.js" "weaknesses.js";
    "board/page/views/": "analysis.js" "board.js" "games.js" "moves.js" "openings.js" "page.js"
        "parts.js" "play.js" "practice.js" "repertoire.js" "review.js" "search.js" "studies.js"
        "train.js" "weaknesses.js";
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
