// The part of the editor benchmark that runs inside the extension host. The test runner is only its way in.
import { readFileSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const folder = process.env.TRANSCRIPT_LENS_BENCH!;
const fileNamed = (name: string): vscode.Uri => vscode.Uri.file(join(folder, name));
const closeAll = () => vscode.commands.executeCommand('workbench.action.closeAllEditors').then(() => sleep(2000));
const megabytes = (): number => Math.round(process.memoryUsage.rss() / 2 ** 20);

/** Milliseconds that the profiler found in our bundle, or in what it called. */
async function ourTime(work: () => Promise<unknown>): Promise<number> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.setSamplingInterval', { interval: 100 });
  await session.post('Profiler.start');
  await work();
  const { nodes, samples = [], timeDeltas = [] } = (await session.post('Profiler.stop')).profile;
  session.disconnect();
  const root = vscode.extensions.getExtension('transcript-lens.transcript-lens')!.extensionUri.path;
  const ours = new Set<number>();
  // Parents come before their children.
  for (const { id, callFrame, children = [] } of nodes) {
    if (ours.has(id) || callFrame.url.endsWith(`${root}/dist/extension.js`)) for (const node of [id, ...children]) ours.add(node);
  }
  return samples.reduce((total, id, at) => total + (ours.has(id) ? timeDeltas[at]! / 1000 : 0), 0);
}

/** The editor has activated the bundle before this runs, so a copy with other ids is loaded and activated, cold. */
function timeActivation({ extensionUri }: vscode.Extension<unknown>): number {
  const copy = join(__dirname, 'extension-copy.cjs');
  const code = readFileSync(join(extensionUri.fsPath, 'dist/extension.js'), 'utf8');
  writeFileSync(copy, code.replace(/transcriptLens|transcript-lens/g, 'copy$&'));
  const subscriptions: vscode.Disposable[] = [];
  const start = performance.now();
  createRequire(copy)(copy).activate({
    extensionUri,
    subscriptions,
    workspaceState: { get: (_key: string, unset: unknown) => unset },
  });
  const milliseconds = performance.now() - start;
  vscode.Disposable.from(...subscriptions).dispose();
  return milliseconds;
}

it('measures the extension host', async () => {
  const extension = vscode.extensions.getExtension('transcript-lens.transcript-lens')!;
  await extension.activate();
  writeFileSync(
    join(folder, 'other.json'),
    JSON.stringify({ items: Array.from({ length: 20_000 }, (_none, id) => ({ id, name: `item ${id}` })) }, null, 2),
  );
  await sleep(3000);
  const unrelated = await ourTime(async () => [
    await vscode.commands.executeCommand('vscode.open', fileNamed('other.json')),
    await sleep(2000),
  ]);
  await closeAll();

  const before = megabytes();
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await vscode.commands.executeCommand('transcriptLens.open', fileNamed('large.jsonl'));
  await sleep(5000);
  delay.disable();
  const open = megabytes();
  await closeAll();
  const rows = [
    ['Activation: load the code and register everything', `${timeActivation(extension).toFixed(1)} ms`, ''],
    ['Open an unrelated JSON file of 1 MB: our work', `${unrelated.toFixed(1)} ms`, ''],
    ['Longest block of the extension host while 100 MB opens', `${(delay.max / 1e6).toFixed(0)} ms`, ''],
    ['Memory that it adds while open, and after closing', `${open - before} MB, ${megabytes() - before} MB`, ''],
  ];
  writeFileSync(join(folder, 'rows.json'), JSON.stringify(rows));
});
