import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { memorySource } from '../../src/core/base/bytes/bytes';
import { PLANNERS } from '../../src/core/plan/planners/list';
import { readTranscript } from '../../src/core/read/formats/read';
import { describeBudget } from '../../src/core/words/budget';
import { describePinConflicts } from '../../src/core/words/pins';
import type { RemoteCall } from '../../src/service/rpc';
import { PlanEditor, type PlanningApi } from '../../src/service/transcript/host/plan-editor';
import { SelectionStore } from '../../src/service/transcript/host/selection-store';
import { type PlanChange, suffixFor } from '../../src/service/transcript/selection';
import type { ProposalQuery } from '../../src/service/transcript/worker/plan/proposals';
import type { StoredState } from '../../src/service/transcript/stored-selection';
import { session, sessionLine, toolLoop } from '../support/bodies';
import { describeCorpus } from '../support/corpus';
import { example, selectionWith, shown } from './support';

async function editing(content: string | object) {
  const { service, view: first } = await shown(content);
  const store = new SelectionStore(undefined);
  const call = (async (method: keyof PlanningApi, params: never) => service[method](params)) as RemoteCall<PlanningApi>;
  const view = () => service.show(store.selection);
  const conflict = async () => describePinConflicts((await view()).pinConflicts);
  const changed = async () => {
    await view();
    return (await service.rows({ filter: { changed: true }, from: 0, count: 1000 })).rows.map(({ index }) => index);
  };
  return { service, store, plans: new PlanEditor(store, call), tokens: first.tokens, view, conflict, changed };
}

describe('pins', () => {
  const proposals = PLANNERS.map(({ id }): [string, Omit<ProposalQuery, 'tokens'>] => [id, { planner: id }]);
  proposals.push(
    ['a plan from the comparison', { planner: 'cascade', asBudget: true }],
    ['a point of the chart', { planner: 'latest', from: 2 }],
  );
  for (const [name, proposal] of proposals)
    it(`make ${name} plan again, around them`, async () => {
      const { plans, tokens, conflict, changed } = await editing(toolLoop(8));
      await plans.propose({ ...proposal, tokens: Math.round(tokens * 0.75) });
      const pin = (await changed()).at(-1) ?? assert.fail('nothing was cut');
      await plans.edit({ togglePins: [pin] });
      const after = await changed();
      assert.ok(after.length > 0 && !after.includes(pin), after.join());
      assert.equal(await conflict(), undefined);
    });

  it('are named where a loaded plan changes them, can be spared, and outlast a drop made by hand', async () => {
    const { plans, conflict, changed } = await editing(toolLoop(4));
    await plans.load('[{"Excerpt":{"msg_idx":[4,6]}}]', 'the clipboard');
    await plans.edit({ togglePins: [1, 6] });
    assert.equal(await conflict(), 'The plan shortens #6, though it is pinned.');
    await plans.edit({ add: { kind: 'DropOldest', upTo: 5 } });
    assert.equal(await conflict(), 'The plan shortens #6, though it is pinned.');
    await plans.edit({ spare: [6] });
    assert.deepEqual([await conflict(), await changed()], [undefined, [2, 3, 4]]);
  });

  it('are named where an edit voids their thinking', async () => {
    const body = toolLoop(2, { model: 'claude-opus-5-5' });
    (body.messages[3]!.content as object[]).unshift({ type: 'thinking', thinking: 'Hm.', signature: 'signed' });
    const { plans, conflict } = await editing(body);
    await plans.edit({ add: { kind: 'Excerpt', indices: [2] } });
    await plans.edit({ togglePins: [3] });
    assert.equal(await conflict(), 'The plan removes the thinking of #3, though it is pinned.');
  });
});

