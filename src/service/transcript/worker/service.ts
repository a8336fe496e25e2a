// Answers an editor's questions about one transcript. It keeps the sized history between them, and does no I/O of its own.
import type { CostlyMessage } from '../../../core/run/cost/costliest';
import type { Moment } from '../../../core/run/moments/model';
import { type SharedCopy, type ShareFormat, shareRun } from '../../share';
import { compareChanges, getEdits, listChangedFiles, type ListedFiles } from './messages/changed-files';
import {
  type InSubagent,
  locateInSubagent,
  locateMoment,
  locatePart,
  type Review,
  reviewRun,
  type Spot,
} from './messages/review';
import type { CompactionLoss } from '../../../core/run/compactions/loss';
import { type DraftStep, toDraft } from '../../../core/plan/steps/draft';
import { DEFAULT_SNIP_LIMIT } from '../../../core/plan/steps/step';
import { parsePlan } from '../../../core/plan/steps/plan-text';
import { textTokens } from '../../../core/plan/steps/rewrite';
import { inFile, InputError } from '../../../core/base/common/errors';
import { applyPlan } from '../../../core/analysis/apply';
import { partitionPoint } from '../../../core/base/common/numbers';
import { pricedModels } from '../../../core/model/providers/prices';
import { joinRun, type Run } from '../../../core/model/conversations/run';
import type { SourcePlace } from '../../../core/base/store/store';
import type { Message } from '../../../core/model/transcript/message';
import type { Transcript } from '../../../core/model/transcript/transcript';
import type { HistoryAnalysis } from '../../../core/analysis/history-analysis';
import { Analyses } from './analyses';
import { type MessageBody, bodyOf, type BodyQuery } from './messages/body';
import { type Aim, findLostAim, findMessageId, type LostAim } from './plan/aim';
import { type CallPlace, callText, compactTextOf, assessHarm, type PlanHarm, type Reasons, explainChoices } from './plan/harm';
import { type HistoryChoice, listHistoryChoices, promptAt } from './histories';
import { inSlices, type Jobs } from './jobs';
import { type Prompts, listPrompts } from './messages/outline';
import { planningOf, type ProposalQuery, type ProposedPlan, proposedPlan } from './plan/proposals';
import { type Replays, runReplays } from './backtest/replays';
import { writeReport, type ReportQuery } from './report';
import { type CallPair, promptsToCompare, requestComparison } from './requests/request-diff';
import { type Requests, pageRequests, type RequestsQuery } from './requests/requests';
import { type Filter, type Page, type PageQuery, RowList } from './messages/rows';
import { type HistoryRef, LIVE, type ReplayQuery, type ViewSelection, type Settings } from '../selection';
import { type SentMessages, listSentMessages, type SentQuery } from './requests/sent-messages';
import { type StoredState, upgraded } from '../stored-selection';
import { listSubagentTasks, subagentFilesOf } from './requests/subagents';
import { exportSizeNote } from './plan/exported-size';
import { type Found, search } from './messages/search';
import { type EvaluatedPlan, evaluatePlan } from './evaluated-plan';
import {
  type TextComparison,
  editComparison,
  type EditQuery,
  type MessagePlace,
  messageText,
  placeOfMessage,
  planComparison,
  recordsOf,
} from './texts';
import { type Tradeoffs, comparePlans } from './plan/tradeoffs';
import { type View, buildView } from './view';
import {
  type Copier,
  type CopyTarget,
  makeCopy,
  type Resumed,
  RESUMING_CLIENTS,
  whyNoCopy,
} from '../../../core/analysis/session-copy';

/** Long work is named, so that its asker can cancel it. */
type Cancellable<Query> = Query & { job: string };

export class TranscriptService {
  private analyses: Analyses;
  private alone?: Run;
  private target: CopyTarget | undefined;
  private readonly headlines = new Map<Message, string>();
  private shown?: Promise<{ evaluated: EvaluatedPlan; rows: RowList }>;
  private selection: ViewSelection = { history: LIVE, draft: [], pins: [], cold: false, keepThinking: false };

