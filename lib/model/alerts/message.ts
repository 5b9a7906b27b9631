export const MESSAGE_KINDS = [
  ...(["opened", "worsened", "reminder", "affected", "acknowledged", "resolved"] as const),
  ...(["digest", "proposed", "test", "cutOff", "restored"] as const),
] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];

export interface MessageSection {
  title: string;
  items: { label: string; text: string; path: string }[];
  /** How many items were left out. */
  more: number;
}

/** What a message says, in plain text. Each channel escapes it, and cuts it to its own limits. Never a row's values. */
export interface Message {
  kind: MessageKind;
  title: string;
  /** What broke, with numbers. The most telling comes first. */
  sentences: string[];
  firstStep?: string;
  /** The names of affected dashboards and other consumers. */
  dashboards?: string[];
  /** A digest's lists. */
  sections?: MessageSection[];
  /** The page to open, such as `/incidents/7`. */
  path: string;
  /** Keeps an incident's messages in order, in one mail thread and on one PagerDuty alert. */
  incidentId?: number;
  dataset?: string;
}

export interface Alert {
  /** Stable, such as `incident-7-opened`. Queueing a known id changes nothing. */
  id: string;
  /** Null for a dataset without an owner. */
  team: string | null;
  message: Message;
}
