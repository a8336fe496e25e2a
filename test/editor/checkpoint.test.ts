import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as vscode from 'vscode';
import { eventually } from '../browser/support/eventually';

const KEY = 'development_7_continuation_3_xsd_retry_2';
const BASE = 'development_7_continuation_3';
const HISTORY = {
  [KEY]: { content: 'Carry on.\nThe answer was invalid.', content_id: 'id-two' },
  [BASE]: { content: 'Carry on.\n', content_id: 'id-one' },
};

function checkpoint(history: object = HISTORY, fields: object = {}): string {
  return JSON.stringify({
    version: 3,
    phase: 'Development',
    iteration: 7,
    recovery_epoch: 1,
    prompt_history: history,
    ...fields,
  });
}

const execute = (name: string, ...args: unknown[]) => vscode.commands.executeCommand(`transcriptLens.${name}`, ...args);
const ref = (uri: vscode.Uri, key: string) => ({ source: uri.toString(), key });
const activeText = (): string => vscode.window.activeTextEditor?.document.getText() ?? '';

function problemsAre(uri: vscode.Uri, codes: string[]): Promise<vscode.Diagnostic[]> {
  return eventually(() => {
    const ours = vscode.languages.getDiagnostics(uri).filter(({ source }) => source === 'Transcript Lens');
    assert.deepEqual(
      ours.map(({ code }) => code),
      codes,
    );
    return ours;
  });
}

async function hoverLines(document: vscode.TextDocument, text: string): Promise<string[]> {
  const position = document.positionAt(document.getText().indexOf(text) + 1);
  const hovers = await vscode.commands.executeCommand<vscode.Hover[]>('vscode.executeHoverProvider', document.uri, position);
  const markdown = hovers.flatMap(({ contents }) => contents as vscode.MarkdownString[]);
  return markdown.flatMap(({ value }) => value.split('\n').map((line) => line.trim()));
}

function assertHas(lines: string[], expected: string[]): void {
  assert.deepEqual(
    expected.filter((line) => !lines.includes(line)),
    [],
    lines.join('\n'),
  );
}

