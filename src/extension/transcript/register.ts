import * as vscode from 'vscode';
import { InputError } from '../../core/base/common/errors';
import { ACTIONS, type TranscriptPlace } from '../../service/transcript/protocol';
import { command } from '../command';
import { loadPage } from '../webview/page';
import { actionsWith } from './actions';
import { TranscriptDocument } from './document';
import { servePanel } from './panel';
import type { Scratch } from './scratch';

const VIEW_TYPE = 'transcriptLens.transcript';

export function registerTranscripts(context: vscode.ExtensionContext, scratch: Scratch): void {
  const documents = new Map<string, TranscriptDocument>();
  const actions = actionsWith(scratch);

  // Read-only and not text-based: the editor hands no text above 50 MB to an extension.
  const provider: vscode.CustomReadonlyEditorProvider<TranscriptDocument> = {
    openCustomDocument(uri) {
      if (uri.scheme === 'untitled') throw new InputError('Save the file first: Transcript Lens reads what is on the disk.');
      const document = new TranscriptDocument(uri, context, () => documents.delete(uri.toString()));
      documents.set(uri.toString(), document);
      return document;
    },
    resolveCustomEditor(document, panel) {
      servePanel(panel, document, actions, scratch);
      offerFormatCommands(panel, document);
      loadPage(panel.webview, context.extensionUri, 'transcript');
    },
  };

  /** The transcript in the active tab. Failing that, one that is in sight, or one that the user now opens. */
  const current = async (): Promise<TranscriptDocument | undefined> => {
    const { activeTabGroup, all } = vscode.window.tabGroups;
    const shown = [activeTabGroup, ...all].map(({ activeTab }) => activeTab?.input);
    const ours = shown.find((input) => input instanceof vscode.TabInputCustom && input.viewType === VIEW_TYPE) as
      | vscode.TabInputCustom
      | undefined;
    const uri = ours?.uri ?? (await open(await browse()));
    return uri && documents.get(uri.toString());
  };

  context.subscriptions.push(
    vscode.window.registerCustomEditorProvider(VIEW_TYPE, provider, { supportsMultipleEditorsPerDocument: true }),
    command('open', async (given?: unknown, options?: { place?: TranscriptPlace } | vscode.Uri[]) => {
      // The explorer passes the clicked file and its whole selection.
      if (Array.isArray(options)) {
        for (const uri of options) await open(uri, options.length > 1 ? { preview: false } : undefined);
        return;
      }
      const uri = await open(given instanceof vscode.Uri ? given : (activeJson() ?? (await browse())));
      if (uri && options?.place) await documents.get(uri.toString())?.goTo(options.place);
    }),
    ...ACTIONS.map((action) =>
      command(action, async (file?: unknown) => {
        const document = await current();
        // A title button passes the transcript itself.
        const other = file instanceof vscode.Uri && file.toString() !== document?.uri.toString() ? file : undefined;
        if (document) await actions[action](document, other);
      }),
    ),
  );
}

async function open(uri: vscode.Uri | undefined, options?: vscode.TextDocumentShowOptions): Promise<vscode.Uri | undefined> {
  if (!uri) return undefined;
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  const asText = activeTab?.input instanceof vscode.TabInputText && activeTab.input.uri.toString() === uri.toString();
  await vscode.commands.executeCommand('vscode.openWith', uri, VIEW_TYPE, options);
  // Two tabs of one name cannot be told apart, and the text is one click away.
  const text =
    asText &&
    vscode.window.tabGroups.activeTabGroup.tabs.find(
      ({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString(),
    );
  if (text && !text.isDirty) await vscode.window.tabGroups.close(text, true);
  return uri;
}

function activeJson(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputText && /\.(?:jsonl?|ndjson|har|ya?ml)(?:\.gz|\.zst)?$/i.test(input.uri.path)
    ? input.uri
    : undefined;
}

async function browse(): Promise<vscode.Uri | undefined> {
  return (await vscode.window.showOpenDialog({ title: 'Open a transcript' }))?.[0];
}

/** Keeps the commands that concern one format out of the palette while a transcript of another is active. */
function offerFormatCommands(panel: vscode.WebviewPanel, document: TranscriptDocument): void {
  const offered = new Map<string, boolean | undefined>();
  const update = (): void => {
    for (const key of ['takesRustPlans', 'canResume'] as const) {
      const wanted = panel.active ? document.state.view?.[key] === true : undefined;
      if (wanted !== undefined && wanted !== offered.get(key))
        void vscode.commands.executeCommand('setContext', `transcriptLens.${key}`, wanted);
      offered.set(key, wanted);
    }
  };
  const subscriptions = vscode.Disposable.from(panel.onDidChangeViewState(update), document.onDidChange(update));
  panel.onDidDispose(() => void subscriptions.dispose());
  update();
}
