//! Imports as a project's own configuration places them.

use crate::repo::{Repo, check_calls};
use graphify_facts::Relation;
use std::collections::BTreeSet;

/// One exported `f` in each of `paths`.
fn modules(paths: &[&str]) -> String {
    paths.iter().map(|path| format!("//- {path}\nexport function f() {{}}\n")).collect()
}

/// Checks which files `importer` imports, given `files` and a module at each of `paths`.
#[track_caller]
fn check_imports(files: &str, paths: &[&str], importer: &str, expected: &[&str]) {
    let repo = Repo::new(&(modules(paths) + files));
    let edges = repo.edges(&[Relation::Imports]);
    let imported = edges.iter().filter_map(|edge| edge.strip_prefix(importer)?.rsplit(' ').next());
    assert_eq!(imported.collect::<BTreeSet<_>>(), expected.iter().copied().collect(), "{files}");
}

#[test]
fn a_workspace_is_yaml_with_negated_and_brace_patterns() {
    check_imports(
        r#"//- pnpm-workspace.yaml
# Our packages:
catalog: { packages: [old/*] }
packages:
  - "{libs,tools}/*"
  - '!**/retired/**'
onlyBuiltDependencies: [old/*]
//- libs/a/package.json
{ "name": "a" }
//- tools/b/package.json
{ "name": "b" }
//- libs/retired/package.json
{ "name": "c" }
//- old/d/package.json
{ "name": "d" }
//- main.js
import 'a'; import 'b'; import 'c'; import 'd';"#,
        &["libs/a/index.js", "tools/b/index.js", "libs/retired/index.js", "old/d/index.js"],
        "main.js",
        &["libs/a/index.js", "tools/b/index.js"],
    );
}

#[test]
fn a_dependency_may_be_an_alias_a_folder_or_another_version() {
    check_imports(
        r#"//- package.json
{ "workspaces": ["p/*"], "dependencies": {
  "a": "workspace:@x/b@*", "tools": "workspace:./extra", "c": "npm:other@1", "d": "^1.0.0", "e": "~2.1.0" } }
//- p/a/package.json
{ "name": "a" }
//- p/b/package.json
{ "name": "@x/b" }
//- p/c/package.json
{ "name": "c" }
//- p/d/package.json
{ "name": "d", "version": "2.0.0" }
//- p/e/package.json
{ "name": "e", "version": "2.1.3" }
//- extra/package.json
{}
//- main.js
import 'a'; import 'tools'; import 'c'; import 'd'; import 'e';"#,
        &["p/a/index.js", "p/b/index.js", "p/c/index.js", "p/d/index.js", "p/e/index.js", "extra/index.js"],
        "main.js",
        &["p/b/index.js", "extra/index.js", "p/e/index.js"],
    );
}

#[test]
fn conditions_count_in_the_order_written() {
    let kit = r#"//- package.json
{ "workspaces": ["*"] }
//- kit/package.json
{ "name": "kit", "exports": { "types": "./types.js", "own": "./own.js", "browser": "./web.js",
  "node": { "require": "./cjs.js", "default": "./node.js" }, "import": "./esm.js" } }
"#;
    let paths = ["kit/types.js", "kit/own.js", "kit/web.js", "kit/cjs.js", "kit/node.js", "kit/esm.js"];
    for (files, importer, expected) in [
        ("//- app/a.js\nimport 'kit'", "app/a.js", "kit/node.js"),
        ("//- app/a.js\nrequire('kit')", "app/a.js", "kit/cjs.js"),
        ("//- app/a.js\nimport 'kit'\n//- app/package.json\n{}\n//- app/vite.config.js\n", "app/a.js", "kit/web.js"),
        (
            "//- app/a.ts\nimport 'kit'\n//- app/tsconfig.json\n{\"compilerOptions\":{\"module\":\"NodeNext\"}}",
            "app/a.ts",
            "kit/cjs.js",
        ),
        (
            "//- app/a.ts\nimport 'kit'\n//- app/tsconfig.json\n{\"compilerOptions\":{\"customConditions\":[\"own\"]}}",
            "app/a.ts",
            "kit/own.js",
        ),
    ] {
        check_imports(&format!("{kit}{files}"), &paths, importer, &[expected]);
    }
}

#[test]
fn a_file_takes_the_options_of_the_project_that_includes_it() {
    check_imports(
        r#"//- tsconfig.json
{ "files": [], "references": [{ "path": "./tsconfig.node.json" }, { "path": "./projects/web" }] }
//- tsconfig.node.json
{ "exclude": ["web/**/*.ts"], "compilerOptions": { "paths": { "@/*": ["./node/*"] } } }
//- projects/web/tsconfig.json
{ "extends": "../../presets/strict", "include": ["../../web/**/*"] }
//- presets/strict.json
{ "compilerOptions": { "paths": { "@/*": ["../web/*"] }, "rootDirs": ["../web", "../generated"] } }
//- web/main.ts
import '@/lib'; import './texts';"#,
        &["node/lib.ts", "web/lib.ts", "generated/texts.ts"],
        "web/main.ts",
        &["web/lib.ts", "generated/texts.ts"],
    );
}

#[test]
fn aliases_are_read_from_a_configuration_without_running_it() {
    let configs = [
        "vite.config.js\nexport default defineConfig(() => ({ resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } } }))",
        "vite.config.ts\nconst alias = [{ find: /^@\\//, replacement: `${__dirname}/src/` }]; export default { resolve: { alias } }",
        "vite.config.mjs\nexport default { resolve: { alias: { '@': '/src' } }, test: { alias: { '@/lib': '/old/lib' } } }",
        "build/webpack.base.js\nfunction at(dir) { return path.join(__dirname, '..', dir) }\nmodule.exports = { resolve: { alias: { '@': at('src') } } }",
        "next.config.js\nmodule.exports = { webpack(config) { config.resolve.alias['@'] = path.resolve('src'); return config } }",
        "vue.config.js\nmodule.exports = { chainWebpack: c => { c.resolve.alias.set('x', 'y').set('@', path.resolve(process.cwd(), 'src')) } }",
        "svelte.config.js\nconst config = { kit: { alias: { '@/*': 'src/*' } } }; export default config",
        "jest.config.js\nmodule.exports = { moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' } }",
        ".babelrc\n{ \"plugins\": [[\"module-resolver\", { \"alias\": { \"@\": \"./src\" } }]] }",
        "deno.jsonc\n{ \"imports\": { \"@/lib\": \"./old/lib.js\" }, \"scopes\": { \"./src/\": { \"@/\": \"./src/\" } } }",
        "deno.json\n{ \"importMap\": \"maps/all.json\" }\n//- app/maps/all.json\n{ \"imports\": { \"@/\": \"../src/\" } }",
        "package.json\n{ \"devDependencies\": { \"@vue/cli-service\": \"5\" } }",
    ];
    for config in configs {
        let files = format!("//- app/src/main.js\nimport '@/lib'\n//- app/{config}");
        check_imports(
            &files,
            &["app/src/lib.js", "app/old/lib.js", "src/lib.js"],
            "app/src/main.js",
            &["app/src/lib.js"],
        );
    }
}

#[test]
fn webpack_looks_for_bare_names_in_its_roots() {
    check_imports(
        "//- webpack.config.js
        module.exports = { resolve: { modules: [path.resolve(__dirname, 'src'), 'node_modules'], alias: { old$: './old' } } };
        //- main.js\nimport 'parts/box'; import 'old'; import 'old/more';",
        &["src/parts/box.js", "old/index.js", "old/more.js"],
        "main.js",
        &["src/parts/box.js", "old/index.js"],
    );
}

#[test]
fn globs_computed_paths_and_workers_import_what_they_name() {
    let paths = ["src/levels/cave.js", "src/levels/draft.js", "src/levels/deep/pit.ts", "levels/cave.js"];
    let [cave, draft, pit, _] = paths;
    for (code, expected) in [
        ("import.meta.glob(['./levels/*.js', '!**/draft.js'])", &[cave][..]),
        ("import.meta.glob('./levels/**/*.{js,ts}')", &[cave, draft, pit]),
        ("require.context('./levels', true, /\\.tsx?$/)", &[pit]),
        ("require.context('./levels', false)", &[cave, draft]),
        ("import(`./levels/${name}.js`)", &[cave, draft]),
        ("require('./levels/c' + name)", &[cave]),
        ("import(`./${name}`)", &[]),
        ("new Worker(new URL('./levels/deep/pit.ts', import.meta.url))", &[pit]),
        ("new Worker(path.join(__dirname, 'levels', 'cave.js'))", &[cave]),
        ("import Job from './levels/cave?worker'", &[cave]),
    ] {
        check_imports(&format!("//- src/main.js\n{code}"), &paths, "src/main.js", expected);
    }
}

#[test]
fn a_glob_gives_its_modules() {
    check_calls(
        "//- a/one.js\nexport function one() {}
        //- main.js
        const all = import.meta.glob('./a/*.js', { eager: true }), lazy = import.meta.glob('./a/*.js');
        function now() { Object.values(all).forEach(it => it.one()) }
        async function later(key) { (await lazy[key]()).one() }",
        "now ~> one \n later ~> one",
    );
}

#[test]
fn react_native_has_a_file_for_each_platform() {
    let paths = ["buzz.ios.js", "buzz.android.js", "buzz.js"];
    let native = "//- package.json\n{ \"dependencies\": { \"react-native\": \"1\" } }\n";
    check_imports(&format!("{native}//- a.js\nimport './buzz'"), &paths, "a.js", &paths);
    check_imports(&format!("{native}//- a.ios.js\nimport './buzz'"), &paths, "a.ios.js", &["buzz.ios.js"]);
    check_imports("//- a.js\nimport './buzz'", &paths, "a.js", &["buzz.js"]);
}

#[test]
fn an_import_leaves_the_repo_only_with_proof() {
    let package = "//- package.json\n{ \"dependencies\": { \"lib\": \"1\", \"gone\": \"workspace:*\" } }\n";
    let files = modules(&["src/lib.js", "src/parts/box.js", "src/shared/index.js", "src/fs.js"]) + package;
    let outside = ["lib", "lib/box", "fs", "node:sqlite", "jsr:@std/fs", "left-pad"].map(|it| (it, 1));
    let unplaced = ["@/lib", "~/none", "#lib", "$lib/x", "parts/box", "@shared", "gone"].map(|it| (it, 0));
    for (specifier, external) in outside.into_iter().chain(unplaced) {
        let tally = Repo::new(&format!("{files}//- main.js\nimport {{ f }} from '{specifier}'; f()")).tally();
        assert_eq!((tally.external, tally.unknown), (external, 1 - external), "{specifier}");
    }
}

#[test]
fn broken_configuration_is_reported_and_broken_data_is_not() {
    let lines = |file: &str| Repo::new(file).problems().iter().map(|problem| problem.line).collect::<Vec<_>>();
    assert_eq!(lines("//- pnpm-workspace.yaml\npackages:\n  - a\n b: ]\n"), [3]);
    assert_eq!(lines("//- base.json\n{\n  \"compilerOptions\": {,}\n  x"), [3]);
    assert_eq!(lines("//- fixture.json\n{ oops"), [0_u32; 0]);
}
