//! Vue and Svelte files.

use crate::repo::{Repo, check, check_calls};
use graphify_facts::Relation;

#[test]
fn scripts_keep_their_lines_and_are_one_module() {
    let files = "//- A.vue
<template>
  <p>é <template v-if='a > b'><script>lost()</script></template></p>
</template>
<!-- <script>function old() {}</script> -->
<script lang=\"ts\">
export class Store { load(): void {} }
</script>
<script setup lang='ts' generic=\"T extends Map<string, number>\">
/** Starts it. */
function start(store: Store) {
  store.load()
}
</script>
<style>p { color: red }</style>";
    for files in [files.to_owned(), files.replace('\n', "\r\n").replacen('\r', "", 1)] {
        check_calls(&files, "start -> Store.load");
        let repo = Repo::new(&files);
        let start = repo.symbol("start");
        assert_eq!((start.start_line, start.end_line, &*start.doc), (10, 12, "Starts it."));
        assert_eq!(repo.symbols().count(), 4);
    }
}

#[test]
fn components_are_imported() {
    check(
        "//- package.json
{}
//- src/lib/Button.svelte
<script context=\"module\">export function reset() {}</script><script>(() => reset())()</script>
<svelte:head><script type=\"application/ld+json\">{\"a\": 1}</script></svelte:head>
//- src/Card.vue
<template><p/></template>
//- src/App.svelte
<script>
import Button, { reset } from '$lib/Button.svelte'
import Card from './Card'
$: reset()
</script>",
        &[Relation::Imports, Relation::Calls],
        "src/App.svelte imports src/lib/Button.svelte
        src/App.svelte imports src/Card.vue
        src/App.svelte -> reset
        src/lib/Button.svelte -> reset",
    );
}

#[test]
fn a_component_defines_no_globals() {
    check_calls("//- A.vue\n<script setup lang=\"ts\">function go() {}</script>\n//- b.js\ngo()", "");
}

#[test]
fn this_in_the_options_api_has_every_group() {
    let options = "{
  mixins: [shared],
  data() { return { api: new Api() } },
  computed: { client() { this.save(); return this.api } },
  watch: { id() { this.client.get() }, deep: { handler() { this.save() } } },
  mounted() { this.save(); this.log(); this.id() },
  methods: { save() { this.api.get() } },
}";
    let file = |exported: &str| {
        format!(
            "//- A.vue\n<script>\nimport shared from './shared'\nclass Api {{ get() {{}} }}\nexport default {exported}
</script>\n//- shared.js\nexport default {{ methods: {{ log() {{}} }} }}"
        )
    };
    let expected = "@data -> Api\n@client -> @save\n@id ~> Api.get\n@handler -> @save\n@mounted => @save
        @mounted => log\n@save ~> Api.get";
    check_calls(&file(options), &expected.replace('@', "").replace("=>", "->"));
    let through_a_call = expected.replace('@', "default.").replace("=>", "~>");
    check_calls(&file(&format!("defineComponent({options})")), &through_a_call);
}

#[test]
fn broken_components_are_reported() {
    let repo = Repo::new("//- A.vue\n<script lang=\"coffee\">f = -> 1</script>\n<script>\nfunction f() {}\nlet = (");
    assert_eq!(repo.problems()[0].message, "a script in `coffee` is left out");
    assert_eq!(repo.symbol("f").line, 3);
    assert_eq!(Repo::new("//- A.vue\n<script lang='").symbols().count(), 1);
}

#[test]
fn vue_markup_calls_functions_and_components() {
    check_calls(
        r#"//- UserCard.vue
<template><p @click="save()"/></template>
<script>export default { methods: { save() {} } }</script>
//- Plain.vue
<template><p/></template>
//- App.vue
<docs>{{ unused() }}</docs>
<template>
  <!-- {{ unused() }} -->
  <user-card v-for="{ hidden } in rows()" :class="{ on: n > 1 && isOn(), b: 1 }" title="unused()">
    <template #cell="{ slotted }">é {{ shown(hidden(), slotted()) }} unused() {{ not code }}</template>
    <Plain @click="first(); second()" />
  </user-card>
</template>
<script setup lang="ts">
import UserCard from './UserCard.vue'
import Plain from './Plain.vue'
function rows() {} function isOn() {} function shown() {} function first() {} function second() {}
function hidden() {} function slotted() {} function unused() {}
</script>"#,
        "UserCard.vue -> save \n App.vue -> UserCard.vue \n App.vue -> Plain.vue \n App.vue -> rows \n App.vue -> isOn
        App.vue -> shown \n App.vue -> first \n App.vue -> second",
    );
}

#[test]
fn svelte_markup_calls_functions_and_components() {
    check_calls(
        r#"//- Row.svelte
<p>It's a row</p>
//- ui.js
export { default as Row } from './Row.svelte'
//- App.svelte
<script>
import * as Ui from './ui'
function rows() {} function isOn() {} function click() {} function label() {} function rest() {} function fixed() {}
function hidden() {} function unused() {}
</script>
{#each rows() as { hidden }, i (i)}
  {@const n = fixed()}
  {#if n < 1}unused(){:else if isOn('}')}
    <Ui.Row onclick={() => { click(); hidden() }} title="a > {label("b")}" {...rest()} />
  {/if}
{/each}
<style>p { unused() }</style>"#,
        "App.svelte -> Row.svelte \n App.svelte -> rows \n App.svelte -> isOn \n App.svelte -> click
        App.svelte -> label \n App.svelte -> rest \n App.svelte -> fixed",
    );
}

#[test]
fn markup_may_end_anywhere() {
    let markup = r#"<template><A-é :b="c('é')" let:d={e} use:f|g h="{i}">{{ j }}{#each k as l}</A-é></template>"#;
    for (end, _) in markup.char_indices() {
        let files = format!("//- a.vue\n{0}//- b.svelte\n{0}", &markup[..end]);
        assert_eq!(Repo::new(&files).symbols().count(), 2);
    }
}
