// The core's front door for one history: the editor, the command line and the library all preview and plan through it.
import { forecastsOf } from './cache/forecast';
import { inferLayout, type InferredLayout } from './cache/infer-layout';
import { cacheOutlook } from './cache/outlook';
import { planCascade } from './compaction/cascade';
import { Context } from './compaction/context';
import { execute, type Execution } from './compaction/execute';
import { problemsOfFile } from './compaction/file-problems';
import { LatestPlanner, type Limits } from './compaction/latest';
import { Rewriter } from './compaction/rewrite';
import { invalidatesPrefixAt, type Plan } from './compaction/step';
import { assistantFirst, problemsOfPlan } from './compaction/validity';
import { InputError } from './errors';
import { measureInThread } from './measure-in-thread';
import type { Preview, PreviewOptions, Problem } from './preview';
import { loadPrices, type PriceList, type UserPrices } from './providers/prices';
import { type Profile, profileOf } from './providers/profile';
import { promptOf, type Selection, threadOf } from './select';
import { plural } from './text/format';
import type { Measured, MeasureOptions } from './tokens/measure';
import { isRequest } from './transcript/history';
import type { Prompt, Thread, Transcript } from './transcript/transcript';
import { WarningLog } from './warnings';

export interface WorkbenchOptions extends MeasureOptions, Selection {
  prices?: UserPrices;
}

export async function openWorkbench(transcript: Transcript, options: WorkbenchOptions = {}, prompt?: Prompt): Promise<Workbench> {
  const thread = threadOf(transcript, options.thread);
  const measured = await measureInThread(transcript.source, thread, prompt ?? promptOf(thread, options.at), options);
  return new Workbench(transcript, thread, measured, await loadPrices(options.prices), options.model);
}

export class Workbench {
  readonly context: Context;
  readonly model: string | undefined;
  readonly profile: Profile;
  readonly layout: InferredLayout;
  private fileProblems?: Problem[];

  constructor(
    readonly transcript: Transcript,
    readonly thread: Thread,
    readonly measured: Measured,
    readonly prices: PriceList,
    /** Replaces the file's model. */
    readonly modelOverride?: string,
  ) {
    const { prompt } = measured.history;
    this.model = modelOverride ?? prompt.model;
    this.profile = profileOf(this.model, prompt.setup.dialect);
    this.context = new Context(measured.items, measured.preambleTokens, prompt.setup.dialect, new Rewriter(measured));
    const forecasts = forecastsOf(thread);
    const learned = (isRequest(prompt) ? forecasts[thread.requests.indexOf(prompt)] : forecasts.at(-1))?.after;
    this.layout = inferLayout(measured, this.context, this.profile.cache, learned);
  }

  /** Messages that hold a result which the file asks to keep. */
  get preserved(): number[] {
    const ids = new Set(this.transcript.preserved);
    return ids.size === 0
      ? []
      : this.context.items
          .filter(({ message }) => message.parts.some(({ kind, id }) => kind === 'result' && ids.has(id ?? '')))
          .map(({ index }) => index);
  }

  latest(limits: Limits = {}): LatestPlanner {
    const pinned = [...(limits.pinned ?? [])];
    const { length } = this.context.items;
    const outside = pinned.find((index) => index >= length);
    if (outside !== undefined)
      throw new InputError(`pin ${outside} is past the end; the history has ${plural(length, 'message')}`);
    return new LatestPlanner(this.context, { ...limits, pinned: [...pinned, ...this.preserved] });
  }

  cascade(window: number, allStages = false): Plan {
    return planCascade(this.context, window, this.transcript.preserved, allStages);
  }

  execute(plan: Plan, { keepThinking }: PreviewOptions = {}): Execution {
    return execute(this.context, plan, !this.profile.bindsThinking ? 'unbound' : keepThinking ? 'keep' : 'remove');
  }

  /** What the file already had wrong. */
  get existingProblems(): Problem[] {
    const sent = this.measured.history.anchors.at(-1)?.count;
    return (this.fileProblems ??= problemsOfFile(this.context, sent === undefined ? 0 : sent + 1));
  }

  preview(plan: Plan, options: PreviewOptions = {}, run = this.execute(plan, options)): Preview {
    const { context, layout } = this;
    const { firstChange, thinking } = run;

    const problems = problemsOfPlan(context, run);
    const inherited = new WarningLog();
    for (const { code, index, message } of this.existingProblems)
      if (index >= run.dropped) inherited.add(code, `already in the file: ${message}`);
    const opening = assistantFirst(context, run);
    return {
      plan,
      steps: run.steps,
      invalidatesPrefixAt: invalidatesPrefixAt(plan),
      firstChange,
      tokensBefore: context.tokens,
      tokensAfter: run.tokens,
      ...cacheOutlook(context, layout, run, (tokens) => this.prices(this.model, tokens), options.cold),
      valid: problems.length === 0,
      problems,
      thinkingRemoved: thinking.removed ? { messages: thinking.messages, tokens: thinking.tokens } : { messages: 0, tokens: 0 },
      summary: run.summary?.texts?.[0] ?? null,
      model: this.model ?? null,
      sizes: this.measured.method,
      assumptions: [options.cold ? 'The cache is taken to be cold.' : 'The cache is taken to be warm.', ...layout.assumptions],
      warnings: [...run.warnings, ...(opening ? [{ code: opening.code, message: opening.message }] : []), ...inherited.list()],
    };
  }
}
