// For the commands that work on two files.
import * as vscode from 'vscode';
import { askChoice } from './ask';
import { inert } from './command';
import { nameOf } from './start-worker';

const LIKELY = /\.(?:jsonl?|ndjson|har|ya?ml)(?:\.gz|\.zst)?$/i;

/** The explorer passes the clicked file and its whole selection. A key binding or another extension can pass the two in order. */
export function twoGiven(target: unknown, more: unknown): [vscode.Uri, vscode.Uri] | undefined {
  const [first, second, third] = (Array.isArray(more) ? more : [target, more]).filter((uri) => uri instanceof vscode.Uri);
  return first && second && !third ? [first, second] : undefined;
}

/** One of the open files, or any other. */
export async function pickFile(title: string, what: string, other?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const browse = async (): Promise<vscode.Uri | undefined> =>
    (
      await vscode.window.showOpenDialog({ title: `Choose the ${what}`, defaultUri: other && vscode.Uri.joinPath(other, '..') })
    )?.[0];
  const items = openFiles().flatMap((uri) => (uri.toString() === other?.toString() ? [] : [itemOf(uri)]));
  if (items.length === 0) return browse();
  const picked = await askChoice([...items, { label: '$(folder-opened) Another file…', uri: undefined }], {
    title,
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

export function itemOf(uri: vscode.Uri, note?: string): vscode.QuickPickItem & { uri: vscode.Uri } {
  const folder = vscode.workspace.asRelativePath(uri).slice(0, -nameOf(uri).length - 1);
  return { label: inert(nameOf(uri)), description: inert([folder, note].filter(Boolean).join(' · ')), uri };
}
