use crate::app::check;

/// Checks the requests of `files` to a server whose routes have no handlers.
#[track_caller]
fn check_requests(files: &str, expected: &str) {
    let server = r#"
//- server/app.js
const app = require("express")();
app.get("/api/users", serve).post("/api/users", serve);
app.get("/api/users/:id", serve).put("/api/users/:id", serve).delete("/api/users/:id", serve);"#;
    check(&format!("{files}{server}"), expected);
}

#[test]
fn fetch_asks_with_the_method_in_its_options() {
    check_requests(
        r#"//- a.js
const BASE = "/api";
function list() { fetch(new URL("/api/users", location.origin)); }
function save(id) { window.fetch(`${BASE}/users/${encodeURIComponent(id)}`, { method: "PUT" }); }
function other() { fetch("https://example.com/api/users"); }
function own(fetch) { fetch("/api/users"); }"#,
        "list -> GET /api/users \n save -> PUT /api/users/{id}",
    );
}

#[test]
fn a_wrappers_request_is_its_callers() {
    check_requests(
        r#"//- http.ts
export async function send(path: string, options: RequestInit = {}) {
  return fetch("/api" + path, { ...options, method: options.method ?? "GET" });
}
export const http = { post: (path: string) => send(path, { method: "POST" }) };
//- users.ts
import { http, send } from "./http";
function list() { send("/users"); }
function create() { http.post("/users"); }"#,
        "list -> GET /api/users \n create -> POST /api/users",
    );
}

#[test]
fn an_axios_instance_has_its_base() {
    check_requests(
        r#"//- api.ts
import axios, { AxiosInstance } from "axios";
const api: AxiosInstance = axios.create({ baseURL: "/api" });
export const github = axios.create({ baseURL: "https://api.github.com/api" });
axios.defaults.baseURL = "/api/users";
export default api;
//- users.ts
import axios from "axios";
import api, { github } from "./api";
function create() { api.post("/users"); }
function remove(id: number) { api({ method: "delete", url: "users/" + id }); }
function show(id: number) { axios.get(`/${id}`); }
function other() { github.get("/users"); }"#,
        "create -> POST /api/users \n remove -> DELETE /api/users/{id} \n show -> GET /api/users/{id}",
    );
}

#[test]
fn a_generated_client_asks_for_the_url_that_it_describes() {
    check_requests(
        r#"//- runtime.ts
export const client: any = {};
export function request(config, options) { return fetch(config.build(options)); }
//- sdk.ts
import { client, request } from "./runtime";
function save(options) { return (options.client ?? client).put({ url: "/api/users/{id}", ...options }); }
function create() { return request({}, { method: "POST", url: "/users" }); }
function table(routes: object[]) { routes.push({ method: "GET", path: "/api/users" }); }"#,
        "save -> PUT /api/users/{id} \n create -> POST /api/users",
    );
}

#[test]
fn angulars_client_is_injected_either_way() {
    check_requests(
        r#"//- a.ts
import { inject } from "@angular/core";
import { HttpClient } from "@angular/common/http";
class Users {
  private http = inject(HttpClient);
  private base: string;
  constructor(private old: HttpClient) { this.base = "/api/users"; }
  list() { return this.http.get<string[]>(this.base); }
  remove(id: string) { return this.old.request("DELETE", `${this.base}/${id}`); }
}"#,
        "Users.list -> GET /api/users \n Users.remove -> DELETE /api/users/{id}",
    );
}

#[test]
fn playwright_and_cypress_make_requests() {
    check_requests(
        r#"//- e2e/a.spec.ts
import { test } from "@playwright/test";
test("creates", async ({ request, page }) => { await request.post("/api/users"); await page.goto("/api/users/7"); });
//- cypress/b.cy.js
it("removes", () => { cy.request("DELETE", "/api/users/7"); cy.intercept({ method: "GET", url: "/api/users" }); });"#,
        "a.spec.ts -> POST /api/users \n a.spec.ts -> GET /api/users/{id} \n b.cy.js -> DELETE /api/users/{id}",
    );
}

#[test]
fn an_endpoints_hook_leads_to_its_request() {
    check_requests(
        r#"//- a.js
import { createApi, fetchBaseQuery } from "@reduxjs/toolkit/query/react";
const api = createApi({
  baseQuery: fetchBaseQuery({ baseUrl: "/api" }),
  endpoints: (build) => ({ saveUser: build.mutation({ query: (id) => ({ url: `users/${id}`, method: "PUT" }) }) }),
});
const { useSaveUserMutation } = api;
function Form() { useSaveUserMutation(); }"#,
        "Form -event-> api.endpoints.query \n api.endpoints.query -> PUT /api/users/{id}",
    );
}

#[test]
fn a_hooks_closure_is_a_wrapper_too() {
    check_requests(
        r#"//- a.ts
import { useCallback } from "react";
const whole = (url: string) => (url.startsWith("http") ? url : `/api${url}`);
function useApi() { return { get: useCallback((url: string) => fetch(whole(url)), []) }; }
function List() { const { get } = useApi(); get("/users"); }"#,
        "List -> GET /api/users",
    );
}

#[test]
fn a_wrapper_is_followed_behind_its_interface_and_to_a_verb_that_it_hands_on() {
    check_requests(
        r#"//- api.ts
import axios from "axios";
interface Requests { get(url: string): void; put(url: string): void }
function safely(send: (url: string) => void, url: string) { send(url); }
function requests(): Requests { return { get(url) { axios.get(url); }, put(url) { safely(axios.put, url); } }; }
class Users {
  requests: Requests;
  constructor(requests: Requests) { this.requests = requests; }
  list() { this.requests.get("/api/users"); }
  save(id: string) { this.requests.put(`/api/users/${id}`); }
}
export const users = new Users(requests());"#,
        "Users.list -> GET /api/users \n Users.save -> PUT /api/users/{id}",
    );
}

#[test]
fn a_verb_and_a_routes_url_on_an_unknown_client_are_a_possible_request() {
    check_requests(
        r#"//- a.js
export function create(client) { client.post("/api/users"); }
export function elsewhere(client) { client.post("/api/groups"); }
export function cached() { new Map().get("/api/users"); }"#,
        "create ?> POST /api/users",
    );
}
