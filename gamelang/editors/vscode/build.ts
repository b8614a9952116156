// Writes dist/: the bundled client, the grammars and the licences.

import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

import { fence, gamelang } from "./grammar/index.ts";

rmSync("dist", { recursive: true, force: true });

const { metafile } = buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  external: ["vscode"],
  platform: "node",
  target: "node18",
});

writeFileSync("dist/gamelang.tmLanguage.json", JSON.stringify(gamelang, null, 2));
writeFileSync("dist/fence.tmLanguage.json", JSON.stringify(fence, null, 2));

for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(`../../../${licence}`, `dist/${licence}`);
}
const bundled = Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
writeFileSync("dist/THIRD-PARTY-NOTICES", [...new Set(bundled)].map(notice).join("\n\n"));

function notice(folder: string): string {
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) {
    throw new Error(`${folder} is bundled, and has no licence file`);
  }
  return `# ${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
}
