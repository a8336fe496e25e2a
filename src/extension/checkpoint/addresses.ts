import * as v from 'valibot';
import * as vscode from 'vscode';
import { nameOf } from '../start-worker';

/** The scheme of our read-only documents. An address names all that its document shows, so nothing is kept beside it. */
export const SCHEME = 'transcript-lens-checkpoint';

const Address = v.variant('view', [
  v.object({ view: v.literal('formatted'), source: v.string() }),
  v.object({ view: v.literal('prompt'), source: v.string(), key: v.string() }),
  v.object({ view: v.literal('comparison'), source: v.string(), later: v.string() }),
]);
export type Address = v.InferOutput<typeof Address>;

/** One key of one checkpoint file: the argument of the key commands. */
export interface KeyRef {
  source: string;
  key: string;
}

function toUri(title: string, address: Address): vscode.Uri {
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${title}`,
    query: Buffer.from(JSON.stringify(address)).toString('base64url'),
  });
}

export function addressOf(uri: vscode.Uri): Address | undefined {
  if (uri.scheme !== SCHEME) return undefined;
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), Address), Buffer.from(uri.query, 'base64url').toString());
  return parsed.success ? parsed.output : undefined;
}

export function formattedUri(source: vscode.Uri): vscode.Uri {
  return toUri(`${nameOf(source).replace(/(\.json)?(\.gz)?$/i, '')} (formatted).json`, {
    view: 'formatted',
    source: source.toString(),
  });
}

export function promptUri({ source, key }: KeyRef): vscode.Uri {
  return toUri(`${keyTitle(key)}.stored-prompt`, { view: 'prompt', source, key });
}

export function comparisonUri(earlier: vscode.Uri, later: vscode.Uri): vscode.Uri {
  return toUri('Checkpoint comparison.diff', { view: 'comparison', source: earlier.toString(), later: later.toString() });
}

/** A key as part of a tab's title, where a slash would start a folder. */
export function keyTitle(key: string): string {
  return key.slice(0, 100).replace(/[^\p{L}\p{N}_ -]/gu, '_');
}

/** The file that a document shows: itself, or the source of a formatted view. */
export function sourceOf(uri: vscode.Uri): vscode.Uri | undefined {
  if (uri.scheme !== SCHEME) return uri;
  const address = addressOf(uri);
  return address?.view === 'formatted' ? vscode.Uri.parse(address.source) : undefined;
}
