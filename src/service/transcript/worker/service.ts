// Answers an editor's questions about one transcript. It does no I/O of its own.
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
import type { SourcePlace } from '../../../core/base/store/store';
import type { Transcript } from '../../../core/model/transcript/transcript';
import { OpenSession, type RunReader } from './open-session';
import { type MessageBody, bodyOf, type BodyQuery } from './messages/body';
import { type Aim, findLostAim, findMessageId, type LostAim } from './plan/aim';
import { type CallPlace, callText, compactTextOf, assessHarm, type PlanHarm, type Reasons, explainChoices } from './plan/harm';
import { type HistoryChoice, listHistoryChoices } from './histories';
import { inSlices, type Jobs } from './jobs';
import { type Prompts, listPrompts } from './messages/outline';
import { planningOf, type ProposalQuery, type ProposedPlan, proposedPlan } from './plan/proposals';
import { type Replays, runReplays } from './backtest/replays';
import { writeReport, type ReportQuery } from './report';
import { type CallPair, promptsToCompare, requestComparison } from './requests/request-diff';
import { type Requests, pageRequests, type RequestsQuery } from './requests/requests';
import type { Filter, Page, PageQuery } from './messages/rows';
import type { HistoryRef, ReplayQuery, ViewSelection, Settings } from '../selection';
import { type SentMessages, listSentMessages, type SentQuery } from './requests/sent-messages';
import type { StoredState } from '../stored-selection';
import { upgraded } from './upgrade';
import { listSubagentTasks, subagentFilesOf } from './subagents';
import { exportSizeNote } from './plan/exported-size';
import { type Found, search } from './messages/search';
import { evaluatePlan } from './evaluated-plan';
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
  private session: OpenSession;
  private target: CopyTarget | undefined;

  constructor(
    transcript: Transcript,
    settings: Settings,
    private readonly jobs: Jobs,
    private readonly copier?: Copier,
    private readonly subagents?: RunReader,
  ) {
    this.target = copier?.chooseTarget(transcript.format);
    this.session = new OpenSession(transcript, settings, this.target, subagents);
  }

  /** For a file that has grown, or new settings. */
  update(changed: { transcript?: Transcript; settings?: Settings }): void {
    const { transcript = this.session.transcript, settings = this.session.settings } = changed;
    this.session = new OpenSession(transcript, settings, this.target, this.subagents, this.session.selection);
  }

  async show(selection: ViewSelection): Promise<View> {
    this.session.select(selection);
    const evaluated = await this.session.evaluated();
    return buildView(evaluated, this.session.settings, (await this.session.live()).expiry());
  }

  /** Throws, under the plan's name, unless it can be read and runs on the history. */
  async readPlan({ text, name, history }: { text: string; name: string; history: HistoryRef }): Promise<DraftStep[]> {
    const analysis = await this.session.analysis(history);
    return inFile(name, () => {
      const plan = parsePlan(text);
      analysis.execute(plan);
      return toDraft(plan);
    });
  }

  messageId({ history, index }: { history: HistoryRef; index: number }): string | undefined {
    return findMessageId(this.session.transcript, history, index);
  }

  lostAim({ history, aims }: { history: HistoryRef; aims: Aim[] }): LostAim | undefined {
    return findLostAim(this.session.transcript, history, aims);
  }

  upgrade(stored: StoredState): StoredState {
    return upgraded(stored, this.session.transcript);
  }

  async propose({ pins, ...proposal }: ProposalQuery & { pins: number[] }): Promise<ProposedPlan> {
    const evaluated = await this.session.evaluated();
    return proposedPlan(evaluated, planningOf(evaluated, this.session.settings, pins), proposal, this.jobs.start('propose'));
  }

  /** For a Snip made by hand: the usual limit, or half of the longest text where that would change nothing. */
  async snipLimit(indices: number[]): Promise<number> {
    const { items } = (await this.session.evaluated()).run;
    const longest = indices.reduce((most, index) => (items[index] ? Math.max(most, textTokens(items[index])) : most), 0);
    const { snipLimit = DEFAULT_SNIP_LIMIT } = this.session.settings;
    return longest > snipLimit || longest === 0 ? snipLimit : Math.floor(longest / 2);
  }

  /** The steps of the compaction that really came before a request, and the request on whose history they run. */
  async recordedSteps(request: number): Promise<{ draft: DraftStep[]; at: number }> {
    const { compaction, previous = null } = (await this.session.live()).timeline().requests[request] ?? {};
    if (!compaction || previous === null) throw new InputError(`no compaction came before request ${request}`);
    return { draft: toDraft(compaction.steps), at: previous };
  }

  async rows(query: PageQuery): Promise<Page> {
    return (await this.session.current()).rows.page(query);
  }

  async locate({ filter, index }: { filter: Filter; index: number }): Promise<{ position: number; hidden: boolean }> {
    return (await this.session.current()).rows.locate(filter, index);
  }

  async indicesBetween({ filter, from, to }: { filter: Filter; from: number; to: number }): Promise<number[]> {
    const { rows, evaluated } = await this.session.current();
    const listed = rows.indices(filter).filter((index) => index < evaluated.analysis.measured.items.length);
    return [...listed.filter((index) => index >= Math.max(0, Math.min(from, to)) && index <= Math.max(from, to))];
  }

  /** The message that holds the token at this place in the prompt; -1 in the preamble. */
  async indexAt(tokens: number): Promise<number> {
    const { sized } = (await this.session.evaluated()).analysis;
    return partitionPoint(sized.items.length, (index) => sized.tokensBefore(index) <= tokens) - 1;
  }

  async body(query: BodyQuery): Promise<MessageBody> {
    return bodyOf(await this.session.evaluated(), query);
  }

  async search({ query, filter, job }: Cancellable<{ query: string; filter: Filter }>): Promise<Found> {
    const started = this.jobs.start(job);
    const { evaluated, rows } = await this.session.current();
    return search(evaluated.analysis, rows, filter, query, started);
  }

  async tradeoffs({ budget, job }: Cancellable<{ budget: number }>): Promise<Tradeoffs> {
    const started = this.jobs.start(job);
    const evaluated = await this.session.evaluated();
    return comparePlans(evaluated, planningOf(evaluated, this.session.settings), budget, started);
  }

  async replays({ job, ...query }: Cancellable<ReplayQuery>): Promise<Replays> {
    const started = this.jobs.start(job);
    return runReplays(await this.session.live(), { ...query, conversation: await this.session.conversation() }, started);
  }

  async harm({ job }: Cancellable<object>): Promise<PlanHarm> {
    const started = this.jobs.start(job);
    return assessHarm(await this.session.evaluated(), started);
  }

  async reasons({ job }: Cancellable<object>): Promise<Reasons> {
    const started = this.jobs.start(job);
    return explainChoices(await this.session.evaluated(), started);
  }

  async compactionLoss({ request, job }: Cancellable<{ request: number }>): Promise<CompactionLoss> {
    const started = this.jobs.start(job);
    return inSlices((await this.session.live()).compactionLoss(request), started);
  }

  async callText(call: CallPlace): Promise<string> {
    return callText((await this.session.live()).thread, call);
  }

  async compactText(): Promise<string> {
    return compactTextOf(await this.session.planned(), this.jobs.start('compactText'));
  }

  cancel(job: string): void {
    this.jobs.cancel(job);
  }

  async requests(query: RequestsQuery): Promise<Requests> {
    return pageRequests(await this.session.live(), query, await this.session.conversation());
  }

  async sentMessages(query: SentQuery): Promise<SentMessages> {
    return listSentMessages(await this.session.analysisAt(query.request), query);
  }

  async costliest(): Promise<CostlyMessage[]> {
    return (await this.session.live()).costliest(await this.session.conversation());
  }

  async prompts(): Promise<Prompts> {
    return listPrompts((await this.session.evaluated()).analysis);
  }

  async review(): Promise<Review> {
    return reviewRun((await this.session.evaluated()).analysis, await this.session.run());
  }

  async locateMoment(moment: Pick<Moment, 'thread' | 'line' | 'message'>): Promise<Spot | undefined> {
    const { analysis, selection } = await this.session.evaluated();
    return locateMoment(analysis, await this.session.run(), selection.history, moment);
  }

  async changedFiles(): Promise<ListedFiles> {
    return listChangedFiles(await this.session.shownRun());
  }

  async locateEdit({ path, edit }: { path: string; edit: number }): Promise<Spot | InSubagent | undefined> {
    const [{ analysis, selection }, run] = [await this.session.evaluated(), await this.session.shownRun()];
    const { at, subagentFile: file } = getEdits(run, path)[edit] ?? {};
    return at && (file === undefined ? locatePart(analysis, selection.history, at) : locateInSubagent(run, file, at));
  }

  async compareChanges(path: string): Promise<TextComparison> {
    return compareChanges(await this.session.shownRun(), path);
  }

  async share({ format, ...query }: { name: string; indices?: number[]; format: ShareFormat }): Promise<SharedCopy> {
    const { analysis, preview } = await this.session.planned();
    return shareRun({ ...query, run: await this.session.run(), analysis, preview }, format);
  }

  /** Of a place among the run's subagent files, which include those that a subagent started. */
  async subagentPath(file: number): Promise<string | undefined> {
    return (await this.session.run()).subagents[file]?.path;
  }

  histories(): HistoryChoice[] {
    return listHistoryChoices(this.session.transcript);
  }

  /** Paths from the transcript's folder. */
  subagentFiles(): string[] {
    return subagentFilesOf(this.session.transcript).map(({ path }) => path);
  }

  subagentTasks(): (string | undefined)[] {
    return listSubagentTasks(this.session.transcript);
  }

  async models(): Promise<string[]> {
    return [...new Set([...Object.keys(this.session.settings.prices), ...(await pricedModels())])];
  }

  async comparePlan(): Promise<TextComparison> {
    return planComparison(await this.session.planned());
  }

  async compareRequests(pair: CallPair): Promise<TextComparison & { title: string }> {
    const { analysis, selection } = await this.session.evaluated();
    const { thread, conversation } = selection.history;
    const {
      title,
      prompts: [before, after],
    } = promptsToCompare(analysis.thread, pair, conversation);
    return {
      ...requestComparison(await this.session.analyses.open(thread, before), await this.session.analyses.open(thread, after)),
      title,
    };
  }

  async compareEdit(query: EditQuery): Promise<TextComparison & { path: string }> {
    return editComparison((await this.session.evaluated()).analysis, query);
  }

  async place(place: MessagePlace): Promise<SourcePlace> {
    return placeOfMessage((await this.session.evaluated()).analysis, place);
  }

  /** A message of the working history, or of the one that `request` sent. */
  async text({ json, request, ...place }: MessagePlace & { json: boolean; request?: number }): Promise<string> {
    const analysis = request === undefined ? (await this.session.evaluated()).analysis : await this.session.analysisAt(request);
    return json ? recordsOf(analysis, place) : messageText(analysis, place.index, place.part);
  }

  async compacted(marker: boolean): Promise<{ text: string; sizeNote?: string }> {
    const { analysis } = await this.session.planned();
    // No file holds what an export removes.
    const planned = evaluatePlan(analysis.withWayBack(undefined), this.session.selection);
    const { text } = applyPlan(planned.analysis, planned.preview.plan, { ...planned.selection, marker });
    return { text, sizeNote: await exportSizeNote(planned, text, this.session.settings) };
  }

  /** Writes the copy that is being previewed. */
  async resume(): Promise<Resumed> {
    const { analysis, preview, selection, target } = await this.session.planned();
    const { copier } = this;
    if (!target || !copier)
      throw new InputError(
        (this.target && whyNoCopy(analysis, this.target)) ?? `only the file of a ${RESUMING_CLIENTS} session can be resumed`,
      );
    const copy = makeCopy(analysis, preview.plan, selection, target, copier.source);
    copier.write(copy, this.session.transcript);
    this.target = copier.chooseTarget(this.session.transcript.format);
    this.update({});
    return copy.resumed;
  }

  async report(query: ReportQuery): Promise<string> {
    return writeReport(
      await this.session.planned(),
      await this.session.live(),
      await this.session.run(),
      query,
      this.jobs.start('report'),
    );
  }
}
