import type { JSX } from 'preact';
import { call } from './host';

export function Failure({ message }: { message: string }): JSX.Element {
  return (
    <div class="failure strip" role="alert">
      <p class="bad">{message}</p>
      <button onClick={() => void call('readAgain')}>Read again</button>
    </div>
  );
}
