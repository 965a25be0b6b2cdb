// The drawing of a blast radius: the changes on the left, then a column for each step away from them.

import type { Blast, Change, Id, Placed } from "../../api/types.ts";
import type { Room, Scene, SceneLink, SceneNode } from "../drawing/scene.ts";
import type { Palette } from "../palette.ts";
import { count, fileName } from "../wording.ts";
import { breakage } from "./breakage.ts";
import { drawn, rowAt, rowsIn } from "./flow.ts";

/** A column needs this many pixels for its labels. */
const LEAST_STRIDE = 125;

/** A node, and the one in the column before that it depends on. */
interface Dependant {
  node: Placed;
  depth: number;
  on: Id | undefined;
  isBroken: boolean;
}

/** A removed definition has no node in the graph, but has one here. */
function idOf({ node, symbol, at }: Change): Id {
  return node?.id ?? `removed ${at} ${symbol}`;
}

export function impactScene(blast: Blast, tests: boolean, palette: Palette, room: Room): Scene {
  const all = dependants(blast, tests);
  const carriers = new Set(all.map(({ on }) => on));
  const breakers = new Set(all.filter(({ isBroken }) => isBroken).map(({ on }) => on));
  const weight = (id: Id) => Number(breakers.has(id)) + Number(carriers.has(id));
  const changes = blast.changed.toSorted((a, b) => weight(idOf(b)) - weight(idOf(a))).slice(0, rowsIn(room));

  const columns: Dependant[][] = [];
  let parents = changes.map(idOf);
  const seen = new Set(parents);
  for (let depth = 1; (depth + 1) * LEAST_STRIDE <= room.width || depth === 1; depth++) {
    const candidates = all
      .filter((row) => row.depth === depth && !seen.has(row.node.id))
      .filter(({ on }) => on === undefined || parents.includes(on))
      .sort((a, b) => Number(b.isBroken) - Number(a.isBroken) || weight(b.node.id) - weight(a.node.id));
    const order = ({ on }: Dependant) => (on === undefined ? parents.length : parents.indexOf(on));
    const column = inTurn(candidates, rowsIn(room)).sort((a, b) => order(a) - order(b));
    if (column.length === 0) break;
    columns.push(column);
    parents = column.map(({ node }) => node.id);
    for (const id of parents) seen.add(id);
  }

  const stride = Math.min(320, (room.width - 20) / (columns.length + 1));
  const at = (column: number, index: number, rows: number) => ({
    x: (column - columns.length / 2 - (columns.length > 0 ? 0.15 : 0)) * stride,
    y: rowAt(index, rows, room),
  });
  const nodes = changes.map((change, index) => changedNode(change, palette, at(0, index, changes.length)));
  const links: SceneLink[] = [];
  for (const [before, column] of columns.entries()) {
    for (const [index, { node, on, isBroken }] of column.entries()) {
      const isLeaf = !columns[before + 1]?.some((next) => next.on === node.id);
      const look = isBroken ? ({ look: "lit", colour: palette.theme("danger"), caption: "broken" } as const) : {};
      const place = { side: isLeaf ? "right" : "above", at: at(before + 1, index, column.length) } as const;
      nodes.push(drawn(node, palette, { caption: undefined, ...place, ...look }));
      if (on !== undefined) links.push({ source: node.id, target: on, weight: 1, look: isBroken ? "broken" : "flow" });
    }
  }
  const total = blast.changed.length + blast.cut.changed + blast.reach.broken + blast.reach.affected;
  const cuts = nodes.length < total ? [`${nodes.length} of ${count(total, "symbol")}`] : [];
  return { nodes, links, legend: "Changes are on the left. Each column depends on the one before.", cuts };
}

function changedNode(change: Change, palette: Palette, at: SceneNode["at"]): SceneNode {
  const { node, symbol, was } = change;
  const caption = was ? `was ${was}` : (change.change ?? undefined);
  const marks = { radius: 11, colour: palette.theme("warning"), side: "below", caption, at } as const;
  if (node) return drawn(node, palette, { ...marks, look: "lit" });
  const isFile = change.at.startsWith(`${symbol}:`) || change.at === symbol;
  return { ...marks, id: idOf(change), label: isFile ? fileName(symbol) : symbol, look: "ring", opens: null };
}

/** What is broken is drawn even if it is a test and `tests` is off. */
function dependants({ changed, broken, affected }: Blast, tests: boolean): Dependant[] {
  const byName = new Map(changed.map((change) => [change.was ?? change.symbol, idOf(change)]));
  const ids = new Set(changed.map(idOf));
  // What depends on `Cart.total` hangs on `Cart`, if the whole class was renamed or removed.
  const changeOf = (symbol: string): Id | undefined =>
    byName.get(symbol) ?? (symbol.includes(".") ? changeOf(symbol.slice(0, symbol.lastIndexOf("."))) : undefined);
  return [
    ...breakage(broken).holders.map(({ node, lines }) => {
      const on = lines
        .map(({ missing, missing_from }) => changeOf(missing) ?? byName.get(missing_from))
        .find((id) => id !== undefined);
      return { node, depth: 1, on, isBroken: true };
    }),
    ...affected
      .filter(({ node }) => tests || !node.is_test)
      .map(({ node, depth, on, on_id }) => ({
        node,
        depth,
        on: depth > 1 || ids.has(on_id) ? on_id : changeOf(on),
        isBroken: false,
      })),
  ];
}

/** The first `most` rows when each parent takes one in turn, so that no parent takes every place. Broken rows go first. */
function inTurn(rows: Dependant[], most: number): Dependant[] {
  const taken = new Map<Id | undefined, number>();
  const ranked = rows.map((row) => {
    const turn = taken.get(row.on) ?? 0;
    taken.set(row.on, turn + 1);
    return { row, turn: row.isBroken && turn > 0 ? 1 - 1 / (turn + 1) : turn };
  });
  return ranked
    .sort((a, b) => a.turn - b.turn)
    .slice(0, most)
    .map(({ row }) => row);
}