describe('a change from a page that has not been sent the last one', () => {
  const [a, b, c] = [2, 4, 6].map((index) => ({ kind: 'Excerpt' as const, indices: [index] }));
  const [seenA, seenB] = [a, b].map((step, at) => ({ step, at, among: 2 }));
  const cases: [string, PlanChange[], object[]][] = [
    ['keeps a step that was just added', [{ add: c }, { seen: seenA, set: { off: true } }], [{ ...a, off: true }, b, c]],
    ['keeps it when another is moved', [{ add: c }, { seen: seenB, moveBy: -1 }], [b, a, c]],
    [
      'finds a step that has moved up',
      [
        { seen: seenA, remove: true },
        { seen: seenB, set: { off: true } },
      ],
      [{ ...b, off: true }],
    ],
    [
      'removes one step at a double click',
      [
        { seen: seenA, remove: true },
        { seen: seenA, remove: true },
      ],
      [b],
    ],
    [
      'removes a step that was just edited',
      [
        { seen: seenA, set: { indices: [6] } },
        { seen: seenA, remove: true },
      ],
      [b],
    ],
    [
      'keeps what was typed into the field before',
      [
        { seen: seenA, set: { indices: [6] } },
        { seen: seenA, set: { limit: 9 } },
      ],
      [{ ...c, limit: 9 }, b],
    ],
    [
      'moves no step past the start',
      [
        { seen: seenB, moveBy: -1 },
        { seen: seenB, moveBy: -1 },
      ],
      [b, a],
    ],
  ];
  for (const [title, changes, expected] of cases)
    it(title, async () => {
      const { plans, store } = await editing(toolLoop(3));
      for (const change of [{ add: a }, { add: b }, ...changes]) await plans.edit(change);
      assert.deepEqual(store.selection.draft, expected);
    });
});

describeCorpus('pins in a real session', (corpus) => {
  it('keep #60 of microcompaction.jsonl whole under every planner', async () => {
    const { plans, tokens, changed } = await editing(readFileSync(corpus('samples/claude-code/microcompaction.jsonl'), 'utf8'));
    for (const { id } of PLANNERS) {
      await plans.propose({ planner: id, tokens: Math.round(tokens * 0.6), asBudget: true }, []);
      await plans.edit({ togglePins: [60] });
      assert.ok(!(await changed()).includes(60), id);
    }
  });
});

describe('a plan on a history that the agent replaces', () => {
  const boundary = { type: 'system', subtype: 'compact_boundary', uuid: 'b', parentUuid: null, logicalParentUuid: 'u29' };
  const compacted = `${session(30)}${JSON.stringify(boundary)}\n${sessionLine(30, 'So far.', { parentUuid: 'b', isCompactSummary: true })}`;

  async function followed(change: PlanChange, later: string) {
    const open = await editing(session(30));
    await open.plans.edit(change);
    open.service.update({ transcript: readTranscript(memorySource(Buffer.from(later))) });
    await open.plans.checkAim();
    return open;
  }

  it('is set aside at a compaction, and can be shown on the history that it was made for', async () => {
    const { store, view } = await followed({ add: { kind: 'Snip', indices: [20], limit: 0 } }, compacted);
    const live = await view();
    assert.deepEqual([live.planError, live.lanes, store.lostAim?.compacted], [undefined, [], true]);
    store.choose({ history: store.lostAim?.history });
    const earlier = await view();
    assert.deepEqual([earlier.messages, earlier.preview.firstChange, store.storedPlan({ thread: 0 }).draft], [30, 20, []]);
  });

  it('takes its pins along, which would else hold other messages', async () => {
    const { store } = await followed({ togglePins: [0] }, compacted);
    assert.deepEqual([store.selection.pins, store.storedPlan().pins], [[], [0]]);
  });

  it('stays while the history only grows', async () => {
    const { store, view } = await followed({ add: { kind: 'Snip', indices: [20], limit: 0 } }, session(34));
    assert.deepEqual([store.lostAim, (await view()).preview.firstChange], [undefined, 20]);
  });
});

describe('a plan for an earlier history', () => {
  it('is saved under another name than the one that is watched', () => {
    const histories = [
      { thread: 0 },
      { thread: 0, at: 0 },
      { thread: 2 },
      { thread: 0, conversation: 0, at: 38 },
      { thread: 0, branch: '77/0' },
    ];
    assert.deepEqual(histories.map(suffixFor), ['', '.request-0', '.thread-2', '.conversation-0.request-38', '.branch-770']);
  });
});

