// The view in the URL's hash: `#repo=shop&view=symbol&path=shop/store.py&symbol=encode`.

export type Address = Record<string, string | undefined>;

export function readAddress(): Address {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** Replaces the hash, and so adds nothing to the host's own history. */
export function writeAddress(address: Address): void {
  const given = Object.entries(address).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  const hash = new URLSearchParams(given).toString().replaceAll("%2F", "/");
  if (hash === location.hash.slice(1)) return;
  history.replaceState(null, "", `#${hash}`);
  // graphify-host copies the hash to its own address. Peckboard ignores the message.
  parent.postMessage({ type: "graphify-view", hash }, "*");
}
