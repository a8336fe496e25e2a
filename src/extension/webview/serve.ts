import type * as vscode from 'vscode';
import { checkedAnswer, type Handlers, type Schemas } from '../../service/checked-answer';

/** Answers a panel's questions for as long as it lives. Returns a function that sends it an event. */
export function serve<Api, Event>(
  panel: vscode.WebviewPanel,
  schemas: Schemas<Api>,
  handlers: Handlers<Api>,
): (event: Event) => void {
  const { webview } = panel;
  let open = true;
  const post = (message: unknown): void => void (open && message && webview.postMessage(message));
  const listener = webview.onDidReceiveMessage(async (message) => post(await checkedAnswer(message, schemas, handlers)));
  panel.onDidDispose(() => {
    open = false;
    listener.dispose();
  });
  return (event) => post({ event });
}
