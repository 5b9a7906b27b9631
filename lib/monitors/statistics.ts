function quantileOfSorted(sorted: ArrayLike<number>, count: number, share: number): number {
  if (count === 0) return 0;
  const position = (count - 1) * share;
  const index = Math.floor(position);
  const below = sorted[index] as number;
  return position === index ? below : below + ((sorted[index + 1] as number) - below) * (position - index);
}

/** Puts the value in its place, starting from a free one. On short lists this is much quicker than `sort`. */
function settle(sorted: number[], count: number, free: number, value: number): void {
  let index = free;
  for (; index > 0 && (sorted[index - 1] as number) > value; index--) sorted[index] = sorted[index - 1] as number;
  for (; index < count - 1 && (sorted[index + 1] as number) < value; index++) {
    sorted[index] = sorted[index + 1] as number;
  }
  sorted[index] = value;
}

/** The newest few values of a stream, kept in order of size. The quantiles of no values are 0. */
export class Recent {
  private readonly arrived: number[] = [];
  private readonly sorted: number[] = [];
  private added = 0;

  constructor(private readonly capacity: number) {}

  get count(): number {
    return Math.min(this.added, this.capacity);
  }

  add(value: number): void {
    const place = this.added % this.capacity;
    const free = this.added < this.capacity ? place : this.sorted.indexOf(this.arrived[place] as number);
    this.arrived[place] = value;
    this.added++;
    settle(this.sorted, this.count, free, value);
  }

  clear(): void {
    this.added = 0;
  }

  quantile(share: number): number {
    return quantileOfSorted(this.sorted, this.count, share);
  }
}

/** 0 for no values. */
export function quantile(values: readonly number[], share: number): number {
  return quantileOfSorted(new Float64Array(values).sort(), values.length, share);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** Unlike `%`, never negative, and quick on numbers as large as times. */
export function modulo(value: number, divisor: number): number {
  return value - divisor * Math.floor(value / divisor);
}
