import assert from 'node:assert/strict';
import { session, toolLoop, words } from '../support/bodies';
import { shown } from './support';

const FOLDED = { raw: false, whole: false, query: '' };
const saying = (content: unknown) => ({ model: 'claude-sonnet-4-6', messages: [{ role: 'user', content }] });

describe('the body of a message', () => {
  it('links a call and its result, and lays arguments out unless asked for raw', async () => {
    const { service } = await shown(toolLoop(2));
    const [, call] = (await service.body({ ...FOLDED, index: 3 })).parts;
    const [result] = (await service.body({ ...FOLDED, index: 4 })).parts;
    assert.deepEqual(
      [call?.partner?.index, call?.clip.text, result?.partner?.index, result?.name],
      [4, 'path: src/file1.ts', 3, 'Grep'],
    );
    assert.deepEqual(JSON.parse((await service.body({ ...FOLDED, raw: true, index: 3 })).parts[1]!.clip.text), {
      path: 'src/file1.ts',
    });
  });

  it('is bounded, says what is left out, and brings a match into sight', async () => {
    const text = `${words(100_000)} needle ${words(100)}`;
    const { service } = await shown(saying(text));
    for (const query of [FOLDED, { ...FOLDED, whole: true }, { ...FOLDED, query: 'NEEDLE' }]) {
      const { clip } = (await service.body({ ...query, index: 0 })).parts[0]!;
      assert.ok(clip.text.length <= 100_000);
      assert.equal(clip.text, text.slice(clip.before, text.length - clip.after));
      assert.equal(clip.text.includes('needle'), query.query !== '');
    }
  });

  it('has before and after where the plan rewrites it', async () => {
    const { service } = await shown(toolLoop(1), { draft: [{ kind: 'Excerpt', indices: [2] }] });
    const { clip, tokens, rewritten } = (await service.body({ ...FOLDED, index: 2 })).parts[0]!;
    assert.match(clip.text, /^lorem0 /);
    assert.match(rewritten!.clip.text, /^\[tool result: call_0 \| Read \| \d+ tokens\]\nlorem0 .*omitted.*end-of-0$/);
    assert.ok(rewritten!.tokens < tokens);
  });

  it('gives an address only to bitmaps that are in the file', async () => {
    const image = (source: object) => ({ type: 'image', source });
    const { service } = await shown(
      saying([
        image({ type: 'base64', media_type: 'image/png', data: 'AAAA' }),
        image({ type: 'base64', media_type: 'image/svg+xml', data: 'AAAA' }),
        image({ type: 'url', url: 'https://example.invalid/a.png' }),
      ]),
    );
    const { parts } = await service.body({ ...FOLDED, index: 0 });
    assert.deepEqual(
      parts.map(({ pictures }) => pictures[0]?.address),
      ['data:image/png;base64,AAAA', undefined, undefined],
    );
  });
});

describe('the place of a message', () => {
  it('is its line and column, and only its line where the editor would not draw the column', async () => {
    assert.deepEqual(await (await shown(session(3))).service.place({ index: 2 }), { line: 3, column: 1 });
    const oneLine = JSON.stringify(toolLoop(3));
    const { service } = await shown(oneLine);
    assert.deepEqual(await service.place({ index: 0 }), { line: 1, column: oneLine.indexOf('{"role"') + 1 });
    assert.deepEqual(await service.place({ index: 7 }), { line: 1 });
    assert.equal(await service.text({ index: 7, json: true }), '{"role":"assistant","content":"Done."}\n');
  });
});
