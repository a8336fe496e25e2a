import * as vscode from 'vscode';
import { keyInText } from '../../core/checkpoint/decode';
import { dimensionFacts, epochFact } from '../../core/checkpoint/describe';

export function registerCheckpoints(context: vscode.ExtensionContext): void {
  const provideHover = (document: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined => {
    const found = keyInText(document.lineAt(position.line).text, position.character);
    if (!found) return undefined;
    const lines = [...dimensionFacts(found.decoded), epochFact()].map(([label, value]) => `${label}: ${value}`);
    return new vscode.Hover(new vscode.MarkdownString().appendText(lines.join('\n')));
  };
  context.subscriptions.push(vscode.languages.registerHoverProvider('*', { provideHover }));
}
