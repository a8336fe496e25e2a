import { type DecodedKey, retriedKey } from './decode';
import { PHASE_NAMES } from './words';
import type { Checkpoint, FailedStep, StoredPrompt } from './model';
import { PIPELINE_PHASES, sectionOf } from './order';
import { keysAtPosition } from './position';

export type Grouping = 'iteration' | 'phase';

export interface OutlineKey {
  prompt: StoredPrompt;
  /** The run stood at this key, or may have. */
  current: boolean;
  retries: OutlineKey[];
}

export interface OutlineGroup {
  title: string;
  keys: OutlineKey[];
  failures: FailedStep[];
}

/** A group's title, and its rank among the groups. */
type Heading = readonly [title: string, section: number, number: number];

const APART = {
  conflict: ['Conflict resolution', 2, 0],
  legacy: ['Legacy keys', 3, 0],
  unknown: ['Unknown keys', 4, 0],
  steps: ['Other failed steps', 5, 0],
} as const satisfies Record<string, Heading>;

/** The keys and failed steps as a tree. Every word of `filter` must occur in a key; the base of a matching retry stays too. */
export function outline(checkpoint: Checkpoint, grouping: Grouping, filter = ''): OutlineGroup[] {
  const words = filter.toLowerCase().split(/\s+/);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const groups = new Map<string, { heading: Heading; group: OutlineGroup }>();
  const groupAt = (heading: Heading): OutlineGroup => {
    const [title] = heading;
    const found = groups.get(title) ?? { heading, group: { title, keys: [], failures: [] } };
    groups.set(title, found);
    return found.group;
  };

  for (const key of nestRetries(checkpoint)) {
    const retries = key.retries.filter((retry) => matches(retry.prompt.decoded.key));
    const { decoded } = key.prompt;
    if (retries.length > 0 || matches(decoded.key)) groupAt(keyHeading(decoded, grouping)).keys.push({ ...key, retries });
  }
  for (const step of checkpoint.failedSteps) {
    if (matches(['failed', step.phase, step.stepType, step.error].join(' ')))
      groupAt(stepHeading(step, grouping)).failures.push(step);
  }
  return [...groups.values()].sort(({ heading: a }, { heading: b }) => a[1] - b[1] || a[2] - b[2]).map(({ group }) => group);
}

/** A retry whose base is not stored stays at the top, in its place. */
function nestRetries(checkpoint: Checkpoint): Iterable<OutlineKey> {
  const atPosition = new Set(keysAtPosition(checkpoint));
  const top = new Map<string, OutlineKey>();
  for (const [text, prompt] of checkpoint.prompts) {
    const key = { prompt, current: atPosition.has(text), retries: [] };
    const base = retriedKey(prompt.decoded);
    const parent = base === undefined ? undefined : top.get(base);
    if (parent) parent.retries.push(key);
    else top.set(text, key);
  }
  return top.values();
}

function keyHeading(key: DecodedKey, grouping: Grouping): Heading {
  const section = sectionOf(key);
  if (section !== 'iteration' && section !== 'pass') return APART[section];
  return grouping === 'phase' ? phaseHeading(key.phase) : roundHeading(section === 'pass', key.iteration ?? key.pass ?? 0);
}

/** A step has one counter, which for a review or a fix is the pass. */
function stepHeading({ phase = '', iteration }: FailedStep, grouping: Grouping): Heading {
  const name = phase.toLowerCase();
  if (name.includes('rebase')) return APART.conflict;
  const known = PIPELINE_PHASES.find((candidate) => name.startsWith(candidate));
  if (grouping === 'phase') return known ? phaseHeading(known) : APART.steps;
  return iteration === undefined ? APART.steps : roundHeading(known === 'review' || known === 'fix', iteration);
}

function phaseHeading(phase: DecodedKey['phase']): Heading {
  return [PHASE_NAMES[phase], 0, PIPELINE_PHASES.indexOf(phase)];
}

function roundHeading(isPass: boolean, number: number): Heading {
  return isPass ? [`Pass ${number}`, 1, number] : [`Iteration ${number}`, 0, number];
}
