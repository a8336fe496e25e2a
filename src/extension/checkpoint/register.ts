import * as vscode from 'vscode';
import { command } from '../command';
import { buildScopeKey } from './build-key';
import { serveDocuments } from './documents';
import { compareCheckpoints, openCheckpoint, openFormatted } from './file-commands';
import { keyHoverProvider } from './hover';
import { KeyCommands } from './key-commands';
import { OpenCheckpoints } from './open-checkpoints';
import { reportProblems } from './problems';
import { PromptDiffs } from './prompt-diffs';
import { reveal } from './reveal';
import { ScopeKeyTree } from './tree';

export function registerCheckpoints(context: vscode.ExtensionContext): void {
  const open = new OpenCheckpoints();
  const tree = new ScopeKeyTree(open, context.workspaceState);
  const diffs = new PromptDiffs(open);
  const keys = new KeyCommands(open, tree, diffs);
  const markActiveEditor = (): unknown =>
    vscode.commands.executeCommand(
      'setContext',
      'transcriptLens.checkpointIsActive',
      !!open.shownBy(vscode.window.activeTextEditor?.document.uri),
    );

  context.subscriptions.push(
    open,
    tree,
    diffs,
    reportProblems(open),
    serveDocuments(open),
    vscode.languages.registerHoverProvider('*', keyHoverProvider(open)),
    open.onDidChange(markActiveEditor),
    vscode.window.onDidChangeActiveTextEditor(markActiveEditor),
    command('openCheckpoint', openCheckpoint.bind(undefined, open)),
    command('openFormattedCheckpoint', openFormatted.bind(undefined, open)),
    command('compareCheckpoints', compareCheckpoints.bind(undefined, open)),
    command('buildScopeKey', () => buildScopeKey(open)),
    command('revealScopeKey', keys.reveal.bind(keys)),
    command('revealFailedStep', (source: string, index: number) =>
      reveal(vscode.Uri.parse(source), ({ failedSteps }) => failedSteps[index]?.span, true),
    ),
    command('copyScopeKey', keys.copy.bind(keys)),
    command('openStoredPrompt', keys.openPrompt.bind(keys)),
    command('compareWithPreviousAttempt', keys.compareWithPrevious.bind(keys)),
    command('compareStoredPrompts', keys.compare.bind(keys)),
    command('filterScopeKeys', () => tree.askForFilter()),
    command('clearScopeKeyFilter', () => tree.filterBy('')),
    command('groupScopeKeysByPhase', () => tree.groupBy('phase')),
    command('groupScopeKeysByIteration', () => tree.groupBy('iteration')),
  );
}
