// In the text of a .env file any value may be a secret, whatever its name.
import { tryParse } from '../../base/json/value';
import { withoutEscapes } from '../../base/text/escapes';
import type { Secret } from './rules';
import { listTexts } from './secrets';
import { isCode, isPlaceholder, looksGenerated, looksRandom } from './values';

const QUOTED = `(?<=")(?:[^"\\\\]|\\\\.){1,4000}(?=")|(?<=')[^']{1,4000}(?=')`;
/** A line may follow a file's name, a line number, a diff's sign or a comment's. */
const LINE = new RegExp(
  `^(?:[\\w./-]+:)?[ \\t\\d→|:+-]*(?:# ?(?=[A-Z_\\d]+=))?(?:export )?([A-Za-z_]\\w* ?= ?["']?)(${QUOTED}|(?![\\s"'])[^\\n]*?\\S(?=\\s+#|\\s*$)|[^\\s"']+)`,
  'gm',
);
/** In a command, a sentence or the output of another program. */
const ASSIGNMENT = new RegExp(`(\\b[A-Z][A-Z\\d_]*=["']?)(${QUOTED}|(?!\\.\\*)(?:(?!\\\\n)[^\\s"'\`<])+)`, 'g');
const STARTS_LINE = /(?:^|[\n>→\t:+-]|export )$/;
/** Such a value also names the run's own model or project. */
const PUBLIC_SETTING = /(?:MODEL|MODEL_ID|REGION|VERSION|NAME)\W+$/i;

export interface EnvValue {
  secret: Secret;
  /** Only a value that looks random is masked everywhere. */
  onlyInPlace: boolean;
}

/** With `isWhole` the text is that of the file. Else it names the file, and may hold code as well as some of its lines. */
export function findEnvValues(source: string, isWhole: boolean): EnvValue[] {
  const texts = listTexts((/^\s*[[{]/.test(source) && tryParse(source)) || source).map(withoutEscapes);
  return texts.flatMap((text) =>
    [...text.matchAll(isWhole ? LINE : ASSIGNMENT)].flatMap(({ 1: lead = '', 2: value = '', index }) => {
      const isLine = isWhole || STARTS_LINE.test(text.slice(Math.max(0, index - 8), index));
      if (isPlaceholder(value) && !/^[[{]"/.test(value)) return [];
      if (/^\d{1,5}$/.test(value) || !(isLine || (looksRandom(value) && !isCode(value)))) return [];
      const isPublic = PUBLIC_SETTING.test(lead) || /^https?:\/\/[^/]*\/?$/.test(value);
      // A value of several lines, or one with JSON or a command's delimiter in it, is also shown in parts.
      const parts = (value.match(/[\w+=-]{12,}/g) ?? []).filter((part) => part !== value && looksGenerated(part));
      return [value, ...(isPublic ? [] : parts)].map((each): EnvValue => ({
        secret: { kind: '.env value', value: each, lead },
        onlyInPlace: isPublic || !looksRandom(each),
      }));
    }),
  );
}
