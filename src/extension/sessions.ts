// The Sessions view. It reads nothing until the editor asks for its rows, which it does only once the view is opened.
import * as vscode from 'vscode';
import { formatBytes, formatCount, formatDuration, plural } from '../core/text/format';
import type { SessionFile } from '../io/session-files';
import type { Project } from '../io/sessions';
import { command, inert } from './command';
import { SessionFinder } from './session-finder';
import { nameOf } from './start-worker';

const VIEW = 'transcriptLens.sessions';
/** Each title costs a read, so a long list comes in parts. */
const PAGE = 50;

interface Node extends vscode.TreeItem {
  sessions?: SessionFile[];
}

export function registerSessions(context: vscode.ExtensionContext): void {
  const changed = new vscode.EventEmitter<undefined>();
  const finder = new SessionFinder(context, () => changed.fire(undefined));

  const projects = async (): Promise<Node[]> => {
    const { projects, problems } = await finder.find();
    view.message = problems[0] && inert(`${plural(problems.length, 'place')} could not be read. ${problems[0]}`);
    return projects.map(projectNode);
  };
  const sessions = async ({ id, sessions: files = [] }: Node): Promise<Node[]> => {
    const [page, rest] = [files.slice(0, PAGE), files.slice(PAGE)];
    const described = await finder.call('describe', page);
    const older = {
      id: `older ${id}`,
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
      getChildren: (node) => (node ? sessions(node) : projects()),
    },
  });
  finder.watch(view.visible);
  context.subscriptions.push(
    view,
    changed,
    finder,
    view.onDidChangeVisibility(({ visible }) => finder.watch(visible)),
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
  const age = (Date.now() - modified) / 1000;
  const description = [age < 90 ? 'just now' : `${formatDuration(age)} ago`, formatBytes(bytes), format]
    .filter(Boolean)
    .join(' · ');
  return {
    id: path,
    label,
    description,
    tooltip: [label, description, inert(path)].join('\n'),
    iconPath: new vscode.ThemeIcon('comment-discussion'),
    command: { command: 'transcriptLens.open', title: 'Open', arguments: [uri] },
  };
}
