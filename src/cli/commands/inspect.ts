import { inspectRun, type Overview } from '../../core/analysis/overview';
import { loadPrices } from '../../core/model/providers/prices';
import { countFindings, describeFindingCost, FINDING_CODES, ONLY_COUNTED } from '../../core/run/findings/words';
import type { RunMoment } from '../../core/analysis/run-moments';
import { countToolCalls, describeLine } from '../../core/model/conversations/run';
import { countMoments } from '../../core/run/moments/words';
import { listLacks } from '../../core/words/lacks';
import { describeTotal } from '../../core/words/verdict';
import { formatCount, formatDollars, oneLine, plural } from '../../core/base/text/format';
import { shrinkWarnings } from '../../core/analysis/unsent';
import type { Command } from '../command';
import { masked, SHOW_SECRETS } from '../masking';
import { listUnread, withTranscript } from '../open-transcript';
import { HISTORY, historyOptions } from '../options';
import { PRICES, userPrices } from '../prices';
import { lines, paragraphs, table } from '../terminal';

const LISTED_TOOLS = 20;
const LISTED_THREADS = 20;
const LISTED_MOMENTS = 8;
const LISTED_FINDINGS = 3;

export const inspect: Command = {
  summary: "Show what went wrong in a run, and the transcript's size and usage.",
  operands: ['FILE'],
  options: {
    findings: { help: 'list every moment, and every finding with what it cost in dollars' },
    ...SHOW_SECRETS,
    ...HISTORY,
    ...PRICES,
  },
  async run({ operands: [path = '-'], options }) {
    const selected = historyOptions(options);
    const all = options.findings === true;
    // Prices take longer to load than a usual session takes to read.
    const prices = all || options.prices ? await loadPrices(await userPrices(options)) : undefined;
    return withTranscript(path, async (transcript, file) => {
      const run = await file.readRun();
      const toolCalls = countToolCalls(run);
      const { overview: whole, quoted } = await inspectRun(run, selected, prices);
      const found = { overview: whole, warnings: [...transcript.warnings, ...listUnread(run)] };
      // Subagents and sessions are named after a prompt.
      const isQuoting =
        quoted.length + whole.moments.length + found.warnings.length > 0 ||
        whole.threads.some(({ label }) => label !== 'Main') ||
        whole.sessions !== undefined;
      const { overview, warnings } = isQuoting ? await masked(found, options, file, quoted) : found;
      const text = (): string =>
        paragraphs([
          toolCalls + overview.moments.length > 0 && momentList(overview.moments, all),
          [conclusion(overview, toolCalls), findingList(overview.findings, all)].filter(Boolean).join('\n'),
          facts(overview, transcript.formatLabel),
          toolList(overview),
          threadList(overview),
          subagentList(overview),
        ]);
      return { result: overview, text, warnings: [...warnings, ...shrinkWarnings(overview.shrinks ?? [])] };
    });
  },
};

function momentList(moments: readonly RunMoment[], all: boolean): string {
  const listed = all ? moments : moments.slice(0, LISTED_MOMENTS);
  const more = moments.length - listed.length;
  return [
    countMoments(moments),
    table(listed.map((moment) => [describePlace(moment), moment.message])),
    lines([
      more > 0 && `  and ${formatCount(more)} more; --findings lists all`,
      listed[0] &&
        `To read the messages around one: transcript-lens show ${listed[0].subagentFile ?? 'FILE'} --line ${listed[0].line}`,
    ]),
  ]
    .filter(Boolean)
    .join('\n');
}

function describePlace(place: Pick<RunMoment, 'subagentFile' | 'line' | 'thread'>): string {
  return `  ${describeLine(place)}${place.thread > 0 ? `, thread ${place.thread}` : ''}`;
}

function conclusion({ findings }: Overview, toolCalls: number): string {
  if (findings.length > 0) return `Found in ${plural(toolCalls, 'tool call')}: ${countFindings(findings)}.`;
  return toolCalls === 0
    ? ''
    : `Nothing stands out in ${plural(toolCalls, 'tool call')}: none is marked as failed, and none is needlessly repeated.`;
}

