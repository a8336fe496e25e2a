import assert from 'node:assert/strict';
import fc from 'fast-check';
import { findBytes } from '../../../src/core/base/bytes/bytes';

describe('findBytes', () => {
  it("agrees with Node's own search", () => {
    const bytes = (minLength: number, maxLength: number) => fc.uint8Array({ min: 0, max: 2, minLength, maxLength });
    fc.assert(
      fc.property(bytes(0, 60), bytes(1, 4), fc.nat(12), (all, sought, from) =>
        assert.equal(findBytes(all, sought, from), Buffer.from(all).indexOf(sought, from)),
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});
