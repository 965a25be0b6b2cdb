// Bundles src/ into dist/page.html. The host's policy lets the page fetch nothing, so everything is inline.

import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ui = dirname(fileURLToPath(import.meta.url));

async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    absWorkingDir: ui,
    outdir: "dist",
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    write: false,
    plugins: [workers],
  });
  const output = (extension) => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";
  return { script: output(".js"), style: output(".css") };
}

/** Turns an import of `./x.ts?worker` into that script's bundled text. */
const workers = {
  name: "workers",
  setup(plugin) {
    plugin.onResolve({ filter: /\?worker$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace(/\?worker$/, "")),
      namespace: "worker",
    }));
    plugin.onLoad({ filter: /./, namespace: "worker" }, async ({ path }) => ({
      contents: (await bundle(path)).script,
      loader: "text",
    }));
  },
};

/** The licences of the bundled packages ask for their notices to travel with the code. */
async function notices() {
  const { packages } = JSON.parse(await readFile(join(ui, "package-lock.json"), "utf8"));
  const texts = [];
  for (const [path, { dev }] of Object.entries(packages)) {
    if (path === "" || dev) continue;
    const licence = (await readdir(join(ui, path))).find((name) => /^licen[cs]e/i.test(name));
    if (licence) texts.push(`${basename(path)}\n\n${await readFile(join(ui, path, licence), "utf8")}`);
  }
  return texts.join("\n");
}

const { script, style } = await bundle("src/main.ts");
const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Graphify</title>
<style>${style}</style>
</head>
<body>
<script>${script}</script>
<!--
${await notices()}-->
</body>
</html>
`;
await mkdir(join(ui, "dist"), { recursive: true });
// Cargo compiles the plugin again whenever the file is written.
const output = join(ui, "dist/page.html");
if (!existsSync(output) || (await readFile(output, "utf8")) !== page) await writeFile(output, page);
