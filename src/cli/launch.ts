#!/usr/bin/env node
// Runs the bundled commands from V8's code cache, since compiling them takes as long as reading a usual session.
// Node has this built in only from version 22. A cache fits only the Node that ran the build; any other compiles as usual.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Bundle = (require: (id: string) => unknown, module: object, folder: string, file: string) => void;

/** By the path of its cache, which the build writes. */
export const scripts = new Map<string, Script>();

function load(name: string): unknown {
  const filename = join(__dirname, name);
  const cache = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;
  const script = new Script(`(function (require, module, __dirname, __filename) {${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  scripts.set(cache, script);
  const loaded = { exports: {} };
  (script.runInThisContext() as Bundle)(requireCached, loaded, __dirname, filename);
  return loaded.exports;
}

let prices: unknown;
const requireCached = (id: string): unknown => (id === './prices.cjs' ? (prices ??= load(id)) : module.require(id));

load('commands.cjs');
