import type * as vscode from 'vscode';
import { registerAlignment } from './alignment/register';
import { registerCheckpoints } from './checkpoint/register';
import { registerExamples } from './examples';
import { registerSessions } from './sessions';
import { registerTranscripts } from './transcript/register';

/** Registers and returns: any JSON file activates the extension, so nothing is read here. */
export function activate(context: vscode.ExtensionContext): void {
  registerTranscripts(context);
  registerCheckpoints(context);
  registerAlignment(context);
  registerSessions(context);
  registerExamples(context);
}
