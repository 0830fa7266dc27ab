import { count } from '../../core/text';
import { type Content, type Html, html } from '../../page/html';
import { markdown } from '../../page/markdown';
import type { Page } from '../../page/page';
import { badge, bullets, byline, card, folded, message, result, section, sideBySide } from '../../page/parts';
import { withheldFiles } from '../../page/withheld';
import { toResult } from '../../runs/run';
import type { Finding } from '../review/api';
import { buildReport, changedFiles, EMPTY_REVIEW, findingCard, labelled } from '../review/page/api';
import { cautionsOf } from './cautions';
import { CHART_STYLE, chart, chartKey } from './chart';
import { conclusions } from './conclusions';
import {
  describeUnjudged,
  describeVerdict,
  rowName,
  SCORE_COLUMNS,
  SCORE_KEY,
  scoreCells,
  shortId,
  tally,
} from './report';
import { asReview } from './reviews';
import type { EvalRun, JudgedBug, JudgedCase, PreparedCase, Score } from './saved';
import { compared } from './scores';

const STYLE = `${CHART_STYLE}
.scores{width:100%;font-variant-numeric:tabular-nums}.scores td{white-space:nowrap}.scores tbody th{font-weight:500}
.case{padding:.6rem 0;border-top:1px solid var(--rule)}.case>summary{color:var(--ink);font-size:1rem}
.case>p{margin-top:.5rem}`;

const SOURCES: Record<JudgedBug['source'], string> = {
  named: 'it names the commit',
  blame: 'traced by the lines that it removes',
  manual: 'from a file of cases',
};

function scoreTable(scores: Score[]): Html {
  const header = ['Seats', 'Caught', ...SCORE_COLUMNS].map((name) => html`<th scope="col">${name}</th>`);
  const rows = scores.map((score, index) => {
    const cells = [`${score.caught} of ${score.of}`, ...scoreCells(score)].map((cell) => html`<td>${cell}</td>`);
    return html`<tr><th scope="row"><span class="quiet">${index + 1}.</span> ${rowName(score)}</th>${cells}</tr>\n`;
  });
  return html`<div class="scroller" tabindex="0" role="region" aria-label="Scores"><table class="scores"><thead><tr>${header}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

function findingCards(run: EvalRun, prepared: PreparedCase, findings: Finding[], mark?: Html): Html[] {
  const job = asReview(run.job, prepared);
  const numbered = findings.map((finding, index) => ({ id: '', ...finding, number: index + 1 }));
  const isWithheld = withheldFiles(job.hide, job.review.root);
  // A number would be an anchor, which every case would repeat.
  return buildReport(job, toResult(run, EMPTY_REVIEW), numbered).all.map((entry) =>
    findingCard({ ...entry, number: undefined }, { isWithheld, mark }),
  );
}

function bugBesideFindings(run: EvalRun, each: JudgedCase, prepared: PreparedCase, index: number): Content {
  const [bug, change] = [each.bugs[index], prepared.bugs[index]?.change];
  if (!bug || !change) return false;
  const findings = each.reviews.flatMap((review) => review.findings);
  const isMatch = ({ id = '' }: Finding): boolean => Boolean(bug.verdict?.matches.includes(id));
  const matched = new Set(each.bugs.flatMap(({ verdict }) => verdict?.matches ?? []));
  const [matches, others] = [findings.filter(isMatch), findings.filter(({ id = '' }) => !matched.has(id))];
  const unjudged = describeUnjudged(each);
  // The findings belong to the case, so a bug that was not judged does not repeat them.
  const showsFindings = unjudged ? index === 0 : bug.verdict !== null;
  const fix = card(
    'The fix',
    byline(html`<code>${shortId(bug.fix)}</code>`, SOURCES[bug.source]),
    html`<p>${bug.summary}</p>`,
    labelled('The judge, on whether it is a bug', markdown(bug.screen?.reason)),
    changedFiles(asReview(run.job, { ...prepared, review: change })),
  );
  const found = card(
    'The findings',
    labelled('The judge, on which report it', markdown(bug.verdict?.reason)),
    findingCards(run, prepared, matches, badge('match', 'good')),
    others.length > 0 &&
      folded(
        unjudged || count(others.length, 'other finding'),
        findingCards(run, prepared, others, unjudged ? badge('not judged') : undefined),
        matches.length === 0,
      ),
  );
  return sideBySide([fix, showsFindings && found], 'wide');
}

function caseBlock(run: EvalRun, each: JudgedCase, number: number, isOpen: boolean): Html {
  const prepared = [...run.job.cases, ...(run.state.replacements ?? [])].find(({ commit }) => commit === each.commit);
  const marks =
    each.status === 'compared'
      ? each.bugs.flatMap((bug) =>
          bug.verdict ? badge(describeVerdict(bug) ?? '', bug.verdict.caughtBy.length > 0 ? 'good' : 'warn') : [],
        )
      : [badge(each.status, each.status === 'failed' ? 'bad' : 'plain')];
  const isSaidBelow = prepared && each.status === 'dropped';
  return html`<details class="case"${isOpen && html` open`}><summary>${number}. <code>${shortId(each.commit)}</code> ${each.subject} ${marks.map((mark) => [mark, ' '])}</summary>${[
    each.reason && !isSaidBelow && html`<p>${message(each.reason)}</p>`,
    prepared && each.bugs.map((_, index) => bugBesideFindings(run, each, prepared, index)),
  ]}</details>\n`;
}

export function evalPage(run: EvalRun): Page {
  const { job } = run;
  const { cases = [], scores = [] } = run.state;
  const [verdict, ...more] = conclusions(job, cases);
  const [first] = compared(cases);
  const cautions = cautionsOf(job, cases);
  return {
    title: "Which reviewers catch this repository's past bugs?",
    asked: byline(cases.length > 0 && tally(cases), `judged by ${job.judge.name}`, job.focus && `Focus: ${job.focus}`),
    style: STYLE,
    says: cautions,
    body: html`${[
      result(
        'Result',
        html`<p class="verdict">${verdict}</p>`,
        more.map((sentence) => html`<p>${message(sentence)}</p>`),
        bullets(cautions),
      ),
      first &&
        section(
          'Scores',
          sideBySide(
            [
              card('Bugs caught against cost', chart(scores), byline(chartKey(scores))),
              card('Each seat and combination', scoreTable(scores), byline(SCORE_KEY)),
            ],
            'wide',
          ),
        ),
      cases.length > 0 &&
        section(
          'Cases',
          cases.map((each, index) => caseBlock(run, each, index + 1, each === first)),
        ),
    ]}`,
  };
}
