import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/base/common/errors';
import type { Expiry } from '../../core/run/cost/expiry';
import type { TranscriptApi } from '../../io/transcript-host';
import type { RemoteCall } from '../../service/rpc';
import { ChangeQueue } from '../../service/transcript/host/change-queue';
import { PlanEditor } from '../../service/transcript/host/plan-editor';
import type { ProposalQuery } from '../../service/transcript/worker/plan/proposals';
import type { TranscriptPlace, State } from '../../service/transcript/protocol';
import { keyOf, type PlanChange, type ViewSelection } from '../../service/transcript/selection';
import { SelectionStore } from '../../service/transcript/host/selection-store';
import type { View } from '../../service/transcript/worker/view';
import { nameOf } from '../start-worker';
import { Follower } from './follower';
import { planFileOf, readPlanFile } from './plan-file';
import { WorkerReader } from './reader';
import { readSettings, SETTING_NAMES } from './settings';

const FOLDED = 'planning.folded';

/** What a change brought: other content, sizes or prices; a plan or history whose break is worth scrolling to. */
interface News {
  content?: boolean;
  arrival?: boolean;
}

/** An open transcript with its plan. Split editors share it. */
export class TranscriptDocument implements vscode.CustomDocument {
  state: State;
  private readonly changed = new vscode.EventEmitter<State>();
  readonly onDidChange = this.changed.event;
  private readonly store: SelectionStore;
  private readonly plans: PlanEditor;
  private readonly follower: Follower;
  private readonly subscriptions: vscode.Disposable;
  private reader!: WorkerReader;
  private readonly queue = new ChangeQueue();
  private readonly planFile: vscode.Uri;
  private planFileRefusal?: string;
  private expiryTimer?: NodeJS.Timeout;

