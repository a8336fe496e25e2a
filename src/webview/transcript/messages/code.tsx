import './code.css';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { colouredLines, type Token } from './colouring';

/** As tools put it in front of each line of a file. */
const LINE_NUMBER = /^ *\d+(?:\t|→|: ?| ?\| ?)/;

export function Code({ text, language }: { text: string; language: string | undefined }): JSX.Element {
  return useMemo(() => {
    const lines = text.split('\n');
    const numbers = lines.map((line) => LINE_NUMBER.exec(line)?.[0] ?? '');
    const numbered = 2 * numbers.filter(Boolean).length > lines.length;
    const code = numbered ? lines.map((line, at) => line.slice(numbers[at]?.length)).join('\n') : text;
    return (
      <pre class="code">
        {colouredLines(code, language).map((tokens, at) => [
          at > 0 && '\n',
          numbered && numbers[at] && <span class="line-number">{numbers[at].replace(/\D/g, '')} </span>,
          drawTokens(tokens),
        ])}
      </pre>
    );
  }, [text, language]);
}

export function drawTokens(tokens: Token[] = []): ComponentChildren {
  return tokens.map(({ text, scope }) => (scope ? <span class={scope}>{text}</span> : text));
}
