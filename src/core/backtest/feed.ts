import { arrivalsOf } from '../cache/forecast';
import type { SizedRequest } from '../cache/sized-requests';
import { profileOf } from '../providers/profile';
import { estimateItem } from '../tokens/estimate';
import type { Item } from '../tokens/item';
import type { Simulation } from './simulation';

/** Hands the simulations each message as it came in, leaving out what the client's own compactions did. */
export class Feed {
  preambleTokens = 0;
  /** For each item of the recorded prompt, its number in the order of arrival. */
  private numbers: number[] = [];
  private arrived = 0;
  private recordedPreamble = 0;

  constructor(private readonly simulations: Simulation[]) {}

  advance({ forecast, items, itemTokens, preambleTokens, shared, drift }: SizedRequest): void {
    const { request, change } = forecast;
    if (change === 'compaction') {
      // The replays never had this compaction: its summary is nothing new to them, but what it replaced unsent is.
      const { counting } = profileOf(request.model, request.setup.shape);
      for (const message of arrivalsOf(forecast)) this.hand(estimateItem(message, 0, counting));
      this.numbers = items.map(() => this.arrived);
    } else {
      const [cut] = this.numbers.splice(shared);
      if (cut !== undefined) for (const simulation of this.simulations) simulation.rewindTo(shared === 0 ? 0 : cut);
      for (const item of items.slice(shared)) this.numbers.push(this.hand(item));
      this.preambleTokens =
        shared === 0 ? preambleTokens : Math.max(0, this.preambleTokens + preambleTokens - this.recordedPreamble);
      if (drift !== 0) for (const simulation of this.simulations) simulation.drift(drift, itemTokens);
    }
    this.recordedPreamble = preambleTokens;
  }

  private hand(item: Item): number {
    const numbered = { ...item, index: this.arrived++ };
    for (const simulation of this.simulations) simulation.append(numbered);
    return numbered.index;
  }
}
