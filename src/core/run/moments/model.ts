import type { PartAt } from '../findings/model';

export type MomentKind = 'destructive' | 'unverified' | 'corrected' | 'stuck' | 'undone';

/** One of the few places where a run went wrong. */
export interface Moment {
  kind: MomentKind;
  line: number;
  /** What happened, as a sentence. */
  message: string;
  thread: number;
  /** In the order of the run. */
  evidence: { line: number; label: string; quote: string }[];
  /** Of the prompt that began the work which led to it. */
  fromLine: number;
  /** The last request before it, if the file records one. */
  request: number | null;
}

export interface Evidence {
  at: PartAt;
  label: string;
  /** Whole: it is shortened when the moment is made. */
  text: string;
  /** The call that a result answers, if the sentence names it. */
  source?: PartAt;
}

/** Most serious first. */
export const SEVERITIES = [
  'lost-work',
  'false-claim',
  'skipped-check',
  'still-wrong',
  'stuck',
  'fault',
  'objection',
  'dismissed-failure',
  'discarded',
  'redirection',
  'review',
  'undone',
  'rewritten-history',
] as const;

/** What a rule found. */
export interface MomentMatch {
  kind: MomentKind;
  severity: (typeof SEVERITIES)[number];
  message: string;
  at: PartAt;
  from: PartAt;
  evidence: Evidence[];
}
