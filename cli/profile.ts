import { suggestRules } from "@/lib/engine/profile/suggest";
import { outboxOf } from "@/lib/jobs/check/check-file";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { Environment } from "@/lib/model/fields";
import { endWith, tidyUpOnSignals } from "./check/ending";
import { limitsOf } from "./check/limits";
import { startProgress } from "./check/progress";
import { report } from "./check/report";
import { EXIT } from "./exit";
import { describeReading } from "./profile/describe";
import { type ProfileOptions, profileByContract, profileByPath } from "./profile/subject";
import { printProgress } from "./terminal";

function refuseOptions(options: ProfileOptions, names: (keyof ProfileOptions)[], why: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new SluiceError("invalid", `--${given.replace("F", "-f")} ${why}.`);
}

export async function profile(path: string, options: ProfileOptions): Promise<void> {
  const isContract = /\.ya?ml$/i.test(path);
  if (isContract)
    refuseOptions(
      options,
      ["dataset", "null", "dateFormat", "decimal", "encoding"],
      "is for a file. A contract says this itself",
    );
  else refuseOptions(options, ["input", "delivery"], "needs a contract, whose name ends in .yml or .yaml");
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const progress = startProgress();
  const settings = { limits: limitsOf(options), onProgress: progress.show };
  tidyUpOnSignals();

  const made = await (isContract ? profileByContract : profileByPath)(path, options, settings).finally(progress.clear);
  const { reading, contract, letter } = made;
  const outbox = letter && options.report ? outboxOf(path, letter.profile.dataset, environment) : undefined;
  if (letter) outbox?.keep(letter);

  const isImportant = contract?.tier === "critical" || contract?.tier === "important";
  const suggestions = options.suggest ? suggestRules(reading.profile, contract, isImportant) : undefined;
  const { profile, ...how } = reading;
  if (options.json) console.log(JSON.stringify({ ...profile, ...how, suggestions }, null, 2));
  else if (!suggestions) console.log(describeReading(reading));
  else if (suggestions.yaml) console.log(suggestions.yaml.trimEnd());
  else printProgress("There is no rule to suggest.");
  if (letter && outbox) await report(outbox, letter.profile.dataset, environment, progress);
  endWith(EXIT.ok);
}
