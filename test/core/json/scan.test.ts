import assert from 'node:assert/strict';
import { scanNarrowString, scanValue } from '../../../src/core/json/scan';
import { tryParse } from '../../../src/core/json/value';

describe('scanning a string several bytes at a time', () => {
  const pieces = ['', '\\n', '\\"', '\\\\', '\\u00e9', 'é', '→', '\\x', '\\', '\\u12', '\t', '\0', '"'];
  const strings = pieces.flatMap((first) =>
    pieces.flatMap((second) =>
      Array.from({ length: 35 }, (_, at) => `"${'a'.repeat(at)}${first}${second}${'z'.repeat((at * 7) % 20)}"`),
    ),
  );

  it('accepts just what JSON.parse does, wherever a piece falls', () => {
    for (const json of strings) {
      const bytes = Buffer.from(json);
      assert.equal(scanValue(bytes, 0, bytes.length) === bytes.length, tryParse(json) !== undefined, json);
    }
  });

  it('gives the length of its text', () => {
    for (const json of strings) {
      const bytes = Buffer.from(json);
      const scanned = scanNarrowString(bytes, 0);
      const length = scanned?.end === bytes.length ? scanned.length : undefined;
      assert.equal(length, (tryParse(json) as string | undefined)?.length, json);
    }
  });

  it('does not look past the end that it is given', () => {
    const bytes = Buffer.from(`"${'ab\\n'.repeat(12)}"`);
    for (let end = 1; end < bytes.length; end++) assert.equal((scanValue(bytes, 0, end) as { cutShort: boolean }).cutShort, true);
  });
});
