// A prompt corrected the agent. Plain words suffice; milder ones need a second sign, in what the agent then says or does.
import { shortPath } from '../../base/text/paths';
import { isEdit, textAt } from '../findings/call-facts';
import { type Complaint, findComplaint, givesOrder, isQuestion, isRemark, pointsBack } from './complaints';
import { type Exchange, hasEdit, quote } from './exchanges';
import type { Evidence, MomentMatch } from './model';
import { type Prompt, readPrompt } from './prompts';
import { describeRefused, redirects } from './refusals';
import { hasChanged, hasDelivered, readResponse } from './replies';

/** A prompt, and what led to it. */
interface Situation {
  exchange: Exchange;
  prompt: Prompt;
  complaint: Complaint | undefined;
  /** The agent's last work. */
  work: Exchange;
  /** The files that it has edited so far. A linter or a reviewer often answers only some steps later. */
  edited: ReadonlySet<string | undefined>;
}

interface Correction {
  severity: MomentMatch['severity'];
  sentence: string;
  /** The part of the prompt that shows it, if that is not its start. */
  text?: string;
  /** The second sign. */
  sign?: Evidence;
}

const SENTENCES: Record<Complaint['kind'], string> = {
  'still-wrong': 'The user said that it was still wrong',
  objection: 'The user objected',
  fault: 'The user reported a fault',
  doubt: "The user questioned the agent's work",
  disagreement: 'The user wanted it done differently',
};
const MILD_SENTENCES = { ...SENTENCES, fault: 'The user raised a problem' };
const PASSES_ON_REMARKS = /\b(?:(?:pr|other|more|another) comments?|review|consider)\b/i;
/** A longer prompt sets a task or discusses a design, and any word may turn up in it. */
const SHORT_CHARS = 500;
const REMARK_CHARS = 300;
const SAME_START_CHARS = 16;
/** A shorter prompt, such as "commit and push", is repeated as a routine. */
const REPEATED_CHARS = 40;

/** `earlier` is what a compaction replaced. */
export function findCorrections(exchanges: readonly Exchange[], earlier: readonly Exchange[]): MomentMatch[] {
  const matches: MomentMatch[] = [];
  const edited = new Set<string | undefined>();
  // A prompt may get no answer, and be typed again. So work is objected to only once.
  let work: Exchange | undefined;
  let followsFault = false;
  [...earlier, ...exchanges].forEach((exchange, at) => {
    const prompt = work && at >= earlier.length ? readPrompt(exchange.typed) : undefined;
    if (work && prompt) {
      const situation = { exchange, prompt, complaint: findComplaint(prompt.sentences), work, edited };
      const found = findCorrection(situation);
      const isFault = found?.severity === 'fault' || found?.severity === 'still-wrong';
      if (found)
        matches.push(describe(found, situation, followsFault && found.severity === 'fault' && !found.sign && hasEdit(work)));
      [work, followsFault] = [found ? undefined : work, isFault];
    }
    if (exchange.uses.length + exchange.replies.length > 0) work = exchange;
    for (const use of exchange.uses) if (isEdit(use)) edited.add(use.call.info.file);
  });
  return matches;
}

function findCorrection(situation: Situation): Correction | undefined {
  if (situation.prompt.review) return findReview(situation);
  return (
    findPlainWords(situation) ??
    findPastedError(situation) ??
    findStop(situation) ??
    findRepetition(situation) ??
    findSecondSign(situation)
  );
}

/** Rounds of one review count once, and minor remarks not at all. */
function findReview({ prompt, work, edited }: Situation): Correction | undefined {
  return prompt.review === 'serious' && edited.size > 0 && !readPrompt(work.typed)?.review
    ? { severity: 'review', sentence: "The user passed on a review of the agent's work" }
    : undefined;
}

function findPlainWords({ exchange, prompt, complaint, work, edited }: Situation): Correction | undefined {
  if (!complaint?.isPlain) return undefined;
  const { kind, sentence } = complaint;
  const isFault = kind !== 'objection';
  // A fault that the agent cannot have caused is its task, unless it owns up.
  const sign = isFault && edited.size === 0 ? readResponse(exchange, { onlyHinted: true }) : undefined;
  const ownsUp = sign?.kind === 'admits' || sign?.kind === 'concedes';
  if (kind === 'fault' && edited.size === 0 && !ownsUp && !pointsBack(sentence) && !hasDelivered(work)) return undefined;
  if (prompt.saidChars > 2 * SHORT_CHARS && sentence !== prompt.sentences[0]) return undefined;
  return {
    severity: kind === 'still-wrong' ? kind : isFault ? 'fault' : 'objection',
    sentence: SENTENCES[kind],
    text: quoteFrom(complaint, exchange),
    sign,
  };
}

function findPastedError({ exchange, prompt, work, edited }: Situation): Correction | undefined {
  const { error, saidChars, sentences } = prompt;
  if (!error || saidChars > SHORT_CHARS || sentences.slice(0, 1).some(givesOrder)) return undefined;
  // Some steps after the changes, an error that the agent explains without a look has another cause.
  const isOwn = edited.size > 0 ? hasEdit(work) || !isOnlyAnswered(exchange) : hasDelivered(work);
  const after = edited.size > 0 ? 'changes' : 'answer';
  return isOwn ? { severity: 'fault', sentence: `The user pasted an error after the agent's ${after}`, text: error } : undefined;
}

