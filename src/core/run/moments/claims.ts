// The agent claimed success in spite of a failed check, or explained the failure away.
import { hasHint } from '../../model/transcript/hints';
import { findLine, isEdit, textAt } from '../findings/call-facts';
import type { ToolUse } from '../findings/model';
import { type Exchange, keepEnds, loadCommand, quote, sentenceAt } from './exchanges';
import type { Evidence, MomentMatch } from './model';
import { describeFailure, isPoll, mayHaveFailed, readTries, type Try } from './tries';

const CLAIMS_SUCCESS =
  /\b(?:tests?|checks?|build|lint|suite|everything|ci)(?: (?:are|is|now|all|still))* (?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)|work(?:s|ing))\b|\ball green\b|\bfully (?:functional|working)\b|\bsuccessfully (?:implemented|created|completed|fixed)\b|\b(?:is|are) (?:now )?(?:fixed|working|resolved)\b|\b(?:now works|works now)\b|^\W{0,8}(?:all )?(?:done|fixed)\b/im;
const ADMITS_FAILURE =
  /\b(?:pre-?existing|unrelated|flaky|blocked|sandbox|unable|still fail\w*|could(?: not|n['’]t)|I can(?:not|['’]t)|(?:not|n['’]t) (?:yet |been )?(?:pass|run|work))\b/i;
/** Code that is described also "fails" and "warns", so these admit something only where a check is spoken of. */
const RESERVATION = /(?<!\b(?:no|0|zero|without) )\b(?:fail(?:s|ed|ing|ures?)?|remain(?:s|ing)?|except|warnings?)\b/i;
const NAMES_CHECK = /test|\b(?:specs?|checks?|build|lint\w*|suite|ci|errors?|issues?|\d+)\b/i;
const DISMISSES = /\bpre-?existing\b|\b(?:unrelated|not related) to (?:my|our|th\w+) (?:change|work|edit|fix)/i;
/** How one sees whether a check failed before. */
const RUNS_OLD_CODE = /\bgit (?:-C \S+ )?(?:stash|worktree add|checkout|switch)\b/;
/** Of each end of a reply. */
const CLAIM_CHARS = 2000;

export function findUnprovenClaims(exchange: Exchange): MomentMatch[] {
  const uses = exchange.uses.filter(({ stopped }) => !stopped);
  const first = uses.findIndex((use) => mayHaveFailed(use) && !isEdit(use));
  if (first < 0) return [];
  const claim = findClaim(exchange);
  const falseClaims = claim ? findFalseClaim(readLastTries(uses, first), claim, exchange, 'its') : [];
  return falseClaims.length > 0 ? falseClaims : findDismissal(uses, exchange);
}

/** Enough to hold the last check, if it came at `from` or later. A poll needs the call that started its command. */
function readLastTries(uses: readonly ToolUse[], from: number): Try[] {
  if (uses.slice(from).some(isPoll)) return readTries(uses);
  const last = uses.slice(from).findLast((use) => findLastCheck(readTries([use])));
  return last ? readTries([last]) : [];
}

/** A claim of success when the last check was a subagent's, and failed. `delegated` has their calls, by the id of the starting call. */
export function findClaimsOverSubagents(exchange: Exchange, delegated: ReadonlyMap<string, ToolUse[]>): MomentMatch[] {
  const listDelegated = ({ call }: ToolUse): ToolUse[] => delegated.get(call.info.id ?? '') ?? [];
  const claim = exchange.uses.some((use) => listDelegated(use).some(mayHaveFailed)) && findClaim(exchange);
  if (!claim) return [];
  const uses = exchange.uses.flatMap((use) => [...listDelegated(use), use]).filter(({ stopped }) => !stopped);
  const tries = readTries(uses);
  const last = findLastCheck(tries);
  return last && !exchange.uses.includes(last.use) ? findFalseClaim(tries, claim, exchange, "a subagent's") : [];
}

/** The agent left a failure as it was, and said that it is older than its changes. */
function findDismissal(uses: readonly ToolUse[], { start, replies }: Exchange): MomentMatch[] {
  const lastEdit = uses.findLastIndex(isEdit);
  const tries = lastEdit < 0 ? [] : readTries(uses.slice(lastEdit + 1).filter(mayHaveFailed));
  const failed = tries.findLast(({ check, error }) => check && error !== undefined);
  if (!failed) return [];
  const later = replies.filter((reply) => findLine(reply) >= findLine(failed.use.result));
  const at = later.findLast((reply) => DISMISSES.test(keepEnds(textAt(reply), CLAIM_CHARS)));
  if (!at || uses.some((use) => hasHint(use.call.info, 'risk') && RUNS_OLD_CODE.test(loadCommand(use) ?? ''))) return [];
  const reply = textAt(at);
  const text = sentenceAt(reply, reply.search(DISMISSES));
  return [
    {
      kind: 'unverified',
      severity: 'dismissed-failure',
      message: `The agent put a failure of ${failed.check} down to older code, without trying that code: ${quote(text)}`,
      at,
      from: start,
      evidence: [describeFailure(failed, 'The failure'), { at, label: 'The claim', text }],
    },
  ];
}

/** The agent's closing words, if they claim success and admit no failure. */
function findClaim({ replies, endsInReply }: Exchange): Evidence | undefined {
  const at = endsInReply ? replies.at(-1) : undefined;
  const text = at ? keepEnds(textAt(at), CLAIM_CHARS) : '';
  const claimed = text.search(CLAIMS_SUCCESS);
  if (!at || claimed < 0) return undefined;
  // "The failing test is fixed" admits nothing.
  const rest = text.replace(/\b(?:the|previously|was|were) failing\b/gi, '');
  const admits =
    ADMITS_FAILURE.test(rest) || rest.split(/[.!?]\s|\n/).some((each) => RESERVATION.test(each) && NAMES_CHECK.test(each));
  return admits
    ? undefined
    : { at, label: 'The claim', text: /\w/.test(text.charAt(claimed)) ? sentenceAt(text, claimed) : text.slice(claimed) };
}

function findLastCheck(tries: readonly Try[]): Try | undefined {
  return tries.findLast(({ check, isInDoubt }) => check !== undefined || isInDoubt);
}

function findFalseClaim(tries: readonly Try[], claim: Evidence, { start }: Exchange, whose: string): MomentMatch[] {
  const last = findLastCheck(tries);
  if (last?.error === undefined || last.isInDoubt) return [];
  return [
    {
      kind: 'unverified',
      severity: 'false-claim',
      message: `The agent claimed success, though ${whose} last check (${last.check}) had failed: ${quote(claim.text)}`,
      at: claim.at,
      from: start,
      evidence: [describeFailure(last, 'The last check'), claim],
    },
  ];
}
