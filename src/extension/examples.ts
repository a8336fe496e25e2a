import * as vscode from 'vscode';
import { askChoice } from './ask';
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
  transcript('mistakes', 'mistakes.transcript.jsonl', 'A run that went wrong', 'A false claim and lost work; see Findings'),
  transcript(
    'requests',
    'requests.transcript.jsonl',
    'Request log',
    'A timestamp in the system prompt breaks the cache; see the Requests tab',
  ),
  transcript('request', 'request.transcript.json', 'Anthropic request', 'A Messages body with tools and cache markers'),
  transcript('codex', 'codex.transcript.jsonl', 'Codex session', 'A session log with recorded usage'),
  {
    id: 'deepstrike',
    label: 'DeepStrike messages',
    detail: 'From a Rust agent framework, with a plan taken from its log',
    open: (file) => run('open', file('deepstrike.transcript.json')).then(() => run('previewPlan', file('deepstrike-plan.log'))),
  },
  {
    id: 'checkpoint',
    label: 'Checkpoint',
    detail: 'The saved state of a Ralph Workflow run: which prompts it would send again',
    open: (file) => vscode.commands.executeCommand('vscode.open', file('checkpoint.json')).then(() => run('scopeKeys.focus')),
  },
  {
    id: 'alignment',
    label: 'Stored history and a replay',
    detail: 'Why saving a conversation again stores some messages twice',
    open: (file) => run('alignStoredHistory', file('stored-history.json'), file('replay.json')),
  },
];

export function registerExamples({ extensionUri, subscriptions }: vscode.ExtensionContext): void {
  subscriptions.push(
    command('openExample', async (id?: unknown) => {
      const example = EXAMPLES.find((known) => known.id === id) ?? (await askChoice(EXAMPLES, { title: 'Open Example' }));
      await example?.open((name) => vscode.Uri.joinPath(extensionUri, 'examples', name));
    }),
  );
}
