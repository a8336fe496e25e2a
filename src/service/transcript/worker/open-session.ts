// What the worker keeps between an editor's questions: the transcript, what is chosen of it, and its sized histories.
import type { HistoryAnalysis } from '../../../core/analysis/history-analysis';
import type { CopyTarget } from '../../../core/analysis/session-copy';
import { InputError } from '../../../core/base/common/errors';
import { joinRun, type Run, selectSession } from '../../../core/model/conversations/run';
import type { Message } from '../../../core/model/transcript/message';
import type { Thread, Transcript } from '../../../core/model/transcript/transcript';
import { type HistoryRef, LIVE, type Settings, type ViewSelection } from '../selection';
import { Analyses } from './analyses';
import { type EvaluatedPlan, evaluatePlan } from './evaluated-plan';
import { promptAt } from './histories';
import { RowList } from './messages/rows';

export interface RunReader {
  readRun(transcript: Transcript): Promise<Run>;
}

/** It is of one reading of the file, under one set of settings. */
export class OpenSession {
  readonly analyses: Analyses;
  private readonly headlines = new Map<Message, string>();
  private alone?: Run;
  private selected?: { whole: Run; thread: Thread; run: Run };
  private shown?: Promise<{ evaluated: EvaluatedPlan; rows: RowList }>;

  constructor(
    readonly transcript: Transcript,
    readonly settings: Settings,
    target: CopyTarget | undefined,
    private readonly subagents: RunReader | undefined,
    public selection: ViewSelection = { history: LIVE, draft: [], pins: [], cold: false, keepThinking: false },
  ) {
    this.analyses = new Analyses(transcript, settings, target);
  }

  select(selection: ViewSelection): void {
    [this.selection, this.shown] = [selection, undefined];
  }

  async run(): Promise<Run> {
    return this.subagents?.readRun(this.transcript) ?? (this.alone ??= joinRun(this.transcript));
  }

  /** In a file of several sessions, only the one that is shown. It stays the same object, since answers are kept by their run. */
  async shownRun(): Promise<Run> {
    const [whole, { thread }] = [await this.run(), (await this.evaluated()).analysis];
    if (this.selected?.whole !== whole || this.selected.thread !== thread)
      this.selected = { whole, thread, run: selectSession(whole, thread) };
    return this.selected.run;
  }

  current(): Promise<{ evaluated: EvaluatedPlan; rows: RowList }> {
    const selection = promptAt(this.transcript, this.selection.history)
      ? this.selection
      : { ...this.selection, history: LIVE, draft: [], pins: [] };
    return (this.shown ??= this.analysis(selection.history).then((analysis) => {
      const evaluated = evaluatePlan(analysis, selection, this.analyses.targetFor(analysis));
      return { evaluated, rows: new RowList(evaluated, this.headlines) };
    }));
  }

  async evaluated(): Promise<EvaluatedPlan> {
    return (await (this.shown ?? this.current())).evaluated;
  }

  /** For what is taken away, which must never quietly leave the steps out. */
  async planned(): Promise<EvaluatedPlan> {
    const evaluated = await this.evaluated();
    if (evaluated.planError) throw new InputError(evaluated.planError);
    return evaluated;
  }

  async live(): Promise<HistoryAnalysis> {
    return this.analysis({ thread: (await this.evaluated()).selection.history.thread });
  }

  async conversation(): Promise<number | undefined> {
    return (await this.evaluated()).selection.history.conversation;
  }

  async analysisAt(at: number): Promise<HistoryAnalysis> {
    return this.analysis({ thread: (await this.evaluated()).selection.history.thread, at });
  }

  analysis(history: HistoryRef): Promise<HistoryAnalysis> {
    return this.analyses.get(history, this.selection.model);
  }
}
