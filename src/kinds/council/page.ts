import type { Call } from '../../core/result';
import { codeBlock } from '../../page/code';
import { type Content, type Html, html } from '../../page/html';
import { markdown, type Reword } from '../../page/markdown';
import type { Page } from '../../page/page';
import { badge, bullets, byline, card, folded, message, result, section, sideBySide } from '../../page/parts';
import type { Run } from '../../runs/run';
import { citationsPart } from '../shared/citations/page';
import type { CitingCall } from '../shared/citations/saved';
import { dealLabels } from '../shared/labels';
import { failureNotice, headedBy, labelKey, modelOf, question, realNames, speaker } from '../shared/page';
import { isLateVote, isSynthesis } from '../shared/steps';
import { allTopics } from './prompts';
import type { CouncilJob, CouncilState, EarlierDiscussion, Turn, Votes } from './saved';
import { type CouncilRecord, shownError, turnsInOrder } from './transcript';
import { describeVotes, headline } from './votes/report';

type Speech = Turn & { error?: Call['error']; mark?: string; step?: string };

/** The synthesis ends with its recommendation, which a reader wants first. */
function recommendationFirst(text: string): string {
  const heading = /^(#{1,3}) +\**(?:\d\. *)?Recommendation\b.*$/im.exec(text);
  const isInCode = (at: number): boolean => (text.slice(0, at).match(/^ *(```|~~~)/gm)?.length ?? 0) % 2 === 1;
  if (!heading || isInCode(heading.index)) return text;
  const from = heading.index + heading[0].length;
  const next = [...text.matchAll(new RegExp(`^#{1,${heading[1]?.length}} `, 'gm'))].find(
    ({ index }) => index > from && !isInCode(index),
  );
  const end = next?.index ?? text.length;
  // A code block that was never closed would swallow what is moved behind it.
  if (isInCode(end)) return text;
  return [text.slice(heading.index, end), text.slice(0, heading.index), text.slice(end)].join('\n\n');
}

function voteResult(job: CouncilJob, votes: Votes): Html {
  const words = describeVotes(job, votes);
  return result(
    'Vote',
    html`<p><strong>${message(words.headline)}</strong></p>`,
    bullets(words.tally.map(message)),
    words.notes.map((note) => html`<p>${message(note)}</p>`),
  );
}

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
      : markdown(error ? text : recommendationFirst(text), this.names);
    return result(
      isOld ? 'Synthesis, from before the retry' : 'Synthesis',
      error && failureNotice(text.trim() ? 'It is not whole.' : 'There is none.', error),
      text.trim() !== '' && words,
      citationsPart(cited),
      byline(`By ${speaker({ seat, model })}`, labelKey(this.labels)),
    );
  }

  /** Each round's heading, with its seats abreast. */
  rounds(speeches: Speech[]): [heading: string, seats: Html][] {
    return [...new Set(speeches.map(({ round }) => round))].map((round) => [
      this.run.job.kind === 'debate' ? `Round ${round}` : 'Answers',
      sideBySide(speeches.filter((each) => each.round === round).map((each) => this.speech(each))),
    ]);
  }

  earlier({ topic, turns, synthesis, synthesisCited, votes }: EarlierDiscussion, index: number): Html {
    return section(
      `Earlier, part ${index + 1}`,
      topic !== '' && question(topic),
      votes && html`<p>${message(headline(votes))}</p>`,
      synthesis !== null &&
        sideBySide([card('Synthesis', markdown(synthesis, this.names), citationsPart(synthesisCited))]),
      this.rounds(turns).map(([heading, seats]) => folded(heading, seats)),
    );
  }

  private speech({ seat, text, error, mark, cited, step = '' }: Speech): Html {
    const { job, state } = this.run;
    const role = job.seats.find(({ name }) => name === seat)?.roleName;
    return card(
      [seat, mark && [' ', badge(mark)]],
      byline(
        modelOf(job, state.calls, seat),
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

export function councilPage(
  run: Run<CouncilJob, CouncilState>,
  { calls, unreplaced, ending, votes }: CouncilRecord,
): Page {
  const { job, state } = run;
  const view = new CouncilView(run);
  const synthesis = [...unreplaced, ...calls].findLast(isSynthesis);
  const speeches: Speech[] = [
    ...turnsInOrder(job, [...calls, ...unreplaced]).map((call) => ({
      ...call,
      error: shownError(call),
      ...(unreplaced.includes(call) && { mark: 'before the retry' }),
    })),
    ...state.active.filter((call) => !isSynthesis(call)).map((call) => ({ ...call, text: '', mark: 'still working' })),
  ];
  const old = unreplaced.find(isSynthesis);
  const body: Content = [
    votes && voteResult(job, votes),
    old && old !== synthesis && view.synthesis(old, true),
    synthesis && view.synthesis(synthesis, synthesis === old),
    view.rounds(speeches).map(([heading, seats]) => section(heading, seats)),
    job.kind === 'debate' && state.ending && section('Why it ended', html`<p>${ending}</p>`),
    job.earlier.map((exchange, index) => view.earlier(exchange, index)),
  ];
  return { ...headedBy(job.topic || (job.earlier[0]?.topic ?? '')), body: html`${body}` };
}
