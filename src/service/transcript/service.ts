// Answers an editor's questions about one transcript. It keeps the sized history between them, and does no I/O of its own.
import { type DearMessage, dearestMessages } from '../../core/cache/dearest';
import { expiryOf } from '../../core/cache/expiry';
import { type Timeline, timelineOf } from '../../core/cache/timeline';
import { cascadeTarget } from '../../core/compaction/cascade';
import { type DraftStep, toDraft } from '../../core/compaction/draft';
import { DEFAULT_SNIP_LIMIT, type LatestPlanner } from '../../core/compaction/latest';
import { parsePlan } from '../../core/compaction/plan-text';
import { textTokens } from '../../core/compaction/rewrite';
import type { Plan } from '../../core/compaction/step';
import { inFile, InputError } from '../../core/errors';
import { applyPlan } from '../../core/export/apply';
import { partitionPoint } from '../../core/numbers';
import { pricedModels } from '../../core/providers/models';
import { markdownReport } from '../../core/report/markdown';
import type { SourcePlace } from '../../core/source-place';
import type { Message } from '../../core/transcript/message';
import type { Transcript } from '../../core/transcript/transcript';
import { openWorkbench, type Workbench } from '../../core/workbench';
import { type Body, bodyOf, type BodyQuery } from './body';
import { historiesOf, type HistoryChoice, promptAt } from './histories';
import type { Jobs } from './jobs';
import { type ReplayQuery, type Replays, replaysOf } from './replays';
import { type Requests, requestsOf } from './requests';
import { type Filter, type Page, RowList } from './rows';
import { type HistoryRef, keyOf, LIVE, type Scene, type Settings } from './scene';
import { type Found, search } from './search';
import { type Stage, stageOf } from './stage';
import { type Comparison, messageText, placeOf, planComparison, recordsOf, requestComparison } from './texts';
import { cascadeAt, type Tradeoffs, tradeoffsOf } from './tradeoffs';
import { basisOf, type View, viewOf } from './view';

export interface Proposal {
  planner: 'latest' | 'cascade' | 'cascadeAtBudget';
  /** A budget, but a window for `cascade`. */
  tokens: number;
  /** In place of the planner's plan, every rewrite from this message on. */
  from?: number;
}

/** Long work is named, so that its asker can cancel it. */
type Cancellable<Query> = Query & { job: string };

const KEPT_WORKBENCHES = 3;

export class TranscriptService {
  private readonly workbenches = new Map<string, Promise<Workbench>>();
  private readonly headlines = new Map<Message, string>();
  private timelines = new WeakMap<Workbench, Timeline>();
  private shown?: Promise<{ stage: Stage; rows: RowList }>;
  private scene: Scene = { history: LIVE, draft: [], pins: [], cold: false, keepThinking: false };

  constructor(
    private transcript: Transcript,
    private settings: Settings,
    private readonly jobs: Jobs,
  ) {}

  /** For a file that has grown, or new settings. */
  update({ transcript = this.transcript, settings = this.settings }: { transcript?: Transcript; settings?: Settings }): void {
    [this.transcript, this.settings, this.shown, this.timelines] = [transcript, settings, undefined, new WeakMap()];
    this.workbenches.clear();
    this.headlines.clear();
  }

  async show(scene: Scene): Promise<View> {
    [this.scene, this.shown] = [scene, undefined];
    const stage = await this.stage();
    const { thread, measured, prices } = await this.live(stage);
    return viewOf(stage, expiryOf(thread, measured, prices, scene.model));
  }

  /** Throws, under the plan's name, unless it can be read and runs on the history. */
  async readPlan({ text, name, history }: { text: string; name: string; history: HistoryRef }): Promise<DraftStep[]> {
    const workbench = await this.workbench(history);
    return inFile(name, () => {
      const plan = parsePlan(text);
      workbench.execute(plan);
      return toDraft(plan);
    });
  }

  async basis({ history, draft }: Pick<Scene, 'history' | 'draft'>): Promise<number | undefined> {
    return basisOf({ workbench: await this.workbench(history), scene: { ...this.scene, draft } });
  }

  async propose({
    planner,
    tokens,
    from,
    pins,
  }: Proposal & { pins: number[] }): Promise<{ draft: DraftStep[]; meetsBudget: boolean }> {
    const { workbench } = await this.stage();
    const fits = (plan: Plan, budget: number): { draft: DraftStep[]; meetsBudget: boolean } => ({
      draft: toDraft(plan),
      meetsBudget: workbench.execute(plan).tokens <= budget,
    });
    if (planner === 'cascade') return fits(workbench.cascade(tokens), cascadeTarget(tokens));
    if (planner === 'cascadeAtBudget') return fits(cascadeAt(workbench, tokens), tokens);
    const latest = this.planner(workbench, pins);
    if (from !== undefined) return fits(latest.planFrom(from), tokens);
    const { plan, meetsBudget } = latest.plan(tokens);
    return { draft: toDraft(plan), meetsBudget };
  }

  /** For a Snip made by hand: the usual limit, or half of the longest text where that would change nothing. */
  async snipLimit(indices: number[]): Promise<number> {
    const { items } = (await this.stage()).run;
    const longest = indices.reduce((most, index) => (items[index] ? Math.max(most, textTokens(items[index])) : most), 0);
    const { snipLimit = DEFAULT_SNIP_LIMIT } = this.settings;
    return longest > snipLimit || longest === 0 ? snipLimit : Math.floor(longest / 2);
  }

  /** The steps of the compaction that really came before a request. They run on the history of the request before it. */
  async recordedSteps(request: number): Promise<DraftStep[]> {
    const compaction = (await this.timeline()).requests[request]?.compaction;
    if (!compaction) throw new InputError(`no compaction came before request ${request}`);
    return toDraft(compaction.steps);
  }

