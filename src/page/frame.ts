import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Call, RunStatus } from '../core/result';
import { count } from '../core/text';
import type { Run } from '../runs/run';
import { callsSection } from './calls';
import { direction } from './direction';
import { type Html, html } from './html';
import type { Page } from './page';
import { bullets, byline, folded, message, notice } from './parts';
import { STYLE } from './style';

export interface Wording {
  describeCall(call: Call): string;
  /** How far a run that has not ended has come. */
  progress: string;
}

const ENDINGS: Record<Exclude<RunStatus, 'ok'>, string> = {
  running: 'This run has not ended.',
  partial: 'This run is incomplete.',
  failed: 'This run failed.',
  timeout: 'This run timed out.',
  cancelled: 'This run was stopped.',
};

function statusNotice({ state: { status, error } }: Run, progress: string): Html | false {
  if (status === 'ok') return false;
  const cause = status === 'running' ? `${progress} The page does not update itself.` : (error?.message ?? '');
  return notice(
    status === 'running' ? 'info' : status === 'partial' ? 'warn' : 'bad',
    html`<p><strong>${ENDINGS[status]}</strong> ${message(cause)}</p>`,
    error && byline(message(error.hint)),
  );
}

/** A failed seat or a false citation may be the worst there is to say, but many warnings would bury the result. */
function warningsNotice(warnings: string[]): Html | false {
  const shown = warnings.slice(0, warnings.length > 2 ? 1 : 2);
  const rest = warnings.slice(shown.length);
  return (
    shown.length > 0 &&
    notice(
      'warn',
      shown.map((warning) => html`<p>${message(warning)}</p>`),
      rest.length > 0 && folded(count(rest.length, 'more warning'), bullets(rest.map(message))),
    )
  );
}

/** A CI log would read these as commands. The page looks the same. */
const inertInLogs = (source: string): string => source.replace(/:(?=\p{Cf}*:)/gu, '&#58;').replaceAll('##[', '#&#35;[');

/** The whole document. Its policy allows its one style sheet and nothing else. */
export function renderPage(page: Page, run: Run, { describeCall, progress }: Wording): string {
  const { id, job, state, startedAt } = run;
  const warnings = state.warnings.filter((warning) => !page.says?.includes(warning));
  const style = STYLE + (page.style ?? '');
  const digest = createHash('sha256').update(style).digest('base64');
  const started = html`<time datetime="${startedAt}">${startedAt.slice(0, 16).replace('T', ' ')} UTC</time>`;
  const body = html`<body><header>
${byline(html`<span class="kind">${job.kind}</span>`, basename(job.cwd), started)}
<h1${direction(page.title)}>${page.title}</h1>
${page.asked}
</header><main>
${statusNotice(run, progress)}
${warningsNotice(warnings)}
${page.body}
${callsSection(state.calls, describeCall)}
</main><footer>${byline(html`cli-agents run <code>${id}</code>`, 'What the agents say is the work of models, and can be wrong.')}</footer></body>`;
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${digest}'; base-uri 'none'; form-action 'none'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
${inertInLogs(html`<title>${page.title}</title>`.source)}
<style>${style}</style></head>
${inertInLogs(body.source)}</html>
`;
}
