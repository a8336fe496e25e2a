import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../browser/support/eventually';

const example = (name: string): vscode.Uri =>
  vscode.Uri.joinPath(vscode.extensions.getExtension('transcript-lens.transcript-lens')!.extensionUri, 'examples', name);

async function opens(stored: vscode.Uri, replay: vscode.Uri, title: string): Promise<void> {
  await vscode.commands.executeCommand('transcriptLens.alignStoredHistory', stored, replay);
  await eventually(async () => {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    assert.deepEqual([tab?.label, tab?.input instanceof vscode.TabInputWebview], [title, true]);
  });
}

describe('the alignment command', () => {
  afterEach(() => vscode.commands.executeCommand('workbench.action.closeAllEditors'));

  it('opens a view of two files that it is given in order', () =>
    opens(example('stored-history.json'), example('replay.json'), 'stored-history.json in replay.json'));

  it('tells apart two files of one name', async () => {
    const root = mkdtempSync(join(tmpdir(), 'alignment-'));
    const [before, after] = ['before', 'after'].map((folder) => {
      mkdirSync(join(root, folder));
      copyFileSync(example('replay.json').fsPath, join(root, folder, 'history.json'));
      return vscode.Uri.file(join(root, folder, 'history.json'));
    });
    await opens(before, after, 'before/history.json in after/history.json').finally(() => rmSync(root, { recursive: true }));
  });
});
