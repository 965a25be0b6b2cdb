use crate::app::{App, check};

#[test]
fn plugins_are_served_below_their_prefixes_and_after_their_hooks() {
    check(
        r#"//- users.ts
import type { FastifyPluginAsync } from "fastify";
function list() {}
function save() {}
function allowed() {}
const users: FastifyPluginAsync = async (app) => {
  app.get("/:id", async () => list());
  app.route({ method: ["POST", "PUT"], url: "/", preHandler: [allowed], handler: save });
};
export default users;
//- health.js
function alive() {}
export default async function (app) { app.get("/health", { schema: {} }, alive); }
//- app.ts
import Fastify from "fastify";
import users from "./users";
function log() {}
export const app = Fastify();
app.register(async (api) => {
  api.register(import("./health.js"));
  api.addHook("onRequest", log);
  api.register(users, { prefix: "/users" });
}, { prefix: "/api" });
//- app.test.ts
import { app } from "./app";
function saves() { return app.inject({ method: "PUT", url: "/api/users" }); }"#,
        "GET /api/health -> alive
        GET /api/users/{id} -> users.get(/:id)
        GET /api/users/{id} -> log
        POST /api/users/ -> save
        POST /api/users/ -> allowed
        POST /api/users/ -> log
        PUT /api/users/ -> save
        PUT /api/users/ -> allowed
        PUT /api/users/ -> log
        saves -> PUT /api/users/",
    );
}

#[test]
fn a_loaded_plugin_is_served_below_its_folders() {
    check(
        r#"//- app.js
const path = require("node:path");
const AutoLoad = require("@fastify/autoload");
module.exports = async function (app) {
  app.register(AutoLoad, { dir: path.join(__dirname, "routes"), options: { prefix: "/api" } });
};
//- routes/tasks/index.js
function show() {}
module.exports = async function (app) { app.get("/:id", show); };"#,
        "GET /api/tasks/{id} -> show",
    );
}

#[test]
fn a_plugin_has_what_another_decorates_the_application_with() {
    let app = App::new(
        r#"//- store.js
import fp from "fastify-plugin";
class Tasks { list() {} }
export default fp(async (app) => { app.decorate("tasks", new Tasks()); });
//- routes.js
export default async function routes(fastify) { fastify.tasks.list(); }"#,
    );
    assert_eq!(app.callees("routes"), ["Tasks.list"]);
}
