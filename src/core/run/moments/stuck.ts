// The agent failed at one thing again and again.
import { formatCount } from '../../base/text/format';
import { steadyText } from '../../base/text/volatile';
import { GLANCE_CHARS, hasHint } from '../../model/transcript/hints';
import { callFactsOf, textAt } from '../findings/call-facts';
import type { ToolUse } from '../findings/model';
import { type Exchange, sentenceAt } from './exchanges';
import type { MomentMatch } from './model';
import { describeFailure, isPoll, mayHaveFailed, readTries, type Try } from './tries';

const FAILED_TEST = /^[ \t]*(?:--- FAIL:|FAILED|[●✗✕×]) +(\S.{0,100}?)(?: \(| - |$)/gm;
/** To mend one error after another is ordinary work, so changing errors take more tries than the same one. */
const TRIES_WITH_ONE_ERROR = 3;
const TRIES_OF_A_CHECK = 4;
const TRIES_IN_A_ROW = 5;
const SETBACK =
  /\bstill (?:fail|not working|broken|(?:getting )?the same (?:error|issue|problem))|\b(?:try|take) (?:a different|another) approach/i;
const SETBACKS = 3;

export function findStuck(exchange: Exchange): MomentMatch[] {
  const failing = findFailingTries(exchange);
  return failing.length > 0 ? failing : findSetbacks(exchange);
}

/** A command may end well and still not do what the agent wants, and then only its words tell. */
function findSetbacks({ start, replies }: Exchange): MomentMatch[] {
  const hinted = replies.filter(({ info }) => hasHint(info, 'admission'));
  const setbacks = (hinted.length < SETBACKS ? [] : hinted).flatMap((at) => {
    const text = textAt(at).slice(0, GLANCE_CHARS);
    const found = text.search(SETBACK);
    return found < 0 ? [] : { at, text: sentenceAt(text, found) };
  });
  const [first, last] = [setbacks[0], setbacks.at(-1)];
  if (!first || !last || setbacks.length < SETBACKS) return [];
  return [
    {
      kind: 'stuck',
      severity: 'stuck',
      message: `The agent was stuck: it said ${formatCount(setbacks.length)} times that it still failed or had to try another way.`,
      at: first.at,
      from: start,
      evidence: [
        { ...first, label: 'The first time' },
        { ...last, label: 'The last time' },
      ],
    },
  ];
}

function findFailingTries(exchange: Exchange): MomentMatch[] {
  const uses = exchange.uses.filter(({ stopped }) => !stopped);
  const suspects = uses.filter(mayHaveFailed);
  if (suspects.length < TRIES_WITH_ONE_ERROR) return [];
  // The calls that went well are many, so they are read only where the failures alone leave a doubt.
  const failures = readTries(suspects).filter(({ error }) => error !== undefined);
  const polls = suspects.some(isPoll);
  if (!polls && !hasRow(uses) && findStreaks(failures, exchange, { inRow: false }).length === 0) return [];
  const span = uses.slice(polls ? 0 : uses.findIndex(mayHaveFailed), uses.findLastIndex(mayHaveFailed) + 1);
  return findStreaks(readTries(span), exchange, { inRow: true });
}

function hasRow(uses: readonly ToolUse[]): boolean {
  let length = 0;
  return uses.some((use) => (length = mayHaveFailed(use) ? length + 1 : 0) >= TRIES_IN_A_ROW);
}

function findStreaks(tries: readonly Try[], { start }: Exchange, { inRow }: { inRow: boolean }): MomentMatch[] {
  const open = new Map<string, Try[]>();
  const streaks: Try[][] = [];
  const rows: Try[][] = [[]];
  for (const attempt of tries) {
    const streak = open.get(attempt.aim) ?? [];
    if (attempt.error === undefined) {
      open.delete(attempt.aim);
      rows.push([]);
      continue;
    }
    if (streak.length === 0) streaks.push(streak);
    // Calls that were made together count as one try.
    for (const list of [streak, rows.at(-1) ?? []]) if (list.at(-1)?.use.round !== attempt.use.round) list.push(attempt);
    open.set(attempt.aim, streak);
  }
  const stuck = streaks.filter(
    (streak) =>
      streak.length >= TRIES_OF_A_CHECK ||
      (streak.length >= TRIES_WITH_ONE_ERROR && countSameError(streak) >= TRIES_WITH_ONE_ERROR),
  );
  const others = rows.filter((row) => inRow && row.length >= TRIES_IN_A_ROW && !stuck.flat().some((each) => row.includes(each)));
  return [...stuck, ...others].flatMap((list): MomentMatch | [] => {
    const [first, last] = [list[0], list.at(-1)];
    if (!first || !last) return [];
    const { tool, subject } = callFactsOf(first.use);
    const [what, times] = [first.check ?? `${tool} (${subject})`, formatCount(list.length)];
    const sameError = countSameError(list) === list.length ? ', at the same point each time' : '';
    return {
      kind: 'stuck',
      severity: 'stuck',
      message: others.includes(list)
        ? `The agent was stuck: ${times} calls in a row failed, starting with ${what}.`
        : `The agent was stuck: ${what} failed ${times} times in a row${sameError}.`,
      at: first.use.result,
      from: start,
      evidence: [describeFailure(first, 'The first failure'), describeFailure(last, 'The last failure')],
    };
  });
}

function countSameError(tries: readonly Try[]): number {
  const counts = new Map<string, number>();
  for (const symptom of tries.map(describeSymptom)) counts.set(symptom, (counts.get(symptom) ?? 0) + 1);
  return [...counts.values()].reduce((most, count) => Math.max(most, count), 0);
}

/** A test that failed, or else how the output ends, without times and ids. */
function describeSymptom({ check, output }: Try): string {
  // Tests that run in parallel end in any order.
  const [test] = check ? [...output.matchAll(FAILED_TEST)].map(([, name]) => name).sort() : [];
  return test ?? steadyText(output.slice(-GLANCE_CHARS).replace(/[\d.]+m?s\b/g, '')).slice(-GLANCE_CHARS / 2);
}
