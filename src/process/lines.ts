export const MAX_LINE_BYTES = 64 * 1024 * 1024;

const LINE_FEED = 0x0a;

/** Splits bytes into lines on LF alone. A line over the limit is dropped as it arrives. */
export class LineSplitter {
  private held: Buffer[] = [];
  private heldBytes = 0;

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly onOversized: () => void = () => {},
    private readonly maxBytes = MAX_LINE_BYTES,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      if (this.heldBytes === 0 && end - start <= this.maxBytes) {
        this.onLine(chunk.toString('utf8', start, end));
      } else {
        this.hold(chunk.subarray(start, end));
        this.flush();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
  }

  /** Yields what is held as a line, for output that has no final newline. */
  flush(): void {
    const { held, heldBytes } = this;
    this.held = [];
    this.heldBytes = 0;
    if (heldBytes > this.maxBytes) this.onOversized();
    else if (heldBytes > 0) this.onLine(Buffer.concat(held, heldBytes).toString());
  }

  /** The line so far. */
  peek(): string {
    return Buffer.concat(this.held).toString();
  }

  private hold(bytes: Buffer): void {
    this.heldBytes += bytes.length;
    if (this.heldBytes > this.maxBytes) this.held = [];
    else this.held.push(bytes);
  }
}
