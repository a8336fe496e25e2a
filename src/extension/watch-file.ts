import * as vscode from 'vscode';
import { nameOf } from './start-worker';

/** Tells of every change, creation and deletion of one file, as writers often replace a file and do not change it. */
export function watchFile(uri: vscode.Uri, onChange: () => void): vscode.Disposable {
  // An untitled document has no file system behind it.
  if (vscode.workspace.fs.isWritableFileSystem(uri.scheme) === undefined) return vscode.Disposable.from();
  // A pattern on the parent folder also works outside the workspace. The name is compared here, as it may hold glob characters.
  const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.joinPath(uri, '..'), '*'));
  const listener = (changed: vscode.Uri): unknown => nameOf(changed) === nameOf(uri) && onChange();
  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange(listener),
    watcher.onDidCreate(listener),
    watcher.onDidDelete(listener),
  );
}
