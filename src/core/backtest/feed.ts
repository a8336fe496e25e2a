import type { Run } from '../cache/runs';
import type { Item } from '../tokens/item';
import type { Source } from '../transcript/message';
import type { Simulation } from './simulation';

/** Hands the simulations each message as it came in, leaving out what the client's own compactions did. */
export class Feed {
  preambleTokens = 0;
  private items: Item[] = [];
  /** For each message of the recorded history that has been handed over: its first source, and its sequence number. */
  private fed: { source: Source | undefined; parts: number; sequence: number }[] = [];
  private sequence = 0;

  constructor(private readonly simulations: Simulation[]) {}

  startRun({ measured, requests: [first] }: Run): void {
    this.items = measured.items;
    const change = first?.forecast.change;
    if (change === 'compaction') {
      // The replays never had this compaction, so its summary and what it kept are nothing new to them.
      this.fed = this.items.slice(0, first?.count).map((item) => this.describe(item));
      return;
    }
    const differs = this.fed.findIndex(
      ({ source, parts }, index) => this.items[index]?.message.sources[0] !== source || this.items[index]?.sizes.length !== parts,
    );
    const cut = differs < 0 ? undefined : this.fed.splice(differs)[0];
    if (cut) for (const simulation of this.simulations) simulation.rewindTo(change === 'restart' ? 0 : cut.sequence);
    if (this.fed.length === 0) this.preambleTokens = measured.preambleTokens;
  }

  advanceTo(count: number): void {
    for (const item of this.items.slice(this.fed.length, count)) {
      this.fed.push(this.describe(item));
      const numbered = { ...item, index: this.sequence++ };
      for (const simulation of this.simulations) simulation.append(numbered);
    }
  }

  private describe({ message, sizes }: Item): Feed['fed'][number] {
    return { source: message.sources[0], parts: sizes.length, sequence: this.sequence };
  }
}
