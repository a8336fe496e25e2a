import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { VerdictFact } from '../../../core/words/verdict-line';

/** Facts on one line. While they do not fit, one after the other takes its short form, from the last to the first. */
export function FactLine({ facts }: { facts: VerdictFact[] }): JSX.Element {
  const line = useRef<HTMLSpanElement>(null);
  const [width, setWidth] = useState(0);
  const [fit, setFit] = useState({ key: '', shortened: 0 });
  const key = `${width} ${facts.map(({ text }) => text).join()}`;
  const shortened = fit.key === key ? fit.shortened : 0;

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (line.current?.parentElement) observer.observe(line.current.parentElement);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const [first, last] = [line.current?.firstElementChild, line.current?.lastElementChild].map((fact) =>
      fact?.getBoundingClientRect(),
    );
    if (first && last && last.top >= first.bottom - 1 && shortened < facts.length) setFit({ key, shortened: shortened + 1 });
  }, [key, shortened]);

  return (
    <span ref={line}>
      {facts.map(({ text, short = text, tone = '', title }, at) => (
        <>
          {at > 0 && <span class="muted">{'\u00a0· '}</span>}
          <span class={`fact ${tone}`} title={title}>
            {at < facts.length - shortened ? text : short}
          </span>
        </>
      ))}
    </span>
  );
}