/** All in the order of the file, or a few: the largest of each kind, then the second largest. Single events are only counted. */
function findingList(findings: Overview['findings'], all: boolean): string {
  const ranked = FINDING_CODES.filter((code) => !ONLY_COUNTED.includes(code))
    .flatMap((code) =>
      findings
        .filter((finding) => finding.code === code)
        .sort((a, b) => b.tokens - a.tokens)
        .map((finding, rank) => ({ finding, rank })),
    )
    .sort((a, b) => a.rank - b.rank);
  const listed = all ? findings : ranked.slice(0, LISTED_FINDINGS).map(({ finding }) => finding);
  const rows = listed.map((finding) => [describePlace(finding), `${finding.message} [${describeFindingCost(finding)}]`]);
  const more = findings.length - listed.length;
  return [table(rows), lines([more > 0 && `  ${listed.length > 0 ? `and ${formatCount(more)} more; ` : ''}--findings lists all`])]
    .filter(Boolean)
    .join('\n');
}

function facts(overview: Overview, format: string): string {
  const { model, messages, tokens, preambleTokens, toolCalls, failedCalls, stoppedCalls, requests, usage } = overview;
  const billed = [
    overview.cachedUnsplit
      ? `${formatCount(overview.cachedUnsplit + usage.cacheRead + usage.cacheWrite)} read from cache or written to it`
      : `${formatCount(usage.cacheRead)} read from cache, ${formatCount(usage.cacheWrite)} written`,
    `${formatCount(usage.input)} uncached`,
    ...(overview.unloggedOutput ? [] : [`${formatCount(usage.output)} output`]),
  ];
  const unfinished = [
    failedCalls > 0 && `${formatCount(failedCalls)} failed`,
    stoppedCalls > 0 && `${formatCount(stoppedCalls)} refused or cancelled`,
  ].filter(Boolean);
  return table([
    ['Format', format],
    ['Model', oneLine(model ?? 'not recorded', 100)],
    [
      'History',
      `${plural(messages, 'message')}, ${plural(tokens, 'token')} (${describeTotal({ ...overview, method: overview.sizes })})`,
    ],
    [
      'Preamble',
      `${formatCount(preambleTokens)} of those tokens are the system prompt and tools${overview.sizes === 'usage' || overview.sizes === 'estimate' ? ' (estimated)' : ''}`,
    ],
    ...(overview.window ? [['Window', `${plural(overview.window, 'token')}, as the log states`]] : []),
    ...(overview.reply ? [['Reply', oneLine(overview.reply, 200)]] : []),
    ...(overview.missingTokens
      ? [['Missing', `${formatCount(overview.missingTokens)} are history that the file lacks (estimated)`]]
      : []),
    [
      'Whole file',
      `${plural(requests, 'request')}, ${plural(toolCalls, 'tool call')}${unfinished.length > 0 ? ` (${unfinished.join(', ')})` : ''}`,
    ],
    ['Usage', requests === 0 ? 'not recorded' : `${billed.join(', ')} (measured)`],
    ...(overview.unloggedOutput
      ? [
          [
            'Output',
            `at least ${formatCount(usage.output)}, a lower bound: the log lacks final counts, and an estimated ${formatCount(overview.unloggedOutput)} more tokens were written`,
          ],
        ]
      : []),
    ...(overview.clientCost
      ? [["Client's total", `${formatDollars(overview.clientCost)}; "cost" compares it with the logged calls`]]
      : []),
    ...(overview.lacks.length > 0 ? [['Not in the file', listLacks(overview)]] : []),
  ]);
}

function toolList({ tools = [] }: Overview): string {
  if (tools.length === 0) return '';
  const rows = tools
    .slice(0, LISTED_TOOLS)
    .map(({ name, tokens, calls }) => [oneLine(name, 60), formatCount(tokens), calls === 0 ? 'never' : formatCount(calls)]);
  const more = countUnlisted(tools, LISTED_TOOLS);
  return table([['Tool', 'Tokens', 'Called'], ...rows], [1, 2]) + more;
}

function subagentList({ subagents = [] }: Overview): string {
  if (subagents.length === 0) return '';
  const rows = subagents
    .slice(0, LISTED_THREADS)
    .map(({ file, requests, toolCalls }) => [formatCount(requests), formatCount(toolCalls), file]);
  const more = countUnlisted(subagents, LISTED_THREADS);
  return table([['Requests', 'Tool calls', "A subagent's own file, which the usage above leaves out"], ...rows], [0, 1]) + more;
}

function threadList({ threads }: Overview): string {
  if (threads.length < 2) return '';
  const rows = threads
    .slice(0, LISTED_THREADS)
    .map(({ label, requests }, index) => [String(index), formatCount(requests), label]);
  const more = countUnlisted(threads, LISTED_THREADS);
  return table([['Thread', 'Requests', ''], ...rows], [0, 1]) + more;
}

function countUnlisted({ length }: readonly unknown[], listed: number): string {
  return length > listed ? `\nand ${formatCount(length - listed)} more; --json lists all` : '';
}
