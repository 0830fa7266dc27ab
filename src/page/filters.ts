// Filters without a script: each combination of choices has a class, and a rule that hides whatever lacks it.
import { count } from '../core/text';
import { type Html, html } from './html';

export interface Facet<Item> {
  name: string;
  choices: readonly string[];
  has(item: Item, choice: string): boolean;
}

export interface Filters<Item> {
  /** They act on what follows them in the same element. */
  controls: Html | false;
  style: string;
  /** For an element that is to show as long as one of these items does. With none, any filter hides it. */
  classesFor(items: Item[]): string;
}

/** Every way to take one from each list. */
const combinations = (lists: number[][]): number[][] =>
  lists.reduce<number[][]>((all, list) => all.flatMap((start) => list.map((each) => [...start, each])), [[]]);

const classOf = (picks: number[]): string => `m-${picks.join('-')}`;
const inputId = (facet: number, pick: number): string => `filter-${facet}-${pick}`;

/** A page can have one set. A facet with one choice is left out. */
export function createFilters<Item>(items: Item[], given: Facet<Item>[], noun: string): Filters<Item> {
  const facets = given.filter(({ choices }) => choices.length > 1);
  if (facets.length === 0 || items.length === 0) return { controls: false, style: '', classesFor: () => '' };
  // The pick 0 is "All".
  const picksOf = (holds: (facet: Facet<Item>, choice: string) => boolean): number[][] =>
    combinations(
      facets.map((facet) => [0, ...facet.choices.flatMap((choice, index) => (holds(facet, choice) ? index + 1 : []))]),
    );
  const classes = new Map(items.map((item) => [item, picksOf(({ has }, choice) => has(item, choice)).map(classOf)]));
  const every = picksOf(() => true);

  const group = ({ name, choices, has }: Facet<Item>, facet: number): Html =>
    html`<fieldset><legend>${name}</legend>${['All', ...choices].map(
      (choice, pick) =>
        html`<label><input type="radio" name="filter-${facet}" id="${inputId(facet, pick)}"${pick === 0 && html` checked`}>${choice}${pick > 0 && html` <span class="quiet">${items.filter((item) => has(item, choice)).length}</span>`}</label>`,
    )}</fieldset>`;
  const tally = (picks: number[]): Html => {
    const name = classOf(picks);
    const amount = [...classes.values()].filter((own) => own.includes(name)).length;
    const words = amount === 0 ? `No ${noun} matches these filters.` : `${amount} of ${count(items.length, noun)}`;
    return html`<p class="${name}">${words}</p>`;
  };
  const rules = (picks: number[]): string => {
    const chosen = `.filters${picks.map((pick, facet) => `:has(#${inputId(facet, pick)}:checked)`).join('')}`;
    // What a link leads to shows under any filter.
    const hidden = `.filtered:not(.${classOf(picks)},:target,:has(:target))`;
    const hiding = picks.some(Boolean) ? `${chosen} ~ * ${hidden}{display:none}` : '';
    return `${chosen} .tally .${classOf(picks)}{display:block}${hiding}`;
  };
  return {
    controls: html`<div class="filters">${facets.map(group)}<div class="tally" role="status">${every.map(tally)}</div></div>`,
    style: every.map(rules).join('\n'),
    classesFor: (some) => ['filtered', ...new Set(some.flatMap((item) => classes.get(item) ?? []))].join(' '),
  };
}
