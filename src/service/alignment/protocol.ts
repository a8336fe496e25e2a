// What the alignment page may ask, and what it is told.
import * as v from 'valibot';
import type { Difference } from '../../core/alignment/difference';
import type { Findings } from '../../core/alignment/model';
import type { Warning } from '../../core/common/errors';
import type { SourcePlace } from '../../core/store/store';
import type { Role } from '../../core/transcript/message';
import type { Format } from '../../core/transcript/transcript';
import type { Schemas } from '../checked-answer';

export type SideName = 'stored' | 'replay';
export type BothSides<T> = Record<SideName, T>;

export interface AlignmentOverview {
  files: BothSides<{ format: Format; warnings: Warning[] }>;
  findings: Findings;
}

/** A stored and a replayed message side by side. An index may lie outside its list; that half is then empty. */
export type Pair = BothSides<number>;

export interface Cell {
  index: number;
  role: Role;
  summary: string;
  /** An estimate. */
  tokens: number;
}

export interface AlignedRow extends Partial<BothSides<Cell>> {
  equal: boolean;
  /** The first stored message that equals the replayed one. */
  storedAs?: number;
}

export interface AlignedBody {
  index: number;
  role: Role;
  place: SourcePlace;
  messageId?: string;
  parts: { label: string; text: string }[];
  /** Only its start is here. */
  cut: boolean;
}

export interface Detail extends Partial<BothSides<AlignedBody>> {
  equal: boolean;
  difference?: Difference;
}

/** Questions about two files that have been read. */
export interface Queries {
  rows(question: { first: Pair; count: number }): AlignedRow[];
  detail(pair: Pair): Detail;
}

export interface PageApi extends Queries {
  /** Their addresses are for the page to remember, so that it can be restored. */
  files(): BothSides<{ name: string; address: string }>;
  overview(): AlignmentOverview;
  swap(): void;
  readAgain(): void;
  showSource(place: { side: SideName } & SourcePlace): void;
}

/** The files have been swapped or are being read again, so every earlier answer is void. */
export type PageEvent = 'changed';

const INTEGER = v.pipe(v.number(), v.safeInteger());
const ORDINAL = v.pipe(INTEGER, v.minValue(1));
const PAIR = v.object({ stored: INTEGER, replay: INTEGER });

export const SCHEMAS: Schemas<PageApi> = {
  files: v.undefined(),
  overview: v.undefined(),
  swap: v.undefined(),
  readAgain: v.undefined(),
  rows: v.object({ first: PAIR, count: v.pipe(INTEGER, v.minValue(0), v.maxValue(1000)) }),
  detail: PAIR,
  showSource: v.object({ side: v.picklist(['stored', 'replay']), line: ORDINAL, column: v.optional(ORDINAL) }),
};
