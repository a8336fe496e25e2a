#!/usr/bin/env node
// Runs the bundled commands from V8's code cache, since compiling them takes as long as reading a usual session.
// Node has this built in only from version 22.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const bundle = join(__dirname, 'commands.cjs');
/** The build writes it, and it fits only the Node that ran the build. */
export const cacheFile = `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;

export const script = new Script(`(function (require, __dirname, __filename) {${readFileSync(bundle, 'utf8')}\n})`, {
  filename: bundle,
  cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
});
(script.runInThisContext() as (load: NodeJS.Require, folder: string, file: string) => void)(require, __dirname, bundle);
