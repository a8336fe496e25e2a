import { loadParts } from '../model/transcript/body';
import { measureInThread } from './measure-in-thread';
import { type Shrink, shrinksIn } from './unsent';
import { sumBy } from '../base/common/numbers';
import { messageCosts } from '../run/cost/costliest';
import { findRunFindings } from '../run/findings/findings';
import type { RunFinding } from '../run/findings/model';
import { findRunMoments, type RunMoment } from './run-moments';
import { joinRun, type Run } from '../model/conversations/run';
import type { Message, PartInfo } from '../model/transcript/message';
import type { PriceList } from '../model/providers/prices';
import { conversationThread, promptOf, type Selection, threadOf } from '../model/conversations/select';
import type { MeasureOptions, Method } from '../model/tokens/measure';
import type { Lack } from '../model/transcript/format-info';
import type { Transcript } from '../model/transcript/transcript';
import { totalUsage, type UsageTotals } from '../model/transcript/usage';
import { listTools, type Offer } from '../model/tokens/offered';
import { totalUnloggedOutput } from '../model/tokens/output';
import { listSessions, type FileSession } from '../model/transcript/sessions';

export interface Overview {
  format: string;
  model: string | null;
  /** Of the selected history. `tokens` includes the preamble. */
  messages: number;
  tokens: number;
  preambleTokens: number;
  /** The context window, if the log states it. */
  window?: number;
  /** An estimate of how much of `tokens` is history that the file lacks. */
  missingTokens?: number;
  /** The tools that its prompt defines, the largest first, and how often the thread called each. */
  tools?: Pick<Offer, 'name' | 'tokens' | 'calls'>[];
  /** How much of `tokens` is the provider's own figure. */
  measuredTokens: number;
  sizes: Method;
  /** Where its recorded prompt shrank with no logged cause. */
  shrinks?: Shrink[];
  /** The text of the answer to that history, in a log of requests. */
  reply?: string;
  /** Of the whole file. */
  toolCalls: number;
  failedCalls: number;
  /** Refused by the user, or cancelled by the client. */
  stoppedCalls: number;
  /** The few places where the run went wrong, most serious first. */
  moments: RunMoment[];
  /** With a `subagentFile`, its line and thread are that file's. */
  findings: (RunFinding & { subagentFile?: string })[];
  requests: number;
  usage: UsageTotals;
  /** Where the log lacks final counts, so that `usage.output` is a lower bound: an estimate of the rest. */
  unloggedOutput?: number;
  /** Tokens that were read from the cache or written to it, where the file does not say which. They are not in `usage`. */
  cachedUnsplit?: number;
  /** What the client's own totals hold beyond `usage`, in calls that the file does not show. */
  unshownUsage?: UsageTotals;
  /** What the client itself says that the session cost, in US dollars. */
  clientCost?: number;
  /** What the file's format does not record. */
  lacks: readonly Lack[];
  threads: { label: string; requests: number }[];
  /** Those with files of their own, which add only to `moments` and `findings`. */
  subagents?: { file: string; requests: number; toolCalls: number }[];
  /** Of a file that holds several. */
  sessions?: FileSession[];
}

/** With `prices`, each finding has its cost. */
export async function buildOverview(
  transcript: Transcript,
  options: MeasureOptions & Selection = {},
  prices?: PriceList,
): Promise<Overview> {
  return (await inspectRun(joinRun(transcript), options, prices)).overview;
}

/** The overview, and the parts that it quotes. */
export async function inspectRun(
  run: Run,
  options: MeasureOptions & Selection,
  prices?: PriceList,
): Promise<{ overview: Overview; quoted: (Message | PartInfo)[] }> {
  const { transcript, subagents } = run;
  const thread = threadOf(transcript, options.thread);
  const prompt = promptOf(conversationThread(thread, options.conversation), options.at);
  const measured = await measureInThread(thread, prompt, options);
  const { items, tokens, preambleTokens, measuredTokens, method } = measured;
  const tools = listTools(thread, measured)
    .map(({ name, tokens, calls }) => ({ name, tokens, calls }))
    .sort((a, b) => b.tokens - a.tokens);
  const shrinks = shrinksIn(thread, measured);
  const calls = transcript.threads.flatMap(({ requests }) => requests);
  const { summedCalls = [] } = transcript;
  const found = transcript.threads.map((each, index) =>
    findRunFindings(transcript, index, {
      messages: each === thread ? measured.history.messages : [],
      costs: prices && messageCosts(each, prices, options.model),
    }),
  );
  const listed = run.threads.flatMap(({ file, transcript: own, number, copiedUpTo }) => {
    if (file === undefined) return found[number] ?? [];
    const costs = prices && messageCosts(threadOf(own, number), prices, options.model);
    const { findings, quoted } = findRunFindings(own, number, { costs });
    return {
      quoted,
      findings: findings.filter(({ line }) => line > copiedUpTo).map((finding) => ({ ...finding, subagentFile: file })),
    };
  });
  const moments = findRunMoments(run);
  const overview = {
    format: transcript.format,
    model: options.model ?? prompt.model ?? null,
    messages: items.length,
    tokens,
    preambleTokens,
    window: thread === transcript.threads[0] ? transcript.window : undefined,
    ...(measured.missing > 0 && { missingTokens: measured.missing }),
    ...(tools.length > 0 && { tools }),
    measuredTokens,
    sizes: method,
    ...(shrinks.length > 0 && { shrinks }),
    ...(prompt.reply && { reply: readReply(prompt.reply) }),
    toolCalls: transcript.toolCalls,
    failedCalls: sumBy(found, ({ failedCalls }) => failedCalls),
    stoppedCalls: sumBy(found, ({ stoppedCalls }) => stoppedCalls),
    moments: moments.map(({ moment }) => moment),
    findings: listed.flatMap(({ findings }) => findings),
    requests: calls.length + sumBy(summedCalls, ({ count }) => count),
    usage: totalUsage([...calls, ...summedCalls]),
    unloggedOutput: totalUnloggedOutput(calls),
    cachedUnsplit: sumBy(summedCalls, ({ cachedUnsplit = 0 }) => cachedUnsplit) || undefined,
    unshownUsage: transcript.unshownCalls?.length ? totalUsage(transcript.unshownCalls) : undefined,
    clientCost: transcript.clientTotal?.cost,
    lacks: transcript.lacks,
    threads: transcript.threads.map(({ label, requests }) => ({ label, requests: requests.length })),
    ...(subagents.length > 0 && {
      subagents: subagents.map(({ path, transcript: { threads, toolCalls } }) => ({
        file: path,
        requests: sumBy(threads, ({ requests }) => requests.length),
        toolCalls,
      })),
    }),
    sessions: transcript.threads[0].session && listSessions(transcript),
  };
  const evidence = moments.flatMap(({ match }) => match.evidence.flatMap(({ at, source = at }) => [at, source]));
  const quoted = [...listed.flatMap((each) => each.quoted), ...evidence].map(({ info }) => info);
  return { overview, quoted: [...quoted, ...(prompt.reply ?? [])] };
}

function readReply(reply: readonly Message[]): string {
  const said = reply.flatMap((message) => loadParts(message)).filter(({ kind }) => kind === 'text' || kind === 'call');
  return said.map(({ kind, name, text }) => (kind === 'call' ? `${name ?? 'call'}(${text})` : text)).join('\n');
}
