// When least-harm acts, if it is asked before every request.
import type { Plan } from '../../compaction/step';
import type { Moment, PlanningContext, StandingRule } from '../planner';
import { meetBudget, planOf, sparingWords } from './budget';
import { Chooser } from './choice';

export const T = { weight: 3, full: 0.9, target: 0.6, warm: 0.4, cold: 0.25, every: 3, fw: 0.5, deep: 1, gain: 1 };

export const standing: StandingRule = { marksBreak: true, isDue, plan: standingPlan };

/** From sizes alone, so that most requests cost no look at their text. */
function isDue({ tokens, window, cold, replies }: Moment): boolean {
  if (tokens > window * T.full) return true;
  return cold ? tokens > window * T.cold : tokens > window * T.warm && replies() % T.every === 0;
}

function standingPlan(context: PlanningContext, window: number): Plan {
  const { tokens } = context.sized;
  const chooser = new Chooser(context, tokens > window * T.full ? T.fw : T.weight);
  if (tokens > window * T.full) {
    const choice =
      sparingWords(context, chooser, window * T.target) ??
      sparingWords(context, chooser, (window * (T.target + T.full)) / 2) ??
      meetBudget(context, chooser, window * T.target) ??
      meetBudget(context, chooser, window * T.full);
    return choice ? planOf(context, choice) : tokens > window ? lastResort(context, window) : [];
  }
  const choice = chooser.rewritesFor(chooser.sparing, tokens);
  return choice && choice.cost < chooser.costOf(null, tokens, 0) * T.gain ? planOf(context, choice) : [];
}

/** The request would be refused as it is, so even recent messages are shortened. */
function lastResort(context: PlanningContext, window: number): Plan {
  const open = { ...context, keepRecent: 0 };
  const chooser = new Chooser(open, T.weight);
  const choice =
    meetBudget(context, new Chooser(context, T.weight), window) ??
    chooser.rewritesFor(chooser.sparing, window * T.full) ??
    meetBudget(context, chooser, window);
  return choice ? planOf(context, choice) : [];
}
