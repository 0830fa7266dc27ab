const PALETTE = `
:root{--page:#faf9f7;--paper:#fff;--sunk:#f4f3f0;--rule:#e0ded9;--ink:#1f2226;--quiet:#5d626a;--accent:#2757a8;
--bar:#8aa5d3;--good:#1a6b38;--bad:#ad2626;--warn:#835400;--info:#2757a8;--added:#e8f6ec;--removed:#fcecec;
--keyword:#96308f;--string:#17633f;--number:#974507;--title:#2451a0;
--sans:system-ui,-apple-system,"Segoe UI",Roboto,"Noto Sans","Liberation Sans",sans-serif;
--mono:ui-monospace,"SF Mono",Menlo,Consolas,"Liberation Mono",monospace}
@media screen and (prefers-color-scheme:dark){
:root{--page:#15171a;--paper:#1c1f23;--sunk:#24282d;--rule:#353a41;--ink:#e3e5e8;--quiet:#a2a8b1;--accent:#8db4f5;
--bar:#4c6a9c;--good:#74cf93;--bad:#f79490;--warn:#e6b85c;--info:#8db4f5;--added:#1a2f23;--removed:#382224;
--keyword:#dba0e0;--string:#93d3ab;--number:#efb27d;--title:#96baf5}}
.good{--tone:var(--good)}.bad{--tone:var(--bad)}.warn{--tone:var(--warn)}.info{--tone:var(--info)}
.plain{--tone:var(--quiet)}`;

const FRAME = `
*{box-sizing:border-box}
html{-webkit-text-size-adjust:100%;text-size-adjust:100%}
body{max-width:80rem;margin:0 auto;padding:clamp(1.25rem,5vw,3.5rem) clamp(.75rem,4vw,2.5rem);background:var(--page);
color:var(--ink);font:1rem/1.55 var(--sans);overflow-wrap:anywhere}
header{margin-bottom:1.75rem}
footer{margin-top:2.5rem}
h1,h2,h3,p{margin:0}
h1{max-width:52rem;margin:.4rem 0 .6rem;font-size:clamp(1.3rem,1rem + 1.4vw,1.85rem);line-height:1.25;font-weight:650}
h2{margin-bottom:.75rem;font-size:1.15rem;font-weight:650}
h3{font-size:1rem;font-weight:650}
section{margin-top:2.5rem}
a{color:var(--accent);text-underline-offset:.15em}
:focus-visible{outline:2px solid var(--accent);outline-offset:2px}
summary{padding:.15rem 0;color:var(--quiet);font-size:.9rem;cursor:pointer}
code{direction:ltr;unicode-bidi:isolate;font:.875em/1.55 var(--mono);font-variant-ligatures:none;tab-size:4}
pre{direction:ltr;margin:.75rem 0;padding:.7rem .9rem;border-radius:6px;background:var(--sunk);font:inherit;font-size:.92rem;
line-height:1.35;white-space:pre-wrap}
table{border-collapse:collapse}
th{text-align:start}
h1[dir],.verbatim[dir]{margin-left:auto}
.kind{color:var(--accent);font-weight:650;letter-spacing:.06em;text-transform:uppercase}
.byline,.quiet{color:var(--quiet);font-size:.85rem;font-weight:400}
.verbatim{max-width:52rem;margin:.5rem 0;white-space:pre-wrap}`;

const PARTS = `
.result,.card{--inset:clamp(.8rem,2vw,1.25rem);padding:1rem var(--inset);border:1px solid var(--rule);border-radius:10px;background:var(--paper)}
.result{margin-top:1.25rem;padding:clamp(1rem,3vw,1.75rem);border-top:3px solid var(--accent)}
.result>h2{margin-bottom:.5rem;color:var(--quiet);font-size:.8rem;letter-spacing:.06em;text-transform:uppercase}
.result>*+*,.card>*+*,.finding>*+*{margin-top:.7rem}
.card>h3+.byline,.finding>h3+.byline{margin-top:.15rem}
.result>.prose>h4:first-child+p{font-size:1.15rem;line-height:1.45}
.result>.bullets{margin:1rem 0 0;padding:.75rem 0 0;border-top:1px solid var(--rule);list-style:none}
.verdict{max-width:52rem;font-size:1.25rem;line-height:1.35;font-weight:600}
.verdict code{font-weight:inherit}
.columns{display:grid;gap:1rem;margin-top:1rem;grid-template-columns:repeat(auto-fit,minmax(min(100%,20rem),1fr))}
.columns.wide{grid-template-columns:repeat(auto-fit,minmax(min(100%,23rem),1fr));align-items:start}
body:has(.wide>:nth-child(3)){max-width:112rem}
.card{min-width:0;font-size:.95rem}
.badge{display:inline-block;padding:0 .55em;border-radius:1em;background:color-mix(in srgb,var(--tone) 12%,transparent);
color:var(--tone);font-size:.78rem;line-height:1.7;font-weight:600;vertical-align:.08em;white-space:nowrap}
.notice{margin:.75rem 0;padding:.55rem .9rem;border-left:3px solid var(--tone);border-radius:0 6px 6px 0;
background:color-mix(in srgb,var(--tone) 8%,var(--paper));font-size:.95rem}
.notice summary{color:var(--ink)}
.bullets{margin:.5rem 0;padding-left:1.25rem;font-size:.92rem}
.notice>p+p{margin-top:.3rem}
.seat{font-weight:600;unicode-bidi:isolate}
.column{display:flex;flex-direction:column;gap:1rem;min-width:0}.column>:last-child{flex:1}
.round{margin:1.25rem 0 -.4rem;color:var(--quiet)}
.silent{padding:1rem;border:1px dashed var(--rule);border-radius:10px}
.asked{max-height:min(13rem,22vh);margin:.5rem 0;padding:0 .9rem;border:1px solid var(--rule);border-radius:6px;overflow-y:auto}`;

