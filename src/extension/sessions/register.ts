// The Sessions view. It reads nothing until the editor asks for its rows, which it does only once the view is opened.
import * as vscode from 'vscode';
import { nameFolders } from '../../core/base/text/paths';
import type { Totals } from '../../core/spending/report';
import { addTotals, noTotals } from '../../core/spending/totals';
import { plural } from '../../core/base/text/format';
import type { SessionFile } from '../../io/session-files';
import { InputError } from '../../core/base/common/errors';
import type { SessionQuery } from '../../service/search-session';
import { askText } from '../ask';
import { command, inert } from '../command';
import { readSettings } from '../transcript/settings';
import { SessionCosts } from './costs';
import { SessionFinder } from './finder';
import { foundRow, moreRow, projectRow, type Row, sessionRow } from './rows';
import { SessionSearch } from './search';
import { nameSession } from '../../core/model/transcript/sessions';

const VIEW = 'transcriptLens.sessions';
const BY_COST = 'transcriptLens.sessionsByCost';
const SEARCHED = 'transcriptLens.sessionsSearched';
/** Each title costs a read, so a long list comes in parts. */
const PAGE = 50;
const LONGEST_WAIT_MS = 86_400_000;

export function registerSessions(context: vscode.ExtensionContext): void {
  const changed = new vscode.EventEmitter<undefined>();
  const refresh = (): void => changed.fire(undefined);
  let search: SessionSearch | undefined;
  /** A search's results are left alone, since rows that are being replaced can lose a click. */
  const refreshList = (): void => {
    if (!search) refresh();
  };
  const finder = new SessionFinder(context, refreshList);
  const costs = new SessionCosts(context, refreshList);
  const expiries = new Map<string, NodeJS.Timeout>();
  /** No file changes when a cache expires, but what its row offers does. */
  const refreshAt = (path: string, time = 0): void => {
    clearTimeout(expiries.get(path));
    const left = time - Date.now();
    if (left > 0) expiries.set(path, setTimeout(refreshList, Math.min(left, LONGEST_WAIT_MS)));
  };

  const totalOf = (files: SessionFile[]): Totals => {
    const total = noTotals();
    for (const { path, session } of files) addTotals(total, costs.of(nameSession(path, session)) ?? noTotals());
    return total;
  };
  /** They come newest first. */
  const ordered = <T>(items: T[], filesOf: (item: T) => SessionFile[]): T[] => {
    if (!context.globalState.get(BY_COST)) return items;
    const priced = items.map((item) => ({ item, cost: totalOf(filesOf(item)).pricedCost }));
    return priced.sort((a, b) => b.cost - a.cost).map(({ item }) => item);
  };
  const projectRows = async (): Promise<Row[]> => {
    void vscode.commands.executeCommand('setContext', BY_COST, context.globalState.get(BY_COST));
    const { projects, state, problems } = await finder.find();
    view.message = problems[0] && inert(`${plural(problems.length, 'place')} could not be read. ${problems[0]}`);
    costs.update(JSON.stringify([state, readSettings().prices]));
    const listed = ordered(projects, ({ sessions }) => sessions);
    const names = nameFolders(listed.map(({ folder }) => folder));
    return listed.map((project, at) => projectRow(project, names[at] ?? project.folder, totalOf(project.sessions), at === 0));
  };
  const sessionRows = async (parent: Row): Promise<Row[]> => {
    const files = ordered(parent.sessions ?? [], (file) => [file]);
    const [page, rest] = [files.slice(0, PAGE), files.slice(PAGE)];
    const described = await finder.call('describe', page);
    page.forEach(({ path }, at) => refreshAt(path, described[at]?.worthCuttingAt));
    const rows = page.map((file, at) => sessionRow(file, costs.of(nameSession(file.path, file.session)), described[at]));
    return rest.length > 0 ? [...rows, moreRow(parent, rest)] : rows;
  };
  const foundRows = ({ summary, found, query }: SessionSearch): Row[] => {
    view.message = inert(summary);
    return found.map((session, at) => foundRow(session, query, at === 0));
  };
  const searchFor = (query: SessionQuery | undefined): void => {
    search?.dispose();
    search = query ? new SessionSearch(context, query, refresh) : undefined;
    void vscode.commands.executeCommand('setContext', SEARCHED, search !== undefined);
    refresh();
  };

  const view = vscode.window.createTreeView<Row>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? (row.children ?? sessionRows(row)) : search ? foundRows(search) : projectRows()),
    },
  });
  finder.watch(view.visible);
  context.subscriptions.push(
    view,
    changed,
    finder,
    costs,
    { dispose: () => search?.dispose() },
    { dispose: () => expiries.forEach((timer) => clearTimeout(timer)) },
    view.onDidChangeVisibility(({ visible }) => finder.watch(visible)),
    vscode.workspace.onDidChangeConfiguration(
      (event) => ['sessions', 'prices'].some((name) => event.affectsConfiguration(`transcriptLens.${name}`)) && refresh(),
    ),
    command('resumeSessionSmaller', async ({ command: open }: Row) => {
      await vscode.commands.executeCommand('transcriptLens.open', open?.arguments?.[0]);
      await vscode.commands.executeCommand('transcriptLens.resumeSmaller');
    }),
    command('refreshSessions', () => searchFor(search?.query)),
    command('sortSessionsByCost', () => context.globalState.update(BY_COST, true).then(refresh)),
    command('sortSessionsByTime', () => context.globalState.update(BY_COST, false).then(refresh)),
    command('searchSessions', async () => {
      const prompt = 'Finds this text in the messages, tool calls and results of every session. Case does not matter';
      const query = await askText({
        title: 'Search All Sessions',
        prompt,
        value: typeof search?.query === 'string' ? search.query : undefined,
      });
      if (!query?.trim()) return;
      searchFor(query);
      await vscode.commands.executeCommand(`${VIEW}.focus`);
    }),
    command('findSessionsForFile', async (given?: unknown) => {
      const uri = given instanceof vscode.Uri ? given : vscode.window.activeTextEditor?.document.uri;
      if (!uri) throw new InputError('Open a file first, or choose this command in its menu in the Explorer.');
      searchFor({ file: uri.fsPath, root: vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath });
      await vscode.commands.executeCommand(`${VIEW}.focus`);
    }),
    command('clearSessionSearch', () => searchFor(undefined)),
  );
}
