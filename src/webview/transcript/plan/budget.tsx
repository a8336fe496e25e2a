import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type PlannerId, plannerOf, PLANNERS, DEFAULT_PLANNER } from '../../../core/plan/planners/list';
import { formatCount, formatPercent } from '../../../core/base/text/format';
import type { ProposalQuery } from '../../../service/transcript/worker/plan/proposals';
import { call, type Ready } from '../connection';
import { AmountField } from '../parts/field';

export interface Budget {
  planner: PlannerId;
  value: number;
  /** What the planner is given: `value`, or a window of which that is a share. */
  amount: number;
  propose(planner: PlannerId, tokens: number, gesture?: number): void;
}

const USUAL_SHARE = 0.65;
/** No plan cuts the system prompt and tools, so the usual budget leaves room for them and this share of the messages. */
const LEAST_MESSAGE_SHARE = 1 / 3;

/** For a plan that no budget made, it is that plan's size, so the planners are compared with it on equal terms. */
function settledBudget({ origin, view: { tokens, preview, contents, smallerBudget } }: Ready): ProposalQuery {
  if ('tokens' in origin) return { planner: origin.kind, tokens: origin.tokens };
  if (origin.kind === 'adopted') return { planner: origin.planner ?? DEFAULT_PLANNER, tokens: origin.budget, asBudget: true };
  const { preamble = 0 } = contents.totals;
  const fresh = Math.max(tokens * USUAL_SHARE, preamble + (tokens - preamble) * LEAST_MESSAGE_SHARE);
  const usual = preview.tokensAfter < tokens ? preview.tokensAfter : (smallerBudget ?? Number(fresh.toPrecision(2)));
  return { planner: DEFAULT_PLANNER, tokens: Math.round(usual) };
}

export function useBudget(state: Ready): Budget {
  // What the controls say while their proposal is on its way.
  const [asked, setAsked] = useState<ProposalQuery>();
  const { planner, tokens, asBudget } = asked ?? settledBudget(state);
  const { byWindow } = plannerOf(planner);

  return {
    planner,
    value: byWindow && !asBudget ? byWindow.budgetFor(tokens) : tokens,
    amount: byWindow && asBudget ? byWindow.windowFor(tokens) : tokens,
    propose(next, amount, gesture) {
      const proposal = { planner: next, tokens: amount, gesture };
      const settle = (): void => setAsked((latest) => (latest === proposal ? undefined : latest));
      setAsked(proposal);
      call('propose', proposal).then(settle, settle);
    },
  };
}

export function BudgetControls({ budget, tokens, planned }: { budget: Budget; tokens: number; planned: boolean }): JSX.Element {
  const { planner, value, amount } = budget;
  const { byWindow, summary } = plannerOf(planner);
  const [name, most] = byWindow ? ['Window', byWindow.windowFor(tokens)] : ['Budget', tokens];
  const step = 10 ** Math.max(0, Math.floor(Math.log10(most / 40)));
  const drag = useRef<number>(undefined);
  const propose = (next: number, gesture?: number): void => budget.propose(planner, next, gesture);
  return (
    <>
      <AmountField
        label={name}
        meaning={byWindow ? "The model's context window" : 'The size that the prompt should shrink to'}
        value={amount}
        whole={most}
        onChange={propose}
      />
      <input
        type="range"
        class="budget"
        aria-label={`${name} slider`}
        aria-valuetext={`${formatCount(amount)} tokens`}
        min={0}
        max={Math.ceil(most / step) * step}
        step={step}
        value={amount}
        onInput={({ currentTarget }) => budget.propose(planner, currentTarget.valueAsNumber, (drag.current ??= Date.now()))}
        onChange={() => (drag.current = undefined)}
      />
      <span class="muted number share" title="The size to shrink to, as a share of the prompt now">
        {formatPercent(Math.min(1, value / Math.max(1, tokens)))}
      </span>
      <select
        aria-label="Planner"
        title={`How to choose what to cut. ${summary}`}
        value={planner}
        onChange={({ currentTarget }) => {
          const next = plannerOf(currentTarget.value);
          budget.propose(next.id, next.byWindow?.windowFor(value) ?? value);
        }}
      >
        {PLANNERS.map(({ id, label, summary: title }) => (
          <option key={id} value={id} title={title}>
            {label}
          </option>
        ))}
      </select>
      <button
        class={planned ? undefined : 'primary'}
        title="Preview steps that shorten the prompt to this size. The file is never changed."
        onClick={() => propose(amount)}
      >
        Propose plan
      </button>
    </>
  );
}
