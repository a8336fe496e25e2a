import './body.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../../core/text/format';
import { literalPattern } from '../../../core/text/pattern';
import type { PartKind } from '../../../core/transcript/message';
import type { BodyPart, Clip } from '../../../service/transcript/body';
import { useAnswer } from '../../shared/use-answer';
import { call, tell } from '../connection';
import { MessageLink } from '../parts/message-link';
import { Highlighted } from './highlighted';
import { Markdown } from './markdown';

const KINDS: Record<PartKind, string> = {
  text: 'Text',
  thinking: 'Thinking',
  call: 'Call',
  result: 'Result',
  image: 'Image',
  definition: 'Tool',
  other: 'Other',
};

/** What a rewrite leaves where it cuts. */
const GAP = /\[… \d+ tokens omitted …\]/g;

interface Props {
  index: number;
  revision: number;
  display: { raw: boolean; query: string };
  /** The height to hold while the body is fetched, so that the list does not jump. */
  reserve: number;
}

export function MessageBody({ index, revision, display: { raw, query }, reserve }: Props): JSX.Element {
  const [whole, setWhole] = useState(false);
  const { value: body, error } = useAnswer(() => call('body', { index, raw, whole, query }), [revision, raw, whole, query]);
  if (error) return <p class="body bad">{error}</p>;
  if (!body) return <div style={{ height: `${Math.max(0, reserve)}px` }} />;
  const clipped =
    body.moreParts > 0 || body.parts.some(({ clip, rewritten }) => clip.before + clip.after + (rewritten?.clip.after ?? 0) > 0);
  return (
    <div class="body">
      {body.parts.map((part, at) => (
        <Part key={at} part={part} alone={body.parts.length === 1} index={index} raw={raw} query={query} />
      ))}
      {body.moreParts > 0 && <p class="muted">… {plural(body.moreParts, 'more part')}</p>}
      {(clipped || whole) && (
        <p class="strip">
          <button class="link" onClick={() => setWhole(!whole)}>
            {whole ? 'Show less' : 'Show all'}
          </button>
          {clipped && (
            <button class="link" onClick={() => tell('openText', { index })}>
              Open as a document
            </button>
          )}
        </p>
      )}
    </div>
  );
}

function Part({
  part,
  alone,
  index,
  raw,
  query,
}: {
  part: BodyPart;
  alone: boolean;
  index: number;
  raw: boolean;
  query: string;
}): JSX.Element {
  const { kind, name, id, tokens, notes, clip, pictures, partner, rewritten } = part;
  const prose = !raw && (kind === 'text' || kind === 'thinking');
  const content = (
    <>
      <Text clip={clip} prose={prose && rewritten === undefined} query={query} />
      {pictures.map(({ label, address }, at) =>
        address ? (
          <img key={at} src={address} alt={label} title={label} />
        ) : (
          <p key={at} class="muted">
            {label}
          </p>
        ),
      )}
    </>
  );
  return (
    <div class={`part ${kind}`}>
      {!(alone && kind === 'text' && notes.length === 0) && (
        <p class="part-head muted">
          <strong>
            {KINDS[kind]} {name}
          </strong>
          {[id, plural(tokens, 'token'), ...notes].filter(Boolean).map((fact) => ` · ${fact}`)}
          {partner !== undefined && partner !== index && (
            <>
              {' · '}
              <MessageLink index={partner} expand>
                {kind === 'call' ? 'result' : 'call'} in #{partner}
              </MessageLink>
            </>
          )}
        </p>
      )}
      {rewritten === undefined ? (
        content
      ) : (
        <div class="before-after">
          <div>
            <p class="part-head muted">Before · {plural(tokens, 'token')}</p>
            {content}
          </div>
          <div>
            <p class="part-head bad">After · {rewritten ? plural(rewritten.tokens, 'token') : 'removed'}</p>
            {rewritten && <Text clip={rewritten.clip} prose={false} query={GAP} />}
          </div>
        </div>
      )}
    </div>
  );
}

function Text({
  clip: { text, before, after },
  prose,
  query,
}: {
  clip: Clip;
  prose: boolean;
  query: string | RegExp;
}): JSX.Element | null {
  if (text === '') return null;
  // A match may run across markup, so a text that has one is shown as it is.
  const matches = typeof query === 'string' && query !== '' && literalPattern(query).test(text);
  return (
    <>
      {before > 0 && <p class="muted">… {formatCount(before)} characters before</p>}
      {prose && !matches ? (
        <Markdown text={text} />
      ) : (
        <pre>
          <Highlighted text={text} query={query} />
        </pre>
      )}
      {after > 0 && <p class="muted">… {formatCount(after)} more characters</p>}
    </>
  );
}
