// The plugin's routes, reached through the host. The page's frame has no origin and no login, so its parent makes
// every request.

export type Query = Record<string, string | number | boolean | undefined>;

interface Reply {
  status: number;
  body: string;
}

const PREFIX = "/api/plugin-ui/graphify/";

const waiting = new Map<number, (reply: Reply) => void>();
let lastRequestId = 0;

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.type !== "plugin-ui-fetch-result") return;
  waiting.get(data.requestId)?.(data);
  waiting.delete(data.requestId);
});

/** The host's own refusals, whose bodies are written for a programmer. */
function faultOf(status: number): string {
  if (status === 502) return "Peckboard could not be reached. Check that it is running, and your connection to it.";
  if (status === 401 || status === 403) return "Peckboard refused the request. Sign in again, then reload the page.";
  if (status === 404) return "Peckboard is no longer running this plugin. Check its Plugins page.";
  return `The plugin failed to answer (status ${status}). Try again, and see Peckboard's log if it recurs.`;
}

async function request<T>(method: string, route: string, body?: string): Promise<T> {
  if (parent === window) throw new Error("Open this page from Peckboard, or at the address that graphify-host prints.");
  const reply = await new Promise<Reply>((resolve) => {
    const requestId = ++lastRequestId;
    waiting.set(requestId, resolve);
    parent.postMessage({ type: "plugin-ui-fetch", requestId, method, path: PREFIX + route, body }, "*");
  });
  if (reply.status !== 200 && reply.status !== 400) throw new Error(faultOf(reply.status));
  const value = JSON.parse(reply.body);
  if (reply.status === 400) throw new Error(value.error);
  return value;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Rejects with the route's message if it fails. Parameters that are undefined are left out. */
export function get<T>(route: string, query: Query = {}): Promise<T> {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) parameters.set(name, String(value));
  }
  // The host refuses a path with ".." anywhere in it, even in the query.
  const text = parameters.toString().replaceAll(".", "%2E");
  return request("GET", text ? `${route}?${text}` : route);
}

/** Rejects with the route's message if it fails. */
export function post<T>(route: string, body: object): Promise<T> {
  return request("POST", route, JSON.stringify(body));
}
