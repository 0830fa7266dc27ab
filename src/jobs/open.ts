import { oneLine } from '../core/text';
import type { ReadContext } from '../files/stream';
import { fromNewerVersion, readHeader } from '../runs/header';
import { readRun } from '../runs/reader';
import type { Run } from '../runs/run';
import { findKind, type LoadedKind, loadKind } from './kinds';

export interface OpenedRun {
  kind: LoadedKind;
  run: Run;
}

/** A saved run, checked against its kind's shapes. */
export async function openRun(id: string): Promise<OpenedRun> {
  const name = readHeader(id).kind;
  const kind = findKind(name);
  if (!kind) throw fromNewerVersion(id, `its kind is ${JSON.stringify(oneLine(name, 60))}`);
  return { kind: await loadKind(kind), run: readRun(id, await kind.loadShapes()) };
}

/** For showing only: with the dismissals and the applied patches that came after it. */
export async function openToShow(id: string, context: ReadContext): Promise<OpenedRun> {
  const { kind, run } = await openRun(id);
  return { kind, run: (await kind.withSequel?.(run, context)) ?? run };
}
