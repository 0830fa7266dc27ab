import type { ChalkInstance } from 'chalk';
import cliTruncate from 'cli-truncate';
import ora, { type Ora } from 'ora';
import stringWidth from 'string-width';
import { nowMs } from '../../core/clock';
import type { CheckEvent, RunEvent } from '../../core/events';
import { formatDuration, formatTokens, totalUsage } from '../../core/format';
import type { Job } from '../../core/job';
import type { Call, CallLabel } from '../../core/result';
import type { LoadedKind } from '../../jobs/kinds';
import { stderr } from '../terminal';
import { describeActivity, describeCheckEvent, describeEnd, describeStage, SEPARATOR } from './words';

const REFRESH_MS = 100;

interface Row {
  name: string;
  activity: string;
  stage: string;
  /** A seat can have several calls going at once. */
  running: number;
  since: number;
  /** How long it was at work before `since`. */
  busyMs: number;
  calls: Call[];
  /** Only the row of the checks has it: how the latest one ended. */
  passed?: boolean | null;
}

const newRow = (name: string): Row => ({
  name,
  activity: 'waiting',
  stage: '',
  running: 0,
  since: 0,
  busyMs: 0,
  calls: [],
});

const sinceOf = ({ startedAt }: { startedAt?: string }): number =>
  nowMs() - (startedAt ? Date.now() - Date.parse(startedAt) : 0);

const wholeSeconds = (ms: number): string => formatDuration(Math.floor(ms / 1000) * 1000);

/** A spinner on stderr with what the agent is doing or, for several seats, one row each. */
export class Board {
  private readonly spinner: Ora;
  private readonly rows: Map<string, Row>;
  private readonly began = nowMs();
  private readonly timer = setInterval(() => this.refresh(), REFRESH_MS);

  constructor(
    private readonly kind: LoadedKind,
    private readonly job: Job,
    private readonly paint: ChalkInstance,
  ) {
    this.rows = new Map(job.seats.map(({ name }) => [name, newRow(name)]));
    // The cursor stays visible, so that a kill cannot leave the terminal without one.
    this.spinner = ora({
      stream: stderr.stream,
      isEnabled: true,
      discardStdin: false,
      hideCursor: false,
      color: paint.level ? 'cyan' : false,
    });
    this.show();
  }

  update(event: RunEvent): void {
    if (event.type === 'run-started' || event.type === 'warning') return;
    if (event.type === 'check-started' || event.type === 'check-finished') {
      this.updateCheck(event);
      return;
    }
    const row = this.findRow(event);
    row.stage = event.step === 'synthesis' ? event.seat : describeStage(event, this.kind, this.job);
    if (event.type === 'call-started') {
      if (row.running++ === 0) row.since = sinceOf(event);
      row.activity = 'thinking';
    } else if (event.type === 'call-finished') {
      if (row.running === 1) row.busyMs += nowMs() - row.since;
      row.running = Math.max(0, row.running - 1);
      row.calls.push(event);
      if (row.running === 0) row.activity = event.error ? describeEnd(event) : 'done';
    } else row.activity = describeActivity(event);
  }

  show(): void {
    this.refresh();
    if (!this.spinner.isSpinning) this.spinner.start();
  }

  hide(): void {
    if (this.spinner.isSpinning) this.spinner.stop();
  }

  /** Leaves the rows as they ended. */
  close(): void {
    clearInterval(this.timer);
    this.hide();
    if (!this.kind.solo) stderr.write(`${this.lines().join('\n')}\n\n`);
  }

  private updateCheck(event: CheckEvent): void {
    const row = this.rowAt(event.test ? ' test' : ' check');
    row.stage = event.test ?? (event.seat === null ? 'without a patch' : `the patch of ${event.seat}`);
    row.activity = describeCheckEvent(event);
    row.running = event.type === 'check-started' ? 1 : 0;
    if (event.type === 'check-started') row.since = sinceOf(event);
    else row.passed = event.passed;
    const author = event.seat === null || event.test ? undefined : this.rows.get(event.seat);
    if (author) author.activity = `check ${row.activity}`;
  }

  private findRow(label: CallLabel): Row {
    return this.rowAt(label.step === 'synthesis' ? ` ${describeStage(label, this.kind)}` : label.seat);
  }

  /** A leading space keeps a row apart from any seat's. */
  private rowAt(key: string): Row {
    const row = this.rows.get(key) ?? newRow(key.trim());
    this.rows.set(key, row);
    return row;
  }

  private refresh(): void {
    const elapsed = wholeSeconds(nowMs() - this.began);
    const [only] = this.rows.values();
    const heading = this.kind.solo && only ? [only.name, elapsed, only.activity] : [this.kind.name, elapsed];
    const rows = this.kind.solo ? [] : this.lines();
    // Lines that scroll off the top could not be redrawn.
    const room = Math.max(1, (stderr.stream.rows || 24) - 3);
    const fitting = rows.length > room ? [...rows.slice(0, room - 1), `… and ${rows.length - room + 1} more`] : rows;
    this.spinner.text = [cliTruncate(heading.join(SEPARATOR), Math.max(1, stderr.width - 3)), ...fitting].join('\n');
  }

  private lines(): string[] {
    const rows = [...this.rows.values()];
    const width = Math.max(1, stderr.width - 1);
    const nameWidth = Math.min(Math.max(...rows.map(({ name }) => stringWidth(name))), Math.ceil(width / 3));
    const tokens = rows.map(({ calls }) => formatTokens(totalUsage(calls)) ?? '');
    const tokensWidth = Math.max(...tokens.map((text) => text.length));
    return rows.map((row, index) => {
      const name = cliTruncate(row.name, nameWidth, { position: 'middle' });
      const figures = this.paint.dim(`${this.formatTime(row).padStart(7)}  ${tokens[index]?.padStart(tokensWidth)}`);
      const status = row.stage ? `${row.stage}${SEPARATOR}${row.activity}` : row.activity;
      const line = `${this.statusMark(row)} ${name}${' '.repeat(Math.max(0, nameWidth - stringWidth(name)))}${figures}${tokensWidth ? '  ' : ''}${status}`;
      return stderr.forLog(cliTruncate(line, width));
    });
  }

  private formatTime({ running, since, busyMs, calls }: Row): string {
    const spent = calls.reduce((sum, call) => sum + call.durationMs, 0);
    if (running > 0) return wholeSeconds(nowMs() - since + busyMs);
    return calls.length > 0 ? formatDuration(spent) : '';
  }

  private statusMark({ running, calls, passed }: Row): string {
    if (running > 0) return this.paint.cyan('›');
    if (passed !== undefined) return passed ? this.paint.green('✓') : this.paint.red('✗');
    if (calls.length === 0) return this.paint.dim('·');
    return calls.at(-1)?.error ? this.paint.red('✗') : this.paint.green('✓');
  }
}
