import assert from 'node:assert/strict';
import fc from 'fast-check';
import { outline, type OutlineGroup, type OutlineKey } from '../../../src/core/stored/checkpoint/outline';
import { describeResume } from '../../../src/core/stored/checkpoint/replay-words';
import { keysAtPosition } from '../../../src/core/stored/checkpoint/position';
import { checkpointOf, SEED } from './support';

const IN_ORDER = [
  'planning_2',
  'planning_2_xsd_retry_2',
  'planning_2_xsd_retry_10',
  'development_2',
  'development_2_same_agent_retry_1',
  'development_2_continuation_0',
  'development_2_continuation_9',
  'development_2_continuation_9_xsd_retry_1',
  'development_2_continuation_10',
  'commit_message_attempt_iter2_9',
  'commit_message_attempt_iter2_10',
  'planning_10',
  'review_0',
  'fix_0',
  'review_1',
  'postrebase_conflict_resolution',
  'prerebase_conflict_resolution',
  'commit_message_attempt_1',
  'commit_message_attempt_1_xsd_retry_1',
  'commit_message_chain_attempt_1',
  'analysis_2',
  'analysis_10',
];

const draw = ({ prompt, retries }: OutlineKey): string =>
  prompt.decoded.key + retries.map((retry) => `(${draw(retry)})`).join('');
const drawn = (groups: OutlineGroup[]): string[] =>
  groups.map(
    ({ title, keys, failures }) => `${title}: ${[...keys.map(draw), ...failures.map(({ error }) => `!${error}`)].join(' ')}`,
  );

describe('pipeline order', () => {
  it('does not depend on the order in the file', () => {
    const shuffled = fc.shuffledSubarray(IN_ORDER, { minLength: IN_ORDER.length });
    fc.assert(
      fc.property(shuffled, (keys) => assert.deepEqual([...checkpointOf(keys).prompts.keys()], IN_ORDER)),
      SEED,
    );
  });
});

describe('the outline', () => {
  const failure = (phase: string, iteration: number, error: string): object => ({
    phase,
    iteration,
    outcome: { Failure: { error } },
  });
  const steps = [
    failure('Review', 0, 'crash'),
    failure('Development', 1, 'timeout'),
    { phase: 'Planning', outcome: { Success: {} } },
  ];
  const keys = [
    'x',
    'fix_0_xsd_retry_1',
    'planning_2',
    'planning_0_xsd_retry_1',
    'planning_0',
    'commit_message_attempt_1',
    'a_conflict_resolution',
  ];
  const checkpoint = checkpointOf(keys, { execution_history: { steps } });
  const apart = ['Conflict resolution: a_conflict_resolution', 'Legacy keys: commit_message_attempt_1', 'Unknown keys: x'];

  it('groups by iteration and pass, with retries nested and failed steps beside them', () => {
    assert.deepEqual(drawn(outline(checkpoint, 'iteration')), [
      'Iteration 0: planning_0(planning_0_xsd_retry_1)',
      'Iteration 1: !timeout',
      'Iteration 2: planning_2',
      'Pass 0: fix_0_xsd_retry_1 !crash',
      ...apart,
    ]);
  });

  it('groups by phase', () => {
    assert.deepEqual(drawn(outline(checkpoint, 'phase')), [
      'Planning: planning_0(planning_0_xsd_retry_1) planning_2',
      'Development: !timeout',
      'Review: !crash',
      'Fix: fix_0_xsd_retry_1',
      ...apart,
    ]);
  });

  it('filters by every word, and keeps the base of a matching retry', () => {
    assert.deepEqual(drawn(outline(checkpoint, 'iteration', 'XSD plan')), ['Iteration 0: planning_0(planning_0_xsd_retry_1)']);
    assert.deepEqual(drawn(outline(checkpoint, 'iteration', 'timeout')), ['Iteration 1: !timeout']);
  });
});

describe('where the run stood', () => {
  const marked = (phase: string): string[] => keysAtPosition(checkpointOf(IN_ORDER, { phase, iteration: 2, reviewer_pass: 0 }));

  it('marks the keys of that phase and round only', () => {
    assert.deepEqual(marked('Planning'), IN_ORDER.slice(0, 3));
    assert.deepEqual(marked('Development'), IN_ORDER.slice(3, 9));
    assert.deepEqual(marked('CommitMessage'), IN_ORDER.slice(9, 11));
    assert.deepEqual(marked('Review'), ['review_0', 'fix_0']);
    assert.deepEqual(marked('PreRebaseConflict'), ['prerebase_conflict_resolution']);
    assert.deepEqual(marked('Rebase'), ['postrebase_conflict_resolution', 'prerebase_conflict_resolution']);
    assert.deepEqual(marked('Complete'), []);
  });

  it('goes by the counters where the phase names no step', () => {
    for (const phase of ['Interrupted', 'AwaitingDevFix'])
      assert.deepEqual(marked(phase), [...IN_ORDER.slice(0, 11), 'review_0', 'fix_0']);
  });

  it('matches a rebase phase however it is spelled', () => {
    const key = 'pre-rebase_conflict_resolution';
    assert.deepEqual(keysAtPosition(checkpointOf([key], { phase: 'PreRebaseConflict' })), [key]);
  });
});

describe('describeResume', () => {
  const stood = (fields: object): string => describeResume(checkpointOf(IN_ORDER, { iteration: 7, ...fields }))!;

  it('names the key, if only one can be next', () => {
    for (const phase of ['Review', 'Interrupted', 'AwaitingDevFix'])
      assert.equal(stood({ phase, reviewer_pass: 1 }), 'The run stood at review_1.');
  });

  it('says that the file cannot tell among several', () => {
    assert.equal(stood({ phase: 'Review', reviewer_pass: 0 }), 'The file cannot tell which key is next: review_0, fix_0.');
    assert.match(stood({ phase: 'Interrupted' }), /^The file cannot tell which key is next: its phase names no step/);
  });

  it('says that no prompt is stored only for a step that has one', () => {
    assert.match(stood({ phase: 'Planning' }), /^No prompt is stored/);
    assert.match(stood({ phase: 'Complete' }), /^The run is complete/);
  });

  it('promises no replay from a version that cannot be resumed', () => {
    for (const version of [1, 4, undefined])
      assert.match(stood({ version, phase: 'Review', reviewer_pass: 1 }), /cannot be resumed/);
  });
});
