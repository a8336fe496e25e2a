import type * as vscode from 'vscode';
import { registerAlignment } from './alignment/register';
import { registerCheckpoints } from './checkpoint/register';

/** Registers and returns: any JSON file activates the extension, so nothing is read here. */
export function activate(context: vscode.ExtensionContext): void {
  registerCheckpoints(context);
  registerAlignment(context);
}
