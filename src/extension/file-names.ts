import type * as vscode from 'vscode';

/** The file's name, with as many folders as tell it from the others. Tools give their files the same name in every folder. */
export function distinctName(uri: vscode.Uri, among: readonly vscode.Uri[]): string {
  const parts = uri.path.split('/');
  const others = among.filter((other) => other.path !== uri.path);
  for (let count = 1; count < parts.length; count++) {
    const name = parts.slice(-count).join('/');
    if (!others.some((other) => other.path.endsWith(`/${name}`))) return name;
  }
  return uri.path;
}
