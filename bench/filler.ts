import type { Random } from './random';

const WORDS = (
  'the a of to in and is that for it with as this on not be are when if so then each every only now next request ' +
  'response retry queue worker cache token budget handler config schema parser buffer stream index offset timeout ' +
  'invoice order account session payload cursor batch result error test build check change value field record line'
).split(' ');
const POOL_CHARS = 1 << 20;
const ID_LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz123456789';

/** Made-up text of any length. It is cut from pools, as writing a gigabyte word by word would take minutes. */
export class Filler {
  private readonly prosePool: string;
  private readonly codePool: string;
  private readonly noisePool: string;

  constructor(private readonly random: Random) {
    const word = (): string => random.pick(WORDS);
    const sentence = (): string =>
      `The ${Array.from({ length: random.size(5, 25) }, word).join(' ')}${random.chance(0.05) ? ` — \`${word()}\`` : ''}.`;
    const statements = [
      () => `export function ${word()}_${word()}(${word()}: string): number {`,
      () => `  const ${word()} = await ${word()}.${word()}("${word()}", ${random.below(5000)});`,
      () => `  if (!${word()}.${word()}) throw new Error("${word()} ${word()} ${word()}");`,
      () => `  // ${sentence().replace('—', '-')}`,
      () => `\treturn { ${word()}: ${word()}[${random.below(9)}], ${word()}: '\\n' };\n}\n`,
    ];
    this.prosePool = pool(() => sentence() + (random.chance(0.2) ? '\n\n' : ' '));
    this.codePool = pool(() => `${random.pick(statements)()}\n`);
    this.noisePool = pool(() => this.id('', 64));
  }

  prose(length: number): string {
    return this.cut(this.prosePool, length);
  }

  code(length: number): string {
    return this.cut(this.codePool, length);
  }

  /** Stands for a signature, or for an image's data. */
  base64(length: number): string {
    return this.cut(this.noisePool, length - (length % 4));
  }

  path(): string {
    return `src/${this.random.pick(WORDS)}/${this.random.pick(WORDS)}.ts`;
  }

  id(prefix: string, length = 22): string {
    let id = prefix;
    for (let at = 0; at < length; at++) id += ID_LETTERS[this.random.below(ID_LETTERS.length)];
    return id;
  }

  uuid(): string {
    const four = (): string => (0x10000 + this.random.below(0x10000)).toString(16).slice(1);
    return `${four()}${four()}-${four()}-4${four().slice(1)}-a${four().slice(1)}-${four()}${four()}${four()}`;
  }

  private cut(from: string, length: number): string {
    const whole = from.repeat(Math.floor(length / from.length));
    const start = this.random.below(from.length - (length - whole.length));
    return whole + from.slice(start, start + length - whole.length);
  }
}

function pool(piece: () => string): string {
  const pieces: string[] = [];
  for (let length = 0; length < POOL_CHARS; length += pieces.at(-1)?.length ?? 0) pieces.push(piece());
  return pieces.join('');
}
