import assert from 'node:assert/strict';
import { editor, eventually } from '.';

describe('the editor under test', () => {
  after(() => editor.closeAll());

  it('has the packaged extension, which finds the keys of the example checkpoint', async () => {
    await editor.open('checkpoint.json');
    const rows = await editor.treeRows('Scope Keys');
    await eventually(async () => assert.match((await rows.allInnerTexts()).join('\n'), /checkpoint\.json/));
  });
});
