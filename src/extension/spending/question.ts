import * as vscode from 'vscode';
import { version } from '../../../package.json';
import type { LogsQuestion } from '../../io/spending/spending-host';
import { searchOf } from '../sessions/finder';
import { workerSettings } from '../start-worker';
import { readSettings } from '../transcript/settings';

/** Without `paths` it is about the sessions that the Sessions view lists. */
export function logsQuestion(context: vscode.ExtensionContext, paths: string[] = []): LogsQuestion {
  const usual = searchOf(context);
  const { prices = {} } = readSettings(paths[0] === undefined ? undefined : vscode.Uri.file(paths[0]));
  return {
    settings: { ...workerSettings(context.extensionUri), version, machine: usual.machine, prices },
    sources: { paths, usual },
  };
}
