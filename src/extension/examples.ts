import * as vscode from 'vscode';
import { command } from './command';

interface Example extends vscode.QuickPickItem {
  id: string;
  open(file: (name: string) => vscode.Uri): Thenable<unknown>;
}

const run = (name: string, ...args: unknown[]): Thenable<unknown> =>
  vscode.commands.executeCommand(`transcriptLens.${name}`, ...args);

function transcript(id: string, name: string, label: string, detail: string): Example {
  return { id, label, detail, open: (file) => run('open', file(name)) };
}

const EXAMPLES: Example[] = [
  transcript('session', 'session.transcript.jsonl', 'Claude Code session', 'A plan, a real compaction, and misses to explain'),
  transcript('requests', 'requests.transcript.jsonl', 'Request log', 'A clock breaks the cache; see the Requests tab'),
  transcript('request', 'request.transcript.json', 'Anthropic request', 'A Messages body with tools and cache markers'),
  transcript('codex', 'codex.transcript.jsonl', 'Codex session', 'A rollout with recorded usage'),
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
