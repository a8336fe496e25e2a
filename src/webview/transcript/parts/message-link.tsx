import type { ComponentChildren, JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { Navigation } from '../navigation';

export function MessageLink({
  index,
  part,
  expand,
  children,
}: {
  index: number;
  part?: number;
  expand?: boolean;
  children?: ComponentChildren;
}): JSX.Element {
  const { reveal } = useContext(Navigation);
  return (
    <button class="link" title={`Go to message #${index}`} onClick={() => reveal({ index, part, expand, focus: expand })}>
      {children ?? `#${index}`}
    </button>
  );
}

/** Makes each `#12` in one of our own sentences a link. */
export function withLinks(sentence: string): ComponentChildren {
  return sentence.split(/#(\d+)/).map((piece, at) => (at % 2 === 0 ? piece : <MessageLink key={at} index={Number(piece)} />));
}
