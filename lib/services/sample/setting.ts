import type { Actor } from "@/lib/model/actor";

/** What each part of Sluice is given to add its share of the sample, once the sample's runs are stored. */
export interface SampleSetting {
  actor: Actor;
  environment: string;
  now: number;
}
