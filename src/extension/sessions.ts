// The Sessions view. It reads nothing until the editor asks for its rows, which it does only once the view is opened.
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { asTexts } from '../core/json/value';
import { formatBytes, formatCount, formatDuration, plural } from '../core/text/format';
import type { Project, SessionFile } from '../io/sessions';
import type { SessionsApi } from '../io/sessions-host';
import type { RemoteCall } from '../service/rpc';
import { command, inert } from './command';
import { nameOf, startWorker } from './start-worker';

const VIEW = 'transcriptLens.sessions';
/** Each title costs a read, so a long list comes in parts. */
const PAGE = 50;

interface Node extends vscode.TreeItem {
  sessions?: SessionFile[];
}

export function registerSessions({ extensionUri, subscriptions }: vscode.ExtensionContext): void {
  const changed = new vscode.EventEmitter<undefined>();
  const inWorker = async <T>(work: (call: RemoteCall<SessionsApi>) => Promise<T>): Promise<T> => {
    const worker = startWorker<SessionsApi>(extensionUri, { host: 'sessions' });
    return work(worker.call).finally(() => worker.dispose());
  };

  const projects = async (): Promise<Node[]> => {
    const folders = asTexts(vscode.workspace.getConfiguration('transcriptLens').get('sessions.folders'));
    const { CLAUDE_CONFIG_DIR, CODEX_HOME } = process.env;
    const places = { home: homedir(), env: { CLAUDE_CONFIG_DIR, CODEX_HOME }, folders: [...folders] };
    const { projects, problems } = await inWorker((call) => call('find', places));
    view.message = problems[0] && inert(`${plural(problems.length, 'place')} could not be read. ${problems[0]}`);
    return projects.map(projectNode);
  };
  const sessions = async (files: SessionFile[]): Promise<Node[]> => {
    const [page, rest] = [files.slice(0, PAGE), files.slice(PAGE)];
    const described = await inWorker((call) => call('describe', page));
    const older = {
      label: `${formatCount(rest.length)} older`,
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
      sessions: rest,
    };
    return [...page.map((file, at) => sessionNode(file, described[at])), ...(rest.length > 0 ? [older] : [])];
  };

  const view = vscode.window.createTreeView<Node>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (node) => node,
      getChildren: (node) => (node ? sessions(node.sessions ?? []) : projects()),
    },
  });
  let seen = false;
  subscriptions.push(
    view,
    changed,
    view.onDidChangeVisibility(({ visible }) => {
      if (visible && seen) changed.fire(undefined);
      seen ||= visible;
    }),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('transcriptLens.sessions') && changed.fire(undefined),
    ),
    command('refreshSessions', () => changed.fire(undefined)),
  );
}

function projectNode({ folder, sessions }: Project, position: number): Node {
  return {
    id: `project ${folder}`,
    label: inert(folder.split(/[\\/]/).findLast(Boolean) ?? folder),
    description: inert(`${plural(sessions.length, 'session')} · ${folder}`),
    tooltip: inert(folder),
    iconPath: new vscode.ThemeIcon('project'),
    collapsibleState: position === 0 ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.Collapsed,
    sessions,
  };
}

function sessionNode({ path, bytes, modified }: SessionFile, { title, format }: { title?: string; format?: string } = {}): Node {
  const uri = vscode.Uri.file(path);
  const label = inert(title ?? nameOf(uri));
  const description = [`${formatDuration(Math.max(0, Date.now() - modified) / 1000)} ago`, formatBytes(bytes), format]
    .filter(Boolean)
    .join(' · ');
  return {
    label,
    description,
    tooltip: [label, description, inert(path)].join('\n'),
    iconPath: new vscode.ThemeIcon('comment-discussion'),
    command: { command: 'transcriptLens.open', title: 'Open', arguments: [uri] },
  };
}
