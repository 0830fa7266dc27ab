/** Text that never ends its line is passed on in pieces of this length. */
const MAX_HELD = 4096;

/** Gathers pieces of text into whole lines. */
export class LineBuffer {
  private held = '';

  constructor(private readonly onLine: (line: string) => void) {}

  push(text: string): void {
    const lines = (this.held + text).split('\n');
    this.held = lines.pop() ?? '';
    for (const line of lines) this.onLine(line);
    if (this.held.length > MAX_HELD) this.flush();
  }

  flush(): void {
    if (this.held !== '') this.onLine(this.held);
    this.held = '';
  }
}
