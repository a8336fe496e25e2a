import assert from 'node:assert/strict';
import type { Part } from '../../src/core/transcript/message';
import { headlineOf } from '../../src/service/transcript/headline';

const result = (text: string, isError?: boolean): Part => ({ kind: 'result', text, isError, block: [] });
const call = (input: object): Part => ({ kind: 'call', name: 'spawn_agent', text: JSON.stringify(input), block: [] });

describe("a message's headline", () => {
  it('starts with the result that failed', () => {
    assert.equal(headlineOf([result('Updated'), result('No such file', true), result('Done')]), 'No such file · Updated · Done');
  });

  it("gives a subagent's task, and not its settings", () => {
    assert.equal(headlineOf([call({ agent_type: 'explorer', model: 'small', message: 'Review it' })]), 'Review it');
    assert.equal(headlineOf([call({ model: 'small' })]), '{"model":"small"}');
  });
});
