import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.mjs';

describe('the exported types', () => {
  it('never have one name three times, so that a search finds the one that is meant', () => {
    const files = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' }).filter((file) => /\.tsx?$/.test(file));
    const filesOf = new Map<string, string[]>();
    for (const file of files)
      for (const [, name] of readFileSync(join(ROOT, 'src', file), 'utf8').matchAll(/^export (?:interface|type|class) (\w+)/gm))
        filesOf.set(name!, [...(filesOf.get(name!) ?? []), file]);
    assert.ok(filesOf.has('Message'));
    assert.deepEqual(
      [...filesOf].filter(([, among]) => among.length > 2),
      [],
    );
  });
});