  constructor(
    private transcript: Transcript,
    private settings: Settings,
    private readonly jobs: Jobs,
    private readonly copier?: Copier,
    private readonly subagents?: { readRun(transcript: Transcript): Promise<Run> },
  ) {
    this.target = copier?.chooseTarget(transcript.format);
    this.analyses = new Analyses(transcript, settings, this.target);
  }

  /** For a file that has grown, or new settings. */
  update({ transcript = this.transcript, settings = this.settings }: { transcript?: Transcript; settings?: Settings }): void {
    [this.transcript, this.settings, this.shown, this.alone] = [transcript, settings, undefined, undefined];
    this.analyses = new Analyses(transcript, settings, this.target);
    this.headlines.clear();
  }

  async show(selection: ViewSelection): Promise<View> {
    [this.selection, this.shown] = [selection, undefined];
    const evaluated = await this.evaluated();
    return buildView(evaluated, this.settings, (await this.live()).expiry());
  }

  /** Throws, under the plan's name, unless it can be read and runs on the history. */
  async readPlan({ text, name, history }: { text: string; name: string; history: HistoryRef }): Promise<DraftStep[]> {
    const analysis = await this.analysis(history);
    return inFile(name, () => {
      const plan = parsePlan(text);
      analysis.execute(plan);
      return toDraft(plan);
    });
  }

  messageId({ history, index }: { history: HistoryRef; index: number }): string | undefined {
    return findMessageId(this.transcript, history, index);
  }

  lostAim({ history, aims }: { history: HistoryRef; aims: Aim[] }): LostAim | undefined {
    return findLostAim(this.transcript, history, aims);
  }

  upgrade(stored: StoredState): StoredState {
    return upgraded(stored, this.transcript);
  }

  async propose({ pins, ...proposal }: ProposalQuery & { pins: number[] }): Promise<ProposedPlan> {
    const evaluated = await this.evaluated();
    return proposedPlan(evaluated, planningOf(evaluated, this.settings, pins), proposal, this.jobs.start('propose'));
  }

  /** For a Snip made by hand: the usual limit, or half of the longest text where that would change nothing. */
  async snipLimit(indices: number[]): Promise<number> {
    const { items } = (await this.evaluated()).run;
    const longest = indices.reduce((most, index) => (items[index] ? Math.max(most, textTokens(items[index])) : most), 0);
    const { snipLimit = DEFAULT_SNIP_LIMIT } = this.settings;
    return longest > snipLimit || longest === 0 ? snipLimit : Math.floor(longest / 2);
  }

  /** The steps of the compaction that really came before a request, and the request on whose history they run. */
  async recordedSteps(request: number): Promise<{ draft: DraftStep[]; at: number }> {
    const { compaction, previous = null } = (await this.live()).timeline().requests[request] ?? {};
    if (!compaction || previous === null) throw new InputError(`no compaction came before request ${request}`);
    return { draft: toDraft(compaction.steps), at: previous };
  }

  async rows(query: PageQuery): Promise<Page> {
    return (await this.current()).rows.page(query);
  }

  async locate({ filter, index }: { filter: Filter; index: number }): Promise<{ position: number; hidden: boolean }> {
    return (await this.current()).rows.locate(filter, index);
  }

  async indicesBetween({ filter, from, to }: { filter: Filter; from: number; to: number }): Promise<number[]> {
    const { rows, evaluated } = await this.current();
    const listed = rows.indices(filter).filter((index) => index < evaluated.analysis.measured.items.length);
    return [...listed.filter((index) => index >= Math.max(0, Math.min(from, to)) && index <= Math.max(from, to))];
  }

  /** The message that holds the token at this place in the prompt; -1 in the preamble. */
  async indexAt(tokens: number): Promise<number> {
    const { sized } = (await this.evaluated()).analysis;
    return partitionPoint(sized.items.length, (index) => sized.tokensBefore(index) <= tokens) - 1;
  }

  async body(query: BodyQuery): Promise<MessageBody> {
    return bodyOf(await this.evaluated(), query);
  }

