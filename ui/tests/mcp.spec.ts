// Both MCP servers, as the official TypeScript client sees them.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { expect, type Host, test } from "./fixture";

const FILES = { "shop.py": "def checkout():\n    save()\n\n\ndef save():\n    pass\n" };
const TOOLS = ["build", "explain", "find", "impact", "map", "path"].map((name) => `graphify_${name}`);

const TRANSPORTS: Record<string, (host: Host) => Promise<Transport>> = {
  "the driver over stdio": async (host) =>
    new StdioClientTransport({ command: host.driver, args: ["mcp"], cwd: host.folder }),
  "the host over HTTP": async (host) => {
    const page = new URL(await host.serve());
    const headers = { authorization: `Bearer ${page.searchParams.get("token")}` };
    return new StreamableHTTPClientTransport(new URL("/mcp", page), { requestInit: { headers } });
  },
};

const text = (part: string) => ({ type: "text", text: expect.stringContaining(part) });

for (const [name, transport] of Object.entries(TRANSPORTS)) {
  test(`${name} lists the tools, draws a path and refuses a repo outside`, async ({ host }) => {
    await host.graph("shop", FILES);
    const client = new Client({ name: "test", version: "1" });
    await client.connect(await transport(host));
    try {
      const { tools } = await client.listTools();
      expect(tools.map((tool) => tool.name).sort()).toEqual(TOOLS);

      const ends = { source: "checkout", target: "save" };
      const path = await client.callTool({ name: "graphify_path", arguments: { repo: "shop", ...ends } });
      expect(path.content).toContainEqual(text("shop/shop.py:2"));
      const png = expect.stringMatching(/^iVBORw0KGgo/);
      expect(path.content).toContainEqual({ type: "image", mimeType: "image/png", data: png });

      const outside = await client.callTool({ name: "graphify_map", arguments: { repo: ".." } });
      expect(outside.content).toEqual([text("leads out of the folder")]);
    } finally {
      await client.close();
    }
  });
}
