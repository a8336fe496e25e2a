import * as vscode from 'vscode';
import { formatBytes } from '../../core/text/format';
import type { BothSides } from '../../service/alignment/protocol';
import { inert } from '../command';
import { nameOf } from '../start-worker';

const TITLE = 'Align Stored History with Replay';
const LIKELY = /\.(?:jsonl?|ndjson)(?:\.gz|\.zst)?$/i;

/** The explorer passes the clicked file and its whole selection. A key binding or another extension can pass the two in order. */
export async function chooseFiles(target: unknown, more: unknown): Promise<BothSides<vscode.Uri> | undefined> {
  if (target instanceof vscode.Uri && more instanceof vscode.Uri) return { stored: target, replay: more };
  const selected = Array.isArray(more) ? more.filter((uri) => uri instanceof vscode.Uri) : [];
  const stored = await (selected.length === 2 ? pickStored(selected) : pickFile('stored history'));
  const replay = stored && (selected.length === 2 ? selected.find((uri) => uri !== stored) : await pickFile('replay', stored));
  return stored && replay && { stored, replay };
}

/** A selection has no order. The smaller file is offered first, as a replay holds what is stored and more. */
async function pickStored(uris: vscode.Uri[]): Promise<vscode.Uri | undefined> {
  const sized = await Promise.all(uris.map(async (uri) => ({ uri, size: (await vscode.workspace.fs.stat(uri)).size })));
  const items = sized.sort((a, b) => a.size - b.size).map(({ uri, size }) => itemOf(uri, formatBytes(size)));
  return (await vscode.window.showQuickPick(items, { title: TITLE, placeHolder: 'Which file is the stored history?' }))?.uri;
}

/** One of the open files, or any other. */
async function pickFile(what: string, other?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const browse = async (): Promise<vscode.Uri | undefined> =>
    (
      await vscode.window.showOpenDialog({ title: `Choose the ${what}`, defaultUri: other && vscode.Uri.joinPath(other, '..') })
    )?.[0];
  const items = openFiles().flatMap((uri) => (uri.toString() === other?.toString() ? [] : [itemOf(uri)]));
  if (items.length === 0) return browse();
  const picked = await vscode.window.showQuickPick([...items, { label: '$(folder-opened) Another file…', uri: undefined }], {
    title: TITLE,
    placeHolder: `Choose the ${what}`,
    matchOnDescription: true,
  });
  return picked && (picked.uri ?? browse());
}

function openFiles(): vscode.Uri[] {
  const inputs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.input));
  const uris = inputs.flatMap((input) =>
    input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? [input.uri] : [],
  );
  const readable = uris.filter(
    (uri) => LIKELY.test(uri.path) && vscode.workspace.fs.isWritableFileSystem(uri.scheme) !== undefined,
  );
  return [...new Map(readable.map((uri) => [uri.toString(), uri])).values()];
}

function itemOf(uri: vscode.Uri, note?: string): vscode.QuickPickItem & { uri: vscode.Uri } {
  const folder = vscode.workspace.asRelativePath(uri).slice(0, -nameOf(uri).length - 1);
  return { label: inert(nameOf(uri)), description: inert([folder, note].filter(Boolean).join(' · ')), uri };
}
