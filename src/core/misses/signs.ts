// A session's log lacks the system prompt and the tools, but it shows events after which they often differ.
import type { Forecast } from '../cache/forecast';
import type { ClientEvent } from '../transcript/events';
import type { Cause, Evidence, Sign } from './cause';

/** The sign that is most often followed by a miss comes first. */
const CAUSE_OF: [Sign['kind'], Cause][] = [
  ['resume', 'resumed'],
  ['exit', 'resumed'],
  ['version', 'client-updated'],
  ['thinking', 'settings-changed'],
  ['tools-loaded', 'tools-changed'],
  ['shrank', 'prompt-shrank'],
  ['command', 'command-run'],
  ['skill', 'skill-loaded'],
];

export function signEvidence({ request, loadedTools, shrankBy }: Forecast): Evidence[] {
  const signs = (request.events ?? []).flatMap((event) => signOf(event) ?? []);
  if (loadedTools) signs.push({ kind: 'tools-loaded' });
  if (shrankBy > 0) signs.push({ kind: 'shrank', tokens: shrankBy });
  const found = CAUSE_OF.flatMap(([kind, cause]): Evidence[] => {
    const fact = signs.findLast((sign) => sign.kind === kind);
    return fact ? [{ cause, basis: 'inferred', fact }] : [];
  });
  // The way out of a session says nothing more once the way back in is on record.
  return found.filter(({ fact }) => fact.kind !== 'exit' || found[0]?.fact === fact);
}

function signOf(event: ClientEvent): Sign | undefined {
  switch (event.kind) {
    case 'resume':
    case 'skill':
      return event;
    case 'command':
      return event.name === '/exit' ? { kind: 'exit' } : event;
    case 'version':
    case 'thinking':
      return { kind: event.kind, before: event.from, after: event.to };
    default:
      return undefined;
  }
}
