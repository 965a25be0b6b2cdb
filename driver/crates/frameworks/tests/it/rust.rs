use crate::app::check;

#[test]
fn axums_routers_are_nested_and_merged_through_functions_and_variables() {
    check(
        r#"//- src/users.rs
use axum::{Router, routing::{get, on, MethodFilter}};
async fn list() {}
async fn create() {}
async fn show() {}
async fn purge() {}
pub fn router() -> Router {
    Router::new().route("/", get(list).post(create)).route("/{id}", get(show.layer(1))).with_state(())
}
pub fn with_admin(router: Router) -> Router { router.route("/cache/*key", on(MethodFilter::DELETE, purge)) }
//- src/main.rs
mod users;
const API: &str = "/api";
fn ping() {}
fn app(debug: bool) -> axum::Router {
    let mut api = axum::Router::new().nest("/users", users::router());
    if debug { api = users::with_admin(api); }
    let health = axum::Router::new().route("/health", axum::routing::any(|| async { ping() }));
    axum::Router::new().nest(&format!("{API}/v1"), api).merge(health)
}
#[cfg(test)]
mod tests {
    use axum::http::{Method, Request};
    fn creates() { Request::builder().uri("/api/v1/users").method(Method::POST).body(()); }
    fn shows(id: u32) { Request::get(format!("/api/v1/users/{id}")).body(()); }
    fn lists() { axum_test::TestServer::new(super::app(true)).unwrap().get("/api/v1/users"); }
}"#,
        "GET /api/v1/users -> list
        POST /api/v1/users -> create
        GET /api/v1/users/{id} -> show
        DELETE /api/v1/cache/{*key} -> purge
        ANY /health -> ping
        tests.creates -> POST /api/v1/users
        tests.shows -> GET /api/v1/users/{id}
        tests.lists -> GET /api/v1/users",
    );
}

#[test]
fn actix_serves_attributes_scopes_resources_and_configurations() {
    check(
        r#"//- src/main.rs
use actix_web::{get, route, test, web, App};
#[get("/{id}")]
async fn show() {}
#[route("/ping", method = "GET", method = "HEAD")]
async fn ping() {}
async fn list() {}
async fn create() {}
async fn file() {}
fn users(cfg: &mut web::ServiceConfig) {
    cfg.service(web::scope("/users").service(show).service(web::resource("").get(list).route(web::post().to(create))));
}
fn main() { App::new().service((ping, web::scope("/api").configure(users))).route("/files/{path}*", web::get().to(file)); }
fn creates() { test::TestRequest::post().uri("/api/users").to_request(); }"#,
        "GET /api/users/{id} -> show
        GET /api/users -> list
        POST /api/users -> create
        GET /ping -> ping
        HEAD /ping -> ping
        GET /files/{*path} -> file
        creates -> POST /api/users",
    );
}

#[test]
fn reqwests_request_belongs_to_whoever_gave_the_wrapper_its_path() {
    check(
        r#"//- src/lib.rs
use axum::{Router, routing::get};
use reqwest::{Client, Method};
fn show() {}
fn remove() {}
fn app() { Router::new().route("/pets/:id", get(show).delete(remove)); }
struct Api { client: Client, base: String }
impl Api {
    fn send(&self, method: Method, path: &str) { self.client.request(method, format!("{}{}", self.base, path)); }
    fn remove(&self, id: u32) { self.send(Method::DELETE, &format!("/pets/{}", id)) }
}
fn direct() { reqwest::get("http://localhost:3000/pets/1".to_string()); }
fn other(map: std::collections::HashMap<&str, u8>) { map.get("/pets/1"); }"#,
        "GET /pets/{id} -> show
        DELETE /pets/{id} -> remove
        Api.remove -> DELETE /pets/{id}
        Api.send -> DELETE /pets/{id}
        direct -> GET /pets/{id}",
    );
}
