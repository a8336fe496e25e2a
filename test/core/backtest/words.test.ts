import assert from 'node:assert/strict';
import { describeSaving, describeSettingNote } from '../../../src/core/backtest/words';

describe("a backtest's words", () => {
  it('round a saving away only where it is nothing beside the total', () => {
    assert.deepEqual(
      [0.007, 7].map((total) => describeSaving({ kind: 'setting', saving: 0.00016, total })),
      ['$0.00016', '$0.00'],
    );
  });

  it('say so where no line is known that would apply a setting', () => {
    const policy = { name: 'compact-at', label: '', kind: 'setting', description: '' } as const;
    assert.match(describeSettingNote(policy) ?? '', /^No line to copy/);
    assert.equal(describeSettingNote({ ...policy, setting: { file: 'f', text: 't' } }), undefined);
  });
});
