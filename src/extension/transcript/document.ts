import * as vscode from 'vscode';
import { toPlan } from '../../core/compaction/draft';
import { InputError, messageOf } from '../../core/common/errors';
import { hashText } from '../../core/text/hash';
import type { TranscriptApi } from '../../io/transcript-host';
import type { RemoteCall } from '../../service/rpc';
import type { State } from '../../service/transcript/protocol';
import { type HistoryRef, keyOf, LIVE, type ViewSelection } from '../../service/transcript/selection';
import { NO_PLAN, type PlanState, SelectionStore } from '../../service/transcript/selection-store';
import type { Proposal } from '../../service/transcript/service';
import { nameOf } from '../start-worker';
import { watchFile } from '../watch-file';
import { planFileOf, readPlanFile } from './plan-file';
import { Reader } from './reader';
import { readSettings, SETTING_NAMES } from './settings';

/** Writers append a line in several pieces, and a live session changes many times a second. */
const SETTLE_MS = 120;

/** An open transcript with its plan. Split editors share it. Changes are carried out one after the other. */
export class TranscriptDocument implements vscode.CustomDocument {
  state: State;
  private readonly changed = new vscode.EventEmitter<State>();
  readonly onDidChange = this.changed.event;
  private readonly store: SelectionStore;
  private readonly subscriptions: vscode.Disposable;
  private reader!: Reader;
  /** Settles when the file has been read, or could not be. */
  opened: Promise<unknown> = Promise.resolve();
  private queue: Promise<unknown> = Promise.resolve();
  private timer?: NodeJS.Timeout;
  /** Which of the two files a watcher has reported since they were last read. */
  private readonly touched = new Set<vscode.Uri>();
  private readonly planFile: vscode.Uri;
  private planFileRefusal?: string;

