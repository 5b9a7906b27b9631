/** The range that a monitor accepts, around its prediction. */
export interface Band {
  low: number;
  expected: number;
  high: number;
}
