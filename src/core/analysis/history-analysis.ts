// The core's front door for one history and its thread: the editor, the command line and the library all go through it.
import { type Backtest, backtest, type BacktestOptions } from '../backtest/backtest';
import { type Forecast, forecastsOf } from '../cache/forecast';
import { inferLayout, type InferredLayout } from '../cache/infer-layout';
import { type CostlyMessage, costliestMessages, messageCosts } from '../cost/costliest';
import { runFindingsOf } from '../findings/findings';
import type { RunFinding } from '../findings/model';
import { type Expiry, expiryOf } from '../cost/expiry';
import { cacheOutlook } from '../cost/outlook';
import { type Timeline, timelineOf } from '../cost/timeline';
import { SizedHistory } from '../compaction/sized-history';
import { execute, type Execution } from '../compaction/execute';
import { checkFile, type FileCheck } from '../compaction/file-problems';
import { type PlanLimits, type PlanningContext, planningContext, type PromptCosts, protectedIn } from '../planners/planner';
import { finished, type Sliced } from '../common/sliced';
import { foundExpired } from '../cache/recorded-expiry';
import { type CompactionLoss, compactionLoss } from '../hindsight/compaction-loss';
import { type Hindsight, hindsightOf } from '../hindsight/hindsight';
import { laterMessages } from '../hindsight/later-messages';
import { promptCosts } from './prompt-costs';
import { Rewriter } from '../compaction/rewrite';
import { invalidatesPrefixAt, type Plan } from '../compaction/step';
import { validityOf } from '../compaction/validity';
import { InputError } from '../common/errors';
import { measureInThread } from './measure-in-thread';
import type { Preview, PreviewOptions, Problem } from './preview';
import { loadPrices, type PriceList, type Rates, type UserPrices } from '../providers/prices';
import { type Profile, profileFor } from '../providers/profile';
import { conversationThread, promptOf, type Selection, threadOf } from '../transcript/select';
import { plural } from '../text/format';
import type { Measured, MeasureOptions } from '../tokens/measure';
import { isRequest } from '../transcript/history';
import type { Prompt, Thread, Transcript } from '../transcript/transcript';
import { describeAssumption, describeWarmth } from '../words/assumptions';
import { shrinkWarnings } from '../words/unsent';
import { shrinksIn } from './unsent';

export interface AnalysisOptions extends MeasureOptions, Selection {
  prices?: UserPrices;
}

export async function openAnalysis(
  transcript: Transcript,
  options: AnalysisOptions = {},
  prompt?: Prompt,
): Promise<HistoryAnalysis> {
  const thread = conversationThread(threadOf(transcript, options.thread), options.conversation);
  const measured = await measureInThread(thread, prompt ?? promptOf(thread, options.at), options);
  return new HistoryAnalysis(transcript, thread, measured, await loadPrices(options.prices), options.model);
}