  async search({ query, filter, job }: Cancellable<{ query: string; filter: Filter }>): Promise<Found> {
    const started = this.jobs.start(job);
    const { evaluated, rows } = await this.current();
    return search(evaluated.analysis, rows, filter, query, started);
  }

  async tradeoffs({ budget, job }: Cancellable<{ budget: number }>): Promise<Tradeoffs> {
    const started = this.jobs.start(job);
    const evaluated = await this.evaluated();
    return comparePlans(evaluated, planningOf(evaluated, this.settings), budget, started);
  }

  async replays({ job, ...query }: Cancellable<ReplayQuery>): Promise<Replays> {
    const started = this.jobs.start(job);
    return runReplays(await this.live(), { ...query, conversation: await this.conversation() }, started);
  }

  async harm({ job }: Cancellable<object>): Promise<PlanHarm> {
    const started = this.jobs.start(job);
    return assessHarm(await this.evaluated(), started);
  }

  async reasons({ job }: Cancellable<object>): Promise<Reasons> {
    const started = this.jobs.start(job);
    return explainChoices(await this.evaluated(), started);
  }

  async compactionLoss({ request, job }: Cancellable<{ request: number }>): Promise<CompactionLoss> {
    const started = this.jobs.start(job);
    return inSlices((await this.live()).compactionLoss(request), started);
  }

  async callText(call: CallPlace): Promise<string> {
    return callText((await this.live()).thread, call);
  }

  async compactText(): Promise<string> {
    return compactTextOf(await this.planned(), this.jobs.start('compactText'));
  }

  cancel(job: string): void {
    this.jobs.cancel(job);
  }

  async requests(query: RequestsQuery): Promise<Requests> {
    return pageRequests(await this.live(), query, await this.conversation());
  }

  async sentMessages(query: SentQuery): Promise<SentMessages> {
    return listSentMessages(await this.analysisAt(query.request), query);
  }

  async costliest(): Promise<CostlyMessage[]> {
    return (await this.live()).costliest(await this.conversation());
  }

  async prompts(): Promise<Prompts> {
    return listPrompts((await this.evaluated()).analysis);
  }

  async review(): Promise<Review> {
    return reviewRun((await this.evaluated()).analysis, await this.run());
  }

  async locateMoment(moment: Pick<Moment, 'thread' | 'line' | 'message'>): Promise<Spot | undefined> {
    const { analysis, selection } = await this.evaluated();
    return locateMoment(analysis, await this.run(), selection.history, moment);
  }

  async changedFiles(): Promise<ListedFiles> {
    return listChangedFiles(await this.run());
  }

  async locateEdit({ path, edit }: { path: string; edit: number }): Promise<Spot | InSubagent | undefined> {
    const [{ analysis, selection }, run] = [await this.evaluated(), await this.run()];
    const { at, subagentFile: file } = getEdits(run, path)[edit] ?? {};
    return at && (file === undefined ? locatePart(analysis, selection.history, at) : locateInSubagent(run, file, at));
  }

  async compareChanges(path: string): Promise<TextComparison> {
    return compareChanges(await this.run(), path);
  }

  async share({ format, ...query }: { name: string; indices?: number[]; format: ShareFormat }): Promise<SharedCopy> {
    const { analysis, preview } = await this.planned();
    return shareRun({ ...query, run: await this.run(), analysis, preview }, format);
  }

  /** Of a place among the run's subagent files, which include those that a subagent started. */
  async subagentPath(file: number): Promise<string | undefined> {
    return (await this.run()).subagents[file]?.path;
  }

  histories(): HistoryChoice[] {
    return listHistoryChoices(this.transcript);
  }

  /** Paths from the transcript's folder. */
  subagentFiles(): string[] {
    return subagentFilesOf(this.transcript).map(({ path }) => path);
  }

  subagentTasks(): (string | undefined)[] {
    return listSubagentTasks(this.transcript);
  }

