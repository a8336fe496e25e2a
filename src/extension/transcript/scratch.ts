import * as vscode from 'vscode';
import type { Comparison } from '../../service/transcript/texts';

const SCHEME = 'transcript-lens';

/** Read-only documents whose text lives for as long as they are open. */
export class Scratch implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) =>
        this.texts.get(query) ?? 'This text was not kept. Open it again from its transcript.\n',
    }),
    vscode.workspace.onDidCloseTextDocument(
      (document) => document.uri.scheme === SCHEME && document.isClosed && this.texts.delete(document.uri.query),
    ),
  );

  async show(name: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.add(name, text), { preview: true });
  }

  /** Opens the diff at its first difference. */
  async compare(title: string, { before, after, line }: Comparison, name = 'prompt.stored-prompt'): Promise<void> {
    const sides = [this.add(`before/${name}`, before), this.add(`after/${name}`, after)];
    await vscode.commands.executeCommand('vscode.diff', ...sides, title, { selection: new vscode.Range(line, 0, line, 0) });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private add(name: string, text: string): vscode.Uri {
    // A tab that is restored after a reload must not take a later text for its own.
    const query = `${Date.now()}-${this.count++}`;
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
  }
}
