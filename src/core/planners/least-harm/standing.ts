// When least-harm acts, if it is asked before every request.
import type { Plan } from '../../compaction/step';
import { latest } from '../latest';
import type { Moment, PlanningContext } from '../planner';
import { meetBudget, planOf } from './budget';
import { Chooser } from './choice';

export const T = { weight: 2, full: 0.9, target: 0.6, warm: 0.4, cold: 0.25, every: 3 };

/** From sizes alone, so that most requests cost no look at their text. */
export function isDue({ tokens, window, cold, replies }: Moment): boolean {
  if (tokens > window * T.full) return true;
  return cold ? tokens > window * T.cold : tokens > window * T.warm && replies() % T.every === 0;
}

export function standingPlan(context: PlanningContext, window: number): Plan {
  const { tokens } = context.sized;
  const chooser = new Chooser(context, T.weight);
  if (tokens > window * T.full) {
    const choice = meetBudget(context, chooser, window * T.target) ?? meetBudget(context, chooser, window * T.full);
    return choice ? planOf(context, choice) : tokens > window ? latest.plan(context, window).plan : [];
  }
  const choice = chooser.rewritesFor(
    chooser.candidates.filter(({ cutsWords }) => !cutsWords),
    tokens,
  );
  return choice && choice.cost < chooser.costOf(null, tokens, 0) ? planOf(context, choice) : [];
}