  async models(): Promise<string[]> {
    return [...new Set([...Object.keys(this.settings.prices), ...(await pricedModels())])];
  }

  async comparePlan(): Promise<TextComparison> {
    return planComparison(await this.planned());
  }

  async compareRequests(pair: CallPair): Promise<TextComparison & { title: string }> {
    const { analysis, selection } = await this.evaluated();
    const { thread, conversation } = selection.history;
    const {
      title,
      prompts: [before, after],
    } = promptsToCompare(analysis.thread, pair, conversation);
    return { ...requestComparison(await this.analyses.open(thread, before), await this.analyses.open(thread, after)), title };
  }

  async compareEdit(query: EditQuery): Promise<TextComparison & { path: string }> {
    return editComparison((await this.evaluated()).analysis, query);
  }

  async place(place: MessagePlace): Promise<SourcePlace> {
    return placeOfMessage((await this.evaluated()).analysis, place);
  }

  /** A message of the working history, or of the one that `request` sent. */
  async text({ json, request, ...place }: MessagePlace & { json: boolean; request?: number }): Promise<string> {
    const analysis = request === undefined ? (await this.evaluated()).analysis : await this.analysisAt(request);
    return json ? recordsOf(analysis, place) : messageText(analysis, place.index, place.part);
  }

  async compacted(marker: boolean): Promise<{ text: string; sizeNote?: string }> {
    const { analysis } = await this.planned();
    // No file holds what an export removes.
    const planned = evaluatePlan(analysis.withWayBack(undefined), this.selection);
    const { text } = applyPlan(planned.analysis, planned.preview.plan, { ...planned.selection, marker });
    return { text, sizeNote: await exportSizeNote(planned, text, this.settings) };
  }

  /** Writes the copy that is being previewed. */
  async resume(): Promise<Resumed> {
    const { analysis, preview, selection, target } = await this.planned();
    const { copier } = this;
    if (!target || !copier)
      throw new InputError(
        (this.target && whyNoCopy(analysis, this.target)) ?? `only the file of a ${RESUMING_CLIENTS} session can be resumed`,
      );
    const copy = makeCopy(analysis, preview.plan, selection, target, copier.source);
    copier.write(copy, this.transcript);
    this.target = copier.chooseTarget(this.transcript.format);
    this.update({});
    return copy.resumed;
  }

  async report(query: ReportQuery): Promise<string> {
    return writeReport(await this.planned(), await this.live(), await this.run(), query, this.jobs.start('report'));
  }

  private async run(): Promise<Run> {
    return this.subagents?.readRun(this.transcript) ?? (this.alone ??= joinRun(this.transcript));
  }

  private current(): Promise<{ evaluated: EvaluatedPlan; rows: RowList }> {
    const selection = promptAt(this.transcript, this.selection.history)
      ? this.selection
      : { ...this.selection, history: LIVE, draft: [], pins: [] };
    return (this.shown ??= this.analysis(selection.history).then((analysis) => {
      const evaluated = evaluatePlan(analysis, selection, this.analyses.targetFor(analysis));
      return { evaluated, rows: new RowList(evaluated, this.headlines) };
    }));
  }

  private async evaluated(): Promise<EvaluatedPlan> {
    return (await (this.shown ?? this.current())).evaluated;
  }

  /** For what is taken away, which must never quietly leave the steps out. */
  private async planned(): Promise<EvaluatedPlan> {
    const evaluated = await this.evaluated();
    if (evaluated.planError) throw new InputError(evaluated.planError);
    return evaluated;
  }

  private async live(): Promise<HistoryAnalysis> {
    return this.analysis({ thread: (await this.evaluated()).selection.history.thread });
  }

  private async conversation(): Promise<number | undefined> {
    return (await this.evaluated()).selection.history.conversation;
  }

  private async analysisAt(at: number): Promise<HistoryAnalysis> {
    return this.analysis({ thread: (await this.evaluated()).selection.history.thread, at });
  }

  private analysis(history: HistoryRef): Promise<HistoryAnalysis> {
    return this.analyses.get(history, this.selection.model);
  }
}
