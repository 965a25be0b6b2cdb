// The blast radius: what the uncommitted changes, or a branch's, break and can affect, and the tests to run.

import type { Blast, BlastTests, Broken, Problem } from "../../api/types.ts";
import { type Child, el } from "../../dom.ts";
import { TOP } from "../breadcrumb.ts";
import type { Destination } from "../destination.ts";
import { fields, textField } from "../fields.ts";
import { type Controls, header, nodeRow, row, section } from "../rows.ts";
import { count } from "../wording.ts";
import { breakage, type Holder } from "./breakage.ts";
import { impactScene } from "./impact-scene.ts";
import type { Loader } from "./view.ts";

const LISTS = ["changed", "affected", "broken", "possible", "other_files", "routes"] as const;
const DEPTHS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

const PROBLEMS: Record<Problem, string> = {
  missing_argument: "passes too few arguments to",
  extra_argument: "passes too many arguments to",
  unknown_label: "names an argument that does not fit",
  no_longer_overrides: "no longer overrides",
};

export const impact: Loader = async ({ base, depth }, { graph, palette }) => {
  const reply = await graph.list<Blast, (typeof LISTS)[number]>("impact", { base, depth }, LISTS);
  const at = { view: "impact", base, depth };
  return {
    at,
    reply,
    notices: reply.notices,
    followsEdits: true,
    dependsOnSiblings: true,
    trail: () => [TOP, { label: "Blast radius", to: at }],
    panel: (controls) => [
      header(
        base ? `Changes since ${base}` : "Uncommitted changes",
        "Blast radius",
        summary(reply, base),
        scope(controls, at, reply),
      ),
      ...lists(controls, reply),
    ],
    scene: (room) => impactScene(reply, graph.filters.tests, palette, room),
  };
};

function summary({ message, changed, possible, cut, reach, depth }: Blast, base: string | undefined): string {
  if (message) return message;
  const changes = changed.length + cut.changed;
  if (changes === 0) return base ? `No symbol has changed since ${base}.` : "No symbol has uncommitted changes.";
  const breaks = reach.broken > 0 ? `${changes === 1 ? "breaks" : "break"} ${count(reach.broken, "other")}, and ` : "";
  const others = reach.broken > 0 ? count(reach.affected, "more", "more") : count(reach.affected, "other");
  const further = `${reach.is_cut ? "At least " : ""}${count(reach.beyond, "more is", "more are")} further away.`;
  const atRisk = possible.filter((row) => row.is_at_risk).length;
  return [
    `${count(changes, "changed symbol")} ${breaks}can affect ${others} within ${count(depth, "step")}.`,
    ...(reach.beyond > 0 ? [further] : []),
    ...(atRisk > 0 ? [`${count(atRisk, "line")} under “Possibly affected” may be broken too.`] : []),
  ].join(" ");
}

function scope(controls: Controls, at: Destination, { depth }: Blast): HTMLElement {
  const options = DEPTHS.map((steps) =>
    el("option", { value: `${steps}`, selected: steps === depth }, count(steps, "step")),
  );
  const steps = el(
    "select",
    { "aria-label": "Depth", onchange: () => controls.amend({ depth: steps.value }) },
    ...options,
  );
  return fields(textField(controls, at, "base", "Base branch", "last commit"), el("label", null, "Depth", steps));
}

function fault({ problem, missing }: Broken): string {
  return `${problem ? PROBLEMS[problem] : "still uses"} ${missing}`;
}

function lists(controls: Controls, blast: Blast): Child[] {
  const { changed, affected, broken, possible, tests, routes, other_files, cut } = blast;
  const [danger, muted] = [controls.palette.theme("danger"), controls.palette.theme("muted")];
  const { holders, topLevels } = breakage(broken);
  const brokenRow = ({ node, lines }: Holder) => {
    const sites = lines.map(({ site }, index) => (index === 0 ? site : site.replace(/.*:/, "")));
    return nodeRow(controls, node, {
      detail: `${sites.join(", ")} ${[...new Set(lines.map(fault))].join(", ")}`,
      code: lines.map((line) => line.code),
      note: node.is_test ? "broken test" : "broken",
      tone: "danger",
      colour: danger,
    });
  };
  const changes = changed.map(({ node, symbol, at, change, was }) => {
    const content = { method: undefined, name: symbol, detail: was ? `was ${was} · ${at}` : at, note: change ?? "" };
    const colour = controls.palette.theme("warning");
    return node ? nodeRow(controls, node, { ...content, colour }) : row(controls, null, { ...content, colour });
  });
  const dependants = (tests: boolean) =>
    affected
      .filter(({ node }) => node.is_test === tests)
      .map(({ node, depth }) => nodeRow(controls, node, { note: depth === 1 ? "direct" : `${depth} steps` }));
  const guesses = possible.map(({ node, on, is_at_risk }) =>
    nodeRow(controls, node, { note: is_at_risk ? `may be broken by ${on}` : `may call ${on}`, tone: "warning" }),
  );
  const reaching = routes.map((node) => nodeRow(controls, node, { note: "" }));
  const unfollowed = other_files.map((name) => row(controls, null, { name, colour: muted }));
  return [
    section(controls, "Changed", changes, { cut: cut.changed }),
    section(controls, "Broken", holders.map(brokenRow), { cut: cut.broken }),
    section(controls, "Broken top-level lines", topLevels.map(brokenRow)),
    testCommands(tests),
    section(controls, "Routes that reach it", reaching, { cut: cut.routes }),
    section(controls, "Affected", dependants(false), { cut: cut.affected }),
    section(controls, "Affected tests", dependants(true)),
    section(controls, "Possibly affected", guesses, { cut: cut.possible }),
    section(controls, "Changes that the graph cannot follow", unfollowed, { cut: cut.other_files }),
  ];
}

function testCommands({ count: sure, possible_count, run, run_with_possible, notes }: BlastTests): Child {
  const remark = (text: string) => el("p", { class: "muted remark" }, text);
  const commands = (lines: string[], lead: string) =>
    lines.length > 0 ? [remark(lead), ...lines.map((line) => el("pre", { class: "command", tabIndex: 0 }, line))] : [];
  const content = [
    ...commands(run, `For the ${count(sure, "test that reaches", "tests that reach")} the change:`),
    ...commands(run_with_possible, `With the ${count(possible_count, "test")} that may reach it:`),
    ...notes.map(remark),
  ];
  return (
    content.length > 0 && el("section", { "aria-label": "Tests to run" }, el("h3", null, "Tests to run"), ...content)
  );
}
