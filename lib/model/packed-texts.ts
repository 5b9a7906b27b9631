/** Many short texts as one string, which takes a fraction of the memory and is searched in one native scan. */
export class PackedTexts {
  private readonly whole: string;
  private readonly starts: Int32Array;

  constructor(texts: readonly string[]) {
    this.whole = texts.join("\0");
    this.starts = new Int32Array(texts.length + 1);
    for (const [index, text] of texts.entries()) this.starts[index + 1] = this.startOf(index) + text.length + 1;
  }

  private startOf(index: number): number {
    return this.starts[index] ?? Infinity;
  }

  at(index: number): string {
    return this.whole.slice(this.startOf(index), this.startOf(index + 1) - 1);
  }

  /** The positions of the texts that hold a word, which must not be empty. */
  holding(word: string): number[] {
    const found: number[] = [];
    let index = 0;
    for (let at = this.whole.indexOf(word); at >= 0; at = this.whole.indexOf(word, this.startOf(index + 1))) {
      while (this.startOf(index + 1) <= at) index++;
      found.push(index);
    }
    return found;
  }
}
