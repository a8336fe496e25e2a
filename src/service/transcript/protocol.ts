// What passes between the transcript page and the extension host.
import * as v from 'valibot';
import { PLANNER_IDS } from '../../core/plan/planners/list';
import type { Clearing } from '../../core/backtest/clearing';
import type { Schemas } from '../checked-answer';
import type { OpeningRow } from './worker/opening';
import {
  CLEARING,
  HISTORY,
  type HistoryRef,
  INDICES,
  PLAN_CHANGE,
  type PlanChange,
  REPLAY_QUERY,
  TEXT,
  type ViewSelection,
  WHOLE,
} from './selection';
import type { PlanOrigin } from './stored-selection';
import type { LostAim } from './worker/plan/aim';
import type { CallPlace } from './worker/plan/harm';
import type { ProposalQuery } from './worker/plan/proposals';
import type { CallPair } from './worker/requests/request-diff';
import type { EditQuery, MessagePlace } from './worker/texts';
import type { View } from './worker/view';
import { querySchemas, type QueryApi, type JobName } from './queries';
import type { ErrorCode } from '../../core/base/common/errors';

export interface Progress {
  /** Bytes. */
  done: number;
  total: number;
  opening: OpeningRow[];
}

export type Status =
  | { kind: 'loading'; progress?: Progress }
  | { kind: 'ready' }
  | { kind: 'failed'; message: string; code?: ErrorCode };

/** A request, a message of the live history, or with both a message as that request sent it. */
export interface TranscriptPlace {
  thread?: number;
  request?: number;
  index?: number;
}

/** The host sends it whole after every change. */
export interface State {
  name: string;
  status: Status;
  /** While a changed file is read again, the last one stays. */
  view?: View;
  selection: ViewSelection;
  origin: PlanOrigin;
  canUndo: boolean;
  canRedo: boolean;
  /** The user last left the planning strip folded, in any transcript. */
  startsFolded: boolean;
  /** Why the last plan that was offered was not taken. */
  refusal?: string;
  /** The messages at the plan's indices are not those that it was made for. */
  staleAim: boolean;
  /** The plan was made for messages that this history has lost, and is not applied. */
  setAside?: LostAim;
  /** The first rises with any change; the second only when the file or the way to count and price it changes. */
  revision: number;
  contentRevision: number;
  /** The revision at which a new plan or history last came in, whose break is worth scrolling to. */
  arrivedAt: number;
  /** Where the page is to go. It stays until a page has called `arrived`. */
  destination?: TranscriptPlace;
}

/** A path as a tool call gives it, and the folder in which the agent worked. */
export interface CalledPath {
  path: string;
  folder?: string;
}

/** Each is also a command, `transcriptLens.NAME`. */
export const ACTIONS = [
  'previewPlan',
  'savePlan',
  'copyPlanAsRust',
  'copyCompactText',
  'comparePlan',
  'exportTranscript',
  'resumeWithPlan',
  'resumeSmaller',
  'createReport',
  'shareRun',
  'changeModel',
  'chooseHistory',
  'openAsText',
  'reload',
] as const;
export type Action = (typeof ACTIONS)[number];

export type PageApi = QueryApi & {
  state(): State;
  cancel(job: JobName | 'reading'): void;
  edit(change: PlanChange): void;
  move(move: 'undo' | 'redo'): void;
  propose(proposal: ProposalQuery): void;
  assume(change: Partial<Pick<ViewSelection, 'cold' | 'keepThinking' | 'backtest'>>): void;
  arrived(): void;
  fold(folded: boolean): void;
  openSubagentFile(position: number): void;
  openSubagentAt(place: { file: number; index?: number }): void;
  /** The combined diff of a file that the run edited. */
  openChanges(path: string): void;
  shareMessages(indices: number[]): void;
  showHistory(history: HistoryRef): void;
  showRecordedSteps(request: number): void;
  dismissRefusal(): void;
  act(action: Action): void;
  openSource(place: MessagePlace | { line: number }): void;
  openEdit(edit: EditQuery): void;
  /** Whether the workspace has it. */
  hasFile(file: CalledPath): boolean;
  openFile(file: CalledPath): void;
  openText(message: { index: number; part?: number; request?: number }): void;
  /** With `quote` selected. */
  openCall(call: CallPlace & { quote: string }): void;
  compareRequests(pair: CallPair): void;
  copyClearing(clearing: Clearing): void;
};

/** A function, so that activating the extension builds none of them. */
export function pageSchemas(): Schemas<PageApi> {
  const { quick, jobs } = querySchemas();
  const nothing = v.undefined();
  const index = v.pipe(v.number(), v.safeInteger());
  const flag = v.optional(v.boolean());
  const part = v.optional(WHOLE);
  const file = v.object({ path: TEXT, folder: v.optional(TEXT) });
  return {
    ...quick,
    ...jobs,
    openCall: v.object({ request: WHOLE, callId: v.nullable(TEXT), line: WHOLE, quote: TEXT }),
    state: nothing,
    cancel: v.picklist([...(Object.keys(jobs) as JobName[]), 'reading']),
    edit: PLAN_CHANGE,
    move: v.picklist(['undo', 'redo']),
    propose: v.object({
      planner: v.picklist(PLANNER_IDS),
      tokens: WHOLE,
      asBudget: v.optional(v.boolean()),
      from: v.optional(WHOLE),
      gesture: v.optional(WHOLE),
    }),
    assume: v.object({ cold: flag, keepThinking: flag, backtest: v.optional(REPLAY_QUERY) }),
    arrived: nothing,
    fold: v.boolean(),
    openSubagentFile: WHOLE,
    openSubagentAt: v.object({ file: WHOLE, index: v.optional(WHOLE) }),
    openChanges: TEXT,
    shareMessages: INDICES,
    showHistory: HISTORY,
    showRecordedSteps: v.pipe(WHOLE, v.minValue(1)),
    dismissRefusal: nothing,
    act: v.picklist(ACTIONS),
    openEdit: v.object({ index, part: WHOLE, edit: WHOLE }),
    hasFile: file,
    openFile: file,
    openSource: v.union([v.object({ index, part }), v.object({ line: v.pipe(WHOLE, v.minValue(1)) })]),
    openText: v.object({ index, part: v.optional(WHOLE), request: v.optional(WHOLE) }),
    compareRequests: v.union([v.object({ request: WHOLE, previous: WHOLE }), v.object({ unmetered: WHOLE })]),
    copyClearing: CLEARING,
  };
}
