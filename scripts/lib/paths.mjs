import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(fileURLToPath(import.meta.url), '../../..');
export const CACHE = join(ROOT, '.cache');
export const EXAMPLES = join(ROOT, 'examples');

export function findOnPath(program) {
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => suffixes.map((suffix) => join(folder, program + suffix))).find(existsSync);
}

/** The path in an environment variable. A wrong one is an error, since falling back would test something else than was asked. */
export function pathFromEnvironment(variable) {
  const path = process.env[variable];
  if (path && !existsSync(path)) throw new Error(`${variable} names ${path}, which does not exist. Correct it or unset it.`);
  return path ? resolve(path) : undefined;
}
