import { ask } from '../kinds/ask';
import { attempt } from '../kinds/attempt';
import { debate, panel } from '../kinds/council';
import { evaluation } from '../kinds/eval';
import { fix } from '../kinds/fix';
import type { Behaviour, Kind } from '../kinds/kind';
import { review } from '../kinds/review';

const TABLE = [ask, panel, debate, review, attempt, fix, evaluation] as const;

export type KindInTable = (typeof TABLE)[number];
export type KnownKind = Kind & { name: KindInTable['name'] };
export type LoadedKind = KnownKind & Behaviour;

/** The command line, completion, MCP and saved runs all follow this table. */
export const KINDS: readonly KnownKind[] = TABLE;

export const KIND_NAMES = KINDS.map(({ name }) => name);

export const findKind = (name: string | undefined): KnownKind | undefined => KINDS.find((kind) => kind.name === name);

export const loadKind = async (kind: KnownKind): Promise<LoadedKind> => ({ ...kind, ...(await kind.load()) });

export const makesPatches = (run: { kind: string }): boolean => findKind(run.kind)?.access === 'workspace-write';
