import * as v from 'valibot';
import * as vscode from 'vscode';
import { command } from '../command';
import type { Scratch } from '../transcript/scratch';
import { chooseFiles } from './choose-files';
import { AlignmentPanel } from './panel';

const VIEW_TYPE = 'transcriptLens.alignment';
const SAVED = v.object({ files: v.object({ stored: v.string(), replay: v.string() }) });

export function registerAlignment({ extensionUri, subscriptions }: vscode.ExtensionContext, scratch: Scratch): void {
  subscriptions.push(
    command('alignStoredHistory', async (target: unknown, more: unknown) => {
      const files = await chooseFiles(target, more);
      if (files)
        new AlignmentPanel(
          vscode.window.createWebviewPanel(VIEW_TYPE, '', vscode.ViewColumn.Active),
          extensionUri,
          scratch,
          files,
        );
    }),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel, state: unknown) {
        if (!v.is(SAVED, state)) panel.dispose();
        else
          new AlignmentPanel(panel, extensionUri, scratch, {
            stored: vscode.Uri.parse(state.files.stored),
            replay: vscode.Uri.parse(state.files.replay),
          });
        return Promise.resolve();
      },
    }),
  );
}
