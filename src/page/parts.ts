// The small pieces that every kind's page is set from.
import { direction } from './direction';
import { type Content, type Html, html, joined } from './html';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'plain';

export const badge = (text: string, tone: Tone = 'plain'): Html => html`<span class="badge ${tone}">${text}</span>`;

/** Small print, on one line where there is room. */
export const byline = (...facts: Content[]): Html => html`<p class="byline">${joined(facts, ' · ')}</p>`;

export const notice = (tone: Tone, ...content: Content[]): Html => html`<div class="notice ${tone}">${content}</div>`;

export const section = (heading: string, ...content: Content[]): Html =>
  html`<section><h2>${heading}</h2>${content}</section>\n`;

/** What the run came to. */
export const result = (heading: string, ...content: Content[]): Html =>
  html`<section class="result"><h2>${heading}</h2>${content}</section>\n`;

export const card = (heading: Content, ...content: Content[]): Html =>
  html`<article class="card"><h3>${heading}</h3>${content}</article>\n`;

/** As many abreast as there is room for. Code needs `wide` columns. */
export const sideBySide = (cards: Content[], width: 'narrow' | 'wide' = 'narrow'): Html =>
  html`<div class="columns ${width}">${cards}</div>`;

export const folded = (summary: Content, content: Content, isOpen = false): Html =>
  html`<details${isOpen && html` open`}><summary>${summary}</summary>${content}</details>`;

export const bullets = (items: Content[]): Html | false =>
  items.length > 0 && html`<ul class="bullets">${items.map((item) => html`<li>${item}</li>`)}</ul>`;

/** With its lines as they were written. */
export const plainText = (text: string): Html => html`<div class="verbatim"${direction(text)}>${text}</div>`;

/** One of our own messages, which mark commands with backticks. */
export const message = (text: string): Html =>
  html`${text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}`;
