import * as vscode from 'vscode';
import { sumBy } from '../../core/base/common/numbers';
import { previousAttempts } from '../../core/stored/checkpoint/attempts';
import type { DecodedKey } from '../../core/stored/checkpoint/decode';
import { describePosition } from '../../core/stored/checkpoint/words';
import { type Finding, findingsOf, whyNoKeys } from '../../core/stored/checkpoint/findings';
import type { Checkpoint, FailedStep } from '../../core/stored/checkpoint/model';
import { type Grouping, outline, type OutlineGroup, type OutlineKey } from '../../core/stored/checkpoint/outline';
import { keysAtPosition } from '../../core/stored/checkpoint/position';
import { positionMark } from '../../core/stored/checkpoint/replay-words';
import { formatCount, oneLine, plural } from '../../core/base/text/format';
import type { CheckpointFile } from './checkpoint-file';
import { failureMarkdown, keyTooltip, runMarkdown } from './markdown';

/** A row of the tree. A key's row is also a `KeyRef`, which is how the menus pass it to a command. */
export interface KeyTreeRow {
  source: string;
  key?: string;
  /** The run stood at this key or at one inside this row, or may have. */
  current?: boolean;
  parent?: KeyTreeRow;
  item: vscode.TreeItem;
  tooltip?: () => vscode.MarkdownString;
  children?: () => KeyTreeRow[];
}

export interface Layout {
  grouping: Grouping;
  filter: string;
}

/** Up to this many keys a checkpoint starts expanded; a larger one opens only where the run stood. */
const SMALL = 60;
const MAX_CHILDREN = 1000;
const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const PHASE_ICONS: Record<DecodedKey['phase'], string> = {
  planning: 'checklist',
  development: 'code',
  commit: 'git-commit',
  review: 'eye',
  fix: 'wrench',
  conflictResolution: 'git-merge',
  unknown: 'question',
};
const ICONS = {
  current: new vscode.ThemeIcon('debug-stackframe', new vscode.ThemeColor('debugIcon.breakpointCurrentStackframeForeground')),
  warning: new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground')),
  error: new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground')),
  info: new vscode.ThemeIcon('info'),
};

/** The row of a file, or undefined if the filter leaves nothing of it. */
export function fileRow({ uri, snapshot, error }: CheckpointFile, name: string, layout: Layout): KeyTreeRow | undefined {
  const source = uri.toString();
  const checkpoint = snapshot?.checkpoint;
  const groups = checkpoint ? outline(checkpoint, layout.grouping, layout.filter) : [];
  if (layout.filter && groups.length === 0) return undefined;
  const state = error && (checkpoint ? 'stale' : 'unreadable');
  const item = treeItem(source, name, [state, checkpoint && describePosition(checkpoint)], Expanded);
  item.iconPath = error ? ICONS.warning : new vscode.ThemeIcon('history');
  item.contextValue = checkpoint && 'checkpoint';
  const children = (): KeyTreeRow[] => [
    ...(error ? [noteRow(source, checkpoint ? 'Stale' : 'Unreadable', error.message, ICONS.warning)] : []),
    ...(checkpoint ? new CheckpointRows(source, checkpoint, layout).top(groups) : []),
  ];
  return { source, item, children, tooltip: () => runMarkdown(vscode.workspace.asRelativePath(uri), checkpoint) };
}

class CheckpointRows {
  private readonly findings = new Map<string | undefined, Finding[]>();
  private readonly previous: ReturnType<typeof previousAttempts>;
  private readonly mark: string;

  constructor(
    private readonly source: string,
    private readonly checkpoint: Checkpoint,
    private readonly layout: Layout,
  ) {
    for (const finding of findingsOf(checkpoint))
      this.findings.set(finding.key, [...(this.findings.get(finding.key) ?? []), finding]);
    this.previous = previousAttempts(checkpoint);
    this.mark = positionMark(keysAtPosition(checkpoint));
  }

  top(groups: OutlineGroup[]): KeyTreeRow[] {
    const small = sumBy(groups, (group) => countKeys(group.keys)) <= SMALL;
    const notes = (this.findings.get(undefined) ?? []).map(({ code, message }) =>
      code === 'no-keys'
        ? noteRow(this.source, 'No keys', whyNoKeys(this.checkpoint), ICONS.info)
        : noteRow(this.source, 'Cannot be resumed', message, ICONS.error),
    );
    return [...notes, ...this.capped(groups, (group) => this.group(group, small))];
  }

