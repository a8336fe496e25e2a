import type { JSX } from 'preact';
import { literalPattern } from '../../../core/text/pattern';

const MOST_MARKS = 300;

export function Highlighted({ text, query }: { text: string; query: string }): JSX.Element {
  const pieces: (string | JSX.Element)[] = [];
  let end = 0;
  for (const { index, 0: match } of query === '' ? [] : text.matchAll(literalPattern(query, 'g'))) {
    if (pieces.push(text.slice(end, index), <mark>{match}</mark>) > 2 * MOST_MARKS)
      return <>{[...pieces, text.slice(index + match.length)]}</>;
    end = index + match.length;
  }
  return <>{[...pieces, text.slice(end)]}</>;
}
