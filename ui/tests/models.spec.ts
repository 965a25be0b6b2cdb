// The operator's controls for the deep build and the search model, against servers on loopback.

import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { APP, button, card } from "./cards.ts";
import { choose, panel } from "./explorer.ts";
import { test as base, expect } from "./fixture.ts";

interface Server {
  address: string;
  /** The bodies of the requests so far. */
  requests: string[];
  /** Until this is set, no request is answered. */
  respond?: (body: string, response: ServerResponse) => void;
}

const test = base.extend<{ server: Server }>({
  server: async ({ host }, use) => {
    const listener = createServer(async (request, response) => {
      const body = await text(request);
      server.requests.push(body);
      server.respond?.(body, response);
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const server: Server = { address: `127.0.0.1:${(listener.address() as AddressInfo).port}`, requests: [] };
    await host.graph("app", APP);
    await use(server);
    listener.closeAllConnections();
    listener.close();
  },
});

/** Answers in OpenAI's protocol, with some HTML for every key that the prompt asks about. */
function describeAll(body: string, response: ServerResponse): void {
  const prompt: string = JSON.parse(body).messages.at(-1).content;
  const keys = [...prompt.matchAll(/^Key "([^"]+)"/gm)].map(([, key]) => [key, "Does <b>its</b> job."]);
  const message = { role: "assistant", content: JSON.stringify(Object.fromEntries(keys)) };
  const usage = { prompt_tokens: 100, completion_tokens: 10 };
  response.end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }], usage }));
}

test("a deep build needs a model, the setting and a look at its estimate, and its summaries show", async ({
  host,
  server,
}) => {
  const frame = await host.open();
  const app = card(frame, "app");
  host.setVariables({ GRAPHIFY_MODEL: "", GRAPHIFY_BASE_URL: "" });
  await app.locator("summary", { hasText: "Deep build" }).click();
  await expect(app.getByText("No language model is set")).toBeVisible();

  host.setVariables({ GRAPHIFY_MODEL: "small-1", GRAPHIFY_BASE_URL: `http://${server.address}/v1` });
  await button(app, "Estimate").click();
  await expect(app.getByRole("group", { name: "Estimate" })).toContainText(/Files2Requests3.*small-1 at 127\.0\.0\.1/);
  await expect(app.getByText("Deep builds are not allowed")).toBeVisible();
  const send = app.getByRole("button", { name: /^Send to/ });
  await expect(send).toBeHidden();
  expect(server.requests).toEqual([]);

  await host.run("set", "allow_deep_build", "true");
  await send.click();
  await expect(app.locator("summary", { hasText: "Deep build" }).getByText("Running")).toBeVisible();
  await expect.poll(() => server.requests.length).toBe(1);
  await button(app, "Stop").click();

  server.respond = describeAll;
  await button(app, "Estimate").click();
  await send.click();
  await expect(app.getByText(/small-1 wrote 6 summaries, for 300 tokens in and 30 out/)).toBeVisible();

  await button(app, "Explore").click();
  await panel(frame).getByRole("listitem").first().click();
  await expect(panel(frame).getByRole("figure")).toContainText("Does <b>its</b> job.");
  await choose(frame, "parse");
  await expect(panel(frame).getByRole("figure")).toHaveText("Does <b>its</b> job.Written by the model small-1");
});

test("the search model is downloaded only when asked for, and a bad download is told", async ({ host, server }) => {
  host.setVariables({ XDG_CACHE_HOME: join(host.folder, "../cache"), HF_ENDPOINT: `http://${server.address}` });
  const model = (await host.open()).getByRole("region", { name: "Search by meaning" });
  await expect(model).toContainText(/Not installed.*all-MiniLM-L6-v2.*23 MB/);
  expect(server.requests).toEqual([]);

  const held = new Promise<ServerResponse>((resolve) => {
    server.respond = (_body, response) => resolve(response);
  });
  await button(model, "Install").click();
  await expect(model.getByRole("progressbar", { name: "Download" })).toBeVisible();
  (await held).end("not the model");
  await expect(model.getByRole("alert")).toContainText("SHA-256");
  await expect(button(model, "Install")).toBeVisible();
});
