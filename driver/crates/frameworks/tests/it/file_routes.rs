use crate::app::{App, check};
use graphify_facts::EntryPoint;

#[test]
fn next_serves_its_two_routers() {
    let files = r#"//- web/package.json
{ "dependencies": { "next": "15" } }
//- web/src/app/api/posts/[id]/route.ts
export async function GET() {}
const remove = async () => {};
export { remove as DELETE };
//- web/src/app/(shop)/docs/[[...path]]/page.tsx
export default function Docs() { fetch("/api/posts/7", { method: "DELETE" }); }
export function generateStaticParams() {}
function spare() {}
//- web/src/app/layout.tsx
export default function Layout() {}
//- web/src/app/_parts/page.tsx
export default function Part() {}
//- web/pages/api/ping/index.js
export default function ping() {}
//- other/pages/about.js
export default function About() {}"#;
    check(
        files,
        "GET /api/posts/{id} -> GET
        DELETE /api/posts/{id} -> remove
        GET /docs/{*path} -> Docs
        GET /docs/{*path} -> Layout
        ANY /api/ping -> ping
        Docs -> DELETE /api/posts/{id}",
    );
    let app = App::new(files);
    assert_eq!(app.entry("generateStaticParams"), Some(EntryPoint::Convention));
    assert_eq!((app.entry("spare"), app.entry("About")), (None, None));
}

#[test]
fn nuxt_serves_pages_and_handlers_and_imports_by_convention() {
    let files = r#"//- package.json
{ "devDependencies": { "nuxt": "4" } }
//- server/api/users/[id].put.ts
export default defineEventHandler(() => keep());
//- server/utils/db.ts
export function keep() {}
//- app/utils/db.ts
export const keep = () => {}, shorten = () => {};
//- app/composables/use-mood.ts
export default function mood() {}
//- app/components/base/BaseCard.vue
<template><p /></template>
//- app/pages/users/[id].vue
<script setup>useMood(); $fetch("/api/users/7", { method: "put" });</script>
<template><LazyBaseCard>{{ shorten() }}</LazyBaseCard></template>"#;
    check(files, "PUT /api/users/{id} -> default \n GET /users/{id} -> [id].vue \n [id].vue -> PUT /api/users/{id}");
    assert_eq!(App::new(files).callees("[id].vue"), ["BaseCard.vue", "PUT /api/users/{id}", "mood", "shorten"]);
    assert_eq!(App::new(files).callees("default"), ["keep"]);
}

#[test]
fn sveltekit_serves_pages_actions_and_endpoints() {
    check(
        r#"//- package.json
{ "devDependencies": { "@sveltejs/kit": "2" } }
//- src/routes/api/[id=number]/+server.ts
export const PATCH: Handler = async () => {};
//- src/routes/[[lang]]/todo/+page.svelte
<p>todo</p>
//- src/routes/[[lang]]/todo/+page.server.js
export function load({ fetch }) { fetch("/api/7", { method: "PATCH" }); }
export const actions = { add() {} };"#,
        "PATCH /api/{id} -> PATCH
        load -> PATCH /api/{id}
        GET /todo -> load
        GET /todo -> +page.svelte
        POST /todo -> actions.add
        GET /{lang}/todo -> load
        GET /{lang}/todo -> +page.svelte
        POST /{lang}/todo -> actions.add",
    );
}

#[test]
fn nuxt_2_marks_a_parameter_with_an_underscore() {
    let files = "//- package.json\n{ \"dependencies\": { \"nuxt\": \"2\" } }\n//- pages/_team/_id.vue\n<template><p /></template>";
    check(files, "GET /{team}/{id} -> _id.vue");
}
