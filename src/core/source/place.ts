import { type ByteSource, columnOf, LF, type Span } from './bytes';

/** Where something stands in its file, from 1. The column is left out where the editor would not draw it. */
export interface SourcePlace {
  line: number;
  column?: number;
}

const DRAWN_COLUMNS = 9000;

export function placeInSource(source: ByteSource, { offset, line }: Pick<Span, 'offset' | 'line'>): SourcePlace {
  const start = Math.max(0, offset - DRAWN_COLUMNS);
  const bytes = source.read(start, offset - start);
  return start === 0 || bytes.includes(LF) ? { line, column: columnOf(bytes, bytes.length) } : { line };
}
