import * as vscode from 'vscode';
import { command } from './command';

interface Example extends vscode.QuickPickItem {
  id: string;
  open(file: (name: string) => vscode.Uri): Thenable<unknown>;
}

const run = (name: string, ...args: unknown[]): Thenable<unknown> =>
  vscode.commands.executeCommand(`transcriptLens.${name}`, ...args);

const EXAMPLES: Example[] = [
  {
    id: 'session',
    label: 'Claude Code session',
    detail: 'A plan that breaks the cache, a real compaction, and misses to explain',
    open: (file) => run('open', file('session.transcript.jsonl')),
  },
  {
    id: 'requests',
    label: 'Request log',
    detail: 'A clock in the system prompt breaks the cache; see the Requests tab',
    open: (file) => run('open', file('requests.transcript.jsonl')),
  },
  {
    id: 'request',
    label: 'Anthropic request',
    detail: 'A Messages body with tools and cache markers',
    open: (file) => run('open', file('request.transcript.json')),
  },
  {
    id: 'codex',
    label: 'Codex session',
    detail: 'A rollout with recorded usage',
    open: (file) => run('open', file('codex.transcript.jsonl')),
  },
  {
    id: 'deepstrike',
    label: 'DeepStrike messages',
    detail: 'With a plan taken from a Rust log',
    open: (file) => run('open', file('deepstrike.transcript.json')).then(() => run('previewPlan', file('deepstrike-plan.log'))),
  },
  {
    id: 'checkpoint',
    label: 'Checkpoint',
    detail: 'Scope keys, retries and stored prompts',
    open: (file) => vscode.commands.executeCommand('vscode.open', file('checkpoint.json')).then(() => run('scopeKeys.focus')),
  },
  {
    id: 'alignment',
    label: 'Stored history and a replay',
    detail: 'Two shapes that disagree about what is new',
    open: (file) => run('alignStoredHistory', file('stored-history.json'), file('replay.json')),
  },
];

export function registerExamples({ extensionUri, subscriptions }: vscode.ExtensionContext): void {
  subscriptions.push(
    command('openExample', async (id?: unknown) => {
      const example =
        EXAMPLES.find((known) => known.id === id) ?? (await vscode.window.showQuickPick(EXAMPLES, { title: 'Open Example' }));
      await example?.open((name) => vscode.Uri.joinPath(extensionUri, 'examples', name));
    }),
  );
}
