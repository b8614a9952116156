// Starts the bundled client against the real server: the debug build, or the command in GAMELANG.

import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import manifest from "../package.json";
import { REPOSITORY } from "./tokens.ts";
import { Window } from "./window.ts";

const SERVER = resolve(process.env.GAMELANG ?? `${REPOSITORY}/target/debug/gamelang`);
/** Only so that a server which says nothing fails the test. */
const PATIENCE = { timeout: 120_000 };

const folder = realpathSync(mkdtempSync(join(tmpdir(), "a game ")));
symlinkSync(SERVER, join(folder, "local"));
after(() => {
  rmSync(folder, { recursive: true });
});

test("an open file gets the server's diagnostics, once the setting is mended", PATIENCE, async (context) => {
  const file = join(folder, "größe.gl");
  writeFileSync(file, "");
  const window = new Window(folder, true, { [file]: "const A = missing" });
  context.after(() => window.extension.deactivate());

  await window.activate("no-such-gamelang");
  assert.match(window.errors.splice(0).join(), /"no-such-gamelang" was not found.*gamelang\.path/);

  window.setting = "./local";
  await window.commands.get(manifest.contributes.commands[0]?.command ?? "")?.();
  assert.deepEqual(window.errors, []);
  const [path, messages] = await window.diagnostics;
  assert.equal(path, file);
  assert.match(messages.join(), /missing/);
  assert.ok(window.watched.includes("**/*.[gG][lL]"));
});

test("a command without a server is named as that", async () => {
  const window = new Window(folder, true);
  await window.activate(process.execPath);
  assert.match(window.errors.join(), /cannot run the language server/);
});

test("an untrusted workspace cannot supply the command", async () => {
  assert.deepEqual(
    manifest.capabilities.untrustedWorkspaces.restrictedConfigurations,
    Object.keys(manifest.contributes.configuration.properties),
  );
  const window = new Window(folder, false);
  await window.activate("./local");
  assert.match(window.errors.join(), /folder that you trust/);
});
