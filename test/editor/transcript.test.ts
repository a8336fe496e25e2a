import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../browser/support/eventually';
import { toolLoop } from '../support/bodies';

const execute = (name: string, ...args: unknown[]) => vscode.commands.executeCommand(`transcriptLens.${name}`, ...args);
const activeInput = (): unknown => vscode.window.tabGroups.activeTabGroup.activeTab?.input;
const activeViewType = (): string | undefined => (activeInput() as vscode.TabInputCustom | undefined)?.viewType;
const PLAN = 'vec![CompactionStep::Excerpt { msg_idx: vec![2] }]';

describe('the transcript editor', () => {
  let folder: string;
  const write = (name: string, text: string): vscode.Uri => {
    writeFileSync(join(folder, name), text);
    return vscode.Uri.file(join(folder, name));
  };
  before(() => (folder = realpathSync(mkdtempSync(join(tmpdir(), 'transcripts-')))));
  afterEach(() => vscode.commands.executeCommand('workbench.action.closeAllEditors'));
  after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));

  it('is the default for its own suffix only, and opens a file of any name when asked', async () => {
    const body = JSON.stringify(toolLoop(1));
    for (const [name, viewType] of [
      ['a.transcript.json', 'transcriptLens.transcript'],
      ['a.transcript.jsonl', 'transcriptLens.transcript'],
      ['a.json', undefined],
    ]) {
      await vscode.commands.executeCommand('vscode.open', write(name!, body));
      await eventually(() => assert.equal(activeViewType(), viewType, name));
    }
    await execute('open', write('no-extension', body));
    await eventually(() => assert.equal(activeViewType(), 'transcriptLens.transcript'));
  });

  it('previews, saves, compares and exports a plan by its commands, and never writes the transcript', async () => {
    const body = JSON.stringify(toolLoop(3));
    const transcript = write('b.json', body);
    await execute('open', transcript);
    await eventually(() => assert.equal(activeViewType(), 'transcriptLens.transcript'));
    await execute('previewPlan', write('plan.txt', PLAN));
    await execute('savePlan', vscode.Uri.file(join(folder, 'saved.json')));
    assert.deepEqual(JSON.parse(readFileSync(join(folder, 'saved.json'), 'utf8')), [{ Excerpt: { msg_idx: [2] } }]);

    await execute('exportTranscript', vscode.Uri.file(join(folder, 'out.json')));
    assert.match(
      JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8')).messages[2].content[0].content,
      /^\[tool result: call_0/,
    );
    await execute('exportTranscript', transcript.with({ path: transcript.path.replace('b.json', './b.json') }));
    assert.equal(readFileSync(transcript.fsPath, 'utf8'), body);

    await execute('comparePlan');
    const { original, modified } = await eventually(
      () => (assert.ok(activeInput() instanceof vscode.TabInputTextDiff), activeInput() as vscode.TabInputTextDiff),
    );
    const [before, after] = await Promise.all(
      [original, modified].map(async (uri) => (await vscode.workspace.openTextDocument(uri)).getText()),
    );
    assert.deepEqual([before!.includes('[tool result:'), after!.includes('[tool result:')], [false, true]);
  });

  it('works on a file that is on no disk', async () => {
    const files = new Map<string, Uint8Array>([
      ['/run.json', Buffer.from(JSON.stringify(toolLoop(3)))],
      ['/run.plan.json', Buffer.from(PLAN)],
    ]);
    const readFile = ({ path }: vscode.Uri): Uint8Array => {
      if (!files.has(path)) throw vscode.FileSystemError.FileNotFound();
      return files.get(path)!;
    };
    const provider = vscode.workspace.registerFileSystemProvider('memory', {
      onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
      watch: () => new vscode.Disposable(() => undefined),
      stat: (uri) => ({
        type: uri.path === '/' ? vscode.FileType.Directory : vscode.FileType.File,
        ctime: 0,
        mtime: 0,
        size: uri.path === '/' ? 0 : readFile(uri).length,
      }),
      readFile,
      readDirectory: () => [],
      createDirectory: () => undefined,
      delete: () => assert.fail('nothing is deleted'),
      rename: () => assert.fail('nothing is renamed'),
      writeFile: ({ path }, bytes) => void files.set(path, bytes),
    });
    await execute('open', vscode.Uri.parse('memory:/run.json'));
    await eventually(() => assert.equal(activeViewType(), 'transcriptLens.transcript'));
    await execute('exportTranscript', vscode.Uri.parse('memory:/out.json'));
    assert.match(Buffer.from(files.get('/out.json')!).toString(), /\[tool result: call_0/);
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    provider.dispose();
  });
});
