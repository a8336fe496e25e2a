import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { drawTokens } from './code';
import { colouredLines } from './colouring';

const CLASSES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'gap' };
const SIGNS: Record<string, string> = { '+': '+', '-': '−', '@': '⋯' };

/** Each line of `text` begins with its sign. */
export function Diff({ text, language }: { text: string; language: string | undefined }): JSX.Element {
  return useMemo(() => {
    const lines = text.split('\n');
    // Each side is coloured as a whole, since a string or a comment may span lines.
    const [before, after] = ['+', '-'].map((absent) =>
      colouredLines(
        lines.map((line) => (line.startsWith(absent) || line.startsWith('@') ? '' : line.slice(1))).join('\n'),
        language,
      ),
    );
    return (
      <pre class="code diff">
        {lines.map((line, at) => {
          const sign = line.charAt(0);
          return (
            <span key={at} class={`diff-line ${CLASSES[sign] ?? ''}`}>
              <span class="sign">{SIGNS[sign]}</span>
              <span>{sign === '@' ? line.slice(1) : drawTokens((sign === '-' ? before : after)?.[at])}</span>
            </span>
          );
        })}
      </pre>
    );
  }, [text, language]);
}
