import { errorMessage } from '../../core/errors';
import { formatCost, totalUsage } from '../../core/format';
import type { Call, Usage } from '../../core/result';
import { count, withCommas } from '../../core/text';
import { isGone } from '../../runs/header';
import { readRun } from '../../runs/reader';
import { EXIT } from '../exit-codes';
import { printTable } from '../table';
import { printWarning, stderr, stdout } from '../terminal';
import type { ListFlags } from './runs-list';
import { chosenRuns, isNarrowed, NO_MATCH } from './runs-list';

interface Sum extends Usage {
  calls: number;
  /** How many of them `costUsd` covers. */
  callsWithCost: number;
}

type Spent = Pick<Call, 'usage'>;

const sumOf = (calls: Spent[]): Sum => ({
  calls: calls.length,
  ...totalUsage(calls),
  callsWithCost: calls.filter(({ usage }) => usage.costUsd !== null).length,
});

function callsByProfile(flags: ListFlags): Map<string, Spent[]> {
  const byProfile = new Map<string, Spent[]>();
  for (const {
    header: { id },
  } of chosenRuns(flags)) {
    try {
      for (const { profile, usage } of readRun(id).state.calls) {
        const calls = byProfile.get(profile) ?? [];
        calls.push({ usage });
        byProfile.set(profile, calls);
      }
    } catch (error) {
      if (!isGone(id)) printWarning(`${errorMessage(error)} It is not counted.`);
    }
  }
  return byProfile;
}

function toRow(usage: Sum & { profile: string }): string[] {
  const { profile, calls, callsWithCost, inputTokens, outputTokens } = usage;
  const cost = formatCost(usage);
  return [
    profile,
    ...[calls, inputTokens, outputTokens].map((amount) => (amount === null ? 'unknown' : withCommas(amount))),
    cost === null ? 'not reported' : callsWithCost < calls ? `${cost} for ${count(callsWithCost, 'call')}` : cost,
  ];
}

export async function showUsage(flags: ListFlags): Promise<number> {
  const byProfile = callsByProfile(flags);
  const profiles = [...byProfile]
    .map(([profile, calls]) => ({ profile, ...sumOf(calls) }))
    .sort((a, b) => b.calls - a.calls || a.profile.localeCompare(b.profile));
  const total = sumOf([...byProfile.values()].flat());
  if (flags.json) stdout.json({ version: 1, profiles, total });
  else if (profiles.length === 0) stderr.text(isNarrowed(flags) ? NO_MATCH : 'No saved run has a call.\n');
  else
    await printTable(
      ['PROFILE', 'CALLS', 'TOKENS IN', 'TOKENS OUT', 'KNOWN COST'],
      [...profiles, { profile: 'TOTAL', ...total }].map(toRow),
    );
  return EXIT.ok;
}