  constructor(
    readonly uri: vscode.Uri,
    private readonly context: vscode.ExtensionContext,
    onDispose: () => void,
  ) {
    this.store = new SelectionStore(context.workspaceState.get(this.storageKey));
    this.plans = new PlanEditor(this.store, this.callNow);
    this.planFile = planFileOf(uri);
    this.follower = new Follower([uri, this.planFile], () => this.guard(() => this.catchUp()));
    const counters = { revision: 0, contentRevision: 0, arrivedAt: 0 };
    this.state = {
      name: nameOf(uri),
      status: { kind: 'loading' },
      startsFolded: context.globalState.get(FOLDED, false),
      staleAim: false,
      ...this.planFacts(),
      ...counters,
    };
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.follower,
      new vscode.Disposable(onDispose),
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

  /** For the reading itself, and for the changes in the queue. */
  private readonly callNow: RemoteCall<TranscriptApi> = (method, ...params) => this.reader.call(method, ...params);

  /** Resolves when the file has been read, or could not be. */
  get opened(): Promise<void> {
    return this.queue.whenRead();
  }

  get isExample(): boolean {
    return this.uri.path.startsWith(`${this.context.extensionUri.path}/examples/`);
  }

  /** The size of the content as it was first read. */
  get size(): number {
    return this.reader.size;
  }

  reload(): void {
    (this.reader as WorkerReader | undefined)?.dispose();
    const reader = (this.reader = new WorkerReader(this.uri, this.context.extensionUri, {
      onStatus: (status) => this.publish(status.kind === 'failed' ? { status, view: undefined } : { status }),
      onChange: () => this.follower.note(this.uri),
    }));
    this.publish({ status: { kind: 'loading' } });
    this.queue.waitFor(this.read(reader).catch((error) => reader.fail(error)));
  }

  cancelReading(): void {
    if (this.state.status.kind === 'loading') this.reader.giveUp('reading was cancelled');
  }

  edit(change: PlanChange): Promise<void> {
    return this.change(() => this.plans.edit(change));
  }

  move(move: 'undo' | 'redo'): Promise<void> {
    return this.change(() => this.store.move(move));
  }

  propose(proposal: ProposalQuery): Promise<void> {
    return this.change(() => this.plans.propose(proposal), { arrival: true }, 'proposal');
  }

  /** A plan that cannot be used is refused in the view. */
  offer(text: string, name: string): Promise<void> {
    return this.change(() => this.plans.load(text, name), { arrival: true }).catch((error) =>
      this.publish({ refusal: messageOf(error) }),
    );
  }

  choose(choices: Partial<Omit<ViewSelection, 'draft' | 'pins'>>): Promise<void> {
    const [{ history: next }, { history: shown }] = [choices, this.store.stored];
    const otherCalls = next !== undefined && (next.thread !== shown.thread || next.conversation !== shown.conversation);
    const overruled = 'cold' in choices && { warmDespite: choices.cold ? undefined : this.state.view?.expiredAt };
    return this.change(() => this.store.choose({ ...choices, ...overruled }), {
      content: 'model' in choices || otherCalls,
      arrival: 'history' in choices,
    });
  }

  showRecordedSteps(request: number): Promise<void> {
    return this.change(() => this.plans.showRecordedSteps(request), { arrival: true });
  }

  /** A request is only looked at, so the working history changes only for another thread, or for a live message. */
  async goTo(destination: TranscriptPlace): Promise<void> {
    const { thread = 0, request } = destination;
    await this.opened;
    const { history } = this.store.stored;
    if (thread !== history.thread || history.conversation !== undefined || request === undefined)
      await this.choose({ history: { thread } });
    this.publish({ destination });
  }

  arrived(): void {
    this.publish({ destination: undefined });
  }

  rememberFolded(folded: boolean): void {
    void this.context.globalState.update(FOLDED, folded);
  }

  dismissRefusal(): void {
    this.publish({ refusal: undefined });
  }

  dispose(): void {
    clearTimeout(this.expiryTimer);
    this.reader.dispose();
    this.subscriptions.dispose();
  }

  private get storageKey(): string {
    return `scene ${this.uri.toString()}`;
  }

  private async read(reader: WorkerReader): Promise<void> {
    await reader.open();
    if (this.store.stored.version === 1) this.store.stored = await reader.call('upgrade', this.store.stored);
    await this.takePlanFile();
    await this.show({ content: true, arrival: !this.state.view });
  }

  private change(work: () => unknown, news: News = {}, kind?: string): Promise<void> {
    return this.queue.add(async () => {
      if (this.state.status.kind === 'failed') throw new InputError(this.state.status.message);
      await work();
      this.state = { ...this.state, refusal: undefined };
      await this.show(news);
    }, kind);
  }

  /** For work that nobody waits for: its failure is the document's. */
  private guard(work: () => Promise<void>): void {
    void this.queue.add(async () => {
      const { reader } = this;
      await work().catch((error) => reader.fail(error));
    });
  }

  private async configure(): Promise<void> {
    await this.reader.call('configure', readSettings(this.uri));
    await this.plans.proposeAgain();
    await this.show({ content: true });
  }

  private async catchUp(): Promise<void> {
    const touched = this.follower.take();
    if (this.reader.givenUp) return;
    const unusable = this.state.status.kind === 'failed' || (touched.has(this.uri) && this.uri.scheme !== 'file');
    const change = unusable ? 'replaced' : await this.reader.call('refresh');
    if (change === 'replaced') return this.reload();
    const [refusal, planFile] = [this.planFileRefusal, this.store.stored.planFile];
    // A harness may write a plan before the messages that it names.
    const arrival = (touched.has(this.planFile) || refusal !== undefined) && (await this.takePlanFile());
    if (change === 'grown' || refusal !== this.planFileRefusal || planFile !== this.store.stored.planFile)
      await this.show({ content: change === 'grown', arrival });
  }

  /** True if the file brought a new plan. A refusal that the user has dismissed is not shown again. */
  private async takePlanFile(): Promise<boolean> {
    let refusal: string | undefined;
    try {
      return await this.plans.takePlanFile(await readPlanFile(this.planFile), nameOf(this.planFile));
    } catch (error) {
      refusal = messageOf(error);
      return false;
    } finally {
      if (refusal !== this.planFileRefusal) this.state = { ...this.state, refusal };
      this.planFileRefusal = refusal;
    }
  }

  private async show({ content, arrival }: News): Promise<void> {
    const { store, reader } = this;
    const look = (): Promise<View> => this.plans.checkAim().then(() => reader.call('show', store.selection));
    let view = await look();
    if (keyOf(view.history) !== keyOf(store.stored.history)) {
      store.choose({ history: view.history });
      view = await look();
    }
    // An example is there to show what a cut does to a warm cache.
    if (this.isExample && view.cold && !store.selection.cold && view.history.at === undefined) {
      store.choose({ warmDespite: view.expiredAt });
      view = await reader.call('show', store.selection);
    }
    if (reader !== this.reader) return;
    const revision = this.state.revision + 1;
    this.publish({
      status: { kind: 'ready' },
      view,
      ...this.planFacts(),
      staleAim: !view.planError && view.basis !== store.planOf().basis,
      setAside: store.lostAim,
      revision,
      ...(content && { contentRevision: revision }),
      ...(arrival && { arrivedAt: revision }),
    });
    void this.context.workspaceState.update(this.storageKey, store.isPristine ? undefined : store.stored);
    this.priceAgainAt(view.expiry);
  }

  /** No file changes when a cache expires, but the plan's prices do. */
  private priceAgainAt(expiry: Expiry | undefined): void {
    clearTimeout(this.expiryTimer);
    const left = (expiry?.at ?? 0) - Date.now();
    if (!expiry || left <= 0) return;
    // A log from a machine whose clock is ahead must not overflow the timer.
    this.expiryTimer = setTimeout(() => this.guard(() => this.show({})), Math.min(left, expiry.lifetime * 1000));
  }

  private planFacts(): Pick<State, 'selection' | 'origin' | 'canUndo' | 'canRedo'> {
    const { store } = this;
    return { selection: store.selection, origin: store.planOf().origin, canUndo: store.can('undo'), canRedo: store.can('redo') };
  }

  private publish(change: Partial<State>): void {
    this.changed.fire((this.state = { ...this.state, ...change }));
  }
}
