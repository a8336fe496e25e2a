// Where two requests differ. The sentences quote no message text.
import type { Difference, Place, Suspect } from '../misses/difference';
import { listSome } from '../text/format';

const SUSPECTS: Record<Suspect, string> = {
  timestamp: 'a timestamp changed',
  id: 'an id changed',
  'key-order': 'the same keys are in another order',
  spacing: 'only its spacing changed',
};

export function describeDifference(difference: Difference): string {
  switch (difference.kind) {
    case 'settings':
      return `The setting ${difference.names.join(', ')} changed.`;
    case 'tool-set': {
      const listed = (['added', 'removed'] as const).filter((verb) => difference[verb].length > 0);
      const changes = listed.map((verb) => `${listSome(difference[verb], 5)} ${verb}`).join('; ');
      return `The tools differ from tool ${difference.index} on: ${changes || 'one is repeated'}.`;
    }
    case 'tool-order':
      return `The same tools are in another order from tool ${difference.index} on.`;
    case 'added':
    case 'removed':
      return `${nameOf(difference)} was ${difference.kind}.`;
    case 'call-id':
      return `${nameOf(difference)} differs in a call id.`;
    case 'attributes':
      return `${nameOf(difference)} differs in its role, kind or attachments.`;
    case 'text': {
      const { character, suspect } = difference;
      return `${nameOf(difference)} differs at character ${character}${suspect ? `: ${SUSPECTS[suspect]}` : ''}.`;
    }
  }
}

function nameOf({ section, index, tool }: Place): string {
  return { tools: `Tool ${index} (${tool ?? '?'})`, system: `System block ${index}`, messages: `Message #${index}` }[section];
}
