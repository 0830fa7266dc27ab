import type { Call } from '../../core/result';
import { codeBlock } from '../../page/code';
import { type Content, type Html, html } from '../../page/html';
import { markdown, type Reword } from '../../page/markdown';
import { OUTCOME_STYLE, outcome } from '../../page/outcome';
import type { Page } from '../../page/page';
import { badge, bullets, byline, card, message, result, section, sideBySide } from '../../page/parts';
import type { Run } from '../../runs/run';
import { citationsPart } from '../shared/citations/page';
import type { CitingCall } from '../shared/citations/saved';
import { dealLabels } from '../shared/labels';
import { failureNotice, headedBy, labelKey, modelOf, question, realNames, speaker, titleOf } from '../shared/page';
import { isLateVote, isSynthesis } from '../shared/steps';
import { currentTopic, earlierParts, failedSynthesis, type Speech, speechesOf } from './history';
import { allTopics } from './prompts';
import { recommendationFirst } from './recommendation';
import type { CouncilJob, CouncilState, EarlierDiscussion, Votes } from './saved';
import { type CouncilRecord, shownError, turnsInOrder } from './transcript';
import { failsGate, missesExpected } from './votes/count';
import { describeVotes, headline } from './votes/report';

type ShownSpeech = Speech & { mark?: string };

/** What `--expect` came to, as the exit code has it. */
function gateOutcome({ job: { poll }, state }: Run<CouncilJob>, votes: Votes): Html | false {
  if (poll?.expected === undefined) return false;
  if (failsGate(poll, votes)) return outcome('bad', 'Did not pass');
  const hasPassed = state.status === 'ok' && !missesExpected(poll, votes);
  return hasPassed ? outcome('good', `Passed: ${poll.expected} was expected`) : outcome('warn', 'Not decided');
}

function voteResult(run: Run<CouncilJob>, votes: Votes): Html {
  const words = describeVotes(run.job, votes);
  return result(
    'Vote',
    gateOutcome(run, votes),
    html`<p class="verdict">${message(words.headline)}</p>`,
    bullets(words.tally.map(message)),
    words.notes.map((note) => html`<p>${message(note)}</p>`),
  );
}

const synthesisFailure = ({ text, error }: Pick<Call, 'text' | 'error'>): Html | null =>
  error && failureNotice(text.trim() ? 'It is not whole.' : 'There is none.', error);

class CouncilView {
  private readonly labels: Map<string, string>;
  private readonly names: Reword;

  constructor(private readonly run: Run<CouncilJob, CouncilState>) {
    this.labels = dealLabels(run.job);
    this.names = realNames(this.labels, allTopics(run.job));
  }

  synthesis({ seat, model, text, error, cited }: CitingCall, isOld: boolean): Html {
    const words = this.run.job.schema
      ? codeBlock((!error && this.run.state.answer) || text, 'json')
      : markdown(text, this.names, error ? undefined : recommendationFirst);
    return result(
      isOld ? 'Synthesis, from before the retry' : 'Synthesis',
      synthesisFailure({ text, error }),
      text.trim() !== '' && words,
      citationsPart(cited),
      byline(`By ${speaker({ seat, model })}`, labelKey(this.labels)),
    );
  }

  /** Each round's heading, with its seats abreast. A seat keeps its column, also in a round without its turn. */
  rounds(speeches: ShownSpeech[]): [heading: string, seats: Html][] {
    const { kind, seats } = this.run.job;
    const column = (name: string, round: number): Html => {
      const own = speeches.filter((each) => each.seat === name && each.round === round);
      if (own.length > 0) return html`<div class="column">${own.map((each) => this.speech(each))}</div>`;
      return html`<p class="silent quiet">${name} has no ${kind === 'debate' ? 'turn in this round' : 'answer'}.</p>`;
    };
    return [...new Set(speeches.map(({ round }) => round))].map((round) => [
      kind === 'debate' ? `Round ${round}` : 'Answers',
      sideBySide(seats.map(({ name }) => column(name, round))),
    ]);
  }

  /** One run of a council that was continued. */
  part(heading: string, topic: string, speeches: ShownSpeech[], ...endings: Content[]): Html {
    const rounds = this.rounds(speeches).map(([name, seats]) => html`<h3 class="round">${name}</h3>${seats}`);
    return section(heading, topic !== '' && question(topic), rounds, endings);
  }

  earlier(part: EarlierDiscussion, index: number): Html {
    const { topic, synthesis, synthesisCited, votes } = part;
    const failed = failedSynthesis(part);
    const endings = [
      votes && card('Vote', html`<p>${message(headline(votes))}</p>`),
      synthesis !== null && card('Synthesis', markdown(synthesis, this.names), citationsPart(synthesisCited)),
      failed && card('Synthesis', synthesisFailure(failed), markdown(failed.text, this.names)),
    ];
    const cards = endings.map((each) => each && sideBySide([each]));
    return this.part(`Earlier, part ${index + 1}`, topic, speechesOf(this.run.job, part), cards);
  }

  private speech({ seat, text, error, mark, cited, model = null, step = '' }: ShownSpeech): Html {
    const { job } = this.run;
    const role = job.seats.find(({ name }) => name === seat)?.roleName;
    return card(
      [seat, mark && [' ', badge(mark)]],
      byline(
        modelOf(job, [{ seat, model }], seat),
        role && `as ${role}`,
        this.labels.get(seat),
        isLateVote({ step }) && 'asked again for its vote',
      ),
      error && failureNotice(text.trim() ? 'Cut off, so no other agent saw it.' : 'No answer.', error),
      markdown(text, this.names),
      citationsPart(cited),
    );
  }
}

/** The latest result leads, and the discussion follows in the order in which it was held. */
export function councilPage(
  run: Run<CouncilJob, CouncilState>,
  { calls, unreplaced, ending, votes }: CouncilRecord,
): Page {
  const { job, state } = run;
  const view = new CouncilView(run);
  const synthesis = [...unreplaced, ...calls].findLast(isSynthesis);
  const speeches: ShownSpeech[] = [
    ...turnsInOrder(job, [...calls, ...unreplaced]).map((call) => ({
      ...call,
      error: shownError(call),
      ...(unreplaced.includes(call) && { mark: 'before the retry' }),
    })),
    ...state.active.filter((call) => !isSynthesis(call)).map((call) => ({ ...call, text: '', mark: 'still working' })),
  ];
  const old = unreplaced.find(isSynthesis);
  const earlier = earlierParts(job);
  const body: Content = [
    votes && voteResult(run, votes),
    old && old !== synthesis && view.synthesis(old, true),
    synthesis && view.synthesis(synthesis, synthesis === old),
    earlier.map((part, index) => view.earlier(part, index)),
    earlier.length > 0
      ? view.part(`Latest, part ${earlier.length + 1}`, job.topic, speeches)
      : view.rounds(speeches).map(([heading, seats]) => section(heading, seats)),
    job.kind === 'debate' && state.ending && section('Why it ended', html`<p>${ending}</p>`),
  ];
  const topic = currentTopic(job);
  const { title, asked } = headedBy(topic);
  const first = earlier[0]?.topic ?? topic;
  const origin = first !== topic && byline(html`It follows up on: <bdi>${titleOf(first)}</bdi>`);
  return { title, asked: html`${asked}${origin}`, body: html`${body}`, style: OUTCOME_STYLE };
}