  private group({ title, keys, failures }: OutlineGroup, small: boolean): KeyTreeRow {
    const current = keys.some((key) => key.current);
    const counts = [
      keys.length > 0 && plural(countKeys(keys), 'key'),
      failures.length > 0 && plural(failures.length, 'failed step'),
    ];
    // The filter is part of the id, so that matches show even in a group that was collapsed.
    const item = treeItem(
      this.id('group', title, this.layout.filter),
      title,
      [...counts, current && this.mark],
      small || current ? Expanded : Collapsed,
    );
    item.iconPath = new vscode.ThemeIcon('layers');
    const children = (): KeyTreeRow[] => [
      ...this.capped(keys, (key) => this.key(key)),
      ...this.capped(failures, (step) => this.failure(step)),
    ];
    return { source: this.source, current, item, children };
  }

  private key({ prompt: { decoded, content }, current, retries }: OutlineKey): KeyTreeRow {
    const { source, checkpoint } = this;
    const { key } = decoded;
    const problems = (this.findings.get(key) ?? []).map(({ code }) => code.replaceAll('-', ' '));
    const item = treeItem(
      this.id('key', key),
      key || '(empty key)',
      [current && this.mark, ...problems],
      retries.length > 0 ? Expanded : None,
    );
    const plainIcon = new vscode.ThemeIcon(
      decoded.retry && decoded.retry.mode !== 'normal' ? 'redo' : PHASE_ICONS[decoded.phase],
    );
    item.iconPath = current ? ICONS.current : problems.length > 0 ? ICONS.warning : plainIcon;
    item.contextValue = ['key', content !== undefined && 'prompt', this.previous.has(key) && 'previous']
      .filter(Boolean)
      .join(' ');
    item.command = { title: 'Reveal in Checkpoint', command: 'transcriptLens.revealScopeKey', arguments: [{ source, key }] };
    return {
      source,
      key,
      current,
      item,
      tooltip: () => keyTooltip(decoded, checkpoint),
      children: () => this.capped(retries, (retry) => this.key(retry)),
    };
  }

  private failure(step: FailedStep): KeyTreeRow {
    const { source } = this;
    const index = this.checkpoint.failedSteps.indexOf(step);
    const item = treeItem(
      this.id('failure', String(index)),
      `${step.stepType ?? step.phase ?? 'A step'} failed`,
      [step.error],
      None,
    );
    item.iconPath = ICONS.error;
    item.command = { title: 'Reveal in Checkpoint', command: 'transcriptLens.revealFailedStep', arguments: [source, index] };
    return { source, item, tooltip: () => failureMarkdown(step) };
  }

  private capped<T>(values: T[], toRow: (value: T) => KeyTreeRow): KeyTreeRow[] {
    const rest = values.length - MAX_CHILDREN;
    const more = rest > 0 ? [noteRow(this.source, `${formatCount(rest)} more`, 'Filter the keys to see them.', ICONS.info)] : [];
    return [...values.slice(0, MAX_CHILDREN).map(toRow), ...more];
  }

  private id(...parts: string[]): string {
    return JSON.stringify([this.source, this.layout.grouping, ...parts]);
  }
}

function countKeys(keys: OutlineKey[]): number {
  return sumBy(keys, (key) => 1 + key.retries.length);
}

function noteRow(source: string, label: string, detail: string, icon: vscode.ThemeIcon): KeyTreeRow {
  return {
    source,
    item: Object.assign(treeItem(undefined, label, [detail], None), { iconPath: icon, tooltip: `${label}: ${detail}` }),
  };
}

function treeItem(
  id: string | undefined,
  label: string,
  details: (string | false | undefined)[],
  state: vscode.TreeItemCollapsibleState,
): vscode.TreeItem {
  const item = new vscode.TreeItem(oneLine(label, 200), state);
  item.id = id;
  item.description = oneLine(details.filter(Boolean).join(' · '), 200);
  item.accessibilityInformation = {
    label: [oneLine(label, 200), item.description].filter(Boolean).join(', ').replaceAll(' · ', ', '),
  };
  return item;
}
