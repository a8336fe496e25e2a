// All that a shared copy of a run holds, as plain data and without secrets.
import type { HistoryAnalysis } from '../analysis/history-analysis';
import { findRunMoments, type RunMoment } from '../analysis/run-moments';
import { sumBy } from '../base/common/numbers';
import { withoutEscapes } from '../base/text/escapes';
import { plural } from '../base/text/format';
import { shortPath } from '../base/text/paths';
import { countToolCalls, joinRun, type Run, selectSession } from '../model/conversations/run';
import { threadOf } from '../model/conversations/select';
import { findRunSecrets } from '../model/secrets/run-secrets';
import { createHomeMasker } from '../model/secrets/home-folders';
import type { SecretKind } from '../model/secrets/rules';
import { listTexts, mapTexts } from '../model/secrets/secrets';
import type { PartInfo } from '../model/transcript/message';
import type { Preview } from '../plan/steps/preview';
import { describeChanges, type FileChanges, findChangedFiles } from '../run/changes/changes';
import { describeTotal, writeVerdict } from '../words/verdict';
import { type Entry, type EntryPlace, listEntries, loadEntry } from './entries';
import { describeMasking } from './words';

export interface ShareOptions {
  /** The file's name. */
  name: string;
  run: Run;
  analysis: HistoryAnalysis;
  /** The history's content in its order, by kind. */
  spans: [content: string, tokens: number][];
  preview?: Preview;
  /** Only these messages of the history. */
  indices?: readonly number[];
  showSecrets?: boolean;
}

/** `id` is what a link names it by. */
export type SharedEntry = Entry & { id: number };

interface Content {
  title: string;
  facts: string[];
  bar: {
    caption: string;
    tokens: number;
    spans: ShareOptions['spans'];
    plan?: { breakTokens: number; breakLabel: string; sentences: string[] };
  };
  moments: (RunMoment & { id: number | undefined })[];
  files: FileChanges[];
  threads: { label: string; entries: SharedEntry[] }[];
  /** What the copy leaves out. */
  omissions: string;
}

export interface SharedRun extends Content {
  /** How many different secrets of each kind were masked. Null if the originals were asked for. */
  masked: Partial<Record<SecretKind, number>> | null;
  /** The same as a sentence. */
  masking: string;
}

export async function buildSharedRun(options: ShareOptions): Promise<SharedRun> {
  const { transcript } = options.run;
  const content = mapTexts(collect(options), withoutEscapes) as Content;
  if (options.showSecrets) return { ...content, masked: null, masking: describeMasking(null, false) };
  const secrets = await findRunSecrets(options.run);
  const safe = secrets.maskAll(content);
  const maskHome = createHomeMasker(transcript.folder, listTexts(safe));
  const masked = secrets.countMasked();
  return {
    ...(maskHome ? (mapTexts(safe, maskHome) as Content) : safe),
    masked,
    masking: describeMasking(masked, maskHome !== undefined),
  };
}

function collect({ name, run: whole, analysis, spans, preview, indices }: ShareOptions): Content {
  // Selected messages are all in the session's own file.
  const run = selectSession(indices ? joinRun(whole.transcript) : whole, analysis.thread);
  const { measured } = analysis;
  const { transcript, joined, unread } = run;
  const chosen = indices && new Set(indices.flatMap((index) => measured.items[index]?.message.refs ?? []));
  // The client's text is long, the same in every run, and holds the user's own notes and settings.
  const isShared = ({ kind, message, info }: EntryPlace): boolean =>
    (chosen ? message.refs.some((ref) => chosen.has(ref)) : kind !== 'system') &&
    (kind !== 'client' || info.interrupts === true || info.injected === 'report' || info.injected === 'command');
  const ids = new Map<PartInfo, number>();
  const threads = run.threads.map(({ file, transcript: own, number, copiedUpTo }) => ({
    label:
      file === undefined
        ? threadOf(own, number).label
        : `Subagent in ${shortPath(file, 1)}${number > 0 ? `, thread ${number}` : ''}`,
    entries: listEntries(own, number)
      .filter((place) => place.line > copiedUpTo && isShared(place))
      .map((place) => ({ ...loadEntry(place, joined.folder), id: ids.set(place.info, ids.size).size - 1 })),
  }));
  const requests = sumBy(joined.threads, (thread) => thread.requests.length);
  return {
    title: (chosen ? undefined : joined.title) ?? name,
    facts: [
      transcript.formatLabel,
      ...(analysis.model ? [analysis.model] : []),
      indices
        ? `${plural(indices.length, 'selected message')} of a longer run`
        : `${plural(requests, 'request')}, ${plural(countToolCalls(run), 'tool call')}`,
    ],
    bar: {
      caption: `${plural(measured.items.length, 'message')} in the context, ${plural(measured.tokens, 'token')} (${describeTotal(measured)})`,
      tokens: measured.tokens,
      spans,
      plan: preview && describePlan(preview, analysis),
    },
    moments: findRunMoments(run)
      .filter(({ match }) => !chosen || ids.has(match.at.info))
      .map(({ moment, match }) => ({
        ...moment,
        id: ids.get(match.at.info),
        evidence: moment.evidence.filter((_evidence, at) => !chosen || ids.has(match.evidence[at]?.at.info as PartInfo)),
      })),
    files: findChangedFiles(run, ({ at }) => !chosen || ids.has(at.info)).files.map(describeChanges),
    threads: threads.filter(({ entries }) => entries.length > 0),
    omissions: `Left out: images, the middle of long results, the system prompt and the client's own notes${unread.length > 0 ? `, and the files of ${plural(unread.length, 'subagent')}, which could not be read` : ''}.`,
  };
}

function describePlan(preview: Preview, { measured }: HistoryAnalysis): Content['bar']['plan'] {
  const { firstChange, prefixTokens } = preview;
  const { size, cache, cost, validity } = writeVerdict(preview);
  return firstChange === null
    ? undefined
    : {
        breakTokens: prefixTokens,
        breakLabel: `The plan breaks the cache at #${firstChange}, on line ${measured.items[firstChange]?.message.refs[0]?.line ?? 1}`,
        sentences: [size, cache, cost, validity],
      };
}
