import * as vscode from 'vscode';
import type { TranscriptDocument } from './document';

/** Keeps the commands that concern one format out of the palette while a transcript of another is active. */
export function offerFormatCommands(panel: vscode.WebviewPanel, document: TranscriptDocument): void {
  let offered: boolean | undefined;
  const update = (): void => {
    const wanted = panel.active ? document.state.view?.takesRustPlans === true : undefined;
    if (wanted !== undefined && wanted !== offered)
      void vscode.commands.executeCommand('setContext', 'transcriptLens.takesRustPlans', wanted);
    offered = wanted;
  };
  const subscriptions = vscode.Disposable.from(panel.onDidChangeViewState(update), document.onDidChange(update));
  panel.onDidDispose(() => void subscriptions.dispose());
  update();
}
