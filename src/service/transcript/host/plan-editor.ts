// Every way to change a document's plans. It keeps them in the store, and asks the service for what needs the file.
import { toPlan, withoutKept } from '../../../core/plan/steps/draft';
import { hashText } from '../../../core/base/text/hash';
import type { RemoteCall } from '../../rpc';
import { lastTouchedBy, LIVE, type PlanChange } from '../selection';
import type { Aim } from '../worker/plan/aim';
import { NO_PLAN, type SelectionStore } from './selection-store';
import { changeSteps } from './step-change';
import type { ProposalQuery } from '../worker/plan/proposals';
import type { TranscriptService } from '../worker/service';
import type { PlanOrigin, PlanState } from '../stored-selection';

export type PlanningApi = Pick<TranscriptService, 'propose' | 'readPlan' | 'recordedSteps' | 'messageId' | 'lostAim'>;

export class PlanEditor {
  constructor(
    private readonly store: SelectionStore,
    private readonly call: RemoteCall<PlanningApi>,
  ) {}

  async edit(change: PlanChange): Promise<void> {
    if ('togglePins' in change) return this.togglePins(change.togglePins);
    const { draft, pins } = this.store.planOf();
    const gesture = 'gesture' in change ? change.gesture : undefined;
    await this.setPlan({ draft: changeSteps(draft, change), pins, origin: { kind: 'edited' } }, undefined, gesture);
  }

  async propose(proposal: ProposalQuery, pins = this.store.planOf().pins): Promise<void> {
    const { planner, tokens, asBudget, from, gesture } = proposal;
    const { draft, meetsBudget, tokensAfter } = await this.call('propose', { ...proposal, pins });
    const origin: PlanOrigin =
      from !== undefined
        ? { kind: 'adopted', budget: tokensAfter, planner, from }
        : asBudget
          ? { kind: 'adopted', budget: tokens, planner }
          : { kind: planner, tokens, meetsBudget };
    await this.setPlan({ draft, pins, origin }, undefined, gesture);
  }

  /** A proposal follows its pins and the settings. False if no planner made the plan. */
  async proposeAgain(pins = this.store.planOf().pins): Promise<boolean> {
    const proposal = buildProposal(this.store.planOf().origin);
    if (proposal) await this.propose(proposal, pins);
    return proposal !== undefined;
  }

  /** Throws if the plan cannot be used, and the last good one stays. */
  async load(text: string, name: string): Promise<void> {
    const draft = await this.call('readPlan', { text, name, history: this.store.stored.history });
    await this.setPlan({ ...this.store.planOf(), draft, origin: { kind: 'loaded', name } });
  }

  /** Takes in the plan file beside the transcript, whose `text` is absent if there is none. True if it brought a new plan. */
  async takePlanFile(text: string | undefined, name: string): Promise<boolean> {
    const { store } = this;
    const hash = text === undefined ? undefined : String(hashText(text));
    if (hash === store.stored.planFile) return false;
    const plan = store.planOf(LIVE);
    const draft = text === undefined ? undefined : await this.call('readPlan', { text, name, history: LIVE });
    // Saving writes this file too. Taking that back in would lose the steps that are switched off.
    const isNew =
      draft !== undefined && JSON.stringify(toPlan(draft, plan.pins)) !== JSON.stringify(toPlan(plan.draft, plan.pins));
    if (isNew) await this.setPlan({ ...plan, draft, origin: { kind: 'beside', name } }, LIVE);
    else if (!draft && plan.origin.kind === 'beside') store.setPlan({ ...NO_PLAN, pins: plan.pins }, LIVE);
    store.choose({ planFile: hash });
    return isNew;
  }

  /** Moves to the request before a real compaction, with that compaction as the plan. */
  async showRecordedSteps(request: number): Promise<void> {
    const { draft, at } = await this.call('recordedSteps', request);
    const { thread, conversation } = this.store.stored.history;
    this.store.choose({ history: { thread, conversation, at } });
    await this.setPlan({ draft, pins: [], origin: { kind: 'recorded', name: `request ${request}` } });
  }

  /** Sets the plan aside if the history no longer holds its messages, and takes it up again if it does. */
  async checkAim(): Promise<void> {
    const { history } = this.store.stored;
    const { draft, pins, basis, pinBasis } = this.store.storedPlan();
    const aims: Aim[] = [];
    if (basis !== undefined) aims.push([lastTouchedBy(draft), basis]);
    if (pinBasis !== undefined) aims.push([lastPin(pins), pinBasis]);
    this.store.setAside(aims.length > 0 ? await this.call('lostAim', { history, aims }) : undefined);
  }

  private async togglePins(indices: number[]): Promise<void> {
    const plan = this.store.planOf();
    const pins = toggled(plan.pins, indices);
    if (await this.proposeAgain(pins)) return;
    this.store.setPlan(await this.withPins({ ...plan, draft: withoutKept(plan.draft, indices) }, pins));
  }

  private async setPlan(plan: PlanState, history = this.store.stored.history, gesture?: number): Promise<void> {
    const basis = await this.call('messageId', { history, index: lastTouchedBy(plan.draft) });
    this.store.setPlan(await this.withPins({ ...plan, basis }, plan.pins, history), history, gesture);
  }

  private async withPins(plan: PlanState, pins: number[], history = this.store.stored.history): Promise<PlanState> {
    const pinBasis = pins.length > 0 ? await this.call('messageId', { history, index: lastPin(pins) }) : undefined;
    return { ...plan, pins, pinBasis };
  }
}

function lastPin(pins: number[]): number {
  return pins.reduce((last, pin) => Math.max(last, pin), -1);
}

/** Pins them all, unless all are pinned already. */
function toggled(pins: number[], chosen: number[]): number[] {
  const all = new Set([...pins, ...chosen]);
  if (all.size === pins.length) for (const index of chosen) all.delete(index);
  return [...all];
}

function buildProposal(origin: PlanOrigin): ProposalQuery | undefined {
  if ('tokens' in origin) return { planner: origin.kind, tokens: origin.tokens };
  if (origin.kind !== 'adopted' || !origin.planner) return undefined;
  return { planner: origin.planner, tokens: origin.budget, asBudget: true, from: origin.from };
}