describe('a budget that is out of reach', () => {
  it('is answered with the size that was reached, and what that consists of', async () => {
    const { plans, view } = await editing(toolLoop(5));
    const reached = async (pins: number[]) => {
      await plans.propose({ planner: 'latest', tokens: 10 }, pins);
      const { remainder, preview } = await view();
      const { preamble, recent, pinned, words, summary, other } = remainder;
      assert.equal(preamble + recent.tokens + pinned.tokens + words + summary + other, preview.tokensAfter);
      return describeBudget(10, false, remainder);
    };
    assert.match(await reached([]), /result is about [\d,]+, with .*for the system prompt and tools/);
    assert.match(await reached([2]), /[\d,]+ for 1 pinned message/);
  });
});

describe('a plan from a point of the chart', () => {
  it('has its own size as the budget', async () => {
    const { plans, store, view } = await editing(toolLoop(5));
    await plans.propose({ planner: 'latest', tokens: 1, from: 4 });
    const { origin } = store.planOf();
    assert.equal(origin.kind === 'adopted' && origin.budget, (await view()).preview.tokensAfter);
  });
});

describe('an export', () => {
  const draft = [{ kind: 'Excerpt' as const, indices: [6] }];

  it('of a session says what size it will show, and why', async () => {
    const { service } = await shown(example('session.transcript.jsonl'), { draft });
    const { text, sizeNote = '' } = await service.compacted(false);
    assert.ok(sizeNote.startsWith(`It will show ${(await shown(text)).view.tokens.toLocaleString('en-US')} tokens`), sizeNote);
    assert.match(sizeNote, /lacks the [\d,]+ tokens of system prompt and tools/);
  });

  it('of a whole request has the size of its preview', async () => {
    assert.equal((await (await shown(toolLoop(3), { draft })).service.compacted(false)).sizeNote, undefined);
  });
});

describe('a session whose cache has expired', () => {
  const written = (minutesAgo: number): string => {
    const timestamp = new Date(Date.now() - minutesAgo * 60_000).toISOString();
    return [0, 1, 2, 3].map((turn) => sessionLine(turn, 'text', { timestamp })).join('');
  };

  it('is priced cold, unless the user says otherwise', async () => {
    const views = await Promise.all([1, 6, 2000].map(async (minutes) => (await shown(written(minutes))).view));
    assert.deepEqual(
      views.map(({ cold }) => cold),
      [false, true, true],
    );
    assert.deepEqual(
      views.map(({ preview }) => preview.cachedTokens > 0),
      [true, false, false],
    );
    const { service, view } = await shown(written(6));
    assert.equal((await service.show(selectionWith({ warmDespite: view.expiry?.at }))).cold, false);
  });
});

describe('a stored selection', () => {
  const rewound = session(4) + sessionLine(2, 'another way', { uuid: 'v2' });
  const plan = (basis: number) => ({
    draft: [{ kind: 'Snip', indices: [1], limit: 1 }],
    pins: [],
    origin: { kind: 'edited' },
    basis,
  });
  const old = {
    version: 1,
    history: { thread: 0, branch: 4 },
    cold: false,
    keepThinking: false,
    plans: { '0 branch 4': plan(2), '0': plan(9) },
  } as StoredState;

  it('of version 1 keeps its branch and its plans, and then survives a shift of lines', async () => {
    const store = new SelectionStore((await shown(rewound)).service.upgrade(new SelectionStore(old).stored));
    const { view } = await shown(`\n\n${rewound}`, store.selection);
    assert.deepEqual([view.messages, view.lanes.length, view.basis], [4, 1, store.planOf().basis]);
  });

  it('of version 1 still shows which plan was made for other messages', async () => {
    const store = new SelectionStore((await shown(rewound)).service.upgrade(old));
    store.choose({ history: { thread: 0 } });
    assert.notEqual((await shown(rewound, store.selection)).view.basis, store.planOf().basis);
  });
});
