import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** Loads one of the built pages. It holds no data of the user's, and may load nothing but its own script and styles. */
export function loadPage(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  page: 'transcript' | 'alignment' | 'spending' | 'diff',
): void {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const address = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, `${page}.${extension}`)).toString();
  const nonce = randomBytes(16).toString('base64');
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; img-src data:; base-uri 'none'; form-action 'none'`;
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Transcript Lens</title>
<link rel="stylesheet" href="${address('css')}">
</head>
<body><div id="root"></div><script nonce="${nonce}" src="${address('js')}"></script></body>
</html>`;
}