const PROSE = `
.prose{max-width:48rem;overflow:clip;overflow-clip-margin:4px}
.prose :is(p,ul,ol,blockquote,.scroller){margin:.7em 0}
.prose>:first-child{margin-top:0}.prose>:last-child{margin-bottom:0}
.prose :is(ul,ol){padding-inline-start:1.4em}
.prose li{margin:.25em 0}.prose li>:is(p,ul,ol){margin:.25em 0}
.prose :is(h4,h5){margin:1.3em 0 .3em;font-size:1.05em;line-height:1.3;font-weight:650}.prose h5{font-size:1em}
.prose :is(h4,h5)+*{margin-top:.3em}
.prose :not(pre)>code{padding:.1em .3em;border-radius:4px;background:var(--sunk)}
.prose blockquote{padding-inline-start:.9em;border-inline-start:3px solid var(--rule);color:var(--quiet)}
.prose hr{border:0;border-top:1px solid var(--rule)}
.prose pre{white-space:pre}
.scroller :is(th,td){padding-block:.35em;padding-inline:0 1.2em;border-bottom:1px solid var(--rule);font-size:.92em;
overflow-wrap:normal;vertical-align:top}
.scroller .right{text-align:end}.scroller .center{text-align:center}`;

/** A shadow lies at each edge that has more behind it. A cover, which scrolls with the content, hides it at the ends. */
const edge = (side: string, towards: string, [cover, shadow]: string[]): string =>
  `linear-gradient(to ${towards},var(--ground) 50%,transparent) ${side}/${cover} no-repeat local,
linear-gradient(to ${towards},var(--shade),transparent) ${side}/${shadow} no-repeat scroll`;
const UPRIGHT = ['3rem 100%', '1.1rem 100%'];
const LEVEL = ['100% 3rem', '100% 1.1rem'];

const SCROLLING = `
@media screen{
.scroller,.prose pre,.asked{--ground:var(--paper);--shade:color-mix(in srgb,var(--ink) 35%,transparent)}
.prose pre{--ground:var(--sunk)}
.scroller,.prose pre{overflow-x:auto;background:${edge('left', 'right', UPRIGHT)},${edge('right', 'left', UPRIGHT)} var(--ground)}
.asked{background:${edge('top', 'bottom', LEVEL)},${edge('bottom', 'top', LEVEL)} var(--ground)}
:is(.scroller,.prose pre,.asked)::-webkit-scrollbar{width:.5rem;height:.5rem}
:is(.scroller,.prose pre,.asked)::-webkit-scrollbar-thumb{border-radius:.25rem;background:var(--quiet)}}`;

const CODE = `
.t-keyword,.t-literal,.t-name,.t-selector-tag,.t-meta{color:var(--keyword)}
.t-string,.t-regexp,.t-addition{color:var(--string)}
.t-number,.t-type,.t-built_in,.t-symbol,.t-variable{color:var(--number)}
.t-title,.t-attr,.t-attribute,.t-section,.t-selector-class{color:var(--title)}
.t-comment,.t-doctag,.t-quote{color:var(--quiet)}
.t-deletion,.minus{color:var(--bad)}.plus{color:var(--good)}
.counts{font-size:.85rem;white-space:nowrap}
.file{margin-top:.75rem;border:1px solid var(--rule);border-radius:8px;background:var(--paper);overflow:clip}
.name{padding:.5rem .75rem;background:var(--sunk);color:var(--ink);font-size:.95rem}
.name code{font-weight:600}
.file summary:focus-visible{outline-offset:-2px}
.hunk{border-top:1px solid var(--rule)}.hunk+.hunk{border-top:4px double var(--rule)}
.row{display:flex;font:.8rem/1.6 var(--mono)}
.row>i,.row>b{flex:none;color:var(--quiet);font:inherit;-webkit-user-select:none;user-select:none}
.row>i{min-width:3.2em;text-align:right}.row>b{width:1.7em;text-align:center}
.row>code{flex:1;min-width:0;min-height:1.6em;padding:0 .5em 0 var(--hang);font:inherit;text-indent:calc(-1*var(--hang));
white-space:pre-wrap}
.hang-1{--hang:4ch}.hang-2{--hang:8ch}.hang-3{--hang:12ch}.hang-4{--hang:16ch}
.card>.file{margin-inline:calc(-1*var(--inset));border-width:1px 0;border-radius:0}
.card>.file+.file{margin-top:0;border-top:0}
.card .row{font-size:.76rem}
.added{background:var(--added)}.removed{background:var(--removed)}
.marked{box-shadow:inset 3px 0 var(--warn)}.marked>i{color:var(--ink);font-weight:700}
.fold>summary,.gap{padding:.2rem .75rem;background:var(--page);color:var(--quiet);font-size:.8rem}`;

