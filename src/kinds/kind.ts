import type { ChalkInstance } from 'chalk';
import type { Agent, Seat } from '../core/agent';
import type { Failure } from '../core/errors';
import type { Job, Outcome, RunContext, Session } from '../core/job';
import type { JsonObject } from '../core/json';
import type { Duration, OptionTable } from '../core/options';
import type { Access, CallLabel } from '../core/result';
import type { ReadContext } from '../files/stream';
import type { Changes, WorkingTree } from '../git/shapes';
import type { Page } from '../page/page';
import type { Run } from '../runs/run';
import type { KindShapes } from '../runs/shapes';
import type { JobOptions } from './shared/options';
import type { Preparation } from './shared/preparation';

/** What a kind of job says of itself. Every command loads this much. */
export interface Kind {
  /** Also its command, its library function and its MCP tool. */
  name: string;
  /** One line of the program's help. */
  summary: string;
  /** Two or three, with which its help opens. */
  examples: readonly string[];
  /** Its positional words. */
  argument: { name: string; help: string };
  options: OptionTable;
  /** The ten or so options that `-h` shows, and with which `--help` leads. */
  mostUsed: readonly string[];
  /** Absent if it is no MCP tool. Every tool costs a host tokens in each request. */
  toolDescription?: string;
  /** The way to the user's own words in its saved job, for `runs list --search`. */
  wordsAt: readonly string[];
  /** One agent gives one answer, so its text is streamed as it is, and its failure is the run's. */
  solo?: boolean;
  /** The access of its seats, where that is not the user's choice. */
  access?: Access;
  /** The options with which a follow-up may choose other seats. */
  reseats?: readonly string[];
  /** The fields that it adds to a result, as they are when there is nothing to report. */
  emptyResult?: object;
  load(): Promise<Behaviour>;
  /** Apart from the rest, since only reading a saved run needs zod. */
  loadShapes(): Promise<KindShapes>;
}

/** What one speaker said. */
export interface Section {
  /** Our own words, on one line. */
  heading: string;
  /** Someone else's Markdown. */
  text: string;
}

/** The command line's output, as a kind may use it. Each method makes its own sort of text harmless. */
export interface Screen {
  markdown(text: string): Promise<void>;
  sections(sections: Section[]): Promise<void>;
  isTerminal: boolean;
  json(text: string): void;
  text(text: string): void;
  /** Laid out by us, with our colours and no other control sequence. */
  report(text: string): void;
  /** Unaltered, so only for what has to be exact. */
  raw(text: string): void;
  /** On stderr. */
  aside(text: string): void;
  /** Adds to the summary of a GitHub Actions step, where there is one. */
  stepSummary(markdown: string): void;
  style(): Promise<{ paint: ChalkInstance; width: number | undefined }>;
  /** What the live view has already written, which is not written again. */
  streamed?: { text: string; onStdout: boolean };
}

export interface Patch {
  seat: string;
  /** The top of the repository to which it applies. */
  root: string;
  start: WorkingTree;
  changes: Changes;
  /** Why it may be read, but not applied. */
  fault: Failure | null;
  /** What speaks against it. */
  warnings: string[];
}

/** What `runs retry` may say about the check. */
export interface CheckOptions {
  check?: string;
  setup?: string;
  checkTimeout?: Duration;
  unsandboxedCheck?: boolean;
  allowNetwork?: boolean;
}

interface HandOver {
  question: string;
  result: string | null;
}

export interface PlannedCall {
  seat: Seat;
  /** Defaults to the job's. */
  access?: Access;
  session?: Session | null;
  schema?: JsonObject | null;
}

