// Where two runs first differ, in each part of what the model was sent.
import { isRequest } from '../../model/transcript/history';
import type { Prompt } from '../../model/transcript/transcript';
import { type Block, firstMismatch } from '../cache/blocks';
import { settingsOf } from '../cache/settings';
import { sectionDifference } from '../misses/difference';
import type { Section } from '../../model/providers/provider';
import { oneLine } from '../../base/text/format';
import { refOfPart } from '../../model/transcript/body';
import { speakerOf } from '../../model/transcript/message';
import { describeDifference } from '../misses/difference-words';
import { describeMarkers, readSettings } from './request-options';
import { describeRunChange } from './words';
import {
  type BothRuns,
  DIFF_SECTIONS,
  type DiffSection,
  RUN_NAMES,
  type RunDiff,
  type RunDifference,
  type RunName,
} from './model';
import { comparableBlocks, contentOf, replyBlocks, type Run } from './run';

const QUOTED = 100;

/** `absent`: neither file has such a thing. */
type Outcome = RunDifference | 'same' | 'not-compared' | 'absent';

/** The last request of a log comes first. An earlier one counts where it differs in something that the last does not. */
export function findRunDifferences(runs: BothRuns<Run>): Pick<RunDiff, 'differences' | 'sameSections' | 'notCompared'> {
  const first = both((name) => runs[name].contexts[0]);
  const outcomes = {
    ...inOptions(runs, first),
    ...inContents(
      runs,
      both((name) => runs[name].contexts),
    ),
  };
  for (const [at, a] of runs.a.calls.entries()) {
    const b = runs.b.calls[at];
    if (!b) break;
    const prompts = { a: a.prompt, b: b.prompt };
    const found: Partial<Record<DiffSection, Outcome>> = {
      ...inOptions(runs, prompts),
      ...(!a.isRepeated &&
        !b.isRepeated &&
        inContents(
          runs,
          both((name) => [prompts[name]]),
        )),
    };
    for (const section of DIFF_SECTIONS) {
      const outcome = found[section];
      if (typeof outcome !== 'object' || typeof outcomes[section] === 'object') continue;
      const message = describeRunChange({ kind: 'earlier-call', at, message: outcome.message });
      outcomes[section] = { lines: { a: a.prompt.line, b: b.prompt.line }, ...outcome, message };
    }
  }
  return {
    differences: DIFF_SECTIONS.map((section) => outcomes[section]).filter((outcome) => typeof outcome === 'object'),
    sameSections: DIFF_SECTIONS.filter((section) => outcomes[section] === 'same'),
    notCompared: DIFF_SECTIONS.filter((section) => outcomes[section] === 'not-compared'),
  };
}

function inOptions(runs: BothRuns<Run>, prompts: BothRuns<Prompt>): Record<'model' | 'settings' | 'markers', Outcome> {
  const { a, b } = prompts;
  // A session's log notes a few settings, and a request holds all.
  const read = a.setup.parameters && b.setup.parameters ? readSettings : settingsOf;
  return {
    model: inModels(both((name) => prompts[name].model)),
    settings: a.setup.settings && b.setup.settings ? inSettings(both((name) => read(prompts[name]))) : 'not-compared',
    markers: inMarkers(prompts, runs.a.transcript.format === runs.b.transcript.format),
  };
}

function inContents(
  runs: BothRuns<Run>,
  prompts: BothRuns<readonly [Prompt, ...Prompt[]]>,
): Record<Section | 'calls' | 'reply', Outcome> {
  const contexts = both((name) => prompts[name].map((prompt) => comparableBlocks(runs[name], prompt)));
  const first = both((name) => prompts[name][0]);
  const preamble = (section: Section): Outcome => {
    const blocks = both((name) => inSection(contexts[name][0], section));
    const isUnknown = (name: RunName): boolean => blocks[name].length === 0 && !first[name].setup.complete;
    return isUnknown('a') || isUnknown('b') ? 'not-compared' : inBlocks(runs, section, blocks);
  };
  return {
    tools: preamble('tools'),
    system: preamble('system'),
    messages: inMessages(runs, contexts),
    calls: inCalls(
      runs,
      both((name) => distinctCalls(contexts[name].flat())),
    ),
    reply: inReplies(runs, first),
  };
}

export function both<T>(make: (name: RunName) => T): BothRuns<T> {
  return { a: make('a'), b: make('b') };
}

function inSection(blocks: readonly Block[] | undefined, section: Section): Block[] {
  return (blocks ?? []).filter((block) => block.section === section);
}

function inModels({ a, b }: BothRuns<string | undefined>): Outcome {
  if (a === undefined || b === undefined) return 'not-compared';
  const quotes = { a: oneLine(a, QUOTED), b: oneLine(b, QUOTED) };
  return a === b ? 'same' : { section: 'model', message: describeRunChange({ kind: 'model' }), quotes };
}

function inSettings(settings: BothRuns<Record<string, string>>): Outcome {
  const names = Object.keys({ ...settings.a, ...settings.b }).filter((name) => settings.a[name] !== settings.b[name]);
  if (names.length === 0) return 'same';
  const quotes = both((run) => oneLine(names.map((name) => `${name}: ${settings[run][name] ?? 'not set'}`).join(', '), QUOTED));
  const changes = names.map((name) => ({ name, before: settings.a[name], after: settings.b[name] }));
  return { section: 'settings', message: describeDifference({ kind: 'settings', section: 'settings', changes }), quotes };
}

