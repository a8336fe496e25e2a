// The user refused a call, and said why. That needs no knowledge of the language.
import { callFactsOf, textAt } from '../findings/call-facts';
import type { ToolUse } from '../findings/model';
import { findComplaint } from './complaints';
import { type Exchange, quote } from './exchanges';
import type { Evidence, MomentMatch } from './model';
import { readPrompt } from './prompts';

const FEEDBACK = /(?:the user said|following feedback):\s*(?:<feedback>)?([^]*?)(?:<\/feedback>|\nNote: The user's next|$)/i;
const GOES_ON =
  /^\W*(?:\w+\W+){0,4}(?:continue|go on|go ahead|carry on|keep going|proceed|retry|try again|resume)\b|^\W*(?:y|yes|ok|okay)\W*$/i;
const ASKS_TO_EXPLAIN = /^\W*(?:what|how|where|which|when|who)\b(?! about)[^.?]*\?\W*$/i;
const ASKS_USER = /(?<!t)ask|question/i;
const PROPOSES_PLAN = /plan/i;
const COMMENT_CHARS = 500;

export function findRefusals({ start, uses }: Exchange): MomentMatch[] {
  return uses
    .filter(({ result }) => result.info.interrupts)
    .flatMap((use): MomentMatch | [] => {
      const feedback = FEEDBACK.exec(textAt(use.result))?.[1]?.trim();
      const tool = use.call.info.name ?? 'a tool';
      if (!feedback || !redirects(feedback, tool)) return [];
      return {
        kind: 'corrected',
        severity: findComplaint(readPrompt(feedback)?.sentences ?? [])?.isPlain ? 'objection' : 'redirection',
        message: `The user refused ${PROPOSES_PLAN.test(tool) ? 'the plan' : `a call to ${tool}`}: ${quote(feedback)}`,
        at: use.result,
        from: start,
        evidence: [describeRefused(use), { at: use.result, label: 'The user', text: feedback }],
      };
    });
}

/** Whether what the user says on stopping the agent, perhaps at a call of `tool`, changes its course. */
export function redirects(comment: string, tool = ''): boolean {
  const start = comment.slice(0, COMMENT_CHARS);
  const complaint = findComplaint(readPrompt(start)?.sentences ?? []);
  if (complaint?.kind === 'objection') return true;
  // To a tool that asks the user, a comment is an answer.
  if (ASKS_USER.test(tool) || GOES_ON.test(start) || ASKS_TO_EXPLAIN.test(start)) return false;
  // A plan is also refused just to ask about it.
  return !PROPOSES_PLAN.test(tool) || !start.includes('?') || (complaint !== undefined && complaint.kind !== 'fault');
}

export function describeRefused(use: ToolUse): Evidence {
  const { tool, subject } = callFactsOf(use);
  return { at: use.call, label: 'Refused', text: `${tool} ${subject}` };
}