/** Patches live only in the run. So a kind that makes them must be saved to run at all, and a retry keeps them. */
interface Patches<OwnJob extends Job, Fields> {
  /** For `runs diff` and `runs apply`. Without a seat, that of the winner. */
  of(run: Run<OwnJob, Fields>, seat: string | undefined): Patch;
  keptOnRetry(run: Run<OwnJob, Fields>): Partial<Fields>;
  /** In place of `keptOnRetry`, for a retry that only checks the saved work again. */
  recheck(run: Run<OwnJob, Fields>, options: CheckOptions): { job: OwnJob; kept: Partial<Fields> };
  /** Whether the winner's patch is applied when the run ends: if it ends with exit 0, or if the user says so. */
  applying?(run: Run<OwnJob, Fields>): 'if-whole' | 'ask' | 'no';
  /** Why it must not be applied unasked after all. */
  objection?(run: Run<OwnJob, Fields>): Promise<Failure | null>;
}

/** The agents that a job calls read-only beside its seats, such as a judge. */
interface Readers<OwnJob extends Job> {
  of(job: OwnJob): Agent[];
  /** Applies a retry's options to them. */
  change(job: OwnJob, change: (agent: Agent) => Agent): OwnJob;
}

/** What a kind of job does. `Fields` are what it adds to a run's state. */
export interface Behaviour<OwnJob extends Job = Job, Options = JobOptions, Fields = object> {
  /** Reads files and resolves names, or throws a Refusal. No model is called. */
  prepare(options: Options, preparation: Preparation<OwnJob>): Promise<OwnJob>;
  /** `kept` is what `patches.keptOnRetry` took from an earlier try. */
  run(job: OwnJob, context: RunContext, kept: Partial<Fields>): Promise<Outcome & Partial<Fields>>;
  /** For `--info`. */
  plannedCalls(job: OwnJob): PlannedCall[];
  /**
   * A transcript grows with each call: it is written as it goes, and stands in for an answer that is missing. A report
   * says more than the answer, so an MCP reply gives it instead.
   */
  documentType: 'answer' | 'transcript' | 'report';
  /** As `--output` writes it. */
  document(run: Run<OwnJob, Fields>): string | null;
  /** Prints a run that has just ended. */
  print(run: Run<OwnJob, Fields>, screen: Screen): Promise<void>;
  /** For `runs show`, where the run may still be going. */
  show(run: Run<OwnJob, Fields>, screen: Screen): Promise<void>;
  /** For `runs open`, where it may be too. Load it with `import()`, since its libraries are heavy. */
  page(run: Run<OwnJob, Fields>, context: ReadContext): Promise<Page>;
  /** A few words for `runs list` on a run that has ended. Null where its failure says all there is. */
  outcome(run: Run<OwnJob, Fields>): string | null;
  /** What `--from` gives to another job. The result is null if there is none. */
  handOver(run: Run<OwnJob, Fields>, context: ReadContext): HandOver | Promise<HandOver>;

  /**
   * The run that a follow-up goes on from, where that is not simply the latest. If one is `named`, what has taken its
   * place.
   */
  parent?(named: string | undefined, options: Options, cwd: string): Promise<Run<OwnJob, Fields> | undefined>;
  /** The run with what has been done about it since it ended, for every way to show it. It is never saved. */
  withSequel?(run: Run<OwnJob, Fields>, context: ReadContext): Run<OwnJob, Fields> | Promise<Run<OwnJob, Fields>>;
  /** Is told that the user, standing in `cwd`, was given the run's result. */
  noteShown?(run: Run<OwnJob, Fields>, cwd: string): Promise<void>;
  patches?: Patches<OwnJob, Fields>;
  readers?: Readers<OwnJob>;
  /** Every question and answer up to this run's, oldest first. */
  thread?(run: Run<OwnJob, Fields>): Section[] | Promise<Section[]>;
  /** The same run, to be shown as `--format` says. Absent where there is only one format. */
  inFormat?(run: Run<OwnJob, Fields>, format: string): Run<OwnJob, Fields>;
  /** One line on what the job will cost, said before its first call. */
  forecast?(job: OwnJob): string | null;
  /** Whether the run ends with exit 3. */
  failsGate?(run: Run<OwnJob, Fields>): boolean;
  answersInJson?(job: OwnJob): boolean;
  /** Such as `round 2`, if the step's name does not say enough. */
  describeStage?(label: CallLabel, job?: OwnJob): string;
}
