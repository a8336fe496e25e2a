// Splits code into tokens for the theme to colour. They stay text: nothing here makes markup.
import bash from 'highlight.js/lib/languages/bash';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import diff from 'highlight.js/lib/languages/diff';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { createLowlight } from 'lowlight';

export interface Token {
  text: string;
  /** A class such as "hljs-string". */
  scope?: string;
}

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

const lowlight = createLowlight({
  ...{ bash, cpp, csharp, css, diff, go, ini, java, json, kotlin, php, python, ruby, rust, sql, swift, typescript, xml, yaml },
  arguments: () => ({ contains: [{ scope: 'attr', match: /^[\w-]+:(?= |$)/ }] }),
});
lowlight.registerAlias({
  typescript: ['js', 'jsx', 'mjs', 'cjs', 'javascript'],
  cpp: 'c',
  css: 'scss',
  json: 'jsonl',
  bash: 'shell',
});

/** Some grammars take quadratic time on text that is not code. */
const MOST_CHARACTERS = 20_000;
const LONG_LINE = /^.{500}/m;

export function languageOfFile(path: string | undefined): string | undefined {
  return path && /\.(\w+)$/.exec(path)?.[1];
}

/** The tokens of each line. A text in an unknown language has one for each. */
export function colouredLines(text: string, language = ''): Token[][] {
  const colours = lowlight.registered(language) && text.length <= MOST_CHARACTERS && !LONG_LINE.test(text);
  const lines: Token[][] = [[]];
  const add = (node: Node, scope?: string): void => {
    if (node.type === 'element') {
      const [own] = node.properties.className as string[];
      for (const child of node.children) add(child, own?.startsWith('hljs-') ? own : scope);
    } else if (node.type === 'text') {
      node.value.split('\n').forEach((piece, at) => {
        if (at > 0) lines.push([]);
        if (piece) lines.at(-1)?.push({ text: piece, scope });
      });
    }
  };
  for (const node of colours ? lowlight.highlight(language, text).children : [{ type: 'text', value: text } as const]) add(node);
  return lines;
}
