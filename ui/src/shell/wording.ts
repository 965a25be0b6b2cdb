// Numbers, times and the plugin's messages, as the page words them.

import { type Child, el } from "../dom.ts";
import { count, number } from "../explorer/wording.ts";

export { count, number };

/** Only all is 100%, and only none is 0%. */
export function percent(part: number, whole: number): string {
  const rounded = Math.round((100 * part) / whole);
  if (rounded === 0 && part > 0) return "<1%";
  return rounded === 100 && part < whole ? ">99%" : `${rounded}%`;
}

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

function since(time: number): string {
  const elapsed = Date.now() - time;
  const unit = UNITS.find(([, length]) => elapsed >= length);
  return unit ? `${count(Math.floor(elapsed / unit[1]), unit[0])} ago` : "just now";
}

/** `5 minutes ago`, with the full time as its tooltip. */
export function ago(time: number): HTMLElement {
  const date = new Date(time);
  return el("time", { dateTime: date.toISOString(), title: date.toLocaleString() }, since(time));
}

/** Brings every `ago` under the root up to date. */
export function renewTimes(root: HTMLElement): void {
  for (const time of root.querySelectorAll("time")) time.textContent = since(Date.parse(time.dateTime));
}

/** The plugin's messages put commands between backticks. */
export function withCode(message: string): Child[] {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", null, part) : part));
}

/** The driver's messages are clauses: `the build was stopped`. One that starts with a path or a program keeps its case. */
export function sentence(message: string): string {
  const capitalised = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.?]$/.test(message) ? capitalised : `${capitalised}.`;
}
