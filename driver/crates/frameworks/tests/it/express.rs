use crate::app::check;

#[test]
fn routers_are_served_below_their_mounts_and_after_their_middleware() {
    check(
        r#"//- users.js
const router = require("express").Router();
const users = require("./controller");
function signedIn() {}
router.get("/", users.list);
router.use(signedIn);
router.route("/:id").get(users.show).delete((req, res) => users.remove(req.params.id));
module.exports = router;
//- controller.js
const guarded = (run) => (req, res, next) => run(req, res).catch(next);
exports.list = function () {};
exports.show = guarded(async (req, res) => {});
exports.remove = (id) => {};
//- app.js
const express = require("express");
const app = express(), VERSION = "v1";
app.get("port");
app.use(express.json()).use(`/api/${VERSION}/users`, require("./users"));
module.exports = app;
//- test/users.js
const request = require("supertest");
function removes(id) { return request(require("../app")).delete("/api/v1/users/" + id); }"#,
        "GET /api/v1/users/ -> list
        GET /api/v1/users/{id} -> show
        GET /api/v1/users/{id} -> signedIn
        DELETE /api/v1/users/{id} -> delete(/:id)
        DELETE /api/v1/users/{id} -> signedIn
        removes -> DELETE /api/v1/users/{id}",
    );
}

#[test]
fn each_row_of_a_table_mounts_its_own_router() {
    check(
        r#"//- app.ts
import express, { Router } from "express";
function cats() {}
function dogs() {}
const a = Router().get("/:name?", cats), b = Router().post("/", dogs), app = express();
[{ path: "/cats", router: a }, { path: "/dogs", router: b }].forEach(({ path, router }) => app.use(path, router));"#,
        "GET /cats/{name} -> cats \n GET /cats -> cats \n POST /dogs/ -> dogs",
    );
}

#[test]
fn a_router_that_is_handed_to_a_module_keeps_its_prefix() {
    check(
        r#"//- routes/index.js
function ping() {}
module.exports = (api) => { api.all("/ping", ping); };
//- app.js
const express = require("express");
const api = express.Router();
require("./routes")(api);
express().use("/api", api);"#,
        "ANY /api/ping -> ping",
    );
}

#[test]
fn another_get_makes_no_route() {
    check(
        r#"//- a.js
import express from "express";
import cache from "cache";
function show() {}
cache.get("/x", show);
export function load(client) { client.get("/y", (error, rows) => show()); }"#,
        "",
    );
}