  async rows({ filter, from, count }: { filter: Filter; from: number; count: number }): Promise<Page> {
    return (await this.current()).rows.page(filter, from, count);
  }

  async locate({ filter, index }: { filter: Filter; index: number }): Promise<{ position: number; hidden: boolean }> {
    return (await this.current()).rows.locate(filter, index);
  }

  async indicesBetween({ filter, from, to }: { filter: Filter; from: number; to: number }): Promise<number[]> {
    const listed = (await this.current()).rows.indices(filter);
    return [...listed.filter((index) => index >= Math.max(0, Math.min(from, to)) && index <= Math.max(from, to))];
  }

  /** The message that holds the token at this place in the prompt; -1 in the preamble. */
  async indexAt(tokens: number): Promise<number> {
    const { context } = (await this.stage()).workbench;
    return partitionPoint(context.items.length, (index) => context.tokensBefore(index) <= tokens) - 1;
  }

  async body(query: BodyQuery): Promise<Body> {
    return bodyOf(await this.stage(), query);
  }

  async search({ query, filter, job }: Cancellable<{ query: string; filter: Filter }>): Promise<Found> {
    const started = this.jobs.start(job);
    const { stage, rows } = await this.current();
    return search(stage.workbench, rows.indices(filter), query, started);
  }

  async tradeoffs({ budget, job }: Cancellable<{ budget: number }>): Promise<Tradeoffs> {
    const started = this.jobs.start(job);
    const stage = await this.stage();
    return tradeoffsOf(stage, this.planner(stage.workbench, stage.scene.pins), budget, started);
  }

  async replays({ job, ...query }: Cancellable<ReplayQuery>): Promise<Replays> {
    const started = this.jobs.start(job);
    return replaysOf(await this.stage(), query, started);
  }

  cancel(job: string): void {
    this.jobs.cancel(job);
  }

  async requests({ count, from }: { count: number; from?: number }): Promise<Requests> {
    return requestsOf((await this.stage()).workbench.thread, await this.timeline(), count, from);
  }

  async dearest(): Promise<DearMessage[]> {
    const { workbench, scene } = await this.stage();
    return dearestMessages(this.transcript.source, workbench.thread, workbench.prices, scene.model);
  }

  histories(): HistoryChoice[] {
    return historiesOf(this.transcript).map(({ prompt, ...choice }) => choice);
  }

  async models(): Promise<string[]> {
    return [...new Set([...Object.keys(this.settings.prices), ...(await pricedModels())])];
  }

  async comparePlan(): Promise<Comparison> {
    return planComparison(await this.planned());
  }

  /** A request against the one before it. */
  async compareRequests(at: number): Promise<Comparison> {
    const { thread } = (await this.stage()).scene.history;
    return requestComparison(await this.workbench({ thread, at: at - 1 }), await this.workbench({ thread, at }));
  }

  async place(index: number): Promise<SourcePlace> {
    return placeOf((await this.stage()).workbench, index);
  }

  async text({ index, json }: { index: number; json: boolean }): Promise<string> {
    return (json ? recordsOf : messageText)((await this.stage()).workbench, index);
  }

  async compacted(marker: boolean): Promise<string> {
    const { workbench, preview, scene } = await this.planned();
    return applyPlan(workbench, preview.plan, { ...scene, marker }).text;
  }

  async report({ name, includeText }: { name: string; includeText: boolean }): Promise<string> {
    const { workbench, preview } = await this.planned();
    return markdownReport({ name, workbench, preview: preview.plan.length > 0 ? preview : undefined, includeText });
  }

  private current(): Promise<{ stage: Stage; rows: RowList }> {
    const scene = promptAt(this.transcript, this.scene.history)
      ? this.scene
      : { ...this.scene, history: LIVE, draft: [], pins: [] };
    return (this.shown ??= this.workbench(scene.history).then((workbench) => {
      const stage = stageOf(workbench, scene);
      return { stage, rows: new RowList(stage, this.headlines) };
    }));
  }

  private async stage(): Promise<Stage> {
    return (await (this.shown ?? this.current())).stage;
  }

  /** For what is taken away, which must never quietly leave the steps out. */
  private async planned(): Promise<Stage> {
    const stage = await this.stage();
    if (stage.planError) throw new InputError(stage.planError);
    return stage;
  }

  private live({ scene }: Stage): Promise<Workbench> {
    return this.workbench({ thread: scene.history.thread });
  }

  private async timeline(): Promise<Timeline> {
    const stage = await this.stage();
    const live = await this.live(stage);
    let timeline = this.timelines.get(live);
    if (!timeline)
      this.timelines.set(live, (timeline = timelineOf(this.transcript.source, live.thread, live.prices, stage.scene.model)));
    return timeline;
  }

  private planner(workbench: Workbench, pins: number[]): LatestPlanner {
    const { keepRecent, snipLimit } = this.settings;
    return workbench.latest({ keepRecent, snipLimit, pinned: pins.filter((index) => index < workbench.context.items.length) });
  }

  private workbench(history: HistoryRef): Promise<Workbench> {
    const { workbenches, transcript, settings } = this;
    const { model } = this.scene;
    const key = `${keyOf(history)} ${model ?? ''}`;
    let workbench = workbenches.get(key);
    if (!workbench) {
      const prompt = promptAt(transcript, history);
      if (!prompt) throw new InputError('the file does not hold that history');
      workbench = openWorkbench(transcript, { ...settings, thread: history.thread, model }, prompt);
    }
    // Most recently used last.
    workbenches.delete(key);
    for (const old of [...workbenches.keys()].slice(0, 1 - KEPT_WORKBENCHES)) workbenches.delete(old);
    workbenches.set(key, workbench);
    return workbench;
  }
}
