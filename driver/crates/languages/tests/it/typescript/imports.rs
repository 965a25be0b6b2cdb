//! Where imports lead.

use crate::repo::{Repo, check_calls};

#[test]
fn specifiers_name_sources_by_their_compiled_extension() {
    check_calls(
        "//- a.ts\nexport function a() {}
        //- b.mts\nexport default function b() {}
        //- c.cts\nfunction c() {}\nexport = c;
        //- d/index.d.ts\ndeclare function d(): void;\nexport declare const n: 1;
        //- main.ts
        import { a } from './a.js';
        import b from './b.mjs';
        import c = require('./c.cjs');
        import * as all from './d';
        async function main() { a(); b(); c(); all.d() }
        async function lazy() { const { a } = await import('./a'); a(); import('./b.mjs').then(m => m.default()) }",
        "main -> a \n main -> b \n main -> c \n main -> d \n lazy ~> a \n lazy ~> b",
    );
}

#[test]
fn barrels_may_form_cycles() {
    check_calls(
        "//- a.ts\nexport * from './b';\nexport * as inner from './c';
        //- b.ts\nexport * from './a';\nimport { c } from './c';\nexport { c as renamed };
        //- c.ts\nexport function c() {}\nfunction hidden() {}
        //- main.ts
        import { renamed, inner, hidden } from './a';
        function one() { renamed(); hidden() }
        function two() { inner.c(); inner.hidden() }",
        "one -> c \n two -> c",
    );
}

#[test]
fn commonjs_and_esm_meet() {
    check_calls(
        "//- a.js\nmodule.exports = function a() {};\nmodule.exports.extra = () => exports.more();\nexports.more = () => {};
        //- b.js\nmodule.exports = { ...require('./c'), b() { this.c() } };
        //- c.js\nexports.c = function () {};
        //- one.js\nconst a = require('./a'), c = require('./b').c;\nfunction one() { a(); a.extra(); c() }
        //- two.mjs\nimport a, { extra } from './a.js';\nimport { b } from './b.js';\nfunction two() { a(); extra(); b() }",
        "extra -> more \n b -> c \n one ~> a \n one ~> extra \n one -> c \n two -> a \n two -> extra \n two -> b",
    );
}

#[test]
fn workspace_packages_are_found_before_they_are_built() {
    check_calls(
        r##"//- pnpm-workspace.yaml
packages:
  - 'libs/*' # all
//- libs/a/package.json
{ "name": "@x/a", "exports": { ".": { "import": "./dist/esm/index.js" }, "./deep/*": "./dist/esm/parts/*.js" } }
//- libs/a/src/index.ts
export function a() {}
//- libs/a/src/parts/p.ts
export function p() {}
//- libs/b/package.json
{ "name": "b", "main": "out/main.js" }
//- libs/b/tsconfig.json
{ "compilerOptions": { "outDir": "out", "rootDir": "code" } }
//- libs/b/code/main.ts
export function b() {}
//- fixtures/c/package.json
{ "name": "c" }
//- fixtures/c/index.js
export function c() {}
//- libs/app/package.json
{ "name": "app", "imports": { "#own/*": "./src/*.js" } }
//- libs/app/src/own.ts
export function own() {}
//- libs/app/src/main.ts
import { a } from '@x/a'; import { p } from '@x/a/deep/p'; import { b } from 'b'; import { c } from 'c';
import { own } from '#own/own';
function main() { a(); p(); b(); c(); own() }"##,
        "main -> a \n main -> p \n main -> b \n main -> own",
    );
}

#[test]
fn paths_of_a_referenced_project_and_base_url() {
    check_calls(
        r#"//- tsconfig.json
{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }
//- tsconfig.app.json
{ "extends": ["./config/tsconfig.base"], "compilerOptions": { "baseUrl": "src" } }
//- config/tsconfig.base.json
{ "compilerOptions": { "paths": { "@/*": ["gone/*", "*"], "@/ui/*": ["widgets/*"] } } } // comment
//- src/a.ts
export function a() {}
//- src/widgets/b.ts
export function b() {}
//- src/lib/c.ts
export function c() {}
//- src/main.ts
import { a } from '@/a'; import { b } from '@/ui/b'; import { c } from 'lib/c';
function main() { a(); b(); c() }"#,
        "main -> a \n main -> b \n main -> c",
    );
}

#[test]
fn a_broken_configuration_is_reported_with_its_line() {
    let repo = Repo::new("//- tsconfig.json\n{\n  \"extends\": nothing\n}");
    assert_eq!(repo.problems().iter().map(|problem| problem.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn dots_climb_folders_but_not_out_of_the_repo() {
    check_calls(
        r#"//- config/tsconfig.base.json
{ "compilerOptions": { "paths": { "up/*": ["../lib/*"], "win/*": ["..\\lib\\*"], "out/*": ["../../lib/*"] } } }
//- app/tsconfig.json
{ "extends": "../config/tsconfig.base.json" }
//- lib/all.ts
export function a() {} export function b() {} export function c() {} export function d() {} export function e() {}
//- app/index.ts
export function parent() {}
//- app/src/main.ts
import { a } from '../../lib/./gone/../all'; import { b } from 'up/all'; import { c } from 'win/all';
import { d } from '../../../lib/all'; import { e } from 'out/all'; import { parent } from '..';
function main() { a(); b(); c(); d(); e(); parent() }"#,
        "main -> a \n main -> b \n main -> c \n main -> parent",
    );
}
