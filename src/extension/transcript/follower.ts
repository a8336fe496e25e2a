import { unwatchFile, watchFile as pollFile } from 'node:fs';
import * as vscode from 'vscode';
import { watchFile } from '../watch-file';

/** Writers append a line in several pieces, and a live session changes many times a second. */
const SETTLE_MS = 120;
const POLL_MS = 1000;

/** Watches some files, and tells of a burst of changes once. */
export class Follower implements vscode.Disposable {
  private readonly touched = new Set<vscode.Uri>();
  private readonly watchers: vscode.Disposable;
  private timer?: NodeJS.Timeout;

  /** After `onChange`, nothing more is told until the changes have been taken. */
  constructor(
    files: vscode.Uri[],
    private readonly onChange: () => void,
  ) {
    this.watchers = vscode.Disposable.from(
      ...files.flatMap((file) => [watchFile, poll].map((watch) => watch(file, () => this.note(file)))),
    );
  }

  note(file: vscode.Uri): void {
    if (this.touched.size === 0) this.timer = setTimeout(this.onChange, SETTLE_MS);
    this.touched.add(file);
  }

  /** The files that have changed since the last call. */
  take(): Set<vscode.Uri> {
    const taken = new Set(this.touched);
    this.touched.clear();
    return taken;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watchers.dispose();
  }
}

/** macOS reports nothing while a writer holds its file open, and some network drives never do. */
function poll({ scheme, fsPath }: vscode.Uri, onChange: () => void): vscode.Disposable {
  if (scheme !== 'file') return vscode.Disposable.from();
  pollFile(fsPath, { interval: POLL_MS, persistent: false }, onChange);
  return new vscode.Disposable(() => unwatchFile(fsPath, onChange));
}
