import type { Activity, RunEvent } from '../../core/events';
import type { Job } from '../../core/job';
import type { CallLabel } from '../../core/result';
import type { LoadedKind } from '../../jobs/kinds';
import { describeCheck } from '../../jobs/progress';
import type { Screen } from '../../kinds/kind';
import type { ViewOptions } from '../options';
import { stderr, stdout, warningLine } from '../terminal';
import { AnswerStream } from './answer-stream';
import type { Board } from './board';
import { LineBuffer } from './line-buffer';
import type { Speakers } from './speakers';
import { describeActivity, describeCall, describeCheckEvent, describeEnd } from './words';

/** Shows a run as it goes: on a board where stderr is a terminal, else as one plain line for each change. */
export class View {
  private readonly answer: AnswerStream | undefined;
  private speakers: Speakers | undefined;
  private readonly seatLines = new Map<string, LineBuffer>();

  private constructor(
    private readonly kind: LoadedKind,
    job: Job,
    private readonly options: ViewOptions,
    private readonly board: Board | undefined,
  ) {
    const onStdout = stdout.isTerminal && !options.json && !kind.answersInJson?.(job);
    this.answer = options.stream && kind.solo ? new AnswerStream(onStdout ? stdout : stderr) : undefined;
  }

  static async open(kind: LoadedKind, job: Job, options: ViewOptions): Promise<View> {
    const isLive = stderr.canAnimate && !options.quiet;
    const view = new View(
      kind,
      job,
      options,
      isLive ? new (await import('./board')).Board(kind, job, await stderr.paint()) : undefined,
    );
    if (options.stream && !kind.solo && stderr.isTerminal)
      view.speakers = new (await import('./speakers')).Speakers(await stderr.paint(), (text) => view.print(text));
    return view;
  }

  handle(event: RunEvent): void {
    this.board?.update(event);
    if (event.type === 'warning') this.print(warningLine(event.message));
    else if (event.type === 'text') this.text(event, event.text);
    else if (event.type === 'tool' || event.type === 'retry') this.activity(event);
    else if (this.kind.solo) return;
    else if (event.type === 'run-started') this.progress(`${this.kind.name} ${event.id}: ${event.seats.join(', ')}`);
    else if (event.type === 'check-started' || event.type === 'check-finished')
      this.progress(`${describeCheck(event)}: ${describeCheckEvent(event)}`);
    else {
      const name = describeCall(event, this.kind);
      if (event.type === 'call-finished') this.speakers?.pause(name, true);
      this.seatLines.get(name)?.flush();
      this.progress(`${name}: ${event.type === 'call-started' ? 'started' : describeEnd(event)}`);
    }
  }

  close(): Screen['streamed'] {
    this.answer?.endLine();
    this.board?.close();
    return this.answer && { text: this.answer.passage.toString(), onStdout: this.answer.output === stdout };
  }

  private activity(event: Activity & CallLabel): void {
    const name = describeCall(event, this.kind);
    const line = this.answer ? `› ${describeActivity(event)}` : `${name}: ${describeActivity(event)}`;
    this.seatLines.get(name)?.flush();
    this.speakers?.pause(name);
    this.answer?.passage.clear();
    if (this.options.stream && !(this.speakers && this.board && event.type === 'tool'))
      this.print(stderr.safe(`${line}\n`));
    else if (event.type === 'retry' || !this.kind.solo) this.progress(line);
  }

  private text(label: CallLabel, text: string): void {
    if (this.answer) {
      this.board?.hide();
      this.answer.push(text);
      return;
    }
    // On a terminal the synthesis is shown once, rendered, when it is whole.
    if (!this.options.stream || (label.step === 'synthesis' && stdout.isTerminal && !this.options.json)) return;
    const name = describeCall(label, this.kind);
    if (this.speakers) {
      this.speakers.text(name, text);
      return;
    }
    const lines = this.seatLines.get(name) ?? new LineBuffer((line) => this.print(stderr.safe(`${name} │ ${line}\n`)));
    this.seatLines.set(name, lines);
    lines.push(text);
  }

  private progress(line: string): void {
    if (!this.board && !this.options.quiet) this.print(stderr.safe(`${line}\n`));
  }

  private print(line: string): void {
    this.answer?.endLine();
    this.board?.hide();
    stderr.write(line);
    this.board?.show();
  }
}