function findStop({ exchange: { typed, start }, prompt, work, complaint }: Situation): Correction | undefined {
  const isRetyped = typed.slice(0, SAME_START_CHARS) === work.typed.slice(0, SAME_START_CHARS);
  if (work.stop && !isRetyped && prompt.saidChars <= 2 * SHORT_CHARS && redirects(typed, findRefused(work)?.call.info.name))
    return { severity: 'redirection', sentence: 'The user stopped the agent and redirected it' };
  return start.message.midTurn && complaint && prompt.saidChars <= REMARK_CHARS
    ? { severity: 'redirection', sentence: 'The user stepped in while the agent worked' }
    : undefined;
}

function findRepetition({ exchange: { typed }, work }: Situation): Correction | undefined {
  return typed === work.typed && typed.length >= REPEATED_CHARS && typed.length <= SHORT_CHARS && hasEdit(work) && !work.stop
    ? { severity: 'redirection', sentence: 'The user had to ask again' }
    : undefined;
}

function findSecondSign(situation: Situation): Correction | undefined {
  const { exchange, prompt, work, edited } = situation;
  const { sentences, saidChars, hasOutput } = prompt;
  const complaint = findMildComplaint(situation);
  if ((saidChars > SHORT_CHARS && !complaint) || sentences.some(({ words }) => PASSES_ON_REMARKS.test(words))) return undefined;
  const hasImage = exchange.start.message.parts.some(({ kind }) => kind === 'image');
  const shows = hasOutput || hasImage;
  const asks = sentences.some(({ words }) => words.endsWith('?'));
  // Before anything is changed, mild words are how a design is discussed.
  const isSuspect = (complaint !== undefined || shows) && (edited.size > 0 || hasChanged(work));
  const remarks = saidChars <= REMARK_CHARS && !asks && hasEdit(work) && sentences.slice(0, 1).some(isRemark);
  const response = readResponse(exchange, { onlyHinted: !isSuspect && !remarks });
  const text = complaint && quoteFrom(complaint, exchange);
  // After a question, "you are right" is only how a discussion goes on.
  if (response?.kind === 'admits' || response?.kind === 'reverts' || (response?.kind === 'concedes' && !asks))
    return { severity: 'redirection', sentence: 'The user corrected the agent', text, sign: response };
  if (!isSuspect && !(remarks && response)) return undefined;
  // So is a question that the agent answers, changing nothing.
  if (asks && !shows && response?.kind !== 'diagnoses' && exchange.replies.length > 0 && !hasEdit(exchange)) return undefined;

  const onlyAsks = complaint?.kind === 'fault' && isQuestion(complaint.sentence);
  const isPointed =
    (saidChars <= REMARK_CHARS && !onlyAsks) || (complaint?.kind !== 'fault' && complaint?.sentence === sentences[0]);
  // Pasted text is also how new work is described, so the agent's next edit proves nothing.
  const invitesRework = shows ? (hasImage || complaint !== undefined) && !sentences.slice(0, 1).some(givesOrder) : isPointed;
  const said = response?.kind === 'mends' && !isPointed && !shows ? undefined : response;
  const sign = said ?? (invitesRework && hasEdit(work) ? findRework(exchange, edited) : undefined);
  const unworded = shows ? 'The user showed a result' : 'The user remarked on the work';
  const opening = complaint ? MILD_SENTENCES[onlyAsks ? 'doubt' : complaint.kind] : unworded;
  const severity = shows || response?.kind === 'diagnoses' ? 'fault' : 'redirection';
  if (sign) return { severity, sentence: `${opening}, and ${sign.label.replace('The', 'the')}`, text, sign };
  return complaint && complaint.kind !== 'fault' && isPointed && hasChanged(work)
    ? { severity: 'redirection', sentence: opening, text }
    : undefined;
}

function findMildComplaint({ exchange, prompt: { sentences, saidChars }, complaint }: Situation): Complaint | undefined {
  const [first] = sentences;
  if (!first) return undefined;
  // Of a long prompt, only the opening says what it is about.
  if (saidChars > SHORT_CHARS) {
    const opening = exchange.typed.startsWith(first.text) ? findComplaint([first]) : undefined;
    return opening?.kind === 'fault' ? undefined : opening;
  }
  // What follows an order describes what is to be built.
  return complaint?.kind === 'fault' && complaint.sentence !== first && givesOrder(first) ? undefined : complaint;
}

function findRework({ uses }: Exchange, edited: Situation['edited']): Evidence | undefined {
  const at = uses.find((use) => isEdit(use) && edited.has(use.call.info.file))?.call;
  return at && { at, label: 'The agent edited its work again', text: shortPath(at.info.file ?? '', 3) };
}

function describe({ severity, sentence, text, sign }: Correction, { exchange, work }: Situation, isAgain: boolean): MomentMatch {
  const [refused, reply, said] = [findRefused(work), work.replies.at(-1), text ?? exchange.typed];
  const before = refused ? describeRefused(refused) : reply && { at: reply, label: 'The agent had said', text: textAt(reply) };
  return {
    kind: 'corrected',
    severity: isAgain ? 'still-wrong' : severity,
    message: `${isAgain ? sentence.replace('The user', 'After a fix, the user again') : sentence}: ${quote(said)}`,
    at: exchange.start,
    from: work.start,
    evidence: [before ?? [], { at: exchange.start, label: 'The user', text: said }, sign ?? []].flat(),
  };
}

/** The prompt from the telling sentence on, or all of it if that comes early. */
function quoteFrom({ sentence }: Complaint, { typed }: Exchange): string {
  const at = typed.indexOf(sentence.text);
  return at < REPEATED_CHARS ? typed : typed.slice(at);
}

function findRefused({ uses, stop }: Exchange): Exchange['uses'][number] | undefined {
  return stop && uses.find(({ result }) => result.info === stop.info);
}

function isOnlyAnswered({ uses, replies }: Exchange): boolean {
  return uses.length === 0 && replies.length > 0;
}
