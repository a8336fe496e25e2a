/** What a model of the provider's cache expects of one request. */
export interface Prediction {
  predicted: number;
  /** What the cache held of this prompt, had nothing expired or got out of reach. */
  available: number;
  /** The longest entry stands too far from any marker. */
  outOfReach: boolean;
}