export class HistoryAnalysis {
  readonly sized: SizedHistory;
  readonly model: string | undefined;
  readonly profile: Profile;
  readonly layout: InferredLayout;
  /** The selected request is recorded as having found the cache expired, so it is priced cold unless told otherwise. */
  readonly expired: boolean;
  private readonly costs = new Map<boolean, PromptCosts>();
  private later?: { hindsight: Hindsight | undefined };
  private checked?: FileCheck;
  private priced?: Timeline;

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
    this.profile = profileFor(prompt, this.model);
    this.sized = new SizedHistory(measured.items, measured.preambleTokens, prompt.setup.shape, new Rewriter(measured));
    const forecasts = forecastsOf(thread);
    const own: Forecast | undefined = isRequest(prompt) ? forecasts[thread.requests.indexOf(prompt)] : undefined;
    const learned = (isRequest(prompt) ? own : forecasts.at(-1))?.after;
    this.expired = own !== undefined && foundExpired(own);
    this.layout = inferLayout(measured, this.sized, this.profile.cache, learned);
  }

  /** Messages that hold a result which the file asks to keep. */
  get preserved(): number[] {
    return [...protectedIn(this.planning())];
  }

  /** What a planner is given. */
  planning(limits: PlanLimits = {}, { cold = this.expired }: PreviewOptions = {}): PlanningContext {
    const { sized, layout } = this;
    const pinned = [...(limits.pinned ?? [])];
    const { length } = sized.items;
    const outside = pinned.find((index) => index >= length);
    if (outside !== undefined)
      throw new InputError(`pin ${outside} is past the end; the history has ${plural(length, 'message')}`);
    // Only whoever builds the request can add a marker to it, and a session log's reader does not.
    const marks = this.measured.history.prompt.setup.complete;
    const costs = this.costs.get(cold) ?? promptCosts(sized, layout, this.ratesAt(sized.tokens), { cold, marks });
    this.costs.set(cold, costs);
    return planningContext(sized, costs, { ...limits, pinned }, this.transcript.preserved);
  }

  execute(plan: Plan, { keepThinking }: PreviewOptions = {}): Execution {
    return execute(this.sized, plan, !this.profile.bindsThinking ? 'unbound' : keepThinking ? 'keep' : 'remove');
  }

  /** The next request is taken to be served like the last one, unless it is for another model. */
  ratesAt(promptTokens: number): Rates | undefined {
    const last = this.measured.history.anchors.at(-1)?.request;
    return this.prices(this.model, promptTokens, undefined, last?.model === this.model ? last?.usage.terms : undefined);
  }

  /** Each request of the thread, or of one of its conversations, with its cost and its miss. */
  timeline(conversation?: number): Timeline {
    if (conversation !== undefined)
      return timelineOf(conversationThread(this.thread, conversation), this.prices, this.modelOverride);
    return (this.priced ??= timelineOf(this.thread, this.prices, this.modelOverride));
  }

  costliest(conversation?: number): CostlyMessage[] {
    return costliestMessages(conversationThread(this.thread, conversation), this.prices, this.modelOverride);
  }

  /** Of the whole thread. Those in this history have an `index`. */
  findings(): RunFinding[] {
    const { transcript, thread, measured } = this;
    const costs = messageCosts(thread, this.prices, this.modelOverride);
    return runFindingsOf(transcript, transcript.threads.indexOf(thread.whole ?? thread), {
      messages: measured.history.messages,
      costs,
    }).findings;
  }

  /** For the thread's live history. */
  expiry(): Expiry | undefined {
    return expiryOf(this.thread, this.measured, this.prices, this.modelOverride);
  }

  /** Yields after each request. */
  backtest({
    conversation,
    ...options
  }: Omit<BacktestOptions, 'model'> & Pick<Selection, 'conversation'>): Generator<void, Backtest> {
    return backtest(conversationThread(this.thread, conversation), this.prices, { ...options, model: this.modelOverride });
  }

  /** What holds a plan against the calls that follow this history in the file. Nothing if none do. */
  *hindsight(): Sliced<Hindsight | undefined> {
    const { history, preamble, items } = this.measured;
    const { prompt } = history;
    if (!isRequest(prompt)) return undefined;
    if (!this.later) {
      const later = [...laterMessages(this.thread, prompt)];
      this.later = { hindsight: yield* hindsightOf({ preamble, items, rewriter: this.sized.rewriter }, later) };
    }
    return this.later.hindsight;
  }

  /** Of the client's own compaction right before this request of the thread. */
  compactionLoss(request: number): Sliced<CompactionLoss> {
    return compactionLoss(this.thread, request);
  }

  /** What the file already had wrong. */
  get existingProblems(): Problem[] {
    return this.fileCheck.problems;
  }

  private get fileCheck(): FileCheck {
    return (this.checked ??= checkFile(this.measured.history, this.sized.pairing, this.model, this.profile.cache));
  }

  preview(plan: Plan, options: PreviewOptions = {}, run = this.execute(plan, options)): Preview {
    const { sized, layout } = this;
    const { firstChange, thinking } = run;
    const { cold = this.expired } = options;

    const validity = validityOf(sized, run, this.fileCheck);
    return {
      plan,
      steps: run.steps,
      invalidatesPrefixAt: invalidatesPrefixAt(plan),
      firstChange,
      tokensBefore: sized.tokens,
      tokensAfter: run.tokens,
      ...cacheOutlook(sized, layout, run, (tokens) => this.ratesAt(tokens), cold),
      ...validity,
      thinkingRemoved: thinking.removed ? { messages: thinking.messages, tokens: thinking.tokens } : { messages: 0, tokens: 0 },
      summary: run.summary?.texts?.[0] ?? null,
      model: this.model ?? null,
      sizes: this.measured.method,
      assumptions: [describeWarmth(cold, this.expired), ...layout.assumptions.map(describeAssumption)],
      ...(options.hindsight && { laterUse: finished(this.hindsight())?.laterUse(run) ?? null }),
      warnings: [...run.warnings, ...validity.warnings, ...shrinkWarnings(shrinksIn(this.thread, this.measured))],
    };
  }
}
