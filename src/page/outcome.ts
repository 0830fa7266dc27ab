// How a review or a patch came out, at a glance.
import { type Html, html } from './html';
import type { Tone } from './parts';

const SIGNS: Record<Tone, string> = { good: '✓', bad: '✗', warn: '!', info: '…', plain: '–' };

/** Stands first in a result, which takes its colour. The sign serves where there is no colour. */
export const outcome = (tone: Tone, words: string): Html =>
  html`<p class="outcome ${tone}"><span aria-hidden="true">${SIGNS[tone]}</span> ${words}</p>`;

export const OUTCOME_STYLE = `
.outcome{color:var(--tone);font-size:1.35rem;line-height:1.3;font-weight:700}
.outcome+.verdict{margin-top:.3rem;font-size:1.05rem;font-weight:500}
.result:has(>.outcome.good){border-top-color:var(--good)}
.result:has(>.outcome.warn){border-top-color:var(--warn)}
.result:has(>.outcome.bad){border-color:var(--bad);background:color-mix(in srgb,var(--bad) 4%,var(--paper))}
.finding.settled{--tone:var(--quiet);border-style:dashed;border-left-style:solid;background:var(--page)}
.finding h3 a{color:inherit;text-decoration:underline dotted}
.command code{-webkit-user-select:all;user-select:all}
`;
