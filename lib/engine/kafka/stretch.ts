// A stretch of one partition's offsets. Its messages share one buffer, as the lines of a file do.
import { sumBy } from "@/lib/model/collections";
import type { Span } from "@/lib/model/streams/report";
import type { RecordBatch } from "./batches";

export interface Stretch extends Span {
  readAt: number;
  /** Each message is followed by a line feed. */
  text: Buffer;
  /** Where each message starts, and then where the last one's line ends. */
  starts: Uint32Array;
  offsets: Float64Array;
  /** Kafka's timestamps. */
  times: Float64Array;
  /** The offsets of messages that have no value. */
  tombstones: number[];
  /** The offsets from `from` up to this one were passed over by sampling. */
  readFrom: number;
}

const [NEWLINE, RETURN, OPEN_BRACE] = [10, 13, 123];
/** A schema registry's serialiser puts a zero and the schema's id before the JSON. */
const REGISTRY_HEADER = 5;

/** One buffer with the batches' records in order, and where each batch's begin. Copying would cost as much as reading them. */
function layOut(batches: RecordBatch[]): { text: Buffer; begins: number[] } {
  const all = batches.map(({ records }) => records);
  const [first, last] = [all[0], all.at(-1)];
  if (first && last && batches.every(({ isInPlace }) => isInPlace)) {
    const text = Buffer.from(first.buffer, first.byteOffset, last.byteOffset + last.length - first.byteOffset);
    return { text, begins: all.map(({ byteOffset }) => byteOffset - first.byteOffset) };
  }
  let end = 0;
  const begins = all.map(({ length }) => {
    end += length;
    return end - length;
  });
  return { text: Buffer.concat(all), begins };
}

/** Takes the messages from `from` on, and overwrites the batches. With no batches, it is a stretch up to `to` that was passed over. */
export function stretchOf({ partition, from, to }: Span, batches: RecordBatch[], readFrom = from): Stretch {
  const most = sumBy(batches, ({ count }) => count);
  const [starts, offsets, times] = [new Uint32Array(most + 1), new Float64Array(most), new Float64Array(most)];
  const tombstones: number[] = [];
  // Values are moved down over the records' framing, which always leaves room for the line feed.
  const { text, begins } = layOut(batches);
  let [read, written, messages] = [0, 0, 0];

  function varint(): number {
    let value = text[read++] as number;
    if (value > 127) {
      value -= 128;
      for (let weight = 128, byte = 128; byte > 127; weight *= 128) {
        byte = text[read++] as number;
        value += (byte & 127) * weight;
      }
    }
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  for (const [position, { offset: firstOffset, firstTime, maxTime, count }] of batches.entries()) {
    read = begins[position] as number;
    for (let record = 0; record < count; record++) {
      const next = varint() + read;
      read += 1;
      const sinceFirst = varint();
      const offset = firstOffset + varint();
      const keyBytes = varint();
      if (keyBytes > 0) read += keyBytes;
      const bytes = varint();
      let start = read;
      let end = read + bytes;
      read = next;
      if (offset < from) continue;
      if (bytes < 0) {
        tombstones.push(offset);
        continue;
      }
      if (text[start] === 0 && bytes > REGISTRY_HEADER && text[start + REGISTRY_HEADER] === OPEN_BRACE)
        start += REGISTRY_HEADER;
      while (end > start && (text[end - 1] === NEWLINE || text[end - 1] === RETURN)) end--;
      text.copyWithin(written, start, end);
      written += end - start;
      text[written++] = NEWLINE;
      offsets[messages] = offset;
      times[messages] = firstTime === null ? maxTime : firstTime + sinceFirst;
      starts[++messages] = written;
    }
  }
  return {
    ...{ partition, from, to, readFrom, readAt: Date.now(), text, tombstones },
    starts: starts.subarray(0, messages + 1),
    offsets: offsets.subarray(0, messages),
    times: times.subarray(0, messages),
  };
}

/** The part of a stretch between two offsets. It copies nothing. */
export function narrow(stretch: Stretch, from: number, to: number): Stretch {
  if (from === stretch.from && to === stretch.to) return stretch;
  const { offsets, starts, times, tombstones, readFrom } = stretch;
  const [first, last] = [from, to].map((bound) => offsets.findLastIndex((offset) => offset < bound) + 1) as [
    number,
    number,
  ];
  return {
    ...stretch,
    ...{ from, to, readFrom: Math.min(to, Math.max(from, readFrom)) },
    starts: starts.subarray(first, last + 1),
    offsets: offsets.subarray(first, last),
    times: times.subarray(first, last),
    tombstones: tombstones.filter((offset) => offset >= from && offset < to),
  };
}

export function bytesIn({ starts }: Stretch): number {
  return (starts.at(-1) ?? 0) - (starts[0] ?? 0);
}

export function messagesIn(stretches: Stretch[]): number {
  return sumBy(stretches, ({ offsets }) => offsets.length);
}

/** What a reader at these offsets has yet to see. Each partition's stretches must follow on from one another. */
export function stretchesFrom(stretches: Stretch[], next: ReadonlyMap<number, number>): Stretch[] {
  const reached = new Map(next);
  return stretches.flatMap((stretch) => {
    const offset = reached.get(stretch.partition) ?? -1;
    if (offset < stretch.from || offset >= stretch.to) return [];
    reached.set(stretch.partition, stretch.to);
    return narrow(stretch, offset, stretch.to);
  });
}

/** The stretches up to their first so many messages. */
export function firstOf(stretches: Stretch[], messages: number): Stretch[] {
  let room = messages;
  return stretches.flatMap((stretch) => {
    if (room <= 0) return [];
    const to = stretch.offsets[room] ?? stretch.to;
    room -= stretch.offsets.length;
    return narrow(stretch, stretch.from, to);
  });
}

export function spansOf(stretches: Stretch[]): Span[] {
  const spans = new Map<number, Span>();
  for (const { partition, from, to } of stretches)
    spans.set(partition, { partition, from: spans.get(partition)?.from ?? from, to });
  return [...spans.values()];
}