  constructor(
    readonly uri: vscode.Uri,
    private readonly context: vscode.ExtensionContext,
    onDispose: () => void,
  ) {
    this.store = new SelectionStore(context.workspaceState.get(this.storageKey));
    this.planFile = planFileOf(uri);
    const counters = { revision: 0, contentRevision: 0, arrivedAt: 0 };
    this.state = {
      name: nameOf(uri),
      status: { kind: 'loading' },
      staleAim: false,
      ...this.planFacts(),
      ...counters,
    };
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      new vscode.Disposable(onDispose),
      ...[uri, this.planFile].map((file) => watchFile(file, () => this.noteChange(file))),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (SETTING_NAMES.some((name) => event.affectsConfiguration(name, uri))) this.guard(() => this.configure());
      }),
    );
    this.reload();
  }

  /** Waits for the file to be read. */
  readonly call: RemoteCall<TranscriptApi> = async (method, ...params) => {
    await this.opened;
    if (this.state.status.kind === 'failed') throw new InputError(this.state.status.message);
    return this.reader.call(method, ...params);
  };

  /** The size of the content as it was first read. */
  get size(): number {
    return this.reader.size;
  }

  reload(): void {
    (this.reader as Reader | undefined)?.dispose();
    const reader = (this.reader = new Reader(this.uri, this.context.extensionUri, {
      onStatus: (status) => this.publish(status.kind === 'failed' ? { status, view: undefined } : { status }),
      onChange: () => this.noteChange(this.uri),
    }));
    this.publish({ status: { kind: 'loading' } });
    this.opened = this.enqueue(async () => {
      await reader.open();
      await this.takePlanFile();
      await this.show({ content: true, arrival: !this.state.view });
    }).catch((error) => reader.fail(messageOf(error)));
  }

  cancelReading(): void {
    if (this.state.status.kind === 'loading') this.reader.giveUp('reading was cancelled');
  }

  edit(change: Partial<Pick<ViewSelection, 'draft' | 'pins'>>): Promise<void> {
    return this.change(async () => {
      const plan = { ...this.store.planOf(), ...change };
      // A proposal follows its pins.
      if (!change.draft && plan.origin.kind === 'latest')
        await this.takeProposal({ planner: 'latest', tokens: plan.origin.tokens }, plan.pins);
      else if (change.draft) await this.setPlan({ ...plan, origin: { kind: 'edited' } });
      else this.store.setPlan(plan);
    });
  }

  move(move: 'undo' | 'redo'): Promise<void> {
    return this.change(() => this.store.move(move));
  }

  propose(proposal: Proposal): Promise<void> {
    return this.change(() => this.takeProposal(proposal, this.store.planOf().pins), { arrival: true });
  }

  /** A plan that cannot be used is refused in the view, and the last good one stays. */
  offer(text: string, name: string): Promise<void> {
    return this.change(
      async () => {
        const draft = await this.reader.call('readPlan', { text, name, history: this.store.stored.history });
        await this.setPlan({ ...this.store.planOf(), draft, origin: { kind: 'loaded', name } });
      },
      { arrival: true },
    ).catch((error) => this.publish({ refusal: messageOf(error) }));
  }

  choose(choices: Partial<Pick<ViewSelection, 'history' | 'model' | 'cold' | 'keepThinking'>>): Promise<void> {
    const otherThread = choices.history !== undefined && choices.history.thread !== this.store.stored.history.thread;
    return this.change(() => this.store.choose(choices), {
      content: 'model' in choices || otherThread,
      arrival: 'history' in choices,
    });
  }

  showRecordedSteps(request: number): Promise<void> {
    return this.change(
      async () => {
        const draft = await this.reader.call('recordedSteps', request);
        this.store.choose({ history: { thread: this.store.stored.history.thread, at: request - 1 } });
        await this.setPlan({ draft, pins: [], origin: { kind: 'recorded', name: `request ${request}` } });
      },
      { arrival: true },
    );
  }

  dismissRefusal(): void {
    this.publish({ refusal: undefined });
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.reader.dispose();
    this.subscriptions.dispose();
  }

  private get storageKey(): string {
    return `scene ${this.uri.toString()}`;
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private change(work: () => unknown, kind: { content?: boolean; arrival?: boolean } = {}): Promise<void> {
    return this.enqueue(async () => {
      if (this.state.status.kind === 'failed') throw new InputError(this.state.status.message);
      await work();
      this.state = { ...this.state, refusal: undefined };
      await this.show(kind);
    });
  }

  /** For work that nobody waits for: its failure is the document's. */
  private guard(work: () => Promise<void>): void {
    void this.enqueue(async () => {
      const { reader } = this;
      await work().catch((error) => reader.fail(messageOf(error)));
    });
  }

  private async configure(): Promise<void> {
    await this.reader.call('configure', readSettings(this.uri));
    const { origin, pins } = this.store.planOf();
    if (origin.kind === 'latest') await this.takeProposal({ planner: 'latest', tokens: origin.tokens }, pins);
    await this.show({ content: true });
  }

  private noteChange(file: vscode.Uri): void {
    if (this.touched.size === 0) this.timer = setTimeout(() => this.guard(() => this.catchUp()), SETTLE_MS);
    this.touched.add(file);
  }

  private async catchUp(): Promise<void> {
    const [transcript, plan] = [this.touched.delete(this.uri), this.touched.delete(this.planFile)];
    if (this.reader.givenUp) return;
    const unusable = this.state.status.kind === 'failed' || (transcript && this.uri.scheme !== 'file');
    const change = unusable ? 'replaced' : await this.reader.call('refresh');
    if (change === 'replaced') return this.reload();
    // A harness may write a plan before the messages that it names.
    const arrival = (plan || this.planFileRefusal !== undefined) && (await this.takePlanFile());
    if (change === 'grown' || plan || arrival) await this.show({ content: change === 'grown', arrival });
  }

  /** True if the file brought a new plan. */
  private async takePlanFile(): Promise<boolean> {
    const { store } = this;
    const name = nameOf(this.planFile);
    const refuse = (refusal: string | undefined): void => {
      if (refusal !== this.planFileRefusal) this.state = { ...this.state, refusal };
      this.planFileRefusal = refusal;
    };
    try {
      const text = await readPlanFile(this.planFile);
      const hash = text === undefined ? undefined : String(hashText(text));
      const isNew = hash !== store.stored.planFile;
      const draft = isNew && text !== undefined ? await this.reader.call('readPlan', { text, name, history: LIVE }) : undefined;
      const plan = store.planOf(LIVE);
      // Saving writes this file too. Taking that back in would lose the steps that are switched off.
      const isOwn = draft !== undefined && JSON.stringify(toPlan(draft)) === JSON.stringify(toPlan(plan.draft));
      if (draft && !isOwn) await this.setPlan({ ...plan, draft, origin: { kind: 'beside', name } }, LIVE);
      else if (isNew && !draft && plan.origin.kind === 'beside') store.setPlan({ ...NO_PLAN, pins: plan.pins }, LIVE);
      store.choose({ planFile: hash });
      refuse(undefined);
      return draft !== undefined && !isOwn;
    } catch (error) {
      refuse(messageOf(error));
      return false;
    }
  }

  private async takeProposal(proposal: Proposal, pins: number[]): Promise<void> {
    const { planner, tokens, from } = proposal;
    const { draft, meetsBudget } = await this.reader.call('propose', { ...proposal, pins });
    await this.setPlan({
      draft,
      pins,
      origin:
        planner === 'cascadeAtBudget' || from !== undefined
          ? { kind: 'adopted', budget: tokens }
          : { kind: planner, tokens, meetsBudget },
    });
  }

  private async setPlan(plan: PlanState, history: HistoryRef = this.store.stored.history): Promise<void> {
    this.store.setPlan({ ...plan, basis: await this.reader.call('basis', { history, draft: plan.draft }) }, history);
  }

  private async show({ content = false, arrival = false }): Promise<void> {
    const { store, reader } = this;
    let view = await reader.call('show', store.selection);
    if (keyOf(view.history) !== keyOf(store.stored.history)) {
      store.choose({ history: view.history });
      view = await reader.call('show', store.selection);
    }
    if (reader !== this.reader) return;
    const revision = this.state.revision + 1;
    this.publish({
      status: { kind: 'ready' },
      view,
      ...this.planFacts(),
      staleAim: !view.planError && view.basis !== store.planOf().basis,
      revision,
      ...(content && { contentRevision: revision }),
      ...(arrival && { arrivedAt: revision }),
    });
    void this.context.workspaceState.update(this.storageKey, store.isPristine ? undefined : store.stored);
  }

  private planFacts(): Pick<State, 'selection' | 'origin' | 'canUndo' | 'canRedo'> {
    const { store } = this;
    return { selection: store.selection, origin: store.planOf().origin, canUndo: store.can('undo'), canRedo: store.can('redo') };
  }

  private publish(change: Partial<State>): void {
    this.changed.fire((this.state = { ...this.state, ...change }));
  }
}
