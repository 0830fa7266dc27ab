const KEPT_BYTES = 8192;

/** Keeps the start and the end of a stream, for error messages. */
export class Excerpt {
  private first: Buffer = Buffer.alloc(0);
  private last: Buffer = Buffer.alloc(0);

  push(chunk: Buffer): void {
    if (this.first.length < KEPT_BYTES) this.first = Buffer.concat([this.first, chunk.subarray(0, KEPT_BYTES)]);
    this.last = (chunk.length < KEPT_BYTES ? Buffer.concat([this.last, chunk]) : chunk).subarray(-KEPT_BYTES);
  }

  get head(): string {
    return this.first.toString();
  }

  get tail(): string {
    return this.last.toString();
  }
}
