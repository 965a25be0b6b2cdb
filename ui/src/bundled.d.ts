// What bundle.js makes of the imports that are not code.

declare module "*?worker" {
  /** The bundled script, for a classic worker made from a `blob:` URL. */
  const source: string;
  export default source;
}

declare module "*.css";
