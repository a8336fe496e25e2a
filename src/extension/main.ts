import type * as vscode from 'vscode';
import { registerAlignment } from './alignment/register';
import { registerCheckpoints } from './checkpoint/register';
import { registerDiff } from './diff/register';
import { registerExamples } from './examples';
import { registerSessions } from './sessions/register';
import { registerSpending } from './spending/register';
import { registerTranscripts } from './transcript/register';
import { Scratch } from './transcript/scratch';

/** Registers and returns: any JSON file activates the extension, so nothing is read here. */
export function activate(context: vscode.ExtensionContext): void {
  const scratch = new Scratch();
  context.subscriptions.push(scratch);
  registerTranscripts(context, scratch);
  registerCheckpoints(context);
  registerAlignment(context, scratch);
  registerDiff(context, scratch);
  registerSessions(context);
  registerSpending(context);
  registerExamples(context);
}
