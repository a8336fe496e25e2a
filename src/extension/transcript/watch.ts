import * as vscode from 'vscode';
import { nameOf } from '../start-worker';

/**
 * Reports when one of these files, all in one folder, is written, replaced or deleted. The folder is watched, because
 * that works outside the workspace too, and a file's own name could be taken for a pattern.
 */
export function watchFiles(files: [vscode.Uri, ...vscode.Uri[]], onChange: (file: vscode.Uri) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.joinPath(files[0], '..'), '*'));
  const report = (changed: vscode.Uri): void => {
    const file = files.find((uri) => nameOf(uri).toLowerCase() === nameOf(changed).toLowerCase());
    if (file) onChange(file);
  };
  return vscode.Disposable.from(watcher, watcher.onDidChange(report), watcher.onDidCreate(report), watcher.onDidDelete(report));
}
