//! The built app, inside the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const ASSETS: [(&str, &str, &[u8]); 7] = [
    (
        "/",
        "text/html; charset=utf-8",
        include_bytes!("../../assets/index.html"),
    ),
    (
        "/app.js",
        "text/javascript; charset=utf-8",
        include_bytes!("../../assets/app.js"),
    ),
    (
        "/app.css",
        "text/css; charset=utf-8",
        include_bytes!("../../assets/app.css"),
    ),
    (
        "/worker.js",
        "text/javascript",
        include_bytes!("../../assets/worker.js"),
    ),
    (
        "/manifest.json",
        "application/manifest+json",
        include_bytes!("../../assets/manifest.json"),
    ),
    (
        "/icon.svg",
        "image/svg+xml",
        include_bytes!("../../assets/icon.svg"),
    ),
    (
        "/icon.png",
        "image/png",
        include_bytes!("../../assets/icon.png"),
    ),
];

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS
        .into_iter()
        .fold(Router::new(), |router, (path, kind, bytes)| {
            router.route(path, get(async move || ([(CONTENT_TYPE, kind)], bytes)))
        })
}