/** A bare list shows that it has no markers only beside another like it. */
function inMarkers(prompts: BothRuns<Prompt>, sameFormat: boolean): Outcome {
  const { a, b } = prompts;
  if (!a.markers && !b.markers) return 'absent';
  if (!(a.markers && b.markers) && !(sameFormat && a.setup.complete && b.setup.complete)) return 'not-compared';
  const places = both((name) => describeMarkers(prompts[name]));
  if (places.a === places.b) return places.a ? 'same' : 'absent';
  if (a.tip?.depth !== b.tip?.depth && describeMarkers(a, true) === describeMarkers(b, true)) return 'same';
  const quotes = both((name) => oneLine(places[name], QUOTED) || null);
  return { section: 'markers', message: describeRunChange({ kind: 'markers' }), quotes };
}

function inReplies(runs: BothRuns<Run>, prompts: BothRuns<Prompt>): Outcome {
  if (!prompts.a.reply && !prompts.b.reply) return 'absent';
  // Only a call that was answered has a reply to compare, if an empty one.
  if (RUN_NAMES.some((name) => !prompts[name].reply && !(isRequest(prompts[name]) && prompts[name].setup.complete)))
    return 'not-compared';
  const blocks = both((name) => replyBlocks(runs[name], prompts[name]));
  const at = firstMismatch(blocks.a, blocks.b);
  if (at < 0) return 'same';
  const pair = both((name) => blocks[name][at]);
  return { section: 'reply', message: describeRunChange({ kind: 'reply' }), ...placeInText(runs, pair) };
}

function inMessages(runs: BothRuns<Run>, contexts: BothRuns<Block[][]>): Outcome {
  for (let compactions = 0; compactions < Math.max(contexts.a.length, contexts.b.length); compactions++) {
    const found = inBlocks(
      runs,
      'messages',
      both((name) => inSection(contexts[name][compactions], 'messages')),
    );
    if (found === 'same') continue;
    return compactions === 0
      ? found
      : { ...found, message: describeRunChange({ kind: 'compacted', compactions, message: found.message }) };
  }
  return 'same';
}

function inBlocks(runs: BothRuns<Run>, section: Section, blocks: BothRuns<Block[]>): RunDifference | 'same' {
  const at = firstMismatch(blocks.a, blocks.b);
  if (at < 0) return 'same';
  const { a, b } = both((name) => blocks[name][at]);
  const place = placeOf(runs, { a, b });
  if (section !== 'tools' && (!a || !b)) {
    const index = section === 'messages' ? ((a ?? b)?.index ?? 0) : at;
    return { section, index, message: describeRunChange({ kind: 'longer', run: a ? 'a' : 'b', section, index }), ...place };
  }
  const textOf = (block: Block): string => contentOf(runs[blocks.a.includes(block) ? 'a' : 'b'], block).text;
  const difference = sectionDifference(section, blocks.a, blocks.b, textOf);
  if (!difference || difference.kind === 'settings') return 'same';
  const found = { section, index: difference.index, message: describeDifference(difference), ...place };
  // To point at a character helps only where the two are the same kind of thing.
  if (section === 'messages' && a && b && labelOf(a) !== labelOf(b))
    return { ...found, message: describeRunChange({ kind: 'other-block', index: difference.index }) };
  if (difference.kind !== 'text') return found;
  return { ...found, suspect: difference.suspect, quotes: { a: difference.quote.before, b: difference.quote.after } };
}

/** A compaction may keep some calls. */
function distinctCalls(blocks: readonly Block[]): Block[] {
  const calls = blocks.filter(({ part }) => part.kind === 'call');
  return [...new Map(calls.map((block) => [block.message.parts[block.at], block])).values()];
}

/** A model words the same step differently each time, so its calls show better where two runs part. */
function inCalls(runs: BothRuns<Run>, calls: BothRuns<Block[]>): Outcome {
  const index = firstMismatch(calls.a, calls.b);
  if (index < 0) return 'same';
  const blocks = both((name) => calls[name][index]);
  const only = blocks.a && blocks.b ? undefined : blocks.a ? 'a' : 'b';
  return {
    section: 'calls',
    index,
    message: describeRunChange({ kind: 'calls', equal: index, only }),
    ...placeInText(runs, blocks),
  };
}

/** Long texts may differ only far from their start. */
function placeInText(runs: BothRuns<Run>, blocks: BothRuns<Block | undefined>): Pick<RunDifference, 'lines' | 'quotes'> {
  const { a, b } = blocks;
  const place = placeOf(runs, blocks);
  const inText =
    a && b && sectionDifference('messages', [a], [b], (block) => contentOf(block === a ? runs.a : runs.b, block).text);
  if (!a || !b || inText?.kind !== 'text' || labelOf(a) !== labelOf(b)) return place;
  return { ...place, quotes: { a: `${labelOf(a)}: ${inText.quote.before}`, b: `${labelOf(b)}: ${inText.quote.after}` } };
}

function placeOf(runs: BothRuns<Run>, blocks: BothRuns<Block | undefined>): Pick<RunDifference, 'lines' | 'quotes'> {
  return {
    lines: both((name) => (blocks[name] && refOfPart(blocks[name].message, blocks[name].at)?.line) ?? null),
    quotes: both((name) =>
      blocks[name] ? oneLine(`${labelOf(blocks[name])}: ${contentOf(runs[name], blocks[name]).text}`, QUOTED) : null,
    ),
  };
}

function labelOf({ section, message, part: { kind, name = '?', isError } }: Block): string {
  if (kind === 'definition' || kind === 'call') return name;
  if (isError) return 'failed result';
  return kind !== 'text' ? kind : section === 'messages' ? speakerOf(message) : 'system';
}
