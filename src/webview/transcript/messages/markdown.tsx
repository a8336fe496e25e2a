// Markdown becomes elements by way of its tokens, never of HTML. Links and images stay words, and load nothing.
import { Lexer, type MarkedToken, type Token } from 'marked';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Code } from './code';

/** The lexer takes quadratic time or deep recursion on a long run of delimiters, which prose never has. */
const MOST_CHARACTERS = 40_000;
const MOST_DELIMITERS_IN_A_PARAGRAPH = 600;
const DEEP_NESTING = /^(?:[ \t]*(?:[>*+-]|\d+[.)])){12}|^[ \t]{100}/m;

export function Markdown({ text }: { text: string }): JSX.Element {
  return useMemo(() => {
    const tokens = lex(text);
    return tokens ? <div class="markdown">{draw(tokens)}</div> : <pre>{text}</pre>;
  }, [text]);
}

function lex(text: string): Token[] | undefined {
  const crowded = (paragraph: string): boolean => paragraph.split(/[*_~`[<(]/).length > MOST_DELIMITERS_IN_A_PARAGRAPH;
  if (text.length > MOST_CHARACTERS || DEEP_NESTING.test(text) || text.split('\n\n').some(crowded)) return undefined;
  try {
    return new Lexer({ gfm: true, breaks: true }).lex(text);
  } catch {
    return undefined;
  }
}

function draw(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(drawToken);
}

function drawToken(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
      return null;
    case 'paragraph':
      return <p>{draw(token.tokens)}</p>;
    case 'heading':
      return <p class="heading">{draw(token.tokens)}</p>;
    case 'blockquote':
      return <blockquote>{draw(token.tokens)}</blockquote>;
    case 'code':
      return <Code text={token.text} language={token.lang} />;
    case 'hr':
      return <hr />;
    case 'list': {
      const items = token.items.map((item, at) => <li key={at}>{draw(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'table':
      return (
        <table>
          {[token.header, ...token.rows].map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, at) =>
                row === 0 && cell.text ? <th key={at}>{draw(cell.tokens)}</th> : <td key={at}>{draw(cell.tokens)}</td>,
              )}
            </tr>
          ))}
        </table>
      );
    case 'strong':
      return <strong>{draw(token.tokens)}</strong>;
    case 'em':
      return <em>{draw(token.tokens)}</em>;
    case 'del':
      return <del>{draw(token.tokens)}</del>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'br':
      return <br />;
    case 'link':
      return token.raw.startsWith('[') ? [draw(token.tokens), <span class="muted"> ({token.href})</span>] : token.raw;
    case 'escape':
      return token.text;
    case 'text':
      return token.tokens ? draw(token.tokens) : token.raw;
    case 'html':
      return token.block ? <p class="verbatim">{token.raw.trimEnd()}</p> : token.raw;
    default:
      return token.raw;
  }
}
