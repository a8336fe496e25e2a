import * as v from 'valibot';
import * as vscode from 'vscode';
import { command } from '../command';
import { showSpending } from './panel';

const VIEW_TYPE = 'transcriptLens.spending';

export function registerSpending(context: vscode.ExtensionContext): void {
  const show = (paths: string[]): void =>
    showSpending(vscode.window.createWebviewPanel(VIEW_TYPE, '', vscode.ViewColumn.Active), context, paths);
  context.subscriptions.push(
    command('showSpending', () => show([])),
    // The Explorer passes the item that was clicked, then all that are selected.
    command('showSpendingIn', (target: vscode.Uri, selected?: vscode.Uri[]) =>
      show((selected ?? [target]).map(({ fsPath }) => fsPath)),
    ),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel, state: unknown) {
        showSpending(panel, context, v.is(v.object({ sources: v.array(v.string()) }), state) ? state.sources : []);
        return Promise.resolve();
      },
    }),
  );
}