describe('checkpoints in the extension host', () => {
  let folder: string;
  let count = 0;
  const saved = (content: string | Uint8Array, extension = 'json'): vscode.Uri => {
    const path = join(folder, `run [${++count}].${extension}`);
    writeFileSync(path, content);
    return vscode.Uri.file(path);
  };
  const shown = async (content: string | Uint8Array, extension?: string): Promise<vscode.TextDocument> =>
    (await vscode.window.showTextDocument(saved(content, extension), { preview: false })).document;

  before(async () => {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'checkpoints-')));
    await vscode.extensions.getExtension('transcript-lens.transcript-lens')?.activate();
  });
  afterEach(() => vscode.commands.executeCommand('workbench.action.closeAllEditors'));
  after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

  it('hovers a stored key with its dimensions, epoch, prompt and replay', async () => {
    assertHas(await hoverLines(await shown(checkpoint()), KEY), [
      'Iteration: 7',
      'Continuation: 3',
      'Retry: XSD, 2',
      'Recovery epoch: 1',
      'Size: 33 characters, 2 lines',
      'On resume with the same content id: replayed',
      'With a different id: built afresh',
      'With no id: replayed unchecked',
      'The answer was invalid.',
    ]);
  });

  for (const extension of ['log', 'md', 'rs']) {
    it(`hovers a key in a .${extension} file, where no epoch is recorded`, async () => {
      const document = await shown(`let key = "${KEY}"; // not my_fix_1`, extension);
      assertHas(await hoverLines(document, KEY), ['Phase: Development', 'Iteration: 7', 'Recovery epoch: not recorded']);
      assert.deepEqual(await hoverLines(document, 'fix_1'), []);
    });
  }

  it('puts each finding on its key, follows unsaved edits, and clears up when the tab closes', async () => {
    const document = await shown(checkpoint({ ...HISTORY, 'odd key': 'a' }));
    const [problem] = await problemsAre(document.uri, ['unknown-key']);
    assert.equal(document.getText(problem.range), 'odd key');
    assertHas(await hoverLines(document, 'odd key'), ['Phase: Unknown']);

    await vscode.window.activeTextEditor?.edit((edit) => edit.replace(problem.range, 'commit_message_attempt_1'));
    await problemsAre(document.uri, ['legacy-key']);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    await problemsAre(document.uri, []);
  });

  it('notices a checkpoint pasted into an untitled editor', async () => {
    const editor = await vscode.window.showTextDocument(await vscode.workspace.openTextDocument());
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), checkpoint({}, { version: 9 })));
    await problemsAre(editor.document.uri, ['not-resumable', 'no-keys']);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  });

  it('follows a file outside the workspace through a half-written state and its deletion', async () => {
    const uri = saved(gzipSync(checkpoint({ odd: 'first' })), 'gz');
    await execute('openCheckpoint', uri);
    const formatted = vscode.window.activeTextEditor?.document;
    await problemsAre(uri, ['unknown-key']);

    // The watcher starts in its own time, so the write is repeated until it is seen.
    const messages = (): string =>
      vscode.languages
        .getDiagnostics(uri)
        .map(({ message }) => message)
        .join();
    await eventually(async () => {
      writeFileSync(uri.fsPath, checkpoint().slice(0, 30));
      await new Promise((resolve) => setTimeout(resolve, 500));
      assert.match(messages(), /half written/);
    });
    assert.match(formatted?.getText() ?? '', /"odd": "first"/);

    writeFileSync(uri.fsPath, checkpoint({ fix_0: 'second' }));
    await eventually(() => assert.match(formatted?.getText() ?? '', /"fix_0": "second"/));
    rmSync(uri.fsPath);
    await eventually(() => assert.match(messages(), /no longer exists/));
  });

  it('reveals a key in a UTF-16 file with a title and mixed line ends', async () => {
    const document = await shown(Buffer.from(`\ufeffSaved 😀\r\n\n\r\n${checkpoint()}`, 'utf16le'), 'txt');
    await execute('revealScopeKey', ref(document.uri, BASE));
    const editor = vscode.window.activeTextEditor;
    assert.equal(editor?.document, document);
    assert.equal(document.offsetAt(editor.selection.start), document.getText().indexOf(`"${BASE}"`) + 1);
  });

  it('leads from a line too long to draw to the formatted view, which hides the environment', async () => {
    const { uri } = await shown(checkpoint({ fix_0: 'x'.repeat(20_000), odd: 'a' }, { env_snapshot: { TOKEN: 'hunter2' } }));
    const [problem] = await problemsAre(uri, ['unknown-key']);
    await execute('revealScopeKey', ref(uri, 'odd'));
    const editor = vscode.window.activeTextEditor;
    assert.equal(editor?.document.uri.scheme, 'transcript-lens-checkpoint');
    assert.equal(editor.document.getText(editor.selection), 'odd');
    assert.equal(editor.document.getText(problem.relatedInformation?.[0].location.range), 'odd');
    assert.match(activeText(), /"TOKEN": "\(hidden\)"/);
  });

  it('opens a stored prompt, whatever its key', async () => {
    const key = '../a/b?c#d%41';
    await execute('openStoredPrompt', ref((await shown(checkpoint({ [key]: 'one\ntwo' }))).uri, key));
    assert.equal(activeText(), 'one\ntwo');
  });

  it('compares a retry with what it retries', async () => {
    await execute('compareWithPreviousAttempt', ref((await shown(checkpoint())).uri, KEY));
    const { label, input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
    assert.equal(label, `${BASE} ↔ ${KEY}: first 10 of 33 characters shared (30%)`);
    assert.ok(input instanceof vscode.TabInputTextDiff);
    assert.equal((await vscode.workspace.openTextDocument(input.original)).getText(), HISTORY[BASE].content);
  });

  it('compares two selected files in the order in which they were saved', async () => {
    const later = saved(checkpoint({ fix_0: 'new' }, { timestamp: '2026-01-02 00:00:00', recovery_epoch: 2, run_id: 'one' }));
    const earlier = saved(checkpoint(HISTORY, { timestamp: '2026-01-01 00:00:00', run_id: 'one' }));
    await execute('compareCheckpoints', later, [later, earlier]);
    assert.match(activeText(), /1 added, 2 removed, 0 changed[^]*rose from 1 to 2[^]*\+ fix_0/);
  });
});
