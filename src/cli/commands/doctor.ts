import { MANIFESTS, VENDORS } from '../../agents';
import { loadConfig } from '../../config/load';
import { abortingSignal } from '../../core/errors';
import { examineCommands, examineSandbox, examineVendor } from '../../doctor/installation';
import { examineSeats } from '../../doctor/seats';
import { type Verdict, verifyAccess } from '../../doctor/verify';
import { stateDir } from '../../files/paths';
import { examineHooks } from '../../hook/examine';
import { installedVendors } from '../../kinds/shared/seats';
import { findExecutable } from '../../process/which';
import { printInstallation, printVerdicts } from '../doctor-report';
import { EXIT, exitCodeOfSignal } from '../exit-codes';
import { abortOnSignals } from '../signals';
import { printWarning, stderr, stdout } from '../terminal';

export interface DoctorOptions {
  json?: boolean;
  verify?: boolean;
  config?: string;
}

async function verifyInstalled(signal: AbortSignal): Promise<Verdict[]> {
  const others = MANIFESTS.flatMap(({ name, acp }) =>
    acp && findExecutable(acp.executable) && examineSandbox().available ? name : [],
  );
  const found = [...VENDORS.flatMap(({ name }) => (findExecutable(name) ? name : [])), ...others];
  const installed = found.length > 0 ? found : installedVendors();
  const text = `Trying to get past the guards of ${installed.join(', ')} with a scripted model`;
  const spinner = stderr.canAnimate
    ? (await import('ora')).default({ text, stream: stderr.stream, discardStdin: false, hideCursor: false }).start()
    : undefined;
  if (!spinner) stderr.text(`${text}.\n`);
  const onProgress = (done: number, total: number): void => {
    if (spinner) spinner.suffixText = `${done}/${total}`;
  };
  return verifyAccess(installed, { signal, onProgress }).finally(() => spinner?.stop());
}

async function report({ json, verify, config: configPath }: DoctorOptions, signal: AbortSignal): Promise<number> {
  const config = await loadConfig(configPath, printWarning);
  const [vendors, seats, hooks] = await Promise.all([
    Promise.all(VENDORS.map((vendor) => examineVendor(vendor, config, signal))),
    examineSeats(config, signal),
    examineHooks(signal),
  ]);
  const verdicts = verify && !signal.aborted ? await verifyInstalled(signal) : undefined;
  if (signal.aborted) return exitCodeOfSignal(abortingSignal(signal));

  const commands = examineCommands(config);
  const ok = verdicts
    ? verdicts.every(({ verdict, access }) => verdict === 'holds' || (verdict === 'refused' && access !== 'read-only'))
    : [...vendors, ...seats].some(({ usable }) => usable) || commands.some(({ path }) => path !== null);
  const installation = {
    vendors,
    commands,
    seats,
    hooks,
    sandbox: { ...examineSandbox(), byDefault: config.defaults.sandbox ?? false },
    config: { path: config.path, exists: config.exists },
    stateDir: stateDir(),
  };
  if (json) stdout.json({ version: 1, status: ok ? 'ok' : 'failed', ...installation, scenarios: verdicts });
  else {
    await printInstallation(installation);
    if (verdicts) await printVerdicts(verdicts);
    else if (!ok) stdout.text('\nNo agent is usable.\n');
  }
  return ok ? EXIT.ok : EXIT.failed;
}

export function runDoctor(options: DoctorOptions): Promise<number> {
  const controller = new AbortController();
  const restoreSignals = abortOnSignals(controller);
  return report(options, controller.signal).finally(restoreSignals);
}
