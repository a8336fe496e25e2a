// The questions that the transcript editor asks in quick picks.
import * as vscode from 'vscode';
import { InputError } from '../../core/base/common/errors';
import { type HistoryRef, keyOf } from '../../service/transcript/selection';
import { askChoice } from '../ask';
import { inert } from '../command';
import { nameOf } from '../start-worker';
import type { TranscriptDocument } from './document';
import { openTranscriptAt } from './open-at';
import { readPlanFile } from './plan-file';
import { shortPath } from '../../core/base/text/paths';

export async function previewPlan(document: TranscriptDocument, given?: vscode.Uri): Promise<void> {
  const description = document.state.view?.takesRustPlans ? 'JSON, or Rust Debug text from a log' : 'a list of steps, as JSON';
  const sources = [
    { label: '$(clippy) From the clipboard', description, clipboard: true },
    { label: '$(file) From a file…', clipboard: false },
  ];
  const title = 'Preview Compaction Plan';
  const source = given ? sources[1] : await askChoice(sources, { title });
  if (source?.clipboard) return document.offer(await vscode.env.clipboard.readText(), 'the clipboard');
  const file =
    given ??
    (source && (await vscode.window.showOpenDialog({ title, defaultUri: vscode.Uri.joinPath(document.uri, '..') }))?.[0]);
  if (!file) return;
  const text = await readPlanFile(file);
  if (text === undefined) throw new InputError('no such file', { file: nameOf(file) });
  await document.offer(text, nameOf(file));
}

export async function changeModel(document: TranscriptDocument): Promise<void> {
  type Item = vscode.QuickPickItem & { model?: string };
  const own: Item = { label: 'The model that the file records' };
  const listed = (await document.call('models')).map((model): Item => ({ label: inert(model), model }));
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = 'Model for prices and cache rules';
  picker.placeholder = 'Choose or type a name. The setting transcriptLens.prices adds prices.';
  picker.ignoreFocusOut = true;
  picker.items = [own, ...listed];
  picker.onDidChangeValue((value) => {
    const model = value.trim();
    const typed =
      model === '' || listed.some((item) => item.model === model)
        ? []
        : [{ label: inert(model), description: 'as typed', model }];
    picker.items = [own, ...listed, ...typed];
  });
  const picked = await new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  if (picked) await document.choose({ model: picked.model });
}

export async function chooseHistory(document: TranscriptDocument): Promise<void> {
  type Item = vscode.QuickPickItem & { ref?: HistoryRef; file?: string };
  const shown = keyOf(document.state.selection.history);
  const inFile = (await document.call('histories')).map(({ ref, label, description, detail }): Item => {
    return {
      ref,
      label: inert(label),
      description: inert(keyOf(ref) === shown ? `${description} · shown` : description),
      detail: detail && inert(detail),
    };
  });
  const tasks = await document.call('subagentTasks');
  const files = (await document.call('subagentFiles')).map((file, at): Item => ({
    file,
    label: inert(shortPath(file, 1)),
    description: 'a subagent, in a file of its own',
    detail: tasks[at] && inert(tasks[at]),
  }));
  const picked = await askChoice([...inFile, ...files], {
    title: 'Choose a subagent, conversation or branch',
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (picked?.ref) await document.choose({ history: picked.ref });
  await openSubagentFile(document, picked?.file);
}

/** `path` is from the transcript's folder. */
export async function openSubagentFile({ uri }: TranscriptDocument, path: string | undefined): Promise<void> {
  if (path !== undefined) await openTranscriptAt(vscode.Uri.joinPath(uri, '..', path));
}
