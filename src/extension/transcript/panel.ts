import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { contextManagementSetting } from '../../core/backtest/clearing';
import { oneLine } from '../../core/base/text/format';
import type { Handlers } from '../../service/checked-answer';
import { type PageApi, pageSchemas, type State } from '../../service/transcript/protocol';
import { inert, reportingErrors } from '../command';
import { serve } from '../webview/serve';
import type { Actions } from './actions';
import { openSubagentFile } from './choices';
import type { TranscriptDocument } from './document';
import { openTranscriptAt } from './open-at';
import type { Scratch } from './scratch';
import { shareRun } from './share';
import { openAsText, openChanges, openEdit, openMessageSource } from './source';
import { findInWorkspace, openInWorkspace } from './workspace-files';
import { copy } from './export-commands';
import { querySchemas, type QueryApi } from '../../service/transcript/queries';

/** Agents name their files by a UUID or a hash. */
const MEANINGLESS_NAME = /[\da-f]{8}-[\da-f]{4}-|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7}/i;
const TAB_LENGTH = 40;

/** Connects one page to its document. */
export function servePanel(panel: vscode.WebviewPanel, document: TranscriptDocument, actions: Actions, scratch: Scratch): void {
  const { call } = document;
  const id = randomUUID();
  const cancel = (job: string): Promise<void> => call('cancel', `${id} ${job}`).catch(() => undefined);
  // The page shows a failed question in place. A failed order has no such place, so it becomes a notification.
  const order =
    <Params>(run: (params: Params) => unknown) =>
    (params: Params): Promise<void> =>
      reportingErrors(() => run(params));

  const { quick, jobs } = querySchemas();
  const forward = call as (name: string, query: unknown) => Promise<unknown>;
  const queries = Object.fromEntries([
    ...Object.keys(quick).map((name) => [name, (query: unknown) => forward(name, query)]),
    ...Object.keys(jobs).map((name) => [name, (query: object) => forward(name, { ...query, job: `${id} ${name}` })]),
  ]) as Handlers<QueryApi>;

  const handlers: Handlers<PageApi> = {
    ...queries,
    state: () => document.state,
    hasFile: async (file) => (await findInWorkspace(file)) !== undefined,
    cancel: (job) => (job === 'reading' ? document.cancelReading() : cancel(job)),
    edit: order((change) => document.edit(change)),
    move: order((move) => document.move(move)),
    propose: order((proposal) => document.propose(proposal)),
    assume: order((change) => document.choose(change)),
    showHistory: order((history) => document.choose({ history })),
    showRecordedSteps: order((request) => document.showRecordedSteps(request)),
    arrived: () => document.arrived(),
    fold: (folded) => document.rememberFolded(folded),
    openSubagentFile: order(async (position) => openSubagentFile(document, (await call('subagentFiles'))[position])),
    openSubagentAt: order(async ({ file, index }) => {
      const path = await call('subagentPath', file);
      if (path) await openTranscriptAt(vscode.Uri.file(path), { index });
    }),
    openChanges: order((path) => openChanges(document, path, scratch)),
    shareMessages: order((indices) => shareRun(document, undefined, indices)),
    dismissRefusal: () => document.dismissRefusal(),
    act: order((action) => actions[action](document)),
    openSource: order((place) =>
      'line' in place ? openAsText(document.uri, place.line) : openMessageSource(document, place, scratch),
    ),
    openFile: order(openInWorkspace),
    openEdit: order((edit) => openEdit(document, edit, scratch)),
    openText: order(async ({ index, part, request }) =>
      scratch.show(`message ${index}.stored-prompt`, await call('text', { index, part, request, json: false })),
    ),
    openCall: order(async ({ quote, ...place }) =>
      scratch.show(`call at request ${place.request}.stored-prompt`, await call('callText', place), quote),
    ),
    compareRequests: order(async (pair) => {
      const comparison = await call('compareRequests', pair);
      await scratch.compare(`${document.state.name}: ${comparison.title}`, comparison);
    }),
    copyClearing: order((clearing) =>
      copy(JSON.stringify(contextManagementSetting(clearing), null, 2), 'the context_management setting'),
    ),
  };
  const send = serve<PageApi, State>(panel, pageSchemas(), handlers);
  const subscription = document.onDidChange((state) => {
    send(state);
    nameTab(panel, state);
  });
  nameTab(panel, document.state);
  panel.onDidDispose(() => {
    subscription.dispose();
    for (const job of Object.keys(jobs)) void cancel(job);
  });
}

function nameTab(panel: vscode.WebviewPanel, { name, view }: State): void {
  if (view?.title && MEANINGLESS_NAME.test(name)) panel.title = inert(oneLine(view.title, TAB_LENGTH));
}