const FINDINGS = `
.finding{max-width:56rem;margin:.75rem 0;padding:.8rem 1rem;border:1px solid var(--rule);border-left:3px solid var(--tone);
border-radius:6px;background:var(--paper);font-size:.95rem;scroll-margin-top:8rem}
.file .finding{margin:.6rem clamp(.4rem,2vw,1rem) .8rem clamp(.4rem,5vw - 1rem,3.9rem)}
.finding:target{outline:2px solid var(--accent)}
.confirmed{color:var(--good);font-weight:600}
.label{color:var(--quiet);font-size:.8rem;font-weight:650}.finding>.label+*{margin-top:.1rem}
.index{margin:1rem 0 0;padding:0;list-style:none}
.index li{display:flex;flex-wrap:wrap;gap:0 .6rem;align-items:baseline;padding:.4rem 0;border-top:1px solid var(--rule)}
.index .badge{min-width:4.6rem;text-align:center}
.index a{flex:1 1 12rem;color:inherit;text-decoration:none}.index a:hover{text-decoration:underline}
@media (max-width:40rem){.index .quiet{width:100%;padding-left:5.2rem}}
.many .finding{content-visibility:auto;contain-intrinsic-size:auto 10rem}
.many .index{max-height:24rem;overflow-y:auto;content-visibility:auto;contain-intrinsic-size:auto 24rem}
.many .index li{content-visibility:auto;contain-intrinsic-size:auto 1.6rem}
.many .index a:focus-visible{outline-offset:-2px}
.many .file{content-visibility:auto;contain-intrinsic-size:auto 40rem}
.many .file:not([open]){content-visibility:visible}
.filters{display:flex;flex-wrap:wrap;gap:.6rem 2rem;align-items:end}
.filters fieldset{display:flex;flex-wrap:wrap;gap:.35rem;min-width:0;margin:0;padding:0;border:0}
.filters legend{margin-bottom:.2rem;padding:0;color:var(--quiet);font-size:.8rem;font-weight:650}
.filters label{position:relative;padding:.25rem .75rem;border:1px solid var(--rule);border-radius:1rem;background:var(--paper);
font-size:.9rem;cursor:pointer}
.filters input{position:absolute;inset:0;width:100%;height:100%;margin:0;opacity:0;cursor:pointer}
.filters label:has(:checked){border-color:var(--ink);background:var(--ink);color:var(--page)}
.filters label:has(:checked) .quiet{color:inherit}
.filters label:has(:focus-visible){outline:2px solid var(--accent);outline-offset:2px}
.tally{padding:.3rem 0;color:var(--quiet);font-size:.9rem}.tally p{display:none}
@media (forced-colors:active){.filters label:has(:checked){border-width:3px}}
@supports not selector(:has(a)){.filters{display:none}}`;

const CALLS = `
.calls{width:100%;margin-top:.5rem;table-layout:fixed;font-size:.9rem}
.calls :is(th,td){padding:.5rem 1rem .5rem 0;border-bottom:1px solid var(--rule);font-weight:500}
.calls thead th,.calls td{color:var(--quiet);font-size:.8rem;font-variant-numeric:tabular-nums}
.calls tr>:last-child{width:38%;padding-right:0}
.calls td{vertical-align:top}
.bar{display:block;width:100%;height:.5rem;margin:.3rem 0 .2rem;border-radius:2px;background:var(--sunk);fill:var(--bar)}
.bar .second{fill:var(--accent)}`;

/** Paper cannot be unfolded, filtered or scrolled. */
const PRINT = `
@page{margin:14mm}
@media print{
body{padding:0;background:none;font-size:.9rem}
*,::details-content{content-visibility:visible!important}
main *,header *{max-height:none!important;overflow:visible!important}
.filters{display:none}
.filtered{display:revert!important}.index .filtered{display:flex!important}
summary{list-style:none}
.columns,.column{display:block}.columns :is(.card,.silent){margin-top:.75rem}
.prose{max-width:none}.prose pre{white-space:pre-wrap}
.scroller :is(th,td){padding-inline-end:.5em;overflow-wrap:anywhere}
h2,h3,h4,h5,summary{break-after:avoid}
.finding,.calls tr{break-inside:avoid}}
`;

export const STYLE = [PALETTE, FRAME, PARTS, PROSE, SCROLLING, CODE, FINDINGS, CALLS, PRINT].join('');
