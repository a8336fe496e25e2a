import type * as vscode from 'vscode';
import type { Totals } from '../../core/spending/report';
import type { SpendingApi } from '../../io/spending/spending-host';
import type { WorkerClient } from '../../io/worker-client';
import { logsQuestion } from '../spending/question';
import { startWorker } from '../start-worker';

const LEAST_PAUSE_MS = 5000;
/** A session that is being written changes all the time, and must not keep the cores busy. */
const PAUSE_FACTOR = 20;

/** What each session cost. The rows do not wait for it. */
export class SessionCosts implements vscode.Disposable {
  private costs: Record<string, Totals> = {};
  private worker?: WorkerClient<SpendingApi, unknown>;
  private timer?: NodeJS.Timeout;
  private notBefore = 0;
  private basis = { wanted: '', known: '' };

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly onChange: () => void,
  ) {}

  of(path: string): Totals | undefined {
    return this.costs[path];
  }

  /** `basis` stands for the state of the files and the prices. */
  update(basis: string): void {
    this.basis.wanted = basis;
    if (basis === this.basis.known || this.timer) return;
    this.timer = setTimeout(() => void this.add(), this.notBefore - Date.now());
  }

  dispose(): void {
    this.basis.wanted = this.basis.known;
    clearTimeout(this.timer);
    this.worker?.dispose();
  }

  private async add(): Promise<void> {
    const start = Date.now();
    this.basis.known = this.basis.wanted;
    this.worker = startWorker<SpendingApi, unknown>(this.context.extensionUri, { host: 'spending' });
    // A row without a cost claims nothing, and the overview names the cause.
    this.costs = await this.worker.call('sessionCosts', logsQuestion(this.context)).catch(() => ({}));
    this.worker.dispose();
    // Only the first round reads every file.
    this.notBefore = Date.now() + Math.max(LEAST_PAUSE_MS, this.notBefore ? (Date.now() - start) * PAUSE_FACTOR : 0);
    this.timer = undefined;
    this.onChange();
  }
}
