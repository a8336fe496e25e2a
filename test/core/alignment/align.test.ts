import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { alignmentOf } from '../../../src/core/stored/alignment/align';
import { warningsOf, describeVerdict, describeWindowAtStart } from '../../../src/core/stored/alignment/words';
import { SHAPES, type StoredHistory } from '../../../src/core/stored/alignment/stored-history';
import { describeCorpus } from '../../support/corpus';
import { check, compare, letters, say } from './support';

const spelled = (stored: string, replay: string, shape?: StoredHistory) => check(letters(stored), letters(replay), shape);
const codes = ({ warnings }: { warnings: { code: string }[] }): string[] => warnings.map(({ code }) => code);

describe('aligning a stored history', () => {
  it('takes the first occurrence for Complete, and the last for Window', () => {
    const { occurrences, outcomes } = spelled('aB', 'xaBcDaBe');
    assert.deepEqual(occurrences, [1, 5]);
    assert.deepEqual([outcomes.complete.newFrom, outcomes.window.newFrom], [3, 7]);
  });

  it('lets a window that opens the replay win, and says at what price', () => {
    const alignment = spelled('aB', 'aBcDaBe', 'window');
    assert.deepEqual([alignment.matchAt, alignment.disputed, codes(alignment)], [0, null, []]);
    assert.match(describeWindowAtStart(alignment) ?? '', /trimmed to the one at #4, this writes #2–5 again/);
    assert.equal(describeWindowAtStart(spelled('aB', 'aBcDaB', 'window')), undefined);
  });

  it('gives the messages and tokens at risk where the shapes disagree', () => {
    const { disputed } = spelled('aB', 'xaBcDaBe');
    const alone = spelled('', 'cDaB').newTokens;
    assert.ok(alone > 0);
    assert.deepEqual(disputed, { from: 3, to: 7, tokens: alone });
  });

  it('lists what stands in front of a Complete match, and warns of the crate', () => {
    const alignment = spelled('aB', 'xYaBc');
    assert.deepEqual([alignment.notStored, codes(alignment)], [[0, 1], ['match-not-at-start']]);
    assert.match(alignment.warnings[0].message, /does not hold #0–1.*would append the whole replay/);
    const window = spelled('aB', 'xYaBc', 'window');
    assert.deepEqual([window.notStored, window.warnings], [[], []]);
  });

  it('lists an occurrence at the end, but does not count it', () => {
    const alignment = spelled('aB', 'xaBaB', 'window');
    assert.deepEqual([alignment.occurrences, alignment.matchAt, codes(alignment)], [[1, 3], 1, ['occurrence-at-end']]);
  });

  it('says why nothing aligns, and how many duplicates follow', () => {
    const cases = [
      ['', 'aB', 'empty-store', 0, /the store is empty\. The whole replay is appended\./],
      ['ab', 'abC', 'only-user-messages', 2, /nothing but user messages without ids/],
      ['aB', 'aB', 'only-at-end', 2, /only occurrence runs to the end.*duplicates 2 messages/],
      ['aB', 'aCd', 'no-occurrence', 1, /does not occur.*duplicates 1 message\./],
      ['aB', '', 'no-occurrence', 0, /the replay is empty/],
    ] as const;
    for (const [stored, replay, reason, duplicates, verdict] of cases) {
      const alignment = spelled(stored, replay);
      assert.deepEqual(
        [alignment.matchAt, alignment.newFrom, alignment.reason, alignment.duplicates],
        [null, 0, reason, duplicates],
      );
      assert.match(describeVerdict(alignment), verdict);
    }
  });

  it('counts a stored message as duplicated once at most, and not by a later one that says the same', () => {
    const duplicates = (stored: string, replay: string): number => spelled(stored, replay).duplicates;
    assert.equal(duplicates('aByD', 'aBxyDEy'), 4);
    assert.equal(duplicates('yBcD', 'BcDEy'), 3);
    assert.equal(duplicates('aBcDyFg', 'aBcDFgHy'), 6);
    assert.equal(duplicates('aBcd', 'aBdcE'), 4);
    assert.equal(duplicates('y', 'yAy'), 1);
  });

  it('counts the duplicates of a replay that has lost or changed its ids', () => {
    const withIds = (text: string, prefix: string): object[] =>
      letters(text).map((message, at) => ({ ...message, message_id: prefix + at }));
    assert.equal(check(withIds('aByD', 'm'), letters('aByDy')).duplicates, 4);
    assert.equal(check(letters('aByD'), withIds('aByDy', 'm')).duplicates, 4);
    assert.equal(check(withIds('aByD', 'm'), withIds('aByDy', 'n')).duplicates, 4);
    assert.equal(check(withIds('aBcD', 'm'), withIds('wXy', 'm')).duplicates, 3);
  });

  it('does not say that the shapes agree with a message in front of the match, and warns before a shape is chosen', () => {
    const findings = check(letters('aB'), [say('system', 'Be brief.'), ...letters('aBc')], 'window');
    assert.match(
      describeVerdict(findings),
      /after 1 other message\. A Window store matches it; a Complete one may append the whole/,
    );
    assert.deepEqual(
      warningsOf(findings, undefined).map(({ code }) => code),
      ['match-not-at-start'],
    );
  });

  it('numbers a leading system message like any other', () => {
    const system = say('system', 'Be brief.');
    assert.equal(check(letters('aB'), [system, ...letters('aBc')]).matchAt, 1);
    assert.equal(check([system, ...letters('a')], [system, ...letters('aB')]).newFrom, 2);
    assert.equal(check([say('system', 'Be kind.'), ...letters('aB')], [system, ...letters('aBc')]).matchAt, null);
  });

  it('finds every occurrence among thousands of identical messages', () => {
    const { occurrences, outcomes } = spelled('A'.repeat(2000), `b${'A'.repeat(5000)}`);
    assert.deepEqual([occurrences.length, outcomes.complete.matchAt, outcomes.window.matchAt], [3001, 1, 3000]);
  });

  it('agrees with a brute-force search', () => {
    const message = fc.record({
      role: fc.constantFrom('assistant', 'assistant', 'user', 'system'),
      text: fc.constantFrom('a', 'a', 'long '.repeat(50)),
      id: fc.constantFrom(undefined, undefined, undefined, '', '1', '2'),
    });
    type Made = { role: string; text: string; id: string | undefined };
    const equal = (a: Made, b: Made): boolean => (a.id || b.id ? a.id === b.id : a.role === b.role && a.text === b.text);
    const pieces = fc.array(fc.oneof(message, fc.constant('the store' as const)), { maxLength: 7 });
    let disagreements = 0;
    const property = fc.property(fc.array(message, { maxLength: 4 }), pieces, (stored, planned) => {
      const replay = planned.flatMap((piece) => (piece === 'the store' ? stored : [piece]));
      const occurs = (at: number): boolean =>
        stored.length > 0 && stored.every((one, i) => replay[at + i] && equal(one, replay[at + i]));
      const all = [...replay.keys()].filter(occurs);
      const evidence = stored.some(({ role, id }) => id || role !== 'user');
      const counting = all.filter((at) => evidence && at + stored.length !== replay.length);
      const expected = { complete: counting[0] ?? null, window: counting.includes(0) ? 0 : (counting.at(-1) ?? null) };
      if (expected.complete !== expected.window) disagreements++;
      const [a, b] = [stored, replay].map((list) => list.map(({ role, text, id }) => say(role, text, id)));
      const { findings } = compare(a, b);
      for (const shape of SHAPES) {
        const { matchAt, newFrom, occurrences } = alignmentOf(findings, shape);
        const at = expected[shape];
        assert.deepEqual([matchAt, newFrom, occurrences], [at, at === null ? 0 : at + stored.length, all]);
      }
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
    assert.ok(disagreements > 50);
  });
});

describeCorpus('the alignment vectors', (corpus) => {
  for (const line of readFileSync(corpus('vectors/align.jsonl'), 'utf8').trim().split('\n')) {
    const vector = JSON.parse(line);
    it(vector.name, () => {
      for (const shape of SHAPES) {
        const { matchAt, newFrom } = check(vector.stored, vector.replay, shape);
        assert.deepEqual({ matchAt, newFrom }, vector[shape], shape);
      }
    });
  }
});
